// The values that a program computes with, and how undef and poison are
// represented.
//
// A value of any type is a flat list of scalars, its lanes. A scalar always has
// concrete bits, even when it is undef or poison: they are one value that it
// could take, and what the program sees if it is run on past its undefined
// behaviour. Its marks say what else it could be.
//
// By the LangRef ("Undefined Values", "Poison Values"), a value is poison as a
// whole, but undef bit by bit, and each use of an undef bit may see something
// else. So poison is only a mark, and undef comes with a mask:
//
//   %u = load i8, ptr %fresh   ; mask 0xFF
//   %a = and i8 %u, 3          ; mask 0x03: any of 0, 1, 2 and 3
//   %z = lshr i8 %a, 2         ; mask 0x00: well defined again
//   %m = mul i8 %a, 3          ; mask 0x0F, approximate: only 0, 3, 6 or 9
//
// A mask always covers every bit that can vary. It is exact if every pattern of
// those bits can occur, and otherwise has mark::Approximate. Only an exact mask
// proves that a value varies; Examine.cpp deals with the others. Marks.cpp says
// how marks are made and used.

#ifndef IRWHY_EXEC_SCALAR_H
#define IRWHY_EXEC_SCALAR_H

#include "support/LLVM.h"
#include "llvm/ADT/APInt.h"

namespace irwhy::exec {

/// Flags for the ways in which a scalar, or a byte of memory, is more than its
/// bits. Most values have none.
using MarkSet = uint8_t;
namespace mark {
constexpr MarkSet Poison = 1;
/// Some bits may be different at each use.
constexpr MarkSet Undef = 2;
/// With Undef: the mask errs toward undef, and the value may in truth be fixed.
/// Without this mark, every combination of the masked bits is possible.
constexpr MarkSet Approximate = 4;
/// Well defined, but another correct compiler might give another value, as for
/// an address or a `freeze`. Errs toward being set, and is tracked only while
/// recording.
constexpr MarkSet Nondet = 8;
/// Nondeterministic only in a way that its usual uses ignore: a NaN's sign and
/// payload, or the magnitude of strcmp's result. Any other use turns it into
/// Nondet. Tracked only while recording.
constexpr MarkSet Loose = 16;

constexpr MarkSet IllDefined = Poison | Undef;
constexpr MarkSet OfValues = Poison | Undef | Approximate | Nondet | Loose;
} // namespace mark

/// Names the object that a pointer may access. From the top bit down: the index
/// of the object's entry in Memory, the generation of that entry, a BaseId, and
/// a zero byte, where a Slot keeps its marks. Zero names no object, and such a
/// pointer may access whichever one lies at its address.
using Provenance = uint64_t;
/// Says which argument a pointer is based on: see monitor/BasedOnTracker.h.
using BaseId = uint16_t;

constexpr unsigned BaseShift = 8, GenerationShift = 20, EntryShift = 38;
constexpr BaseId MaxBaseId = (1 << (GenerationShift - BaseShift)) - 1;
/// Lower ids stand for the arguments of calls in progress. This one is for a
/// pointer that may be based on any of them.
constexpr BaseId UnknownBase = 2560;
/// The ids in between are for pointers that outlived a `captures` attribute,
/// and those from here on for pointers with an `inrange`.
constexpr BaseId FirstRangeBase = 3072;
/// Those from here on are for pointers that are based on no argument, but have
/// other checks: to blocks from the program's own allocator, and last, to a
/// call's variable arguments.
constexpr BaseId FirstBlockBase = 3584, VarArgsBase = MaxBaseId;

constexpr bool isBlockBase(BaseId Id) {
  return Id >= FirstBlockBase && Id != VarArgsBase;
}
constexpr BaseId baseOf(Provenance Pointer) {
  return (Pointer >> BaseShift) & MaxBaseId;
}
constexpr Provenance withBase(Provenance Pointer, BaseId TrackedArgument) {
  return Pointer ^ (Provenance(baseOf(Pointer) ^ TrackedArgument) << BaseShift);
}
constexpr Provenance withoutBase(Provenance Pointer) {
  return Pointer & ~(Provenance(MaxBaseId) << BaseShift);
}
/// The index of the entry alone, which is the same for every generation.
constexpr Provenance entryOf(Provenance Pointer) {
  return Pointer >> EntryShift << EntryShift;
}

/// Says where a marked value comes from. Zero where that was not recorded.
using OriginId = uint32_t;

struct Scalar {
  APInt Bits;
  /// Meaningful only with mark::Undef.
  APInt UndefBits = APInt();
  /// Of a pointer. An integer with mark::Nondet has one if it is that object's
  /// address.
  Provenance Object = 0;
  OriginId Origin = 0;
  MarkSet Marks = 0;

  static Scalar integer(unsigned Width, uint64_t Value) {
    return {APInt(64, Value).zextOrTrunc(Width)};
  }

  unsigned width() const { return Bits.getBitWidth(); }
  uint64_t low() const { return Bits.getRawData()[0]; }
  bool has(MarkSet Any) const { return Marks & Any; }
  APInt undefMask() const {
    return has(mark::Undef) ? UndefBits : APInt::getZero(width());
  }

  /// Narrows an undef value's mask. With no bit left, it is well defined.
  void setUndefMask(APInt Mask, bool Exact) {
    Marks &= ~(mark::Undef | mark::Approximate);
    if (!Mask.isZero())
      Marks |= Exact ? mark::Undef : mark::Undef | mark::Approximate;
    UndefBits = std::move(Mask);
  }

  /// Adds the marks \p Other. Takes their origin too if they are more severe:
  /// poison outranks undef, which outranks the rest.
  void absorb(MarkSet Other, OriginId OtherOrigin) {
    if (severity(Other) > severity(Marks))
      Origin = OtherOrigin;
    Marks |= Other;
    if (has(mark::Poison))
      Marks &= ~(mark::Undef | mark::Approximate);
  }

private:
  static int severity(MarkSet Marks) {
    if (Marks & mark::IllDefined)
      return Marks & mark::Poison ? 3 : 2;
    return Marks != 0;
  }
};

/// For a pointer that goes where the monitor cannot update it when a call ends,
/// such as into libc's own state.
inline Scalar withUnknownBase(Scalar Pointer) {
  if (baseOf(Pointer.Object) && baseOf(Pointer.Object) < FirstRangeBase)
    Pointer.Object = withBase(Pointer.Object, UnknownBase);
  return Pointer;
}

using Lanes = SmallVector<Scalar, 1>;

} // namespace irwhy::exec

#endif
