#include "refine/harness/Match.h"
#include "exec/Machine.h"
#include "exec/memory/Encoding.h"
#include "refine/harness/DifferenceText.h"
#include "llvm/ADT/APFloat.h"
#include "llvm/IR/Instructions.h"

using namespace llvm;
using namespace irwhy::exec;

namespace irwhy::refine {

Refinement matchBits(const Scalar &Src, const Scalar &Tgt, Type *Ty) {
  if (Src.has(mark::Poison))
    return Refinement::Holds;
  APInt Fixed = ~Src.undefMask();
  // An approximate undef mask may be too wide, so it cannot show that the
  // target is less defined. Only the concrete bits count then.
  bool IsLessDefined =
      Tgt.has(mark::Poison) ||
      (!Tgt.has(mark::Approximate) && Tgt.undefMask().intersects(Fixed));
  if (!IsLessDefined && !(Src.Bits ^ Tgt.Bits).intersects(Fixed))
    return Refinement::Holds;
  if (Src.has(mark::Nondet))
    return Refinement::Nondeterministic;
  if (!Src.has(mark::Loose) || IsLessDefined)
    return Refinement::Fails;
  if (!Ty)
    return Refinement::Nondeterministic;
  bool IsAlike = Ty->isFloatingPointTy()
                     ? APFloat(Ty->getFltSemantics(), Tgt.Bits).isNaN()
                     : !Tgt.Bits.isZero() &&
                           Src.Bits.isNegative() == Tgt.Bits.isNegative();
  return IsAlike ? Refinement::Holds : Refinement::Fails;
}

Refinement matchSigned(const Scalar &Src, const Scalar &Tgt, Type *Ty,
                       bool HasFixedSign) {
  Refinement Is = matchBits(Src, Tgt, Ty);
  return Is == Refinement::Holds && HasFixedSign && Src.Marks == mark::Loose &&
                 Src.Bits.isNegative() != Tgt.Bits.isNegative()
             ? Refinement::Fails
             : Is;
}

namespace {

/// Whether \p Pointer has outlived a call whose `captures` attribute forbids
/// that.
bool isRevoked(const Scalar &Pointer) {
  return baseOf(Pointer.Object) > baseOf(withUnknownBase(Pointer).Object);
}

class Matcher {
public:
  Matcher(const Snapshot &Expected, const TargetState &Now)
      : Expected(Expected), Now(Now), M(Now.M), Bases(Expected.Views.size()) {}

  Difference run();

private:
  bool isSettled() const { return Worst.Is == Refinement::Fails; }
  bool outranks(Refinement Is) const;

  void report(Refinement Is, const ObservedValue &Src, const Scalar &Tgt,
              const ValuePosition &At);
  Refinement matchSymbol(const ObservedValue &Src, const Scalar &Tgt);
  Refinement matchContents(const ObservedValue &Src, const Scalar &Tgt);
  bool hasOtherProvenance(const Scalar &Src, const Scalar &Tgt) const;
  void matchProvenance(const Scalar &Src, const Scalar &Tgt,
                       const ValuePosition &At);
  void matchValue(const ObservedValue &Src, const Scalar &Tgt,
                  const ValuePosition &At);
  size_t matchByte(const ObjectView &SrcView, size_t Index,
                   const Object &Target, uint64_t Origin);
  void matchView(const ObjectView &SrcView, const Object &Target,
                 uint64_t Origin);
  void matchRegion(unsigned Index, const ObjectView *SrcView);
  const Instruction *targetWriter(const Object &Target, uint64_t Address);

