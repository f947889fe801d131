// Loads, stores and bulk copies.

#include "exec/fast/Fast.h"
#include "exec/memory/Encoding.h"
#include "exec/monitor/AttributeMonitor.h"
#include "exec/monitor/TypeTags.h"
#include "exec/semantics/Semantics.h"
#include "ir/Builtins.h"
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
  Object *Within = nullptr;
  uint64_t Offset = 0;

  uint8_t *bits() const { return Within->Bytes.bits() + Offset; }
  MarkSet *marks() const { return Within->Bytes.marks() + Offset; }
  TypeTag *types() const { return Within->Bytes.types() + Offset; }
};

/// A quick handler only compares the object's key. If that fails it falls back
/// to a monitored one, which asks the AttributeMonitor, and that to the plain
/// path.
enum class Checks : uint8_t { Quick, Monitored };

/// The \p Size bytes at \p Extra from \p Pointer, if the access is allowed.
template <Checks How, bool Writes>
LLVM_ATTRIBUTE_ALWAYS_INLINE Span findSpan(const Op &O, Machine &M,
                                           const Slot &Pointer, uint64_t Extra,
                                           uint64_t Size,
                                           uint64_t AlignmentMask) {
  constexpr auto Key = Writes ? &Object::WriteKey : &Object::ReadKey;
  Object *Within = &M.Objects.entry(Pointer.Tag);
  if constexpr (How == Checks::Monitored) {
    if (!Pointer.Tag)
      Within = M.Objects.reachByAddress(Pointer.Bits);
    if (!Within ||
        !Within->isAliveFor(Pointer.Tag ? Pointer.Tag : Within->Id) ||
        ((O.Aux & access::AtomicOrVolatile) && M.IsConcurrent) ||
        (Writes && (Within->What == Object::Kind::Constant ||
                    Within->HasInvariants || Within->IsPristine)))
      return {};
  } else if (uint64_t Tag = Pointer.Tag | M.MonitorAllMask; Within->*Key != Tag)
      [[unlikely]] {
    // A pointer from an integer most often goes where the last one went.
    Within = &M.Objects.lastReachedByAddress();
    if (Tag || Within->*Key == Object::Locked)
      return {};
  }
  uint64_t Address = Pointer.Bits + Extra;
  if (!Within->holds(Address, Size) || (Pointer.Bits & AlignmentMask))
    return {};
  if constexpr (How == Checks::Monitored) {
    if (!M.Objects.permits(*Within, Address, Size, Writes))
      return {};
    MonitoredAccess Access{
        *Within, Pointer.Tag, {Address, Size}, Writes, O.Source};
    if (M.Monitor.admit(Access))
      return {};
    if (O.Aux & access::InvariantLoad)
      M.Monitor.InvariantMemory.start(Access, M.options().WatchedAddress);
  }
  return {Within, Address - Within->Base};
}

/// Whether all the bytes have one tag, and \p Aliases allows it.
template <typename T> bool hasAliasingType(Span From, const bool *Aliases) {
  const TypeTag *Tags = From.types();
  return Aliases[Tags[0]] &&
         std::memcmp(Tags, Tags + 1, (sizeof(T) - 1) * sizeof(TypeTag)) == 0;
}

/// What a load or a store moves.
enum class LaneKind : uint8_t { Number, Flag, Pointer };

// A load or a store is of one lane, at Imm bytes from the pointer in A. Imm2 is
// the alignment less one. If it is typed, a load has its known aliases in Data,
// and a store has its tag in Result.

template <typename T, LaneKind What, bool IsTyped, Checks How>
bool loadLane(const Op &O, Frame &F, Machine &M) {
  Span From = findSpan<How, false>(O, M, F[O.A], O.Imm, sizeof(T), O.Imm2);
  if (!From.Within || (IsTyped && !hasAliasingType<T>(From, &O.data<bool>())))
    return false;
  T Marks = readAs<T>(From.marks()), Bits = readAs<T>(From.bits());
  if (What == LaneKind::Pointer && Marks == AllPointerMarks<T> &&
      From.Offset % sizeof(T) == 0)
    return put(F, O.Result, Bits,
               From.Within->Bytes.pointers()[From.Offset / sizeof(T)]);
  return !Marks && (What != LaneKind::Flag || Bits <= 1) &&
         put(F, O.Result, Bits);
}

