#include "project/Shard.h"
#include "finding/Archive.h"
#include "ir/Nesting.h"
#include "support/Text.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace irwhy::project {

static constexpr StringLiteral VersionKey = "irwhy-shard";
static constexpr int64_t Version = 2;

void listFields(FileResult &Result, Archive &Field) {
  Field("file", Result.File);
  Field("position", Result.Position);
  Field("verdict", Result.Answer);
  Field("findings", Result.Findings);
  Field("proved", Result.IsProved);
  Field("summary", Result.Summary);
  Field("culprit", Result.Pass);
  Field("explain", Result.ToExplain);
  Field.added("reason", Result.Why);
}

static void listFields(Shard &Done, Archive &Field) {
  Field("index", Done.Index);
  Field("count", Done.Count);
  Field("command", Done.Command);

  Field("fingerprint", Done.Fingerprint);
  Field("static", Done.Part.IsStatic);
  Field("files", Done.Part.Files);
  Field("remarks", Done.Part.Remarks);
}

std::string writeShard(Shard Done) {
  json::Value Saved = Archive::save(Done);
  (*Saved.getAsObject())[VersionKey] = Version;
  return formatv("{0}\n", Saved);
}

Expected<Shard> readShard(StringRef Contents, StringRef Name) {
  auto Refuse = [&](const Twine &Why, const Twine &Help) {
    return inputError(Code::UnreadableInput, Name + Why, Help);
  };
  if (Error Failure = checkNesting(Contents, Name))
    return Failure;
  std::optional<json::Value> Saved = expectedToOptional(json::parse(Contents));
  if (!Saved && Contents.ltrim().starts_with('{'))
    return Refuse(" is cut short or damaged", "run that shard again");
  const json::Object *Top = Saved ? Saved->getAsObject() : nullptr;
  std::optional<int64_t> Stated =
      Top ? Top->getInteger(VersionKey) : std::nullopt;
  if (!Stated)
    return Refuse(" is not a shard's report",
                  "`--shard I/N` writes one, as a .shard file in irwhy-out");
  if (*Stated < 1 || *Stated > Version)
    return Refuse(" has format version " + Twine(*Stated) +
                      ", which this irwhy does not know",
                  "merge it with the irwhy that wrote it, or a later one");
  Shard Done;
  if (!Archive::restore(*Saved, Done) || Done.Index == 0 ||
      Done.Index > Done.Count)
    return Refuse(" is damaged", "run that shard again");
  for_each(Done.Part.Files, placeFindings);
  return Done;
}

static std::string findDifference(const Shard &A, const Shard &B) {
  if (A.Command != B.Command)
    return "one is of `" + A.Command + "`, and one of `" + B.Command + "`";
  if (A.Count != B.Count)
    return "they count the shards differently";
  if (A.Fingerprint != B.Fingerprint)
    return "the project had other files, or other paths to them, for each";
  if (A.Index == B.Index && writeShard(A) != writeShard(B))
    return "they are of the same shard, and disagree";
  return "";
}

static std::string listMissing(ArrayRef<unsigned> Present, unsigned Count) {
  constexpr size_t MaxListed = 10;
  SmallVector<std::string> Missing;
  for (uint64_t Index = 1; Index <= Count && Missing.size() <= MaxListed;
       ++Index)
    if (!binary_search(Present, Index))
      Missing.push_back(Missing.size() == MaxListed ? "..." : utostr(Index));
  return formatv("of {0}, {1:N} gave no report: {2}.", countOf(Count, "shard"),
                 Count - Present.size(), join(Missing, ", "));
}

Expected<Project> merge(std::vector<std::pair<std::string, Shard>> Shards) {
  sort(Shards, [](const auto &A, const auto &B) {
    return std::tie(A.second.Index, A.first) <
           std::tie(B.second.Index, B.first);
  });
  for (auto [Last, Next] : zip(Shards, drop_begin(Shards))) {
    std::string Why = findDifference(Last.second, Next.second);
    if (!Why.empty())
      return badUsage(Last.first + " and " + Next.first +
                          " are not from the same run: " + Why,
                      "name only the reports of one run");
  }
  const Shard &First = Shards.front().second;
  Project Whole{.IsStatic = First.Part.IsStatic, .Remarks = First.Part.Remarks};
  std::vector<unsigned> Present;
  for (Shard &Each : make_second_range(Shards))
    if (Present.empty() || Present.back() != Each.Index) {
      Present.push_back(Each.Index);
      std::ranges::move(Each.Part.Files, std::back_inserter(Whole.Files));
    }
  std::ranges::sort(Whole.Files, {}, &FileResult::Position);
  Whole.LacksShards = Present.size() != First.Count;
  if (Whole.LacksShards)
    Whole.Remarks.push_back(listMissing(Present, First.Count));
  return Whole;
}

} // namespace irwhy::project
