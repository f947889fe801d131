// One activation of a function, and the slots that hold its values.

#ifndef IRWHY_EXEC_FRAME_H
#define IRWHY_EXEC_FRAME_H

#include "exec/Scalar.h"

namespace irwhy::exec {

struct Op;
struct Routine;
struct Shape;
struct ValueAttributes;

/// Up to 64 bits of a scalar, zero-extended.
struct Slot {
  uint64_t Bits = 0;
  /// The provenance, with the marks in its low byte. Zero for a plain number,
  /// so a handler can test one word to see that an operand needs no care.
  uint64_t Tag = 0;
  // These mean something only with marks, so handlers need not write them.
  uint64_t UndefBits = 0;
  OriginId Origin = 0;

  MarkSet marks() const { return Tag; }
};

/// The distance in bytes from a frame to one of its slots.
using Register = uint32_t;

/// The slots follow the frame in memory.
struct alignas(16) Frame {
  Routine *Code = nullptr;
  /// While the frame is spare, the next spare one.
  Frame *Caller = nullptr;
  /// The caller's op. Null where the interpreter itself made the call.
  const Op *Call = nullptr;
  /// The call site's return attributes, for the handler of `ret` to check.
  const ValueAttributes *OfResult = nullptr;
  /// How many stack objects outlive this frame.
  size_t StackHeight = 0;
  /// The object that holds the variable arguments.
  Provenance VarArgs = 0;
  /// Identifies the frame to longjmp. Zero until it has called setjmp.
  uint64_t Serial = 0;
  /// Only where Call is null: the op whose model of libc made the call, if any.
  const Op *ModelCall = nullptr;

  /// Where an exception that leaves the frame goes on from.
  const Op *unwindsTo() const { return Call ? Call : ModelCall; }
  const Function *function() const;
  /// Null where the interpreter itself made the call.
  const CallBase *callSite() const;

  Slot &operator[](Register Where) {
    return *reinterpret_cast<Slot *>(reinterpret_cast<char *>(this) + Where);
  }
};

/// How a frame ends.
enum class Exit : uint8_t { Return, Unwind, LongJump };

constexpr Register FirstRegister = sizeof(Frame);
constexpr Register advance(Register Start, size_t Slots) {
  return Start + (Slots * sizeof(Slot));
}

constexpr size_t slotIndex(Register Where) {
  return (Where - FirstRegister) / sizeof(Slot);
}

void writeSlots(Slot *To, ArrayRef<Scalar> Value);
/// \p From is the first of the slots that \p Width takes.
Scalar readSlot(const Slot &From, unsigned Width);
Lanes readSlots(const Slot *From, const Shape &Form);

} // namespace irwhy::exec

#endif