template <typename T, LaneKind What, bool IsTyped, Checks How>
bool storeLane(const Op &O, Frame &F, Machine &M) {
  uint64_t Bits = F[O.B].Bits, Tag = F[O.B].Tag;
  bool IsAddress = What == LaneKind::Pointer && Tag;
  if (IsAddress ? F[O.B].marks() || (How == Checks::Quick && baseOf(Tag))
                : Tag || (What != LaneKind::Number && M.tracksNondet() &&
                          (Bits || What == LaneKind::Flag)))
    return false;
  Span To = findSpan<How, true>(O, M, F[O.A], O.Imm, sizeof(T), O.Imm2);
  if (!To.Within)
    return false;
  if (IsAddress) {
    Provenance *Pointers = To.Within->Bytes.pointers();
    if (!Pointers || To.Offset % sizeof(T) != 0)
      return false;
    Pointers[To.Offset / sizeof(T)] = Tag;
  }
  // Each of these writes might otherwise have to load the next one's address.
  uint8_t *Bytes = To.bits();
  MarkSet *Marks = To.marks();
  if constexpr (IsTyped)
    std::fill_n(To.types(), sizeof(T), TypeTag(O.Result));
  writeAs<T>(Bytes, Bits);
  writeAs<T>(Marks, IsAddress ? AllPointerMarks<T> : 0);
  if (How == Checks::Monitored && IsAddress)
    M.Monitor.BasedOn.noteCopies(*To.Within, To.Offset, sizeof(T), O.Source);
  return true;
}

// These two take a number with marks to or from an unlocked object.

bool loadMarked(const Op &O, Frame &F, Machine &M) {
  unsigned Size = divideCeil(64 - O.Shift, 8);
  Span From = findSpan<Checks::Quick, false>(O, M, F[O.A], 0, Size, O.Imm2);
  if (!From.Within ||
      (O.Data && !all_of(seq(Size), [&](unsigned Index) {
         return (
             &O.data<bool>())[From.Within->Bytes.typeAt(From.Offset + Index)];
       })))
    return false;
  M.Current = O.Source;
  ++M.SlowOps;
  Scalar Value = decodeScalar(M, {From.Within, From.Offset},
                              O.Source->getType(), 64 - O.Shift);
  F.Code->PoisonedOps += Value.has(mark::Poison);
  writeSlots(&F[O.Result], Value);
  return true;
}

bool storeMarked(const Op &O, Frame &F, Machine &M) {
  unsigned Size = divideCeil(64 - O.Shift, 8);
  Span To = findSpan<Checks::Quick, true>(O, M, F[O.A], 0, Size, O.Imm2);
  if (!To.Within)
    return false;
  M.Current = O.Source;
  ++M.SlowOps;
  F.Code->PoisonedOps += F[O.B].Tag == mark::Poison;
  encodeScalar(M, {To.Within, To.Offset}, getLoadStoreType(O.Source),
               readSlot(F[O.B], 64 - O.Shift));
  To.Within->Bytes.setType(To.Offset, Size, O.Result);
  return true;
}

// The padding of an aggregate is Result bytes, at Imm from the pointer in A.

template <Checks How> bool loadPadding(const Op &O, Frame &F, Machine &M) {
  return findSpan<How, false>(O, M, F[O.A], O.Imm, O.Result, 0).Within;
}

template <Checks How> bool storePadding(const Op &O, Frame &F, Machine &M) {
  Span To = findSpan<How, true>(O, M, F[O.A], O.Imm, O.Result, 0);
  M.Current = O.Source;
  if (To.Within)
    encodePadding(M, {To.Within, To.Offset}, O.Result);
  return To.Within;
}

struct AccessKind {
  bool IsLoad, IsTyped;
  /// The monitor must see it, whatever it accesses.
  bool IsMonitored;
  /// It is of one number, which may have any marks.
  bool TakesMarks;
};

template <typename T, LaneKind What, bool IsTyped>
Handler chooseAccess(AccessKind Kind) {
  using enum Checks;
  constexpr auto Load = handler<loadLane<T, What, IsTyped, Monitored>>;
  constexpr auto Store = handler<storeLane<T, What, IsTyped, Monitored>>;
  if (Kind.IsMonitored)
    return Kind.IsLoad ? Load : Store;
  if (What != LaneKind::Pointer && Kind.TakesMarks)
    return Kind.IsLoad ? handler<loadLane<T, What, IsTyped, Quick>,
                                 handler<loadMarked, Load>>
                       : handler<storeLane<T, What, IsTyped, Quick>,
                                 handler<storeMarked, Store>>;
  return Kind.IsLoad ? handler<loadLane<T, What, IsTyped, Quick>, Load>
                     : handler<storeLane<T, What, IsTyped, Quick>, Store>;
}

