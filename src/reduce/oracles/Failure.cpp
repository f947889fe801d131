// A pass must fail as it did: in the same way, with the same words, and from
// the same place in its code.
//
// Waiting out a hang is what would make its reduction slow. So a pass counts as
// hung once it has taken many times as long as runs that end take.

#include "reduce/Oracle.h"
#include "llvm/ADT/StringExtras.h"
#include <csignal>

using namespace llvm;

namespace irwhy::reduce {
namespace {

using Ending = PipelineRun::Ending;

/// A failed assertion says just where it is, so the stack need not.
std::string assertionIn(StringRef Log) {
  for (StringRef Line : split(Log, '\n'))
    if ((Line.contains("Assertion") && Line.ends_with("failed.")) ||
        Line.starts_with("UNREACHABLE executed"))
      return Line.str();
  return "";
}

struct Signature {
  Ending How;
  std::string Class;
  /// The exit status or the signal.
  int Number = 0;
  std::string Words = {};
  std::vector<uint64_t> Sites = {};

  bool operator==(const Signature &) const = default;
};

Signature signatureOf(const PipelineRun &Run) {
  constexpr int TopFrames = 3, RepeatsOfOverflow = 4;
  // Whether time or memory runs out first depends on their limits.
  if (Run.How == Ending::OutOfMemory || Run.How == Ending::Hung)
    return {Ending::Hung, Run.Last.Class};
  if (!Run.Message.empty())
    return {Run.How, Run.Last.Class, 0, masked(Run.Message)};
  Signature Result{Run.How, Run.Last.Class, Run.Child.Number,
                   assertionIn(Run.Child.Log)};
  // The stack overflows in whichever function happens to be on top.
  bool IsOverflow =
      Run.Child.Number == SIGSEGV &&
      any_of(ArrayRef(Run.Sites).take_back(TopFrames), [&](uint64_t Site) {
        return count(Run.Sites, Site) >= RepeatsOfOverflow;
      });
  if (Result.Words.empty() && !IsOverflow)
    Result.Sites = ArrayRef(Run.Sites).take_front(TopFrames);
  return Result;
}

class FailureOracle final : public Oracle {
public:
  FailureOracle(const OptFlags &Flags, const ExplainOptions &Options,
                const Diagnosis &First)
      : Oracle(Flags, Options), First(First) {}

  bool shows(const InputFile &IR, TestCase &Tried) override;
  std::vector<std::string> commandFor(const TestCase &Shown) const override {
    if (First.is(Verdict::InvalidIR))
      return optCommand(Shown.Passes, {"-verify-each", "-disable-output"});
    return optCommand(Shown.Passes, {"-disable-output"});
  }

private:
  bool runsAway() const {
    return First.is(Verdict::Hang) ||
           First.Findings.front().Kind == Code::PassOutOfMemory;
  }
  bool isLikeFirst(const PipelineRun &Run) const;

  const Diagnosis &First;
  std::optional<Signature> Reference;
  /// The most that a run which ended has taken for one instruction. Every
  /// attempt adds to what is known of it.
  std::shared_ptr<double> SecondsEach = makeSharedWithChild<double>();
};

bool FailureOracle::isLikeFirst(const PipelineRun &Run) const {
  const PassId &Accused = First.Reproduce->Of;
  Ending How = runsAway()                     ? Ending::Hung
               : First.is(Verdict::InvalidIR) ? Ending::InvalidIR
                                              : Ending::Crashed;
  return signatureOf(Run).How == How && Run.Last.Class == Accused.Class;
}

bool FailureOracle::shows(const InputFile &IR, TestCase &Tried) {
  // Starting a pipeline takes about as long as this many instructions do.
  constexpr double Overhead = 500, Margin = 10, LeastSeconds = 0.05,
                   LeastSecondsEach = 2e-6;
  double Work = Overhead + IR.Loaded->module().getInstructionCount();
  PassLimits Limits = Options.Passes;
  std::unique_ptr<Pipeline> Passes = build(IR, Tried.Passes, Limits);
  if (Passes && runsAway()) {
    Limits.Seconds = std::min(
        Passes->limits().CpuSeconds,
        std::max(LeastSeconds,
                 Margin * Work * std::max(*SecondsEach, LeastSecondsEach)));
    Passes = build(IR, Tried.Passes, Limits);
  }
  if (!Passes)
    return false;
  PipelineRun Run = Passes->runAll();
  if (Run.reached())
    *SecondsEach = std::max(*SecondsEach, Run.Child.CpuSeconds / Work);
  if (Reference ? signatureOf(Run) != *Reference : !isLikeFirst(Run))
    return false;
  Reference = signatureOf(Run);
  Tried.Last = {.Function = Run.Last.Function, .Remarks = remarksOn(First)};
  return true;
}

} // namespace

std::unique_ptr<Oracle> makeFailureOracle(const OptFlags &Flags,
                                          const ExplainOptions &Options,
                                          const Diagnosis &First) {
  return std::make_unique<FailureOracle>(Flags, Options, First);
}

} // namespace irwhy::reduce