  const Snapshot &Expected;
  const TargetState &Now;
  Machine &M;
  /// Where each view of contents has been found in the target.
  SmallVector<std::optional<uint64_t>> Bases;
  SmallVector<std::pair<unsigned, Provenance>> Queue;
  Difference Worst;
  bool InPrivate = false;
};

bool Matcher::outranks(Refinement Is) const {
  return Is != Refinement::Holds && !isSettled() &&
         (Is == Refinement::Fails || Worst.Is == Refinement::Holds);
}

void Matcher::report(Refinement Is, const ObservedValue &Src, const Scalar &Tgt,
                     const ValuePosition &At) {
  if (!outranks(Is))
    return;
  using enum Difference::Kind;
  std::string Before = Src.Site ? formatPointerTo(*Src.Site, Src.Offset)
                                : formatValue(Src.Value, Src.Ty, Now);
  Worst = {.Is = Is,
           .What = Tgt.has(mark::IllDefined) ? Poison
                   : At.Within               ? Memory
                   : Now.Event               ? Call
                                             : Result,
           .Change =
               describeChange(Now, At, Before, formatValue(Tgt, Src.Ty, Now)),
           .Src = At.Src,
           .Tgt = At.Tgt,
           .Operand = 0,
           .TgtBits = int64_t(Tgt.low()),
           .IsPoison = Tgt.has(mark::Poison),
           .Origin = Src.Value.Origin,
           .IsPrivate = InPrivate};
  if (const auto *Site = dyn_cast_or_null<CallBase>(Now.Event); Site && At.Lane)
    Worst.Operand = operandOfLane(M, *Site, *At.Lane).first;
  if (Worst.What != Poison && !Src.Site && (At.Lane || At.Within->Region))
    Worst.Shown = {.Call = {},
                   .Lane = At.Lane,
                   .Region = At.Lane ? 0 : At.Within->Region,
                   .Offset = At.Offset,
                   .Size = Tgt.width() / 8};
}

Refinement Matcher::matchSymbol(const ObservedValue &Src, const Scalar &Tgt) {
  const auto &Global = *cast<GlobalValue>(Src.Site);
  std::optional<uint64_t> Start;
  if (std::optional<unsigned> Index = Now.Memory.find(keyOf(Global.getName())))
    Start = Now.Memory.all()[*Index].Anchor;
  else if (const GlobalValue *Own =
               M.Program.module().getNamedValue(Global.getName()))
    if (std::optional<Lanes> Address = M.Symbols.evaluate(*Own, *Own))
      Start = Address->front().low();
  if (Start && !Tgt.has(mark::IllDefined) && Tgt.Bits - Src.Offset == *Start)
    return Refinement::Holds;
  // Functions with no address of their own are merged, and renamed.
  const Object *Target = objectOf(M, Tgt);
  bool MayBeReplaced =
      !Global.isDeclaration() &&
      (Global.hasGlobalUnnamedAddr() || Global.isDiscardableIfUnused());
  return MayBeReplaced && Target && isa<GlobalValue>(Target->Site)
             ? Refinement::Unknown
             : Refinement::Fails;
}

/// Passes merge such objects, and hand on an original in place of its copy. So
/// any object will do that holds the same.
Refinement Matcher::matchContents(const ObservedValue &Src, const Scalar &Tgt) {
  const Object *Target = objectOf(M, Tgt);
  if (!Target || !Target->holdsData())
    return Refinement::Fails;
  std::optional<uint64_t> &Base = Bases[*Src.Contents];
  uint64_t Found = Tgt.low() - Src.Offset;
  if (Base == Found)
    return Refinement::Holds;
  // Two pointers into one object have come apart.
  if (Base)
    return Refinement::Unknown;
  Base = Found;
  Queue.emplace_back(*Src.Contents, Target->Id);
  return Refinement::Holds;
}

/// For two pointers with one address. It errs toward false, where LLVM takes
/// liberties on ordinary code. A pointer that went through an integer, as when
/// a memcpy has become a load and a store, may be based on anything. A global
/// may take the place of a pointer that equals it. And until LLVM 13,
/// `p + (q - p)` was folded to `q`.
bool Matcher::hasOtherProvenance(const Scalar &Src, const Scalar &Tgt) const {
  std::optional<unsigned> Before = M.Objects.windowOf(Src.Object),
                          After = M.Objects.windowOf(Tgt.Object);
  if (!After || Before == Windows::Absolute || Tgt.Bits.isZero() ||
      M.Built.Semantics.Release < 13 || !M.checks(Code::WrongProvenance))
    return false;
  // A window may stand in for a global that the target has dropped.
  return Before ? Before != After
                : !M.Objects.entry(Tgt.Object).holds(Tgt.low(), 0);
}

void Matcher::matchProvenance(const Scalar &Src, const Scalar &Tgt,
                              const ValuePosition &At) {
  if (!Src.Object || !Tgt.Object || Src.Marks || Tgt.Marks || isRevoked(Src) ||
      isSettled())
    return;
  bool IsRevoked = isRevoked(Tgt) && Now.ChecksCaptures;
  if (!IsRevoked && !hasOtherProvenance(Src, Tgt))
    return;
  std::string Address = formatValue(Tgt, nullptr, Now);
  Worst = {.Is = Refinement::Fails,
           .What = At.Within   ? Difference::Kind::Memory
                   : Now.Event ? Difference::Kind::Call
                               : Difference::Kind::Result,
           .Change = describeChange(
               Now, At, Address,
               IsRevoked ? "a copy of a pointer that `captures` forbids"
                         : "a pointer with different provenance"),
           .Src = At.Src,
           .Tgt = At.Tgt,
           .IsPrivate = InPrivate};
  Worst.Change += IsRevoked ? "" : ", though with the same address";
}

void Matcher::matchValue(const ObservedValue &Src, const Scalar &Tgt,
                         const ValuePosition &At) {
  Refinement Is = Refinement::Holds;
  bool MayBeNumber = !Src.Value.Object && !Src.Value.has(mark::Nondet) &&
                     !(Src.Ty && Src.Ty->isPointerTy());
  if (Src.How == ObservedValue::Points::Nowhere || (MayBeNumber && M.Recording))
    Is = matchSigned(Src.Value, Tgt, Src.Ty, Src.HasFixedSign);
  else if (MayBeNumber && !Tgt.Marks && Tgt.Bits == Src.Value.Bits)
    Is = Refinement::Holds;
  else if (Src.How == ObservedValue::Points::ToSymbol)
    Is = matchSymbol(Src, Tgt);
  else if (Src.How == ObservedValue::Points::ToContents)
    Is = matchContents(Src, Tgt);
  if (Is == Refinement::Fails && Src.Value.has(mark::Nondet))
    Is = Refinement::Nondeterministic;
  report(Is, Src, Tgt, At);
  if (Is == Refinement::Holds)
    matchProvenance(Src.Value, Tgt, At);
}

const Instruction *Matcher::targetWriter(const Object &Target,
                                         uint64_t Address) {
  std::optional<unsigned> Index =
      Target.IsFromHarness ? Now.Memory.indexOf(Target) : std::nullopt;
  if (!Index)
    return nullptr;
  const Regions::Live &Within = Now.Memory.all()[*Index];
  return Within.Bytes.lookup(int64_t(Address - Within.Anchor)).Stored.By;
}

Scalar assemble(const DataLayout &Layout, ArrayRef<ObjectView::Byte> Bytes) {
  Scalar Value{APInt::getZero(8 * Bytes.size()),
               APInt::getZero(8 * Bytes.size())};
  for (auto [At, Each] : enumerate(Bytes)) {
    unsigned Bit = bitOfByte(Layout, At, Bytes.size());
    Value.Bits.insertBits(Each.Held.Bits, Bit, 8);
    Value.UndefBits.insertBits(Each.Held.UndefBits, Bit, 8);
    Value.absorb(Each.Held.Marks & mark::OfValues, Each.Held.Origin);
  }
  return Value;
}

/// Returns how many bytes it has dealt with.
size_t Matcher::matchByte(const ObjectView &SrcView, size_t Index,
                          const Object &Target, uint64_t Origin) {
  ArrayRef Bytes = SrcView.Bytes;
  // The scalar of type Ty at Offset, if the view has all of it.
  auto Whole = [&](int64_t Offset, Type *Ty) -> ArrayRef<ObjectView::Byte> {
    size_t Size = divideCeil(
        Ty->isPointerTy() ? M.pointerWidth() : Ty->getPrimitiveSizeInBits(), 8);
    size_t First = Index - (Bytes[Index].Offset - Offset);
    if (First > Index || First + Size > Bytes.size() ||
        Bytes[First].Offset != Offset ||
        Bytes[First + Size - 1].Offset != Offset + int64_t(Size) - 1 ||
        !Target.holds(Origin + Offset, Size))
      return {};
    return Bytes.slice(First, Size);
  };
  auto Read = [&](ArrayRef<ObjectView::Byte> Part) {
    return readRaw(M, Now.Memory, Target, Origin + Part.front().Offset,
                   Part.size());
  };
  const ObjectView::Byte &Own = Bytes[Index];
  Type *Ty = Own.NaN;
  ArrayRef Part = Ty ? Whole(Own.Offset, Ty) : ArrayRef<ObjectView::Byte>();
  if (Part.empty() || any_of(Part, [&](const ObjectView::Byte &Each) {
        return Each.NaN != Ty;
      })) {
    Part = Own;
    Ty = nullptr;
  }
  Refinement Is = matchSigned(assemble(M.Layout, Part), Read(Part), Ty,
                              Ty && Own.HasFixedSign);
  size_t Done = Part.size();
  if (!outranks(Is))
    return Done;

  if (Type *Stored = Own.Stored.Ty; !Ty && Stored && !Stored->isVectorTy())
    if (ArrayRef Piece = Whole(Own.Stored.Offset, Stored); !Piece.empty())
      std::tie(Part, Ty) = std::pair(Piece, Stored);
  report(Is, {assemble(M.Layout, Part), Ty}, Read(Part),
         {{},
          &SrcView,
          Part.front().Offset,
          Own.Stored.By,
          targetWriter(Target, Origin + Own.Offset)});
  return Done;
}

void Matcher::matchView(const ObjectView &SrcView, const Object &Target,
                        uint64_t Origin) {
  unsigned Word = M.Layout.getPointerSize();
  auto IsThere = [&](int64_t Offset, unsigned Size) {
    if (Target.holds(Origin + Offset, Size) &&
        Target.State == Object::Life::Live)
      return true;
    Refinement Is = Target.What == Object::Kind::Constant ? Refinement::Unknown
                                                          : Refinement::Fails;
    if (outranks(Is))
      Worst = {Is, Difference::Kind::Memory,
               describeChange(Now, {{}, &SrcView, Offset}, "a value",
                              "no live memory")};
    return false;
  };
  for (size_t Index = 0; Index < SrcView.Bytes.size() && !isSettled() &&
                         IsThere(SrcView.Bytes[Index].Offset, 1);)
    Index += matchByte(SrcView, Index, Target, Origin);
  if (SrcView.Size != 0)
    IsThere(int64_t(SrcView.Size) - 1, 1);
  for (const auto &[Offset, Pointer] : SrcView.Pointers)
    if (!isSettled() && IsThere(Offset, Word))
      matchValue(Pointer, readRaw(M, Now.Memory, Target, Origin + Offset, Word),
                 {{},
                  &SrcView,
                  Offset,
                  nullptr,
                  targetWriter(Target, Origin + Offset)});
  for (const auto &[Offset, Pointer] : SrcView.RegionPointers)
    if (!isSettled() && IsThere(Offset, Word))
      if (Scalar Held = readRaw(M, Now.Memory, Target, Origin + Offset, Word);
          Held.Bits == Pointer.Bits)
        matchProvenance(Pointer, Held,
                        {{},
                         &SrcView,
                         Offset,
                         nullptr,
                         targetWriter(Target, Origin + Offset)});
}

/// What only the target wrote must still be as it was at first.
void Matcher::matchRegion(unsigned Index, const ObjectView *SrcView) {
  const Regions::Live &Own = Now.Memory.all()[Index];
  const Object &Target = M.Objects.entry(Own.Id);
  if (SrcView && SrcView->IsFreed)
    return;
  ObjectView All =
      SrcView ? *SrcView : ObjectView{Now.Memory.regionAt(Index).Id};
  if (Target.State != Object::Life::Live) {
    if (outranks(Refinement::Fails))
      Worst = {Refinement::Fails, Difference::Kind::Memory,
               "frees " + regionName(Now.In, Now.Root, All.Region), nullptr,
               dyn_cast_or_null<Instruction>(Target.EndedAt)};
    return;
  }
  SmallDenseSet<int64_t, 32> Covered(
      from_range, map_range(All.Bytes, [](const ObjectView::Byte &Each) {
        return Each.Offset;
      }));
  for (int64_t Offset : make_first_range(All.Pointers))
    Covered.insert_range(
        seq<int64_t>(Offset, Offset + M.Layout.getPointerSize()));
  for (int64_t Offset : Own.Written) {
    const Regions::Byte &Changed = *Own.Bytes.find(Offset);
    if (!Covered.contains(Offset))
      All.Bytes.push_back({Offset,
                           Changed.Initial,
                           {Changed.Stored.Offset, Changed.Stored.Ty},
                           nullptr});
  }
  std::ranges::sort(All.Bytes, {}, &ObjectView::Byte::Offset);
  matchView(All, Target, Own.Anchor);
}

Difference Matcher::run() {
  for (auto [Lane, Src, Tgt] : enumerate(Expected.Values, Now.Values))
    matchValue(Src, Tgt, {Lane});
  for (const Snapshot::CapturedPointer &Each : Expected.Captured)
    matchContents(Each.Pointer, Now.Passed[Each.Event][Each.Lane]);
  for (size_t Index = 0; Index != Now.Memory.all().size() && !isSettled();
       ++Index) {
    const Region &Known = Now.Memory.regionAt(Index);
    auto SrcView =
        std::ranges::find(Expected.Views, Known.Id, &ObjectView::Region);
    const Regions::Live &Own = Now.Memory.all()[Index];
    if (SrcView != Expected.Views.end())
      matchRegion(Index, &*SrcView);
    else if (Expected.SeesShared && !Known.IsPrivate &&
             !is_contained(Expected.Hidden, Known.Id) &&
             (!Own.Written.empty() ||
              M.Objects.entry(Own.Id).State != Object::Life::Live))
      matchRegion(Index, nullptr);
  }
  auto Drain = [&] {
    while (!Queue.empty() && !isSettled()) {
      auto [Index, Target] = Queue.pop_back_val();
      matchView(Expected.Views[Index], M.Objects.entry(Target), *Bases[Index]);
    }
  };
  Drain();
  for (const ObservedValue &Each : Expected.OwnGlobals) {
    const GlobalVariable &Own =
        *M.Program.module().getNamedGlobal(Each.Site->getName());
    InPrivate = Own.hasLocalLinkage();
    matchContents(Each, M.Symbols.evaluate(Own, Own)->front());
    Drain();
  }
  return std::move(Worst);
}

} // namespace

Difference match(const Snapshot &Expected, const TargetState &Now) {
  return Matcher(Expected, Now).run();
}

} // namespace irwhy::refine
