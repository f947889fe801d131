// Makes a static executable of what llc wrote, with clang and lld. No file is
// written.

#ifndef IRWHY_CODEGEN_LINK_H
#define IRWHY_CODEGEN_LINK_H

#include "codegen/Targets.h"
#include "llvm/ADT/StringMap.h"

namespace irwhy::codegen {

struct Executable {
  std::string Bytes;
  /// Of all that is not thread-local.
  llvm::StringMap<uint64_t> Addresses = {};
  /// Where its variables lie.
  uint64_t DataBegin = 0, DataEnd = 0;
};

/// Each error is a finding that says why the code cannot be run.
class Linker {
public:
  Linker(const TargetInfo &Target, unsigned Release)
      : Target(Target), Release(Release) {}

  /// With glibc, and libstdc++ if need be.
  Expected<Executable> linkProgram(StringRef Object);
  /// With harness/Runner.c, and the object of the wrappers for \p Src. It has
  /// glibc only if it needs that, and runs none of the module's constructors.
  Expected<Executable> linkWithRunner(StringRef Object, StringRef Wrappers,
                                      const Module &Src);

private:
  /// For the ABI of \p Object.
  Expected<StringRef> compileHarness(bool HasRunner, StringRef Object) const;
  /// With no \p Libraries, it has not even libc.
  Expected<Executable> link(ArrayRef<StringRef> Objects,
                            ArrayRef<std::string> Libraries);

  const TargetInfo &Target;
  unsigned Release;
};

} // namespace irwhy::codegen

#endif
