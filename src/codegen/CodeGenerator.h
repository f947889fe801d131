// One llc, for one module. It compiles that module, or an edited copy of it,
// with whatever flags an experiment needs.

#ifndef IRWHY_CODEGEN_CODEGENERATOR_H
#define IRWHY_CODEGEN_CODEGENERATOR_H

#include "codegen/Link.h"
#include "codegen/Llc.h"
#include "codegen/Wrappers.h"
#include "pipeline/Pipeline.h"

namespace irwhy::codegen {

class MachineCode;

class CodeGenerator {
public:
  /// \p Src has the triple and the layout that llc gives it, and \p Input is
  /// the same as llc reads it.
  CodeGenerator(Llc Program, LlcFlags Flags, const LoadedModule &Src,
                std::string Input, PassLimits Allowed);

  const Llc Program;
  /// The user's.
  const LlcFlags Flags;
  const LoadedModule &Src;
  const std::string Input;
  /// For all of llc.
  const ChildLimits Limits;

  /// With \p More in place of any of the user's flags of their names.
  ChildResult run(ArrayRef<std::string> More) const;
  /// It must not outlive this. With no \p Edited, it is of the input.
  std::shared_ptr<MachineCode> compile(const LlcFlags &With,
                                       StringRef Edited = "");
  std::shared_ptr<MachineCode> compileWith(ArrayRef<std::string> More) {
    return compile(Flags.with(More));
  }

  /// Null if the code cannot be run here, and whyNotRun() then says why.
  const Platform *platform() const { return On ? &*On : nullptr; }
  const Finding &whyNotRun() const { return WhyNotRun; }

private:
  friend class MachineCode;

  /// These need a platform.
  Expected<Executable> linkProgram(StringRef Object);
  Expected<Executable> linkWithRunner(StringRef Object);

  std::optional<Platform> On;
  Finding WhyNotRun = {Code::Unsupported, ""};
  std::optional<Linker> Links;
  std::optional<Wrappers> Wrapped;
  ChildResult WrappersCompiled;
};

/// The warning that \p Failure stands for.
Finding asObstacle(Error Failure);

} // namespace irwhy::codegen

#endif
