#include "refine/harness/Snapshot.h"
#include "exec/Machine.h"
#include "exec/memory/Encoding.h"
#include "exec/semantics/FloatSign.h"
#include "llvm/IR/Instructions.h"

using namespace llvm;
using namespace irwhy::exec;

namespace irwhy::refine {

Object *objectOf(Machine &M, const Scalar &Value) {
  if (Value.has(mark::IllDefined) || Value.width() != M.pointerWidth())
    return nullptr;
  return Value.Object ? &M.Objects.entry(Value.Object)
                      : M.Objects.at(Value.low());
}

Scalar readRaw(Machine &M, Regions &Memory, const Object &From,
               uint64_t Address, unsigned Size) {
  std::optional<unsigned> Index =
      From.IsFromHarness ? Memory.indexOf(From) : std::nullopt;
  Scalar Value{APInt::getZero(8 * Size), APInt::getZero(8 * Size)};
  for (unsigned At : seq(Size)) {
    Cell Byte =
        Index ? Memory.peek(*Index,
                            int64_t(Address + At - Memory.all()[*Index].Anchor))
              : From.Bytes.get(Address + At - From.Base);
    unsigned Bit = bitOfByte(M.Layout, At, Size);
    Value.Bits.insertBits(Byte.Bits, Bit, 8);
    Value.UndefBits.insertBits(Byte.UndefBits, Bit, 8);
    Value.absorb(Byte.Marks & mark::OfValues, Byte.Origin);
  }
  if (Value.width() == M.pointerWidth())
    Value.Object = From.Bytes.pointerAt(Address - From.Base);
  return Value;
}

SnapshotBuilder::SnapshotBuilder(Machine &M, Regions &Memory, Snapshot &Result,
                                 bool SeesShared)
    : M(M), Memory(Memory), Result(Result) {
  Result.SeesShared = SeesShared;
}

void SnapshotBuilder::hide(const Scalar &Pointer) {
  if (const Object *Target = objectOf(M, Pointer))
    HiddenObjects.push_back(Target->Id);
}

unsigned SnapshotBuilder::addView(const Object &Target, uint64_t Begin,
                                  uint64_t End) {
  Queue.push_back({unsigned(Result.Views.size()), Target.Id, Begin, End});
  Result.Views.push_back(
      {.Site = Target.Site, .IsFreed = Target.State != Object::Life::Live});
  return Queue.back().ViewIndex;
}

/// Passes merge and copy a constant whose address means nothing.
static bool isKnownByName(const Value &Site) {
  const auto *Global = dyn_cast<GlobalVariable>(&Site);
  if (!Global)
    return isa<Function>(Site);
  return Global->isDeclarationForLinker() ||
         !Global->hasDefinitiveInitializer() ||
         !(Global->hasLocalLinkage() ||
           (Global->isConstant() && Global->hasGlobalUnnamedAddr()));
}

ObservedValue SnapshotBuilder::observe(const Scalar &Value, Type *Ty,
                                       bool ObservesPointee) {
  ObservedValue Found{Value, Ty};
  Found.HasFixedSign =
      Value.has(mark::Loose) && hasFixedSign(M.originOf(Value));
  const Object *Target =
      Ty && Ty->isFloatingPointTy() ? nullptr : objectOf(M, Value);
  if (!Target)
    return Found;
  if (!M.Objects.windowOf(Target->Id)) {
    Found.How = isKnownByName(*Target->Site) ? ObservedValue::Points::ToSymbol
                                             : ObservedValue::Points::Opaquely;
    Found.Site = Target->Site;
    Found.Offset = int64_t(Value.low() - Target->Base);
  }
  bool IsConstant = Target->What == Object::Kind::Constant;
  // During a call with a `noalias` argument, the object may be observed only
  // through that argument.
  if (!Target->holdsData() || Target->State != Object::Life::Live ||
      (Value.Object && !Target->isNamedBy(Value.Object)) ||
      (!IsConstant &&
       (!ObservesPointee || is_contained(HiddenObjects, Target->Id) ||
        (Target->NewestBase && baseOf(Value.Object) != Target->NewestBase))))
    return Found;

  if (Target->IsFromHarness) {
    if (Viewed.try_emplace(Target->Id, Result.Views.size()).second)
      addView(*Target, 0, 0);
  } else if (Found.How == ObservedValue::Points::Opaquely &&
             Target->holds(Value.low(), 1)) {
    uint64_t End = Target->Base + Target->size();
    uint64_t Begin =
        IsConstant || Target->size() > MaxOwnBytes ? Value.low() : Target->Base;
    auto [Known, IsNew] = Viewed.try_emplace(Target->Id, Result.Views.size());
    Found.How = ObservedValue::Points::ToContents;
    Found.Contents =
        IsNew || IsConstant
            ? addView(*Target, Begin,
                      std::min(End, Begin + (IsConstant ? MaxConstantBytes
                                                        : MaxOwnBytes)))
            : Known->second;
    if (Target->What == Object::Kind::Heap)
      Result.Views[*Found.Contents].Size = Target->size();
  }
  return Found;
}

ObservedValue SnapshotBuilder::observeCopy(const Scalar &Pointer,
                                           uint64_t Size) {
  const Object *Target = objectOf(M, Pointer);
  if (!Target || !Target->holdsData() || !Target->holds(Pointer.low(), Size) ||
      Size == 0)
    return {Pointer, nullptr, ObservedValue::Points::Opaquely};
  return {Pointer,
          nullptr,
          ObservedValue::Points::ToContents,
          Target->Site,
          int64_t(Pointer.low() - Target->Base),
          addView(*Target, Pointer.low(), Pointer.low() + Size)};
}

/// The type of the NaN that \p Byte is part of, if that is why it is loose. A
/// byte that is loose for its padding is compared as it is.
static Type *explainLooseness(const Machine &M, Cell &Byte) {
  const Origin *MadeBy = M.findOrigin(Byte.Origin);
  if ((Byte.Marks & mark::OfValues) != mark::Loose || !MadeBy)
    return nullptr;
  if (isa<StoreInst>(MadeBy->At))
    Byte.Marks = 0;
  Type *Ty = MadeBy->At->getType()->getScalarType();
  return Ty->isFloatingPointTy() ? Ty : nullptr;
}

void SnapshotBuilder::fill(WorkItem Work) {
  const Object &Target = M.Objects.entry(Work.Object);
  bool IsRegion = Work.End == 0;
  std::optional<unsigned> Index =
      IsRegion ? Memory.indexOf(Target) : std::nullopt;
  uint64_t Origin = Index ? Memory.all()[*Index].Anchor : Target.Base;
  std::vector<int64_t> Offsets;
  if (Index) {
    Result.Views[Work.ViewIndex].Region = Memory.regionAt(*Index).Id;
    if (!Result.Views[Work.ViewIndex].IsFreed)
      Offsets = Memory.all()[*Index].Written;
    sort(Offsets);
  } else {
    append_range(Offsets,
                 seq(int64_t(Work.Begin - Origin),
                     int64_t(std::max(Work.Begin, Work.End) - Origin)));
  }

  unsigned Word = M.Layout.getPointerSize();
  // A constant may lead to half of the module.
  bool LeadsOn = Result.SeesShared && Target.What != Object::Kind::Constant;
  size_t EndOfPointer = 0;
  for (size_t At = 0; At != Offsets.size(); ++At) {
    int64_t Offset = Offsets[At];
    uint64_t Address = Origin + Offset;
    if (At + Word <= Offsets.size() &&
        Offsets[At + Word - 1] == Offset + Word - 1 &&
        (Address % Word == 0 ||
         Target.Bytes.pointerAt(Address - Target.Base))) {
      Scalar Held = readRaw(M, Memory, Target, Address, Word);
      bool IsCyclic = Target.What == Object::Kind::Constant &&
                      objectOf(M, Held) &&
                      objectOf(M, Held)->What == Object::Kind::Constant;
      ObservedValue Pointer =
          IsCyclic
              ? ObservedValue{Held, nullptr, ObservedValue::Points::Opaquely}
              : observe(Held, nullptr, LeadsOn);
      if (Pointer.How != ObservedValue::Points::Nowhere) {
        Result.Views[Work.ViewIndex].Pointers.emplace_back(Offset,
                                                           std::move(Pointer));
        At += Word - 1;
        continue;
      }
      if (Held.Object) {
        Result.Views[Work.ViewIndex].RegionPointers.emplace_back(Offset, Held);
        EndOfPointer = At + Word;
      }
    }
    if (Target.IsFromHarness && !Index)
      readRaw(M, Memory, Target, Address, 1);
    Cell Held = Target.Bytes.get(Address - Target.Base);
    // The target may have anything in a byte that the source left
    // uninitialized.
    if (!Index && (Held.Marks & mark::IllDefined))
      continue;
    // What is left of an overwritten pointer depends on where its object lay.
    if ((Held.Marks & mark::Pointer) && At >= EndOfPointer)
      Held.Marks |= mark::Nondet;
    Type *NaN = explainLooseness(M, Held);
    Result.Views[Work.ViewIndex].Bytes.push_back(
        {Offset, Held,
         Index ? Memory.all()[*Index].Bytes.find(Offset)->Stored
               : Regions::Piece{Offset},
         NaN, NaN && hasFixedSign(M.findOrigin(Held.Origin))});
  }
  M.Fuel -= int64_t(Offsets.size() / 4);
}

void SnapshotBuilder::finish() {
  for (size_t Index = 0; Result.SeesShared && Index != Memory.all().size();
       ++Index) {
    const Object &Each = M.Objects.entry(Memory.all()[Index].Id);
    if (Each.NewestBase || is_contained(HiddenObjects, Each.Id))
      Result.Hidden.push_back(Memory.regionAt(Index).Id);
    else if (!Memory.regionAt(Index).IsPrivate &&
             (!Memory.all()[Index].Written.empty() ||
              Each.State != Object::Life::Live) &&
             Viewed.try_emplace(Each.Id, Result.Views.size()).second)
      addView(Each, 0, 0);
  }
  while (!Queue.empty())
    fill(Queue.pop_back_val());
}

} // namespace irwhy::refine
