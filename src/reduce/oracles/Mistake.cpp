// A mistake in the input must keep its code, and come from the instruction
// under the mark, which the first test case is given.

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

class MistakeOracle final : public Oracle {
public:
  MistakeOracle(const OptFlags &Flags, const ExplainOptions &Options,
                const Diagnosis &First)
      : Oracle(Flags, Options), Original(First.Findings.front()),
        IsStatic(First.evidence() == Evidence::Static) {}

  std::optional<InputFile> read(StringRef Text) const override {
    return load(Text, "test case");
  }
  bool shows(const InputFile &IR, TestCase &Tried) override;
  Observations observe(const InputFile &IR, const TestCase &Shown) override {
    return Shown.Last.IsProgram ? observeProgram(IR, Shown) : Observations();
  }
  std::vector<std::string> commandFor(const TestCase &) const override;

private:
  std::optional<Finding> findMistake(const InputFile &IR,
                                     LastFailure &Last) const;

  const Finding &Original;
  /// The rules of `check` found it, and no run.
  bool IsStatic;
  /// Unset until the first test case. False if its origin is no instruction.
  std::optional<bool> HasMark;
};

std::optional<Finding> MistakeOracle::findMistake(const InputFile &IR,
                                                  LastFailure &Last) const {
  if (!IR.isValid())
    return IR.Findings.front();
  if (IsStatic) {
    ExplainOptions Everywhere = Options;
    Everywhere.Functions.clear();
    std::vector<Finding> All = findStaticMistakes(*IR.Loaded, Everywhere);
    return All.empty() ? std::nullopt : std::optional(All.front());
  }
  ExplainOptions Limited = Options;
  Limited.Run = limitedRun(Last.Steps);
  Last.IsProgram = true;
  if (Last.Steps == 0)
    Last.Steps = examineAsGiven(*IR.Loaded, Options, Options.Run).Steps + 1;
  Diagnosis AsRun = runInput(IR, Limited);
  if (!AsRun.is(Verdict::InputBug))
    return std::nullopt;
  return AsRun.Findings.front();
}

bool MistakeOracle::shows(const InputFile &IR, TestCase &Tried) {
  std::optional<Finding> Found = findMistake(IR, Tried.Last);
  if (!Found || Found->Kind != Original.Kind ||
      wordsOf(*Found) != wordsOf(Original))
    return false;
  if (!Tried.Last.IsProgram && Found->Where)
    Tried.Last.Function = Found->Where->Function;
  Tried.Last.Remarks = remarksOn(*Found);
  size_t Start = Found->Where ? startOfLine(Tried.Text, Found->Where->Line) : 0;
  std::string Mark = OriginMark.str() + "\n";
  if (HasMark)
    return !*HasMark || StringRef(Tried.Text).take_front(Start).ends_with(Mark);
  HasMark = StringRef(Tried.Text).substr(Start).starts_with("  ");
  if (*HasMark)
    Tried.Text.insert(Start, Mark);
  return true;
}

std::vector<std::string> MistakeOracle::commandFor(const TestCase &) const {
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
  if (Run.Entry != "main")
    Words.push_back("--entry=" + Run.Entry);

  for (const std::string &Path : make_first_range(*Run.Files))
    Words.push_back("--file=" + Path);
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
