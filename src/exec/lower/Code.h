// Register code: what a function is lowered to, once, before it first runs.
//
// An op is a pointer to its handler, and its operands. A handler does the
// common case of one instruction natively and jumps to the next op's handler.
// When anything is out of the ordinary, be it a marked operand or a failed
// check, it changes nothing and leaves the whole instruction to semantics/.
// So handlers know no rule and no message, only when to step aside.
//
//   - An instruction may become several ops, such as one for each lane. Only
//     the last may overwrite one of its operands.
//   - A terminator's op is followed by one jump for each successor. Jumps count
//     the steps of the block ahead, and lead through the moves for its phis.

#ifndef IRWHY_EXEC_LOWER_CODE_H
#define IRWHY_EXEC_LOWER_CODE_H

#include "exec/Frame.h"
#include "llvm/ADT/DenseMap.h"
#include <deque>
#include <utility>
#include <vector>

namespace irwhy::exec {

class Machine;

/// \p Fuel is the number of steps left before the handler must return.
using Handler = void (*)(const Op *PC, Frame *F, Machine &M, int64_t Fuel);

struct Op {
  Handler Run = nullptr;
  Register Result = 0;
  Register A = 0;
  Register B = 0;
  /// 64 less the width of the operands.
  uint8_t Shift = 0;
  /// Its meaning is the handler's, as is that of Imm, Imm2 and Data.
  uint8_t Aux = 0;
  /// How many of the ops after this one belong to the same instruction.
  uint16_t Rest = 0;
  uint64_t Imm = 0;
  uint64_t Imm2 = 0;
  const void *Data = nullptr;
  const Instruction *Source = nullptr;

  template <typename T> const T &data() const {
    return *static_cast<const T *>(Data);
  }
};

/// A promise about one register that a handler can check.
struct Guard {
  Register Where;
  const ValueAttributes *Attrs;
};

struct CallSite {
  /// Of an indirect call: the last one.
  mutable Routine *Callee = nullptr;
  /// One for each slot of the arguments.
  SmallVector<Register, 4> Arguments;
  SmallVector<Guard, 0> Guards;
  const ValueAttributes *OfResult = nullptr;
};

/// A switch's values in order, each with its successor's index.
using CaseTable = std::vector<std::pair<uint64_t, unsigned>>;

/// A function's lowered code. It outlives a run.
struct Routine {
  const Function *Source = nullptr;
  /// Frames that have been used and are free again. Each still holds the
  /// function's constants, so a call copies nothing but its arguments.
  Frame *SpareFrames = nullptr;
  /// Empty until the first call.
  std::vector<Op> Ops;
  int64_t EntrySteps = 0;
  SmallVector<Guard, 0> ParameterGuards;
  /// Unset where only semantics/ may enter it, as for byval and varargs.
  bool HasPlainEntry = false;

  /// What a new frame holds. The parameters come first.
  std::vector<Slot> InitialSlots;
  llvm::DenseMap<const Value *, Register> Registers;
  std::deque<CallSite> Calls;
  std::deque<CaseTable> Switches;
};

/// Makes \p Done a spare frame of its routine, and returns its caller's frame.
inline Frame *recycleFrame(Frame &Done) {
  return std::exchange(Done.Caller,
                       std::exchange(Done.Code->SpareFrames, &Done));
}

} // namespace irwhy::exec

#endif
