#include "report/ProjectReport.h"
#include "check/Check.h"
#include "project/Causes.h"
#include "report/JsonWriter.h"
#include "report/SarifReport.h"
#include "report/Summary.h"
#include "report/TextReport.h"
#include "support/Text.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"
#include <set>

using namespace llvm;
using namespace irwhy::project;

namespace irwhy {

static std::string listOthers(const Cause &Group) {
  constexpr size_t MaxListed = 5;
  ArrayRef Others = ArrayRef(Group).drop_front();
  auto Name = [](const Occurrence &Each) {
    const Location &Where = *Each.Problem->Where;
    return Each.In->File + (Where.File == Each.In->File && Where.Line
                                ? ":" + utostr(Where.Line)
                                : "");
  };
  return countOf(Others.size(), "more file") +
         (Others.size() == 1 ? " has" : " have") + " the same problem: " +
         join(map_range(Others.take_front(MaxListed), Name), ", ") +
         (Others.size() > MaxListed ? ", and those in --format=json" : "");
}

static bool isComplete(const Project &Whole) {
  return !Whole.LacksShards && Whole.countStopped() == 0;
}

/// A shard's own remarks do not outlive a merge, but its files do.
static std::vector<std::string> listRemarks(const Project &Whole) {
  std::vector<std::string> Remarks = Whole.Remarks;
  if (size_t Stopped = Whole.countStopped())
    Remarks.push_back("irwhy was stopped before it had finished " +
                      countOf(Stopped, "file") + "; --format=json says which.");
  return Remarks;
}

static std::vector<std::string> sumUpChecks(const Project &Whole) {
  std::vector<Finding> Findings;
  for (const FileResult &File : Whole.Files)
    append_range(Findings, File.Findings);
  return summarize(diagnoseFindings(std::move(Findings),
                                    Whole.Files.size() - Whole.countStopped(),
                                    isComplete(Whole)));
}

static std::vector<std::string> sumUpVerdicts(const Project &Whole) {
  size_t Unread = count_if(Whole.Files, std::not_fn(&FileResult::wasRead));
  SmallVector<std::string> Counts;
  for (Verdict Each : allVerdicts())
    if (size_t Count =
            Whole.count(Each) - (Each == Verdict::Inconclusive ? Unread : 0))
      Counts.push_back(formatv("{0:N} {1}", Count, nameOf(Each)));
  if (Unread)
    Counts.push_back(formatv("{0:N} unreadable", Unread));
  return {nameOf(Whole.verdict()).str() + ", in " +
          countOf(Whole.Files.size(), "file") + (Counts.empty() ? "" : ": ") +
          join(Counts, ", ") + "."};
}

static std::vector<std::string> summarize(const Project &Whole) {
  std::vector<std::string> Summary =
      Whole.IsStatic ? sumUpChecks(Whole) : sumUpVerdicts(Whole);
  std::vector<Cause> Causes = groupByCause(Whole);
  size_t Findings = 0;
  for (const Cause &Each : Causes)
    Findings += Each.size();
  if (Findings != Causes.size())
    Summary.push_back("the " + countOf(Findings, "finding") + " fall into " +
                      countOf(Causes.size(), "group") + ".");
  append_range(Summary, listRemarks(Whole));
  return Summary;
}

void writeText(raw_ostream &OS, const Project &Whole) {
  std::vector<Cause> Causes = groupByCause(Whole);
  // Definite findings come last, beside the verdict.
  if (!Whole.IsStatic)
    std::ranges::sort(Causes, {}, [](const Cause &Group) {
      const FileResult &First = *Group.front().In;
      return std::pair(First.Answer != Verdict::Inconclusive, First.Position);
    });
  for (const Cause &Group : Causes) {
    const FileResult &First = *Group.front().In;
    Finding Shown = *Group.front().Problem;
    if (Shown.Where->File != First.File && Whole.Files.size() > 1)
      Shown.Notes.push_back({"it was found in " + First.File});
    if (!First.Summary.empty() && First.Answer != Verdict::Inconclusive &&
        Shown.Level == Severity::Error &&
        Group.front().Problem == &First.Findings.front())
      Shown.Notes.push_back({join(First.Summary, " ")});
    if (Group.size() > 1)
      Shown.Notes.push_back({listOthers(Group)});
    writeText(OS, Shown);
    if (!First.ToExplain.empty())
      OS << "for the whole report, run:\n  "
         << printable(shellCommand(First.ToExplain)) << '\n';
    OS << '\n';
  }
  writeVerdict(OS, Whole.verdict(), summarize(Whole));
}

namespace {

class ProjectWriter : JsonWriter {
public:
  using JsonWriter::JsonWriter;

  void write(const Project &Whole);

private:
  void file(const FileResult &Each, bool IsStatic);
};

void ProjectWriter::file(const FileResult &Each, bool IsStatic) {
  text("file", Each.File);
  text("verdict", nameOf(Each.Answer));
  if (!Each.wasRead())
    J.attribute("unreadable", true);
  if (Each.wasStopped())
    J.attribute("stopped", true);
  if (Each.Answer == Verdict::Ok && !IsStatic)
    evidence(Each.IsProved);
  if (Each.Answer == Verdict::Inconclusive)
    text("reason", nameOf(Each.Why.value_or(Reason::FileNotChecked)));
  textIfAny("summary", join(Each.Summary, "\n"));
  if (Each.Pass)
    J.attributeObject("culprit", [&] { culprit(*Each.Pass); });
  textIfAny("explain", shellCommand(Each.ToExplain));
}

void ProjectWriter::write(const Project &Whole) {
  DenseMap<const Finding *, size_t> Groups;
  std::vector<Cause> Causes = groupByCause(Whole);
  for (auto [Number, Group] : enumerate(Causes))
    for (const Occurrence &Each : Group)
      Groups[Each.Problem] = Number + 1;
  text("verdict", nameOf(Whole.verdict()));
  if (Whole.verdict() == Verdict::Ok && !Whole.IsStatic)
    evidence(!Whole.Files.empty() &&
             std::ranges::all_of(Whole.Files, &FileResult::IsProved));
  if (Whole.verdict() == Verdict::Inconclusive)
    text("reason", nameOf(Whole.reason()));
  text("summary", join(summarize(Whole), "\n"));
  J.attributeArray("findings", [&] {
    for (const FileResult &File : Whole.Files)
      for (const Finding &Problem : File.Findings)
        J.object([&] {
          finding(Problem);
          text("input", File.File);
          if (size_t Group = Groups.lookup(&Problem))
            J.attribute("group", Group);
        });
  });
  objects("files", Whole.Files,
          [&](const FileResult &Each) { file(Each, Whole.IsStatic); });
}

} // namespace

void writeJson(raw_ostream &OS, const Project &Whole) {
  ProjectWriter(OS).write(Whole);
}

void writeSarif(raw_ostream &OS, const Project &Whole) {
  std::vector<Finding> Findings;
  for (const Cause &Group : groupByCause(Whole)) {
    // A header's line is marked once, however many files include it.
    std::set<std::pair<StringRef, unsigned>> Marked;
    for (auto [In, Problem] : Group) {
      Finding Each = *Problem;
      placeInFile(Each, In->File);
      if (Problem->Where->File.empty() ||
          Marked.emplace(Problem->Where->File, Problem->Where->Line).second)
        Findings.push_back(std::move(Each));
    }
  }
  writeSarif(OS, Findings, isComplete(Whole), listRemarks(Whole));
}

} // namespace irwhy
