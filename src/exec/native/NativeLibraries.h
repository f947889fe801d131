// Libraries of machine code that a program is linked with: `.a`, `.so`, `.o`
// and `-l`. NativeCalls.h says how a run calls them.

#ifndef IRWHY_EXEC_NATIVE_NATIVELIBRARIES_H
#define IRWHY_EXEC_NATIVE_NATIVELIBRARIES_H

#include "support/LLVM.h"
#include "llvm/ADT/StringMap.h"
#include <memory>

namespace llvm {
class GlobalValue;
} // namespace llvm

namespace irwhy::exec {

/// Goes by the name, such as `libz.a`, `rt.o` or `libz.so.1`.
bool isLibraryFile(StringRef Path);

/// Whether irwhy has its own model of the library that `-lNAME` names.
bool isModelledLibrary(StringRef Name);

class NativeLibraries {
public:
  /// Links the executable in which they run. \p Words are the files and the
  /// flags for the linker, and \p Program may use what they define.
  static Expected<std::shared_ptr<const NativeLibraries>>
  link(const Module &Program, ArrayRef<std::string> Words);

  /// Whether \p Symbol is a declaration that a library may define. The heap
  /// and the C++ runtime always stay with their models.
  static bool mayDefine(const llvm::GlobalValue &Symbol);

  std::string Executable;
  /// The addresses of what the static libraries define for the program.
  llvm::StringMap<uint64_t> Defined;
  /// The addresses of the program's own symbols that a library refers to.
  llvm::StringMap<uint64_t> Imported;
};

} // namespace irwhy::exec

#endif
