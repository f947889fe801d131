// An `llc`: that of the linked LLVM, of another release, or of a fork.
//
// Even LLVM 22's code generator is run as that program. So each flag means just
// what it means to users, and each command that irwhy shows is one that it ran.

#ifndef IRWHY_CODEGEN_LLC_H
#define IRWHY_CODEGEN_LLC_H

#include "codegen/LlcFlags.h"
#include "ir/LoadedModule.h"
#include "pipeline/OptProgram.h"
#include "support/Child.h"

namespace irwhy::codegen {

class Llc {
public:
  /// With no \p Path, the one of the linked LLVM.
  static Expected<Llc> find(StringRef Path);

  /// As a user would type it.
  const std::string &name() const { return Name; }
  bool isOwn() const { return IsOwn; }
  const ToolVersion &version() const { return Version; }

  /// Its output is what it would write to a file. One that cannot be started
  /// counts as killed.
  ChildResult run(const LlcFlags &Flags, StringRef Input,
                  ChildLimits Limits) const;

  /// The triple and the data layout that it gives a module which states
  /// \p Triple, whatever layout that states. An error is a flag that it refuses
  /// or would ignore.
  Expected<TargetOverrides> findTarget(const LlcFlags &Flags,
                                       StringRef Triple) const;

private:
  std::string Name;
  ToolVersion Version;
  bool IsOwn = false;
};

} // namespace irwhy::codegen

#endif
