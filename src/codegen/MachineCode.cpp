#include "codegen/MachineCode.h"
#include <csignal>

using namespace llvm;

namespace irwhy::codegen {

const MachineCode::Linked &
MachineCode::link(Linked &Result,
                  Expected<Executable> (CodeGenerator::*How)(StringRef)) {
  if (Result.Image || Result.WhyNot)
    return Result;
  if (!MadeBy.platform())
    Result.WhyNot = MadeBy.whyNotRun();
  else if (!Compiled.succeeded())
    Result.WhyNot =
        asObstacle(createStringError("llc " + Compiled.describeEnd()));
  else if (Error Failure =
               (MadeBy.*How)(Compiled.Output).moveInto(Result.Image))
    Result.WhyNot = asObstacle(std::move(Failure));
  return Result;
}

exec::Outcome MachineCode::runProgram(const exec::RunOptions &Options,
                                      uint64_t Steps) {
  using exec::Outcome;
  if (link(AsProgram, &CodeGenerator::linkProgram).WhyNot)
    return Outcome::notStarted(*AsProgram.WhyNot);
  const Platform &On = *MadeBy.platform();
  // The interpreter has read all of the input that a correct run can.
  auto Started = Subprocess::start(
      {.Executable = AsProgram.Image->Bytes,
       .Emulator = On.Emulator,
       .Arguments = Options.Arguments,
       .Environment = Options.Environment,
       .Input = Options.Input ? Options.Input->readSoFar() : "",
       .MemoryBytes = (uint64_t(4) << 30) + (2 * Options.Limit.MemoryBytes),
       .OutputBytes = Options.Limit.OutputBytes});
  if (!Started)
    return Outcome::notStarted(asObstacle(Started.takeError()));

  constexpr double LeastSeconds = 1, SecondsPerStep = 2e-8;
  const ChildResult &Ended = (*Started)->wait(
      LeastSeconds +
      (double(std::min(Steps, Options.Limit.Steps)) * SecondsPerStep));
  Outcome Run;
  if (Ended.How == ChildResult::Ending::Exited) {
    Run.Status = Ended.Number;
  } else if (Ended.How == ChildResult::Ending::OutOfTime ||
             Ended.Number == SIGXFSZ) {
    Run.How = Outcome::Ending::GaveUp;
    Run.NeverEnds = true;
  } else if (Ended.How == ChildResult::Ending::Crashed &&
             !(Ended.Number == SIGILL && On.isEmulated())) {
    Run.How = Outcome::Ending::Aborted;
    Run.Status = 128 + Ended.Number;
  } else {
    return Outcome::notStarted(asObstacle(createStringError(
        Ended.Number == SIGILL
            ? On.Target->Emulator + " lacks an instruction that it uses"
            : Twine("the machine code ") + Ended.describeEnd())));
  }
  Run.Stdout = (*Started)->takeStdout();
  Run.Stderr = StringRef((*Started)->takeStderr())
                   .split("qemu: uncaught target signal")
                   .first;
  return Run;
}

std::optional<Finding> MachineCode::prepareFunctions() {
  if (link(WithRunner, &CodeGenerator::linkWithRunner).WhyNot ||
      (Process && Process->isUsable()))
    return WithRunner.WhyNot;
  Process.reset();
  if (Error Failure = Runner::start(*WithRunner.Image, *MadeBy.platform())
                          .moveInto(Process))
    WithRunner.WhyNot = asObstacle(std::move(Failure));
  return WithRunner.WhyNot;
}

template <typename Result>
Result
MachineCode::runFunction(bool IsFresh,
                         function_ref<Result(const FunctionsUnderTest &)> Run) {
  constexpr uint64_t StepsToStart = 50'000;
  if (IsFresh)
    Process.reset();
  if (std::optional<Finding> WhyNot = prepareFunctions())
    return {.Obstacle = WhyNot->Message};
  Result Done =
      Run({*WithRunner.Image, *MadeBy.Wrapped, *MadeBy.platform(), *Process});
  Done.Cost += Process->takeCost() + (IsFresh ? StepsToStart : 0);
  return Done;
}

refine::MachineRun MachineCode::check(refine::FunctionHarness &Src,
                                      const Function &Root,
                                      const refine::Environment &In,
                                      const refine::Record &Expected,
                                      bool IsFresh) {
  return runFunction<refine::MachineRun>(
      IsFresh, [&](const FunctionsUnderTest &Code) {
        return replay(Code, Src, Root, In, Expected);
      });
}

Observation MachineCode::observe(refine::FunctionHarness &Src,
                                 const Function &Root,
                                 const refine::Environment &In,
                                 const refine::Record &Expected, bool IsFresh) {
  return runFunction<Observation>(IsFresh, [&](const FunctionsUnderTest &Code) {
    return codegen::observe(Code, Src, Root, In, Expected);
  });
}

} // namespace irwhy::codegen
