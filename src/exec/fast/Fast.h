// The handlers, and how one is chosen for an instruction. lower/Code.h has the
// rules that they follow. Each file holds one family, and its selector.

#ifndef IRWHY_EXEC_FAST_FAST_H
#define IRWHY_EXEC_FAST_FAST_H

#include "exec/lower/Emitter.h"
#include "llvm/IR/Instructions.h"

#if __has_cpp_attribute(clang::musttail)
#define IRWHY_TAIL_CALL [[clang::musttail]] return
#else
#define IRWHY_TAIL_CALL return
#endif

/// Ends a handler by going on to the op \p Next, in the frame `F`.
#define IRWHY_GO_TO(Next)                                                      \
  do {                                                                         \
    const Op *Following = (Next);                                              \
    IRWHY_TAIL_CALL Following->Run(Following, F, M, Fuel);                     \
  } while (false)

/// Ends a handler by entering a block, which may use up the fuel.
#define IRWHY_ENTER(Start, Steps)                                              \
  do {                                                                         \
    Fuel -= (Steps);                                                           \
    if (Fuel < 0) [[unlikely]]                                                 \
      return suspend(Start, M, Fuel);                                          \
    IRWHY_GO_TO(Start);                                                        \
  } while (false)

/// Ends a handler by doing what the jump op \p Jump would.
#define IRWHY_TAKE(Jump) IRWHY_ENTER(&(Jump).data<Op>(), int64_t((Jump).Imm2))

namespace irwhy::exec {

/// Hands the instruction to semantics/.
HandlerType plainPath;
/// Returns to the run loop, which goes on at the op that this is given.
HandlerType outOfFuel;
HandlerType jump, moveSlot, loadLocal, observeBlock, observeComparison,
    observeInstruction, refreshConstant, refuseConstant;

inline void suspend(const Op *Next, Machine &M, int64_t Fuel) {
  M.PC = Next;
  M.Fuel = Fuel;
}

/// The work of an op that goes on to the next. Returns false, having changed
/// nothing, to fall back to a slower handler.
using Body = bool(const Op &O, Frame &F, Machine &M);

template <Body *Work, Handler Otherwise = plainPath>
IRWHY_HANDLER void handler(const Op *PC, Frame *F, Machine &M, int64_t Fuel) {
  if (!Work(*PC, *F, M)) [[unlikely]]
    IRWHY_TAIL_CALL Otherwise(PC, F, M, Fuel);
  IRWHY_GO_TO(PC + 1);
}

inline bool put(Frame &F, Register Where, uint64_t Bits, uint64_t Tag = 0) {
  F[Where].Bits = Bits;
  F[Where].Tag = Tag;
  return true;
}

/// Copies field by field. One wide load of two fields that were just stored
/// apart would stall the processor.
inline void copySlot(Slot &To, const Slot &From) {
  if (From.marks()) [[unlikely]] {
    To = From;
    return;
  }
  To.Bits = From.Bits;
  To.Tag = From.Tag;
}

inline int64_t signExtend(uint64_t Bits, unsigned Shift) {
  return int64_t(Bits << Shift) >> Shift;
}

inline uint64_t truncate(uint64_t Bits, unsigned Shift) {
  return Bits << Shift >> Shift;
}

/// Adds the ops for \p I, or returns false if it is not of this family.
using Selector = bool(Emitter &E, const Instruction &I);
Selector selectInteger, selectFloat, selectAddress, selectMemory, selectStack,
    selectMove, selectBranch, selectWide, selectCall;

/// Adds one op for each lane, on the first \p Arity operands. A third goes to
/// Imm. Returns false if there is no handler.
bool addForEachLane(Emitter &E, const Instruction &I, Op Pattern,
                    unsigned Arity);

/// Calls \p Select, and has the annotations on the result of \p I checked.
bool withResultGuard(Emitter &E, const Instruction &I,
                     function_ref<bool()> Select);

/// Lets a comparison take the branch on it that follows, where it can.
void fuseWithBranch(Op &Compare, const Op &Branch);

/// Works out what the handler for a call must check to enter \p Callee.
void prepareEntry(Machine &M, Routine &Callee);

} // namespace irwhy::exec

#endif
