#include "codegen/CodeGenerator.h"
#include "codegen/MachineCode.h"
#include "support/Text.h"

using namespace llvm;

namespace irwhy::codegen {

Finding asObstacle(Error Failure) {
  Finding Problem = findingOf(std::move(Failure));
  Problem.Kind = Code::Unsupported;
  Problem.Level = Severity::Warning;
  return Problem;
}

static ChildLimits limitsOfLlc(const Module &M, PassLimits Allowed) {
  // It does some 20,000 instructions a second, but far fewer of a huge block.
  constexpr unsigned BaseSeconds = 4, InstructionsPerSecond = 250;
  unsigned Seconds =
      BaseSeconds + (M.getInstructionCount() / InstructionsPerSecond);
  return {Allowed.MemoryBytes, Allowed.Seconds > 0 ? Allowed.Seconds : Seconds,
          /*LogBytes=*/size_t(256) << 20};
}

CodeGenerator::CodeGenerator(Llc Program, LlcFlags Flags,
                             const LoadedModule &Src, std::string Input,
                             PassLimits Allowed)
    : Program(std::move(Program)), Flags(std::move(Flags)), Src(Src),
      Input(std::move(Input)), Limits(limitsOfLlc(Src.module(), Allowed)) {
  if (Error Failure = Platform::choose(Src.module(), this->Flags).moveInto(On))
    WhyNotRun = asObstacle(std::move(Failure));
  else
    Links.emplace(*On->Target, this->Program.version().Release);
}

ChildResult CodeGenerator::run(ArrayRef<std::string> More) const {
  return Program.run(Flags.with(More), Input, Limits);
}

std::shared_ptr<MachineCode> CodeGenerator::compile(const LlcFlags &With,
                                                    StringRef Edited) {
  return std::make_shared<MachineCode>(
      *this, With,
      Program.run(With.with({"-filetype=obj"}), Edited.empty() ? Input : Edited,
                  Limits));
}

Expected<Executable> CodeGenerator::linkProgram(StringRef Object) {
  return Links->linkProgram(Object);
}

Expected<Executable> CodeGenerator::linkWithRunner(StringRef Object) {
  if (!Wrapped) {
    Wrapped.emplace(Src.module(), *On->Target);
    // The oldest selector, and as little else as can be.
    LlcFlags Plain = Flags.forABI().with(
        {"-O0", "-fast-isel=0", "-global-isel=0", "-filetype=obj"});
    if (unsigned Release = Program.version().Release; Release < 15)
      Plain.Words.emplace_back(Release == 14 ? "-opaque-pointers"
                                             : "-force-opaque-pointers");
    WrappersCompiled = Program.run(Plain, Wrapped->Text, Limits);
  }
  if (!WrappersCompiled.succeeded())
    return inputError(
        Code::Unsupported,
        "llc cannot compile a call to these functions: " +
            StringRef(WrappersCompiled.Log).trim().split('\n').first);
  return Links->linkWithRunner(Object, WrappersCompiled.Output, Src.module());
}

} // namespace irwhy::codegen
