// Compiles the ops of a function that runs for long to x86-64 machine code.
//
// The code is a faster form of the handlers in fast/, and knows even less. For
// each op it does the common case. In any other, it stores what it holds in
// host registers and jumps to that op's own handler, having changed nothing:
//
//   %s = add nsw i32 %a, 1      cmp [a.Tag], 0
//                               jne fallback
//                               mov ebx, [a.Bits]
//                               add ebx, 1
//                               jo  fallback
//
// The handlers then carry on, until they reach an op whose Run has been pointed
// at the code. So the code has no stack frame, calls nothing, and reports
// nothing. It counts the same steps, and leaves the same memory.
//
// LLVM's code generator has no part in this, since it is among the accused. Nor
// is the code trusted with a verdict: a run that words a finding has none, up
// to that finding. The program cannot choose what the code accesses, other than
// through the bounds checks of Memory.cpp here, and it is never both writable
// and executable.
//
// On another host, or where the system refuses executable memory, the handlers
// do all the work.

#ifndef IRWHY_EXEC_JIT_JIT_H
#define IRWHY_EXEC_JIT_JIT_H

#include "exec/lower/Code.h"
#include "llvm/Support/Memory.h"

namespace irwhy::exec::jit {

constexpr bool SupportsHost = IRWHY_HANDLERS_SAVE_NOTHING;

class JIT {
public:
  explicit JIT(Machine &M) : M(M) {}

  /// Compiles \p Code once it has taken enough steps to repay that. No compiled
  /// code may be running.
  void noteSteps(Routine &Code, uint64_t Steps);
  void compile(Routine &Code);
  /// Gives every op its handler back.
  void discard();

private:
  /// A routine is compiled again if these change.
  struct Circumstances {
    bool PassesPoisonOn;
    /// A call to a function that had never run was left to its handler.
    size_t LoweredCallees;
    size_t OpsThatFallBack;

    bool operator==(const Circumstances &) const = default;
  };

  struct Progress {
    uint64_t Steps = 0, NextLook = 0;
    /// What the code was made for, if there is any.
    std::optional<Circumstances> Compiled;
    /// The ops that lead into the code, with the handlers that they had.
    std::vector<std::pair<Op *, Handler>> Entries = {};

    void restoreHandlers();
  };

  bool mayCompile() const;
  /// Returns where \p Bytes can be run, or null.
  uint8_t *install(ArrayRef<uint8_t> Bytes);

  Machine &M;
  llvm::DenseMap<Routine *, Progress> Routines;
  /// Small functions share pages. The last block has Used bytes taken.
  std::vector<llvm::sys::OwningMemoryBlock> Blocks;
  size_t Used = 0;
};

} // namespace irwhy::exec::jit

#endif
