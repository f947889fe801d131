// What one run of llc has made of a module. It can be run as a program, or
// function by function, and is linked for each when that is first needed.

#ifndef IRWHY_CODEGEN_MACHINECODE_H
#define IRWHY_CODEGEN_MACHINECODE_H

#include "codegen/CodeGenerator.h"
#include "codegen/Replay.h"

namespace irwhy::codegen {

class MachineCode final : public refine::MachineTarget {
public:
  MachineCode(CodeGenerator &MadeBy, LlcFlags Flags, ChildResult Compiled)
      : MadeBy(MadeBy), Flags(std::move(Flags)), Compiled(std::move(Compiled)) {
  }

  CodeGenerator &MadeBy;
  const LlcFlags Flags;
  /// Its output is the object.
  const ChildResult Compiled;

  /// Runs `main`, for no longer than \p Steps of the interpreter could take. It
  /// has its arguments, environment and standard input, and no files.
  exec::Outcome runProgram(const exec::RunOptions &Options, uint64_t Steps);

  /// Why no function can be run, if none can.
  std::optional<Finding> prepareFunctions();
  refine::MachineRun check(refine::FunctionHarness &Src, const Function &Root,
                           const refine::Environment &In,
                           const refine::Record &Expected,
                           bool IsFresh) override;
  /// The same for a run that the interpreter could only guess at.
  Observation observe(refine::FunctionHarness &Src, const Function &Root,
                      const refine::Environment &In,
                      const refine::Record &Expected, bool IsFresh);

private:
  struct Linked {
    std::optional<Executable> Image;
    std::optional<Finding> WhyNot;
  };

  const Linked &link(Linked &Result,
                     Expected<Executable> (CodeGenerator::*How)(StringRef));

  template <typename Result>
  Result runFunction(bool IsFresh,
                     function_ref<Result(const FunctionsUnderTest &)> Run);

  Linked AsProgram, WithRunner;
  std::unique_ptr<Runner> Process;
};

} // namespace irwhy::codegen

#endif
