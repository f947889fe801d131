// Finds what a module's declarations stand for in cxxlib/, the library that is
// interpreted like the program. The program's module is not changed.
//
// The library is an archive of bitcode, and is linked much as `ld
// --gc-sections` would link it. A member is opened when one of its symbols is
// needed, and of its definitions only those are read that the program, or a
// constructor of an open member, can reach.

#ifndef IRWHY_EXEC_LINKER_H
#define IRWHY_EXEC_LINKER_H

#include "support/LLVM.h"
#include "llvm/ADT/DenseMap.h"
#include <map>
#include <memory>

namespace llvm {
class GlobalValue;
} // namespace llvm

namespace irwhy {
class Libraries;
} // namespace irwhy

namespace irwhy::exec {

class Linker {
public:
  /// Loads what \p Program needs of the library, if that is for its target.
  /// Its \p Own libraries, which may be null, are searched first.
  Linker(const Module &Program, bool UsesLibrary, const Libraries *Own);
  ~Linker();

  /// The program's comes first. Constructors run from the last to the first.
  ArrayRef<const Module *> modules() const { return Modules; }
  const llvm::GlobalValue &resolve(const llvm::GlobalValue &Symbol) const;
  /// The library's part of a function that has a model: see libc::helperOf().
  /// Null if the library is not in use.
  const Function *helper(StringRef Name) const { return Helpers.lookup(Name); }
  /// Null for an indirect call.
  const Function *directCallee(const CallBase &Call) const;

  /// Lets the library's modules last as long as the program's, whose context
  /// then deletes them.
  void leaveToContext();

private:
  class Loader;

  /// By their offset in the archive. They hold only what can be reached.
  std::map<uint64_t, std::unique_ptr<Module>> Members;
  SmallVector<const Module *, 2> Modules;
  llvm::DenseMap<const llvm::GlobalValue *, const llvm::GlobalValue *> Resolved;
  llvm::DenseMap<StringRef, const Function *> Helpers;
};

} // namespace irwhy::exec

#endif