template <typename T, LaneKind What = LaneKind::Number>
Handler chooseAccess(AccessKind Kind) {
  return Kind.IsTyped ? chooseAccess<T, What, true>(Kind)
                      : chooseAccess<T, What, false>(Kind);
}

Handler chooseAccess(AccessKind Kind, const Shape::Leaf &Leaf) {
  if (Leaf.Ty->isPointerTy())
    return Leaf.Width == 64   ? chooseAccess<uint64_t, LaneKind::Pointer>(Kind)
           : Leaf.Width == 32 ? chooseAccess<uint32_t, LaneKind::Pointer>(Kind)
                              : nullptr;
  switch (Leaf.Width) {
  case 1:
    return chooseAccess<uint8_t, LaneKind::Flag>(Kind);
  case 8:
    return chooseAccess<uint8_t>(Kind);
  case 16:
    return chooseAccess<uint16_t>(Kind);
  case 32:
    return chooseAccess<uint32_t>(Kind);
  case 64:
    return chooseAccess<uint64_t>(Kind);
  default:
    return nullptr;
  }
}

bool isScoped(Machine &M, const Instruction &I) {
  return M.checks(Code::BrokenAliasScope) && hasAliasScopes(I) &&
         !M.Monitor.CallContracts.trusts(*I.getFunction());
}

bool selectAccess(Emitter &E, const Instruction &I) {
  bool IsLoad = isa<LoadInst>(I);
  Type *Ty = getLoadStoreType(&I);
  const Shape &Form = E.M.Types.of(Ty);
  if (E.M.Layout.isLittleEndian() != sys::IsLittleEndianHost ||
      Form.Leaves.empty())
    return false;
  TypeTag Tag = E.M.Tags.of(I);
  bool IsInvariant = E.M.checks(Code::BrokenInvariant) && isInvariantLoad(I);
  AccessKind Kind{.IsLoad = IsLoad,
                  .IsTyped = IsLoad ? Tag != 0 : !E.M.Tags.empty(),
                  .IsMonitored = isScoped(E.M, I) || IsInvariant,
                  .TakesMarks = Form.Slots == 1 && Ty == Form.Leaves[0].Ty &&
                                !E.M.ValueAttrs.ofMetadata(I).any()};
  uint8_t Flags =
      (IsInvariant ? access::InvariantLoad : 0) |
      (I.isAtomic() || I.isVolatile() ? access::AtomicOrVolatile : 0);
  Register Pointer = E.operand(IsLoad ? 0 : 1);

  uint64_t End = 0;
  auto PadTo = [&](uint64_t Next) {
    using enum Checks;
    if (Next != End)
      E.add({.Run = IsLoad ? handler<loadPadding<Quick>,
                                     handler<loadPadding<Monitored>>>
                           : handler<storePadding<Quick>,
                                     handler<storePadding<Monitored>>>,
             .Result = Register(Next - End),
             .A = Pointer,
             .Aux = Flags,
             .Imm = End});
    return std::exchange(End, Next) == Next ||
           (!Tag && !Kind.IsMonitored && Next <= Machine::MaxFreeBytes);
  };
  unsigned Lane = 0;
  for (auto [Whole, Piece] : zip(Form.Leaves, Form.Pieces)) {
    // Lanes that share bytes take the plain path.
    if (Piece.Ty != Whole.Ty || !PadTo(Piece.Offset))
      return false;
    // An i128 goes in halves. They must have the same marks, which is none.
    bool IsWide = Whole.Ty->isIntegerTy(128);
    Shape::Leaf Leaf{Whole.Ty, IsWide ? 64 : Whole.Width};
    Handler Chosen = chooseAccess(Kind, Leaf);
    if (!Chosen)
      return false;
    for (unsigned Last = Lane + IsWide; Lane <= Last; ++Lane) {
      E.add({.Run = Chosen,
             .Result = IsLoad ? E.result(Lane) : Tag,
             .A = Pointer,
             .B = IsLoad ? 0 : E.operand(0, Lane),
             .Shift = shiftFor(Leaf.Width),
             .Aux = uint8_t(Flags |
                            (Leaf.Ty->isPointerTy() ? access::OfPointer : 0)),
             .Kind = Kind.IsMonitored || IsWide ? OpKind::Other
                     : IsLoad                   ? OpKind::Load
                                                : OpKind::Store,
             .Imm = End,
             .Imm2 = getLoadStoreAlignment(&I).value() - 1,
             .Data = IsLoad && Tag ? E.M.Tags.knownAliases(Tag) : nullptr});
      End += divideCeil(Leaf.Width, 8);
    }
  }
  return Lane == Form.Slots && PadTo(E.M.Layout.getTypeStoreSize(Ty));
}

