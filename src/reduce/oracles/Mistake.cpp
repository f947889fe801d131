// A mistake in the input must keep its code, and come from the instruction
// under the mark, which the first test case is given.

#include "exec/kernel/HostFiles.h"
#include "explain/ExplainContext.h"
#include "reduce/Oracle.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace irwhy::reduce {
namespace {

/// Where line \p Number of \p Text starts.
size_t startOfLine(StringRef Text, unsigned Number) {
  size_t Start = 0;
  for (; Number > 1; --Number)
    Start = Text.find('\n', Start) + 1;
  return Start;
}

/// One code covers several mistakes, such as an attribute that is false for an
/// overrun or for null. Their words tell them apart.
std::string wordsOf(const Finding &Problem) {
  // These name the types and the parts of objects, which edits change.
  if (is_contained({Code::UninitializedLoad, Code::CallTypeMismatch},
                   Problem.Kind))
    return "";
  return masked(Problem.Message);
}

bool isAlike(const Finding &A, const Finding &B) {
  return A.Kind == B.Kind && wordsOf(A) == wordsOf(B);
}

class MistakeOracle final : public Oracle {
public:
  MistakeOracle(const OptFlags &Flags, const ExplainOptions &Options,
                const Diagnosis &First)
      : Oracle(Flags, Options), First(First),
        IsStatic(First.evidence() == Evidence::Static),
        KeepsGoing(count_if(First.Findings, [](const Finding &Each) {
                     return Each.Count != 0;
                   }) > 1) {}

  std::optional<InputFile> read(StringRef Text) const override {
    return load(Text, "test case");
  }
  bool shows(const InputFile &IR, TestCase &Tried) override;
  Observations observe(const InputFile &IR, const TestCase &Shown) override {
    return Shown.Last.IsProgram ? observeProgram(IR, Shown) : Observations();
  }
  std::vector<std::string> commandFor(const TestCase &) const override;

private:
  std::vector<Finding> findMistakes(const InputFile &IR,
                                    LastFailure &Last) const;
  const Finding *findOriginal(ArrayRef<Finding> Mistakes, StringRef Text) const;

  /// Its first finding is the one to keep.
  const Diagnosis &First;
  /// The rules of `check` found it, and no run.
  bool IsStatic;
  /// The run makes other mistakes too, which may come before it.
  bool KeepsGoing;
  /// Unset until the first test case. False if its origin is no instruction.
  std::optional<bool> HasMark;
};

std::vector<Finding> MistakeOracle::findMistakes(const InputFile &IR,
                                                 LastFailure &Last) const {
  if (!IR.isValid())
    return {IR.Findings.front()};
  if (IsStatic) {
    ExplainOptions Everywhere = Options;
    Everywhere.Functions.clear();
    return ArrayRef(findStaticMistakes(*IR.Loaded, Everywhere)).take_front();
  }
  ExplainOptions Limited = Options;
  Limited.KeepsGoing = KeepsGoing;
  Limited.Run = limitedRun(Last.Steps);
  Last.IsProgram = true;
  if (Last.Steps == 0)
    Last.Steps =
        1 + interpreterFor(Options)
                .run(*IR.Loaded, {.IsSource = true,
                                  .OnMistake = KeepsGoing ? AtUndefined::List
                                                          : AtUndefined::Stop})
                .Steps;
  Diagnosis AsRun = runInput(IR, Limited);
  if (!AsRun.is(Verdict::InputBug))
    return {};
  return std::move(AsRun.Findings);
}

size_t startOf(const Finding &Problem, StringRef Text) {
  return Problem.Where ? startOfLine(Text, Problem.Where->Line) : 0;
}

const Finding *MistakeOracle::findOriginal(ArrayRef<Finding> Mistakes,
                                           StringRef Text) const {
  const Finding &Original = First.Findings.front(), *Best = nullptr;
  auto Likeness = [&](const Finding &Each) {
    return std::pair(Each.Where && Original.Where &&
                         Each.Where->Function == Original.Where->Function,
                     Each.Message == Original.Message);
  };
  for (const Finding &Each : Mistakes) {
    bool IsMarked =
        Text.take_front(startOf(Each, Text)).ends_with(OriginMark.str() + "\n");
    if (isAlike(Each, Original) && (HasMark != true || IsMarked) &&
        (!Best || Likeness(Each) > Likeness(*Best)))
      Best = &Each;
  }
  return Best;
}

bool MistakeOracle::shows(const InputFile &IR, TestCase &Tried) {
  std::vector<Finding> Mistakes = findMistakes(IR, Tried.Last);
  const Finding *Found = findOriginal(Mistakes, Tried.Text);
  // An edit may not add a mistake, though the run would go on past it.
  if (!Found || !all_of(Mistakes, [&](const Finding &Each) {
        return any_of(First.Findings,
                      [&](const Finding &Had) { return isAlike(Each, Had); });
      }))
    return false;
  if (!Tried.Last.IsProgram && Found->Where)
    Tried.Last.Function = Found->Where->Function;
  Tried.Last.Remarks = remarksOn(*Found);
  if (!HasMark) {
    size_t Start = startOf(*Found, Tried.Text);
    HasMark = StringRef(Tried.Text).substr(Start).starts_with("  ");
    if (*HasMark)
      Tried.Text.insert(Start, OriginMark.str() + "\n");
  }
  return true;
}

std::vector<std::string> MistakeOracle::commandFor(const TestCase &) const {
  // No run shows this one, so `explain` has guided the edits.
  if (First.has(Code::RedefinedBuiltin)) {
    std::vector<std::string> Words = optCommand(Flags.Passes, {"--function=*"});
    Words.front() = "irwhy";
    return Words;
  }
  const exec::RunOptions &Run = Options.Run;
  std::vector<std::string> Words = {"irwhy", IsStatic ? "check" : "run"};
  if (Flags.Opt)
    Words.push_back("--opt=" + Flags.Opt->path());
  for (Code Each : optionalChecks())
    if (Options.Unchecked.contains(Each))
      Words.push_back("--no-check=" + nameOf(Each).str());
  if (IsStatic) {
    Words.emplace_back(FileInCommand);
    return Words;
  }
  if (KeepsGoing)
    Words.emplace_back("--keep-going");
  if (Run.Entry != "main")
    Words.push_back("--entry=" + Run.Entry);

  if (Run.Files)
    for (const std::string &Path : Run.Files->namedBesides(Run.Arguments))
      Words.push_back("--file=" + Path);
  for (const std::string &Variable : Run.Environment)
    Words.push_back("--env=" + Variable);
  Words.emplace_back(FileInCommand);
  if (Run.Arguments.size() > 1) {
    Words.emplace_back("--");
    append_range(Words, drop_begin(Run.Arguments));
  }
  return Words;
}

} // namespace

std::unique_ptr<Oracle> makeMistakeOracle(const OptFlags &Flags,
                                          const ExplainOptions &Options,
                                          const Diagnosis &First) {
  return std::make_unique<MistakeOracle>(Flags, Options, First);
}

} // namespace irwhy::reduce
