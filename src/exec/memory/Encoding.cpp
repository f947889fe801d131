#include "exec/memory/Encoding.h"
#include "exec/Machine.h"
#include "exec/semantics/Semantics.h"

using namespace llvm;

namespace irwhy::exec {

Cell byteOf(const Scalar &Value, unsigned Bit) {
  unsigned Count = std::min(8U, Value.width() - Bit);
  Cell Byte{.Bits = uint8_t(Value.Bits.extractBitsAsZExtValue(Count, Bit)),
            .Marks = Value.Marks};
  if (Value.has(mark::Undef))
    Byte.UndefBits = Value.UndefBits.extractBitsAsZExtValue(Count, Bit);
  if (!Byte.UndefBits)
    Byte.Marks &= ~(mark::Undef | mark::Approximate);
  if (Byte.Marks)
    Byte.Origin = Value.Origin;
  return Byte;
}

/// Reads whole bytes. \p SawPointer says whether any was part of a pointer.
static Scalar gatherBytes(Machine &M, Place From, unsigned Count,
                          bool &SawPointer) {
  Scalar Value{APInt::getZero(8 * Count), APInt::getZero(8 * Count)};
  const Contents &Bytes = From.Within->Bytes;
  for (unsigned Index = 0; Index != Count; ++Index) {
    Cell Byte = Bytes.get(From.Offset + Index);
    unsigned Bit = bitOfByte(M.Layout, Index, Count);
    Value.Bits.insertBits(Byte.Bits, Bit, 8);
    if ((Byte.Marks & mark::Undef) && !M.checks(Code::UninitializedLoad)) {
      M.makeNondet(Value, "the value of uninitialized memory");
      continue;
    }
    if (!Byte.Marks)
      continue;
    Value.UndefBits.insertBits(Byte.UndefBits, Bit, 8);
    SawPointer |= Byte.Marks & mark::Pointer;
    if ((Byte.Marks & mark::Fresh) && !Value.has(mark::IllDefined)) {
      bool SomeIsWritten = !(Bytes.get(0).Marks & mark::Fresh);
      Byte.Origin = M.record({.Kind = Code::UninitializedLoad,
                              .Reason = SomeIsWritten ? "part" : "",
                              .Subject = From.Within->Site,
                              .EndedAt = From.Within->EndedAt});
    }
    // A byte that a call made undef or poison is better reported where it is
    // read.
    if (const Origin *MadeBy = M.findOrigin(Byte.Origin);
        MadeBy && MadeBy->IsOfMemory)
      Byte.Origin = M.record({.Kind = MadeBy->Kind,
                              .Reason = MadeBy->Reason,
                              .Subject = MadeBy->Subject,
                              .EndedAt = MadeBy->At});
    Value.absorb(Byte.Marks & mark::OfValues, Byte.Origin);
  }
  return Value;
}

Scalar decodeScalar(Machine &M, Place From, Type *Ty, unsigned Width) {
  bool SawPointer = false;
  Scalar Value = gatherBytes(M, From, divideCeil(Width, 8), SawPointer);
  Provenance Object = SawPointer && Width == M.pointerWidth()
                          ? From.Within->Bytes.pointerAt(From.Offset)
                          : 0;
  if (Ty->isPointerTy()) {
    // Reading an integer as a pointer is an inttoptr.
    if ((Value.Marks & mark::StoredAddress) == mark::StoredAddress)
      Value.Marks &= ~mark::StoredAddress;
    else
      Value.Object = Object;
    // Part of a pointer has been overwritten.
    if (SawPointer && !Object && M.Harness)
      M.makeNondet(Value, "the address of an object");
    return Value;
  }
  if (SawPointer && !M.Objects.windowOf(Object)) {
    // And reading a pointer as anything else is a ptrtoint.
    Value.Marks &= ~mark::Loose;
    M.makeNondet(Value, "the address of an object");
    if (Value.Marks == mark::Nondet && Ty->isIntegerTy())
      Value.Object = withoutBase(Object);
  }

  if (Width % 8 != 0) {
    // Only a store of the same type gives a defined result, and that stores
    // zero in the bits beyond. Where those are zero, the load is accepted:
    // correct passes copy such a value as a wider integer, and clear it with
    // memset.
    Value.Marks &= ~mark::Loose;
    bool IsOfOtherType =
        (Value.Bits & ~Value.undefMask()).getActiveBits() > Width;
    Value.Bits = Value.Bits.trunc(Width);
    if (Value.has(mark::Undef))
      Value.setUndefMask(Value.UndefBits.trunc(Width),
                         !Value.has(mark::Approximate));
    // This is more open than undef: the code generator lets the bits beyond
    // show in a `zext`.
    if (IsOfOtherType)
      M.makeNondet(Value, "the result of a load from a store of another width");
    if (IsOfOtherType && M.checks(Code::BoolWidthMismatch))
      M.makeUndef(Value, {.Kind = Code::BoolWidthMismatch,
                          .Subject = From.Within->Site,
                          .Width = Width});
  } else if (Value.has(mark::Loose) &&
             !(Ty->isFloatingPointTy() &&
               APFloat(Ty->getFltSemantics(), Value.Bits).isNaN())) {
    Value.Marks ^= mark::Loose;
    Value.Marks |= mark::Nondet;
  }
  return Value;
}

void encodeScalar(Machine &M, Place To, Type *Ty, Scalar Value) {
  if (Value.width() % 8 != 0)
    M.makeNondet(Value, "the bits that pad a stored value to a whole byte",
                 mark::Loose);
  if (Value.Object && !Ty->isPointerTy())
    Value.Marks |= mark::StoredAddress;
  bool StaysPointer =
      Value.Object && To.Offset % M.Layout.getPointerSize() == 0;
  if (Ty->isPointerTy() && !StaysPointer && !Value.Marks &&
      mayBeAddress(M, Value))
    M.makeNondet(Value, "the address of an object", mark::StoredAddress);
  // Constants always have an origin, but only a recording run pays for one.
  if (!M.Recording)
    Value.Origin = 0;

  Contents &Bytes = To.Within->Bytes;
  unsigned Count = divideCeil(Value.width(), 8);
  for (unsigned Index = 0; Index != Count; ++Index)
    Bytes.set(To.Offset + Index,
              byteOf(Value, bitOfByte(M.Layout, Index, Count)));
  if (Value.width() == M.pointerWidth())
    Bytes.setPointer(To.Offset, Value.Object);
}

Lanes decode(Machine &M, Place From, Type *Ty) {
  Lanes Value;
  for (auto [Part, Offset] : M.Types.of(Ty).Pieces) {
    Scalar Whole = decodeScalar(M, {From.Within, From.Offset + Offset}, Part,
                                M.Layout.getTypeSizeInBits(Part));
    if (Part->isVectorTy())
      Value.append(regroupBits(M, Whole, Part->getScalarSizeInBits()));
    else
      Value.push_back(std::move(Whole));
  }
  return Value;
}

/// Lanes share bytes here, and a byte is poison whole or not at all. So that a
/// poison lane does not spread, it is weakened to undef.
static Scalar packLanes(Machine &M, ArrayRef<Scalar> Vector) {
  Lanes Weakened(Vector);
  for (Scalar &Lane : Weakened) {
    if (Lane.has(mark::Poison)) {
      Lane.Marks = mark::Undef;
      Lane.UndefBits = APInt::getAllOnes(Lane.width());
      if (M.Harness)
        M.makeNondet(Lane,
                     "which bits a poison lane of a stored vector spoils");
    }
  }
  return regroupBits(M, Weakened, Vector.size() * Vector.front().width())
      .front();
}

void encodePadding(Machine &M, Place To, uint64_t Size) {
  To.Within->Bytes.fill(To.Offset, Size,
                        {.Marks = mark::Undef,
                         .UndefBits = 0xFF,
                         .Origin = M.record({Code::UninitializedLoad})});
}

void encode(Machine &M, Place To, Type *Ty, const Lanes &Value) {
  uint64_t Written = 0;
  auto PadTo = [&](uint64_t End) {
    if (End > Written)
      encodePadding(M, {To.Within, To.Offset + Written}, End - Written);
  };
  ArrayRef<Scalar> Rest = Value;
  for (auto [Part, Offset] : M.Types.of(Ty).Pieces) {
    PadTo(Offset);
    size_t Count = M.Types.of(Part).Leaves.size();
    encodeScalar(M, {To.Within, To.Offset + Offset}, Part,
                 Part->isVectorTy() ? packLanes(M, Rest.take_front(Count))
                                    : Rest.front());
    Rest = Rest.drop_front(Count);
    Written = Offset + M.Layout.getTypeStoreSize(Part);
  }
  PadTo(M.Layout.getTypeStoreSize(Ty));
}

} // namespace irwhy::exec