constexpr uint64_t MaxFreeBytes = Machine::MaxFreeBytes;

// A bulk access goes to A, from B, with its length in Result. Imm and Imm2 are
// the two alignments less one. Shift is the least length that shows its
// pointers to be as `dereferenceable` as they say.

template <Checks How> bool copyBytes(const Op &O, Frame &F, Machine &M) {
  uint64_t Size = F[O.Result].Bits;
  if (F[O.Result].Tag || Size < O.Shift || Size > MaxFreeBytes ||
      M.tracksNondet() || AbsoluteDifference(F[O.A].Bits, F[O.B].Bits) < Size)
    return false;
  Span From = findSpan<How, false>(O, M, F[O.B], 0, Size, O.Imm2);
  Span To =
      From.Within ? findSpan<How, true>(O, M, F[O.A], 0, Size, O.Imm) : From;
  if (!To.Within)
    return false;
  OriginId OfFresh = 0;
  if (M.Recording && any_of(ArrayRef(From.marks(), Size),
                            [](MarkSet Each) { return Each & mark::Fresh; })) {
    M.Current = O.Source;
    OfFresh = M.record(
        {.Kind = Code::UninitializedLoad, .Subject = From.Within->Site});
  }
  To.Within->Bytes.copy(To.Offset, From.Within->Bytes, From.Offset, Size,
                        OfFresh);
  M.Monitor.BasedOn.noteCopies(*To.Within, To.Offset, Size, O.Source);
  return true;
}

template <Checks How> bool fillBytes(const Op &O, Frame &F, Machine &M) {
  uint64_t Size = F[O.Result].Bits;
  if (F[O.B].Tag || F[O.Result].Tag || Size < O.Shift || Size > MaxFreeBytes)
    return false;
  Span To = findSpan<How, true>(O, M, F[O.A], 0, Size, O.Imm);
  if (To.Within)
    To.Within->Bytes.fill(To.Offset, Size, {.Bits = uint8_t(F[O.B].Bits)});
  return To.Within;
}

bool selectBulk(Emitter &E, const MemIntrinsic &Call) {
  if (isScoped(E.M, Call) || findOwnImplementation(Call) ||
      E.M.Monitor.CallContracts.find(&Call, *Call.getCalledFunction()))
    return false;
  const auto *Length = dyn_cast<ConstantInt>(Call.getLength());
  uint64_t Covered = Length ? Length->getZExtValue() : 0, Least = 0;
  for (unsigned Index : seq(Call.arg_size())) {
    // Pointers that pass the handler are not null, and hold the length.
    const ValueAttributes &Attrs =
        E.M.ValueAttrs.of(Call.getParamAttributes(Index));
    if (Attrs.Dereferenceable > Covered)
      Least = std::max(Least, Attrs.Dereferenceable);
    if (!Attrs.Ranges.empty() || !isUInt<8>(Least))
      return false;
  }
  E.add({.Run = isa<MemSetInst>(Call)
                    ? handler<fillBytes<Checks::Quick>,
                              handler<fillBytes<Checks::Monitored>>>
                    : handler<copyBytes<Checks::Quick>,
                              handler<copyBytes<Checks::Monitored>>>,
         .Result = E.operand(2),
         .A = E.operand(0),
         .B = E.operand(1),
         .Shift = uint8_t(Least),
         .Imm = Call.getParamAlign(0).valueOrOne().value() - 1,
         .Imm2 = Call.getParamAlign(1).valueOrOne().value() - 1});
  return true;
}

} // namespace

bool selectMemory(Emitter &E, const Instruction &I) {
  if (isa<LoadInst, StoreInst>(I))
    return selectAccess(E, I);
  return isa<MemSetInst, MemTransferInst>(I) &&
         selectBulk(E, cast<MemIntrinsic>(I));
}

} // namespace irwhy::exec
