#include "verdict/Executor.h"
#include "codegen/MachineCode.h"
#include "exec/Examine.h"
#include "exec/Mistakes.h"
#include "ir/LoadedModule.h"
#include "ir/Print.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace irwhy {

/// The values of `freeze`, and the addresses. The first is the usual one. Each
/// also has its own order of threads.
static ArrayRef<std::pair<exec::Choices, exec::Placement>> allVariants() {
  static const std::pair<exec::Choices, exec::Placement> All[] = {
      {{}, exec::Placement::Skewed},
      {exec::Choices::fixed(-1), exec::Placement::Aligned},
      {exec::Choices::random(0x5EED), exec::Placement::Skewed}};
  return All;
}

unsigned InterpreterExecutor::countVariants() const {
  return allVariants().size();
}

std::optional<Finding> checkLastingEntry(const LoadedModule &IR,
                                         StringRef Name) {
  const Function *Entry = IR.module().getFunction(Name);
  if (!Entry || !Entry->isDiscardableIfUnused())
    return exec::checkEntry(IR, Name);
  return Finding{.Kind = Code::NoEntryPoint,
                 .Message = formatv("@{0} is not external, so the optimizer "
                                    "may change or delete it at will",
                                    Name),
                 .Level = Severity::Warning,
                 .Where = IR.locate(*Entry),
                 .Help = formatv("keep it external; with `internalize`, pass "
                                 "`-internalize-public-api-list={0}`",
                                 Name)};
}

/// A library may write the very byte that stands for undef. With another in its
/// place, the run then stops somewhere else.
static bool dependsOnFiller(exec::Interpreter &Program, exec::RunOptions Run) {
  Run.Echo = nullptr;
  uint64_t Steps = Program.run(Run).Steps;
  Run.NativeFiller = ~Run.NativeFiller;
  return Program.run(Run).Steps != Steps;
}

exec::Outcome InterpreterExecutor::run(const LoadedModule &IR,
                                       const RunRequest &How) {
  if (!How.IsSource)
    if (std::optional<Finding> Problem = checkLastingEntry(IR, Options.Entry))
      return exec::Outcome::notStarted(std::move(*Problem));

  CodeSet Skipped = How.ChecksAll ? CodeSet() : Unchecked;
  if (How.OnMistake == AtUndefined::Ignore)
    for (Code Each : optionalChecks())
      Skipped.insert(Each);
  exec::InterpreterOptions Built =
      How.IsSource ? exec::forInput(IR, Skipped, Semantics, LinkedWith)
                   : exec::forOutput(Skipped, Semantics, LinkedWith);
  exec::RunOptions Run = Options;
  std::tie(Run.ForFreeze, Built.Addresses) = allVariants()[How.Variant];
  Run.ScheduleSeed += How.Variant;
  if (How.Variant % 2)
    Run.NativeFiller = ~Run.NativeFiller;
  Run.Limit.Steps = std::min(Run.Limit.Steps, How.MaxSteps);
  Run.Record |= How.Record;
  Run.InterpretedSteps = How.IsInterpreted ? UINT64_MAX : 0;
  Run.RunPastUndefined = How.OnMistake == AtUndefined::Ignore;

  exec::Interpreter Program(IR, Built);
  exec::Outcome Ended =
      How.OnMistake == AtUndefined::Stop ? exec::examine(Program, Run)
      : How.OnMistake == AtUndefined::List
          ? exec::listMistakes(Program, Run, How.OnFirstMistake)
          : Program.run(Run);
  if (const Finding *First = Ended.firstMistake();
      Run.Libraries && First && First->Kind == Code::UninitializedLoad &&
      dependsOnFiller(Program, Run)) {
    Ended.How = exec::Outcome::Ending::GaveUp;
    Ended.Problem = *First;
    Ended.Problem->Kind = Code::PossiblyUndef;
    Ended.Problem->Level = Severity::Warning;
    Ended.Problem->Notes.push_back(
        {"a library may have written it, which irwhy cannot always see"});
    Ended.Mistakes.clear();
  }
  if (How.Entered)
    for (const Function &F : IR.module())
      if (Program.hasEntered(F))
        How.Entered->insert(functionName(F));
  return Ended;
}

exec::Outcome MachineExecutor::run(const LoadedModule &IR,
                                   const RunRequest &How) {
  return How.Code ? How.Code->runProgram(Options, How.MaxSteps)
                  : Interpreter.run(IR, How);
}

static Diagnosis diagnoseMistakes(const exec::Outcome &Run) {
  std::vector<Finding> All;
  std::ranges::transform(Run.Mistakes, std::back_inserter(All),
                         &exec::Mistake::Problem);
  Diagnosis Result = Diagnosis::inputBug(std::move(All), Evidence::Tested);
  if (Run.How == exec::Outcome::Ending::GaveUp &&
      !(Run.NeverEnds && Result.has(Code::BrokenProgress)))
    Result.Findings.push_back(*Run.Problem);
  Result.Covered.MayHideMistakes = !Run.finished() && !Run.NeverEnds;
  return Result;
}

Diagnosis diagnoseRun(const exec::Outcome &Run) {
  if (!Run.Mistakes.empty())
    return diagnoseMistakes(Run);
  if (Run.How == exec::Outcome::Ending::Undefined)
    return Diagnosis::inputBug({*Run.Problem}, Evidence::Tested);
  if (!Run.finished())
    return Diagnosis::inconclusive(Reason::ProgramNotRun, {*Run.Problem});
  Diagnosis Result = Diagnosis::ok(Evidence::Tested);
  Result.Covered.Steps = Run.Steps;
  Result.Covered.Threads = Run.Schedule.Threads;
  Result.Covered.HadUntrackedPointers = Run.HadUntrackedPointers;
  return Result;
}

} // namespace irwhy
