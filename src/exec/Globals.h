// The objects that a module starts with, and the constants that refer to them.

#ifndef IRWHY_EXEC_GLOBALS_H
#define IRWHY_EXEC_GLOBALS_H

#include "exec/memory/Memory.h"
#include "llvm/ADT/MapVector.h"

namespace llvm {
class GlobalValue;
class GlobalVariable;
} // namespace llvm

namespace irwhy::exec {

class Machine;

class Globals {
public:
  /// What thread-local variables are to one thread.
  struct ThreadLocals {
    /// The main thread uses the objects that the module starts with.
    bool IsMain = true;
    /// Any other makes a copy of each when it first needs it.
    llvm::MapVector<const llvm::GlobalVariable *, Scalar> Copies;
    /// The constants that refer to them.
    llvm::DenseMap<const Constant *, Lanes> Known;
  };

  explicit Globals(Machine &M) : M(M) {}

  /// Allocates and initializes every global, at the same address in each run.
  void create();

  /// Whether \p Global has an address, but nothing has defined its contents.
  bool isMissing(const llvm::GlobalVariable &Global) const;

  /// Must precede each write to an object, so that restore() can undo it.
  void noteWrite(Object &Target) {
    if (std::exchange(Target.IsPristine, false)) {
      Target.updateKeys();
      Written.push_back(Target.Id);
    }
  }
  /// The globals that outlast a run, and have been written in this one.
  ArrayRef<Provenance> written() const { return Written; }
  /// Gives those their initializers again.
  void restore();

  /// The value of \p C as an operand of \p UsedBy, or nothing if it is not
  /// supported. It has origins even when the machine is not recording, since
  /// lowered code keeps it for later runs.
  std::optional<Lanes> evaluate(const Constant &C, const Value &UsedBy);

  void swapThreadLocals(ThreadLocals &Other) { std::swap(OfThread, Other); }
  void freeThreadLocals();

private:
  Scalar copyForThread(const llvm::GlobalVariable &Global);
  void place(const llvm::GlobalValue &Global, Memory::Request Req);
  void allocate(const llvm::GlobalVariable &Global);
  void initialize(const Scalar &Start, uint64_t Offset, const Constant &C);
  std::optional<Lanes> compute(const Constant &C);
  std::optional<Lanes> computeParts(const Constant &C);

  Machine &M;
  /// Of globals, functions and blocks.
  llvm::DenseMap<const Value *, Scalar> Addresses;
  /// Only values with no marks, since an origin names the user.
  llvm::DenseMap<const Constant *, Lanes> Known;
  ThreadLocals OfThread;
  SmallVector<Provenance> Written;
};

} // namespace irwhy::exec

#endif
