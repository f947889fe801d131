// The search assumes that withholding more never hurts. It starts with every
// candidate withheld, and gives them back, last first, until the program goes
// wrong. The one that did it stays withheld, and the search goes on with those
// before it. So each suspect takes a logarithmic number of pipeline runs.

#include "verdict/Suspects.h"
#include "support/Log.h"
#include "support/Text.h"
#include "verdict/Bisection.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/StringSet.h"

using namespace llvm;

namespace irwhy {
namespace {

/// More than these tell a reader nothing.
constexpr size_t MaxSuspects = 8;

/// Each step gives one annotation back to the optimizer.
class WithheldAnnotations final : public SearchSpace {
public:
  /// Both lists are of indices, in order. Those in \p Always stay withheld.
  WithheldAnnotations(const Version &Start,
                      function_ref<Version(const Version &)> Optimize,
                      ArrayRef<size_t> Always, ArrayRef<size_t> Candidates)
      : Start(Start), Optimize(Optimize), Always(Always),
        Candidates(Candidates) {}

  unsigned size() const override { return Candidates.size(); }

private:
  Version make(unsigned Steps) override {
    ArrayRef<size_t> Withheld = Candidates.drop_back(Steps);
    return Optimize(AnnotatedProgram(Start).withhold([&](size_t Index) {
      return is_contained(Always, Index) || binary_search(Withheld, Index);
    }));
  }

  const Version &Start;
  function_ref<Version(const Version &)> Optimize;
  ArrayRef<size_t> Always, Candidates;
};

/// Empty if withholding all \p Candidates does not help, or if more than
/// MaxSuspects are needed.
std::vector<size_t> findNeeded(const Version &Start,
                               function_ref<Version(const Version &)> Optimize,
                               ArrayRef<size_t> Candidates,
                               VersionTest IsGood) {
  std::vector<size_t> Needed;
  while (Needed.size() <= MaxSuspects) {
    WithheldAnnotations Space(Start, Optimize, Needed, Candidates);
    auto IsBad = [&](unsigned At) { return !IsGood(Space.at(At)); };
    if (!Needed.empty() && !IsBad(Space.size()))
      return Needed;
    if (Candidates.empty() || (Needed.empty() && IsBad(0)))
      break;
    unsigned Steps = bisect(0, Space.size(), IsBad);
    Needed.insert(Needed.begin(), Candidates[Candidates.size() - Steps]);
    Candidates = Candidates.drop_back(Steps);
  }
  return {};
}

/// \p IsExact is whether it is these very ones, or any that are spelt alike.
Suspects describeSuspects(const AnnotatedProgram &Listed,
                          ArrayRef<size_t> Indices, StringRef Start,
                          bool IsExact = true) {
  Finding Problem{
      .Kind = Code::SuspectAnnotation,
      .Message = Start.str(),
      .Level = Severity::Warning,
      .Label = "may be false",
      .Help =
          "check that this is true of the program, and remove it if it is not"};
  SetVector<StringRef> Words;
  for (size_t Index : Indices) {
    const Annotation &Suspect = Listed.annotations()[Index];
    Words.insert(Suspect.Word);
    Problem.Message += (Problem.Where ? ", and " : "") + Suspect.inWords() +
                       (IsExact ? "" : " and the others like it");
    for (Location &Where :
         Listed.fileOf(Index).locateWord(*Suspect.Holder, Suspect.Word)) {
      if (Problem.Where)
        Problem.Notes.push_back(
            {"may be false", std::move(Where), Note::Style::Label});
      else
        Problem.Where = std::move(Where);
    }
  }
  return {std::move(Problem), "`" + join(Words, "`, `") + "`"};
}

} // namespace

bool mayBeFalse(const Annotation &Each) {
  return !Each.isFunctionName() || Each.How == Checking::Partial;
}

std::optional<Suspects>
findSuspects(const Version &Start, const AnnotatedProgram &Listed,
             function_ref<Version(const Version &)> Optimize,
             const AnnotationFilter &IsCandidate, VersionTest IsGood) {
  verbose::Question Logged("which annotations does it depend on?");
  std::vector<size_t> Candidates;
  for (auto [Index, Each] : enumerate(Listed.annotations()))
    if (IsCandidate(Each))
      Candidates.push_back(Index);
  std::vector<size_t> Needed = findNeeded(Start, Optimize, Candidates, IsGood);
  if (Needed.empty()) {
    Logged.answer("no small set among " +
                  countOf(Candidates.size(), "candidate"));
    return std::nullopt;
  }
  Suspects Found =
      describeSuspects(Listed, Needed, "the change goes away without ",
                       /*IsExact=*/!Start.Flags->Opt);
  Found.Problem.Notes.push_back(
      {"this is evidence, not proof: a correct attribute or flag can also "
       "trigger a bug in a pass"});
  Logged.answer(Found.Words);
  return Found;
}

std::optional<Suspects> findSuspects(const PassExecutions &Passes,
                                     const LoadedModule &Input,
                                     const AnnotationFilter &IsCandidate,
                                     VersionTest IsGood) {
  SmallVector<const LoadedModule *> Files;
  for (unsigned File : seq(Passes.countFiles()))
    Files.push_back(&Passes.file(File));
  auto Optimize = [&](const Version &From) {
    return From.optimized(Passes.text(), Passes.limits());
  };
  return findSuspects(Passes.input(), AnnotatedProgram(Files, Input), Optimize,
                      IsCandidate, IsGood);
}

Suspects listSuspects(const AnnotatedProgram &Listed,
                      const AnnotationFilter &IsCandidate) {
  StringSet<> Words;
  std::vector<size_t> Firsts;
  for (auto [Index, Each] : enumerate(Listed.annotations()))
    if (Firsts.size() != MaxSuspects && IsCandidate(Each) &&
        Words.insert(Each.Word).second)
      Firsts.push_back(Index);
  return describeSuspects(Listed, Firsts, "this run did not check ");
}

} // namespace irwhy
