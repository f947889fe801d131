// Loads, stores, allocas, lifetime markers and bulk copies.

#include "exec/fast/Fast.h"
#include "exec/semantics/Semantics.h"
#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;

namespace irwhy::exec {
namespace {

template <typename T> T readAs(const uint8_t *From) {
  T Value;
  std::memcpy(&Value, From, sizeof(T));
  return Value;
}

template <typename T> void writeAs(uint8_t *To, T Value) {
  std::memcpy(To, &Value, sizeof(T));
}

template <typename T>
constexpr T AllPointerMarks =
    std::numeric_limits<T>::max() / 0xFF * mark::Pointer;

struct Span {
  Contents *Bytes = nullptr;
  uint64_t Offset = 0;

  uint8_t *bits() const { return Bytes->bits() + Offset; }
  MarkSet *marks() const { return Bytes->marks() + Offset; }
};

/// The \p Size bytes at \p Extra from \p Pointer, if \p Key allows the access.
template <uint64_t Object::*Key>
LLVM_ATTRIBUTE_ALWAYS_INLINE Span findSpan(Machine &M, const Slot &Pointer,
                                           uint64_t Extra, uint64_t Size,
                                           uint64_t AlignmentMask) {
  Object *Within = &M.Objects.entry(Pointer.Tag);
  if (Within->*Key != Pointer.Tag) [[unlikely]] {
    // A pointer from an integer most often goes where the last one went.
    Within = &M.Objects.lastFoundByAddress();
    if (Pointer.Tag || Within->*Key == Object::Locked)
      return {};
  }
  if (!Within->holds(Pointer.Bits + Extra, Size) ||
      (Pointer.Bits & AlignmentMask))
    return {};
  return {&Within->Bytes, Pointer.Bits + Extra - Within->Base};
}

// A load or a store is of one lane, at Imm bytes from the pointer in A. Imm2 is
// the alignment less one.

template <typename T, bool IsFlag = false>
bool loadNumber(const Op &O, Frame &F, Machine &M) {
  Span From = findSpan<&Object::ReadKey>(M, F[O.A], O.Imm, sizeof(T), O.Imm2);
  if (!From.Bytes || readAs<T>(From.marks()))
    return false;
  T Bits = readAs<T>(From.bits());
  return (!IsFlag || Bits <= 1) && put(F, O.Result, Bits);
}

template <typename T> bool loadPointer(const Op &O, Frame &F, Machine &M) {
  Span From = findSpan<&Object::ReadKey>(M, F[O.A], O.Imm, sizeof(T), O.Imm2);
  if (!From.Bytes)
    return false;
  T Marks = readAs<T>(From.marks()), Bits = readAs<T>(From.bits());
  if (Marks == AllPointerMarks<T> && From.Offset % sizeof(T) == 0)
    return put(F, O.Result, Bits,
               From.Bytes->pointers()[From.Offset / sizeof(T)]);
  return !Marks && put(F, O.Result, Bits);
}

template <typename T, bool IsFlag = false>
bool storeNumber(const Op &O, Frame &F, Machine &M) {
  Span To = findSpan<&Object::WriteKey>(M, F[O.A], O.Imm, sizeof(T), O.Imm2);
  const Slot &Value = F[O.B];
  if (!To.Bytes || Value.Tag || (IsFlag && M.Recording))
    return false;
  MarkSet *Marks = To.marks();
  writeAs<T>(To.bits(), Value.Bits);
  writeAs<T>(Marks, 0);
  return true;
}

template <typename T> bool storePointer(const Op &O, Frame &F, Machine &M) {
  const Slot &Value = F[O.B];
  if (!Value.Tag)
    return !(Value.Bits && M.Recording) && storeNumber<T>(O, F, M);
  Span To = findSpan<&Object::WriteKey>(M, F[O.A], O.Imm, sizeof(T), O.Imm2);
  if (!To.Bytes || Value.marks() || To.Offset % sizeof(T) != 0)
    return false;
  if (!To.Bytes->pointers()) [[unlikely]]
    To.Bytes->makePointers();
  To.Bytes->pointers()[To.Offset / sizeof(T)] = Value.Tag;
  MarkSet *Marks = To.marks();
  writeAs<T>(To.bits(), Value.Bits);
  writeAs<T>(Marks, AllPointerMarks<T>);
  return true;
}

template <typename T> Handler chooseAccess(bool IsLoad, bool IsPointer) {
  if (IsPointer)
    return IsLoad ? handler<loadPointer<T>> : handler<storePointer<T>>;
  return IsLoad ? handler<loadNumber<T>> : handler<storeNumber<T>>;
}

Handler chooseAccess(bool IsLoad, const Shape::Leaf &Leaf) {
  bool IsPointer = Leaf.Ty->isPointerTy();
  switch (Leaf.Width) {
  case 1:
    return IsLoad ? handler<loadNumber<uint8_t, true>>
                  : handler<storeNumber<uint8_t, true>>;
  case 8:
    return chooseAccess<uint8_t>(IsLoad, IsPointer);
  case 16:
    return chooseAccess<uint16_t>(IsLoad, IsPointer);
  case 32:
    return chooseAccess<uint32_t>(IsLoad, IsPointer);
  case 64:
    return chooseAccess<uint64_t>(IsLoad, IsPointer);
  default:
    return nullptr;
  }
}

bool selectAccess(Emitter &E, const Instruction &I) {
  bool IsLoad = isa<LoadInst>(I);
  Type *Ty = getLoadStoreType(&I);
  const Shape &Form = E.M.Types.of(Ty);
  if (E.M.Layout.isLittleEndian() != sys::IsLittleEndianHost ||
      Form.Leaves.empty())
    return false;
  // Padding and lanes that share bytes take the plain path.
  uint64_t End = 0;
  for (auto [Lane, Leaf, Piece] :
       zip(seq(Form.Slots), Form.Leaves, Form.Pieces)) {
    Handler Chosen = chooseAccess(IsLoad, Leaf);
    if (!Chosen || Piece.Ty != Leaf.Ty || Piece.Offset != End)
      return false;
    E.add({.Run = Chosen,
           .Result = IsLoad ? E.result(Lane) : 0,
           .A = E.operand(IsLoad ? 0 : 1),
           .B = IsLoad ? 0 : E.operand(0, Lane),
           .Imm = End,
           .Imm2 = getLoadStoreAlignment(&I).value() - 1});
    End += divideCeil(Leaf.Width, 8);
  }
  return End == E.M.Layout.getTypeStoreSize(Ty);
}

constexpr uint64_t MaxFreeBytes = Machine::MaxFreeBytes;

/// Imm is the size, and Imm2 the pool.
template <bool StartsDead> bool allocate(const Op &O, Frame &F, Machine &M) {
  Object *Made = M.Objects.pushSpare(O.Imm2, O.Imm);
  if (!Made)
    return false;
  if (!StartsDead)
    Made->Bytes.forget();
  Made->setLife(StartsDead ? Object::Life::OutsideLifetime
                           : Object::Life::Live);
  return put(F, O.Result, Made->Base, Made->Id);
}

bool selectAlloca(Emitter &E, const AllocaInst &Alloca) {
  std::optional<TypeSize> Size = Alloca.getAllocationSize(E.M.Layout);
  if (!Size || Size->isScalable() || *Size > MaxFreeBytes)
    return false;
  E.add({.Run = startsDead(Alloca) ? handler<allocate<true>>
                                   : handler<allocate<false>>,
         .Result = E.result(),
         .Imm = *Size,
         .Imm2 = E.M.Objects.poolFor(Alloca)});
  return true;
}

template <bool Starts> bool markLifetime(const Op &O, Frame &F, Machine &M) {
  Object &Slot = M.Objects.entry(F[O.A].Tag);
  if (Slot.Id != F[O.A].Tag || Slot.State == Object::Life::Ended ||
      Slot.size() > MaxFreeBytes)
    return false;
  if (Starts)
    Slot.Bytes.forget();
  else
    Slot.EndedAt = O.Source;
  Slot.setLife(Starts ? Object::Life::Live : Object::Life::OutsideLifetime);
  return true;
}

// A bulk access goes to A, from B, with its length in Result. Imm and Imm2 are
// the two alignments less one.

bool copyBytes(const Op &O, Frame &F, Machine &M) {
  uint64_t Size = F[O.Result].Bits;
  Span To = findSpan<&Object::WriteKey>(M, F[O.A], 0, Size, O.Imm);
  Span From = findSpan<&Object::ReadKey>(M, F[O.B], 0, Size, O.Imm2);
  if (!To.Bytes || !From.Bytes || F[O.Result].Tag || Size > MaxFreeBytes ||
      M.Recording || AbsoluteDifference(F[O.A].Bits, F[O.B].Bits) < Size)
    return false;
  To.Bytes->copy(To.Offset, *From.Bytes, From.Offset, Size, 0);
  return true;
}

bool fillBytes(const Op &O, Frame &F, Machine &M) {
  uint64_t Size = F[O.Result].Bits;
  Span To = findSpan<&Object::WriteKey>(M, F[O.A], 0, Size, O.Imm);
  if (!To.Bytes || F[O.B].Tag || F[O.Result].Tag || Size > MaxFreeBytes)
    return false;
  To.Bytes->fill(To.Offset, Size, {.Bits = uint8_t(F[O.B].Bits)});
  return true;
}

bool selectBulk(Emitter &E, const MemIntrinsic &Call) {
  const auto *Length = dyn_cast<ConstantInt>(Call.getLength());
  for (unsigned Index : seq(Call.arg_size())) {
    // Pointers that pass the handler are not null, and hold the length.
    const Promises &Kept = E.M.Promised.of(Call.getParamAttributes(Index));
    if (!Kept.Ranges.empty() ||
        Kept.Dereferenceable > (Length ? Length->getZExtValue() : 0))
      return false;
  }
  E.add({.Run = isa<MemSetInst>(Call) ? handler<fillBytes> : handler<copyBytes>,
         .Result = E.operand(2),
         .A = E.operand(0),
         .B = E.operand(1),
         .Imm = Call.getParamAlign(0).valueOrOne().value() - 1,
         .Imm2 = Call.getParamAlign(1).valueOrOne().value() - 1});
  return true;
}

} // namespace

bool selectMemory(Emitter &E, const Instruction &I) {
  if (isa<LoadInst, StoreInst>(I))
    return selectAccess(E, I);
  if (const auto *Alloca = dyn_cast<AllocaInst>(&I))
    return selectAlloca(E, *Alloca);
  if (isa<MemSetInst, MemTransferInst>(I))
    return selectBulk(E, cast<MemIntrinsic>(I));
  const auto *Marker = dyn_cast<LifetimeIntrinsic>(&I);
  if (Marker)
    E.add({.Run = Marker->getIntrinsicID() == Intrinsic::lifetime_start
                      ? handler<markLifetime<true>>
                      : handler<markLifetime<false>>,
           .A = E.operand(0)});
  return Marker;
}

} // namespace irwhy::exec
