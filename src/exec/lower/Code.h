// Register code: what a function is lowered to, once, before it first runs.
//
// Each SSA value and constant gets a register, which is a place in the Frame.
// An op is a pointer to its handler, and its operands:
//
//   %s = add nsw i32 %a, 1      0: add<nsw>     Result=%s A=%a B=(1)
//   %c = icmp slt i32 %s, %n    1: cmp+branch   Result=%c A=%s B=%n
//   br i1 %c, label %x,         2: branch       A=%c
//             label %y          3: jump         to %x
//                               4: jump         to %y
//
// A handler does the common case of one instruction natively, and tail-calls
// the next op's handler. When anything is out of the ordinary, it changes
// nothing and leaves the whole instruction to semantics/, the "plain path".
// Here the LangRef makes %s poison if the sum overflows, and the branch then
// undefined behaviour. Op 0 only notices the overflow; semantics/ makes the
// poison, and ops 1 and 2 fall back in turn because their operands are marked.
// So handlers know no rule and no message, only when to fall back.
//
//   - An instruction may become several ops, such as one for each lane. Only
//     the last may overwrite one of its operands, so that the plain path can
//     still start the instruction again.
//   - A terminator's op is followed by one jump for each successor. Jumps count
//     the steps of the block ahead, and lead through the moves for its phis.

#ifndef IRWHY_EXEC_LOWER_CODE_H
#define IRWHY_EXEC_LOWER_CODE_H

#include "exec/Frame.h"
#include "exec/libc/Library.h"
#include "llvm/ADT/DenseMap.h"
#include <deque>
#include <utility>
#include <vector>

namespace irwhy::exec {

class Machine;
struct Contract;

/// A handler saves no registers for its caller, where the compiler allows that.
#if defined(__clang__) && defined(__x86_64__) && __has_attribute(preserve_none)
#define IRWHY_HANDLER __attribute__((preserve_none))
#define IRWHY_HANDLERS_SAVE_NOTHING 1
#else
#define IRWHY_HANDLER
#define IRWHY_HANDLERS_SAVE_NOTHING 0
#endif

/// \p Fuel is the number of steps left before the handler must return.
using HandlerType = void IRWHY_HANDLER(const Op *PC, Frame *F, Machine &M,
                                       int64_t Fuel);
using Handler = HandlerType *;

/// What an op does, for jit/. Its operands are as its handler has them.
enum class OpKind : uint8_t {
  /// Only its handler knows.
  Other,
  Zero,
  Move,
  MoveUnmarked,
  MoveIfValid,
  Select,
  /// An instruction or intrinsic on integers. Source says which.
  Integer,
  Float,
  Compare,
  /// getelementptr. With flags, its base and result are held to their object.
  AddConstant,
  AddIndex,
  AddConstantInBounds,
  AddSignedIndexInBounds,
  AddUnsignedIndexInBounds,
  CastAddress,
  Load,
  Store,
  /// An alloca, which has lifetime markers or not.
  AllocateDead,
  AllocateLive,
  StartLifetime,
  EndLifetime,
  Branch,
  Switch,
  Jump,
  DirectCall,
  /// A direct call that has a Contract.
  MonitoredCall,
  Return,
};

struct Op {
  Handler Run = nullptr;
  Register Result = 0;
  Register A = 0;
  Register B = 0;
  /// 64 less the width of the operands.
  uint8_t Shift = 0;
  /// Its meaning is the handler's, as is that of Imm, Imm2 and Data.
  uint8_t Aux = 0;
  OpKind Kind = OpKind::Other;
  /// How many of the ops after this one belong to the same instruction.
  uint8_t Rest = 0;
  uint64_t Imm = 0;
  uint64_t Imm2 = 0;
  const void *Data = nullptr;
  const Instruction *Source = nullptr;
  /// How often compiled code has had to leave it to its handler.
  mutable uint64_t Fallbacks = 0;

  bool fallsBackOften() const { return Fallbacks >= 1000; }
  template <typename T> const T &data() const {
    return *static_cast<const T *>(Data);
  }
};

/// The bits of Aux in a load or a store.
namespace access {
constexpr uint8_t InvariantLoad = 1, AtomicOrVolatile = 2, OfPointer = 4;
} // namespace access

/// The attributes of one parameter, for a call's handler to check.
struct Guard {
  /// Among the slots of the arguments.
  unsigned Index;
  const ValueAttributes *Attrs;

  bool operator==(const Guard &) const = default;
};

struct CallSite {
  /// For an indirect call, the callee that it had last time.
  mutable Routine *Callee = nullptr;
  /// And each that it has had, with null where the call was not ordinary.
  mutable llvm::SmallDenseMap<const Value *, Routine *, 1> Callees;
  /// One for each slot of the arguments.
  SmallVector<Register, 4> Arguments;
  /// Those of a direct call leave out what its callee checks anyway.
  SmallVector<Guard, 0> Guards;
  const ValueAttributes *OfResult = nullptr;
  /// For a direct call, what must be monitored.
  const Contract *Attrs = nullptr;
  libc::Match Model;
};

/// A switch's values in order, each with its successor's index.
using CaseTable = std::vector<std::pair<uint64_t, unsigned>>;

/// What a slot of a frame is for.
enum class SlotUse : uint8_t {
  Variable,
  /// It always holds what it does in a new frame.
  Constant,
  /// In each block it holds at most one value, which no other block uses.
  Temporary,
};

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
  std::vector<SlotUse> Uses;
  llvm::DenseMap<const Value *, Register> Registers;
  std::deque<CallSite> Calls;
  std::deque<CaseTable> Switches;

  /// How often a handler has had to pass poison on.
  uint64_t PoisonedOps = 0;

  SlotUse useOf(Register Where) const { return Uses[slotIndex(Where)]; }
};

/// Makes \p Done a spare frame of its routine, and returns its caller's frame.
inline Frame *recycleFrame(Frame &Done) {
  return std::exchange(Done.Caller,
                       std::exchange(Done.Code->SpareFrames, &Done));
}

} // namespace irwhy::exec

#endif
