// Makes up what an unknown function does, within its attributes.

#include "exec/watch/Progress.h"
#include "refine/world/Stage.h"
#include "llvm/IR/Instructions.h"

using namespace llvm;
using namespace irwhy::exec;

namespace irwhy::refine {

/// Whether a call on the stack has promised what \p Kind says.
static bool isPromisedAbove(const Machine &M, Attribute::AttrKind Kind) {
  for (const Frame *F = M.Top; F; F = F->Caller)
    if (findHolder(*F, Kind))
      return true;
  return false;
}

Fate Stage::drawFate(const Request &Asked, Key Name, bool HasEffects) {
  const CallBase &Call = Asked.Call;
  bool MayThrow =
      HasEffects && !Call.doesNotThrow() && !Call.isInlineAsm() &&
      Made.EndedIn == Record::Phase::Root &&
      (isa<InvokeInst>(Call) || !Call.getFunction()->doesNotThrow());
  // To go on for ever with no effect is no progress.
  bool MayStay = !Call.hasFnAttr(Attribute::WillReturn) &&
                 !isPromisedAbove(M, Attribute::WillReturn) &&
                 (HasEffects || !(M.Built.Follows.assumesProgress() ||
                                  isPromisedAbove(M, Attribute::MustProgress) ||
                                  Call.hasFnAttr(Attribute::MustProgress) ||
                                  Call.hasFnAttr(Attribute::Speculatable)));
  bool MustLeave = Call.doesNotReturn() ||
                   isa_and_present<UnreachableInst>(Call.getNextNode());
  if (Asked.IsHalfKnown && !MustLeave)
    return Fate::Returns;
  auto Drawn = Fate(Memory
                        .draw(mix(Name, 0), {.For = Need::Role::Fate,
                                             .Width = 2,
                                             .Where = {keyOf(Asked.Name), 0}})
                        .Value.Bits.getZExtValue());
  if (MustLeave)
    return Drawn == Fate::Throws && MayThrow && !Asked.IsHalfKnown
               ? Drawn
               : Fate::NeverReturns;
  bool IsAllowed = Drawn == Fate::Throws ? MayThrow
                   : Drawn == Fate::NeverReturns
                       ? MayStay
                       : HasEffects && !isFencedOff(M, Call);
  return IsAllowed ? Drawn : Fate::Returns;
}

void Stage::drawResult(const Request &Asked, Key Name, Script &Told) {
  const CallBase &Call = Asked.Call;
  if (Told.Does == Fate::Throws) {
    Need Thrown = Memory.needFor(
        PointerType::getUnqual(Call.getContext()),
        &M.Promised.of(AttributeSet::get(
            Call.getContext(),
            {Attribute::get(Call.getContext(), Attribute::NonNull),
             Attribute::get(Call.getContext(), Attribute::NoUndef)})));
    Thrown.IsUnique = true;
    return Told.Result.push_back(Memory.draw(mix(Name, UINT32_MAX), Thrown));
  }
  if (Told.Does == Fate::NeverReturns)
    return;
  AttributeSet Promised = Call.getRetAttributes();
  if (Asked.Callee)
    Promised = Asked.Callee->getAttributes().getRetAttrs().addAttributes(
        Call.getContext(), Promised);
  const Promises *Kept = &M.Promised.ofMetadata(Call);
  if (!Kept->constrainPlainValues())
    Kept = &M.Promised.of(Promised);
  Attribute Sized = Call.getFnAttr(Attribute::AllocSize);
  bool IsFresh = Call.hasRetAttr(Attribute::NoAlias) || Asked.IsHalfKnown ||
                 Sized.isValid();
  for (auto [Lane, Leaf] : enumerate(M.Types.of(Call.getType()).Leaves)) {
    Need Wanted = Memory.needFor(Leaf.Ty, Kept);
    Wanted.MayBePoison &= !Promised.hasAttribute(Attribute::NoUndef) &&
                          !Asked.IsHalfKnown && !Call.isInlineAsm() &&
                          !Sized.isValid() && Pair.allowsPoisonInMemory();
    Wanted.IsUnique = IsFresh;
    Wanted.Where = {keyOf(Asked.Name), int64_t(Lane)};
    Told.Result.push_back(
        Memory.draw(mix(mix(Name, Lane + 1), Wanted.Width), Wanted, IsFresh));
  }
  if (Sized.isValid() && Call.getType()->isPointerTy()) {
    auto [Each, Count] = Sized.getAllocSizeArgs();
    auto Amount = [&](unsigned Index) {
      return Asked.Arguments[Index].front().Bits.getLimitedValue();
    };
    Memory.fixSize(
        Told.Result.front(),
        SaturatingMultiply(Amount(Each), Count ? Amount(*Count) : 1));
  }
  // The generator can point a result into a region, but not into an alloca.
  for (unsigned Index : seq(Told.Does == Fate::Writes && !IsFresh &&
                                    Call.getType()->isPointerTy()
                                ? Call.arg_size()
                                : 0))
    if (Call.getArgOperand(Index)->getType() == Call.getType() &&
        !Call.isByValArgument(Index) &&
        capturesAll(Call.getCaptureInfo(Index).getRetComponents()) &&
        Memory
            .draw(mix(mix(Name, UINT32_MAX), Index),
                  Memory.needFor(Type::getInt1Ty(Call.getContext()), nullptr))
            .Value.Bits.isOne())
      Told.HandsBack = Index;
}

/// The function's own objects cannot wait until they are read, as regions do.
/// What is still unset in one is taken to be an output, and is always written.
void Stage::drawWritesTo(const Scalar &Pointer, uint64_t Promised,
                         Script::Write Way, Key Name, Script &Told) {
  constexpr uint64_t MaxBytes = 256;
  const Object *Target = objectOf(M, Pointer);
  if (!Target || Target->IsGiven || !Target->isNamedBy(Pointer.Object) ||
      Target->State != Object::Life::Live || !Target->holds(Pointer.low(), 1) ||
      (Target->What != Object::Kind::Stack &&
       Target->What != Object::Kind::Heap) ||
      Target->HasInvariants)
    return;
  uint64_t Start = Pointer.low() - Target->Base;

  uint64_t End =
      std::min(Target->size(),
               Start + std::min(Promised ? Promised : MaxBytes, MaxBytes));
  auto Write = [&](uint64_t Offset, Need Wanted) {
    uint64_t Size = divideCeil(Wanted.Width, 8);
    if (Offset < Start || Offset + Size > End ||
        (Told.Does != Fate::Writes &&
         !(Target->Bytes.get(Offset).Marks & mark::Undef)))
      return;
    Wanted.MayBePoison = false;
    Way.Offset = int64_t(Offset - Start);
    Way.Stored = Memory.draw(mix(mix(Name, Way.Offset), Wanted.Width), Wanted);
    Told.Writes.push_back(Way);
  };

  const auto *Local = dyn_cast<AllocaInst>(Target->Site);
  if (Local && !Local->isArrayAllocation() && Target->size() <= MaxBytes &&
      !(Local->getAllocatedType()->isArrayTy() &&
        Local->getAllocatedType()->getArrayElementType()->isIntegerTy(8))) {
    for (auto [Ty, Offset] : M.Types.of(Local->getAllocatedType()).Pieces)
      Write(Offset, Memory.needFor(Ty, nullptr));
    return;
  }
  for (uint64_t Offset = Start, Size = 0; Offset < End; Offset += Size) {
    Size =
        bit_floor(std::min<uint64_t>(M.Layout.getPointerSize(), End - Offset));
    Write(Offset, {Need::Role::Word, unsigned(8 * Size)});
  }
}

static bool pointsToUninitialized(Machine &M, const Scalar &Pointer) {
  const Object *Target = objectOf(M, Pointer);
  return Target && !Target->IsGiven && Target->State == Object::Life::Live &&
         Target->holdsData() && Target->holds(Pointer.low(), 1) &&
         (Target->Bytes.get(Pointer.low() - Target->Base).Marks &
          mark::IllDefined);
}

/// It makes those that nothing in the source forbids, but does not read what
/// has no value yet: memcpyopt puts a `writeonly` result in such a place.
void Stage::drawAccesses(const Request &Asked, Script &Told) {
  for (auto [Index, Given] : enumerate(Asked.Arguments)) {
    for (bool Writes : {false, true}) {
      Script::Access Wanted{unsigned(Index), Writes};
      if (Asked.Call.isByValArgument(Index) ||
          !mayAccessThrough(Asked.Call, Index,
                            Writes ? ModRefInfo::Mod : ModRefInfo::Ref) ||
          (!Writes && pointsToUninitialized(M, Given.front())) ||
          !admit(Wanted, Asked, /*Reports=*/false))
        continue;
      Told.Accesses.push_back(Wanted);
      if (const Object &Target = M.Objects.entry(Given.front().Object);
          Writes && Target.IsGiven)
        Memory.makeWritable(Target);
    }
  }
}

void Stage::expose(const Request &Asked) {
  if (isModSet(Asked.Call.getMemoryEffects().getModRef(IRMemLocation::Other)))
    Memory.exposeSharedToLastCall();
  for (auto [Index, Given] : enumerate(Asked.Arguments))
    if (mayAccessThrough(Asked.Call, Index, ModRefInfo::Mod))
      if (const Object *Target = objectOf(M, Given.front());
          Target && Target->IsGiven)
        if (std::optional<unsigned> Region = Memory.indexOf(*Target))
          Memory.exposeToLastCall(*Region, Index);
}

Script Stage::improvise(const Request &Asked, Key Name, bool HasEffects) {
  // It does no more than its callers have promised either.
  MemoryEffects Effects = Asked.Call.getMemoryEffects();
  for (const Frame *F = M.Top; F; F = F->Caller)
    Effects &= F->Call ? cast<CallBase>(F->Call->Source)->getMemoryEffects() &
                             F->Code->Source->getMemoryEffects()
                       : F->Code->Source->getMemoryEffects();
  Script Told{.Callee = Asked.Name,
              .Does = drawFate(Asked, Name, HasEffects),
              .IsHalfKnown = Asked.IsHalfKnown};
  Told.HasHiddenEffects =
      !Asked.IsHalfKnown &&
      isModSet(Effects.getModRef(IRMemLocation::InaccessibleMem));
  Told.ChangesAll = Told.HasHiddenEffects && Told.Does == Fate::Writes &&
                    isModSet(Effects.getModRef(IRMemLocation::Other));
  if (Told.Does == Fate::Returns || Told.Does == Fate::Writes)
    for (unsigned Index : seq(Asked.Arguments.size()))
      if (mayAccessThrough(Asked.Call, Index, ModRefInfo::Mod))
        drawWritesTo(
            Asked.Arguments[Index].front(),
            M.Promised.of(Asked.Call.getParamAttributes(Index)).Dereferenceable,
            {{}, Index, 0, 0, {}}, mix(Name, ~Index), Told);
  // It may also write through a pointer that an earlier call was given.
  for (auto [Event, Lane] :
       ArrayRef(Captured).take_front(Told.ChangesAll ? Captured.size() : 0))
    if (const Scalar &Pointer = Passed[Event][Lane];
        Event + 1 != Passed.size() && !loanOf(Pointer.Object) &&
        !M.Objects.entry(Pointer.Object).NewestLoan)
      drawWritesTo(Pointer, 0, {{{Event, Lane}}, {}, 0, 0, {}},
                   mix(mix(Name, ~Event), Lane), Told);
  if (Told.Does == Fate::Writes)
    drawAccesses(Asked, Told);
  drawCallback(Asked, Name, Told);
  drawResult(Asked, Name, Told);
  return Told;
}

} // namespace irwhy::refine
