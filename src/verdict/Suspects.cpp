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
  std::vector<size_t> Needed =
      findNeeded(Candidates, MaxSuspects, [&](ArrayRef<size_t> Withheld) {
        return IsGood(Optimize(AnnotatedProgram(Start).withhold(
            [&](size_t Index) { return binary_search(Withheld, Index); })));
      });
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
