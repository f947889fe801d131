// Finds an alloca in a loop that would overflow a real stack.
//
// Only an alloca in the entry block is part of its function's frame. Any other
// moves the stack pointer each time that it runs, by a multiple of the stack's
// alignment, until the function returns or calls llvm.stackrestore:
//
//   loop:
//     %tmp = alloca i32       ; 16 more bytes in each round, on x86-64
//
// This counts only what an alloca takes when it runs again in one frame, and
// nothing for the frames themselves. So a real stack overflows sooner.

#ifndef IRWHY_EXEC_LOOPALLOCAS_H
#define IRWHY_EXEC_LOOPALLOCAS_H

#include "finding/Finding.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/DenseSet.h"

namespace llvm {
class AllocaInst;
} // namespace llvm

namespace irwhy {
class LoadedModule;
} // namespace irwhy

namespace irwhy::exec {

class Machine;
struct Object;

class LoopAllocas {
public:
  struct Allocation {
    const Value *Site;
    size_t StackIndex;
    /// The last of the same alloca before it, as in Latest.
    size_t Previous;
    /// The bytes that count, of this one and all before it.
    uint64_t Total;
  };
  /// Those on the stack of one thread.
  struct Allocations {
    /// Oldest first. The last few may have been popped off the stack since.
    std::vector<Allocation> Live;
    /// For each alloca, one more than its last index in Live, or zero.
    llvm::DenseMap<const Value *, size_t> Latest;
  };

  explicit LoopAllocas(Machine &M) : M(M) {}

  void reset() { OnStack = Allocations(); }
  void swapAllocations(Allocations &Other) { std::swap(OnStack, Other); }
  /// Whether add() must follow each execution of \p Alloca.
  bool counts(const llvm::AllocaInst &Alloca);
  /// \p New is on top of the stack.
  void add(const Object &New);

private:
  /// What Linux and macOS give a program's main thread.
  static constexpr uint64_t StackSize = 8 << 20;

  void report();

  Machine &M;
  llvm::DenseSet<const Function *> Analyzed;
  llvm::DenseSet<const BasicBlock *> InLoops;
  Allocations OnStack;
};

/// Adds the label and the help.
void adviseOnLoopAlloca(const llvm::AllocaInst &Alloca, Finding &Problem);

} // namespace irwhy::exec

#endif
