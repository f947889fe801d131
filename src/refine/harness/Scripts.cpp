// Makes up what an unknown function does, within its attributes.

#include "exec/monitor/Progress.h"
#include "refine/harness/FunctionHarness.h"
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

CallEffect FunctionHarness::drawCallEffect(const Request &Pending, Key Name,
                                           bool HasEffects) {
  const CallBase &Call = Pending.Call;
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
  if (Pending.IsHalfKnown && !MustLeave)
    return CallEffect::Returns;
  auto Drawn =
      CallEffect(Memory
                     .draw(mix(Name, 0), {.For = Need::Role::CallEffect,
                                          .Width = 2,
                                          .Where = {keyOf(Pending.Name), 0}})
                     .Value.Bits.getZExtValue());
  if (MustLeave)
    return Drawn == CallEffect::Throws && MayThrow && !Pending.IsHalfKnown
               ? Drawn
               : CallEffect::NeverReturns;
  bool IsAllowed = Drawn == CallEffect::Throws ? MayThrow
                   : Drawn == CallEffect::NeverReturns
                       ? MayStay
                       : HasEffects && !isFencedOff(M, Call);
  return IsAllowed ? Drawn : CallEffect::Returns;
}

void FunctionHarness::drawResult(const Request &Pending, Key Name,
                                 Script &Told) {
  const CallBase &Call = Pending.Call;
  if (Told.Does == CallEffect::Throws) {
    Need Thrown = Memory.needFor(
        PointerType::getUnqual(Call.getContext()),
        &M.ValueAttrs.of(AttributeSet::get(
            Call.getContext(),
            {Attribute::get(Call.getContext(), Attribute::NonNull),
             Attribute::get(Call.getContext(), Attribute::NoUndef)})));
    Thrown.IsUnique = true;
    return Told.Result.push_back(Memory.draw(mix(Name, UINT32_MAX), Thrown));
  }
  if (Told.Does == CallEffect::NeverReturns)
    return;
  AttributeSet Declared = Call.getRetAttributes();
  if (Pending.Callee)
    Declared = Pending.Callee->getAttributes().getRetAttrs().addAttributes(
        Call.getContext(), Declared);
  const ValueAttributes *Kept = &M.ValueAttrs.ofMetadata(Call);
  if (!Kept->constrainPlainValues())
    Kept = &M.ValueAttrs.of(Declared);
  Attribute Sized = Call.getFnAttr(Attribute::AllocSize);
  bool IsFresh = Call.hasRetAttr(Attribute::NoAlias) || Pending.IsHalfKnown ||
                 Sized.isValid();
  for (auto [Lane, Leaf] : enumerate(M.Types.of(Call.getType()).Leaves)) {
    Need Wanted = Memory.needFor(Leaf.Ty, Kept);
    Wanted.MayBePoison &= !Declared.hasAttribute(Attribute::NoUndef) &&
                          !Pending.IsHalfKnown && !Call.isInlineAsm() &&
                          !Sized.isValid() && Pair.allowsPoisonInMemory();
    Wanted.IsUnique = IsFresh;
    Wanted.Where = {keyOf(Pending.Name), int64_t(Lane)};
    Told.Result.push_back(
        Memory.draw(mix(mix(Name, Lane + 1), Wanted.Width), Wanted, IsFresh));
  }
  if (Sized.isValid() && Call.getType()->isPointerTy()) {
    auto [Each, Count] = Sized.getAllocSizeArgs();
    auto Amount = [&](unsigned Index) {
      return Pending.Arguments[Index].front().Bits.getLimitedValue();
    };
    Memory.fixSize(
        Told.Result.front(),
        SaturatingMultiply(Amount(Each), Count ? Amount(*Count) : 1));
  }
  // The generator can point a result into a region, but not into an alloca.
  for (unsigned Index : seq(Told.Does == CallEffect::Writes && !IsFresh &&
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
void FunctionHarness::drawWritesTo(const Scalar &Pointer, uint64_t Declared,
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
               Start + std::min(Declared ? Declared : MaxBytes, MaxBytes));
  auto Write = [&](uint64_t Offset, Need Wanted) {
    uint64_t Size = divideCeil(Wanted.Width, 8);
    if (Offset < Start || Offset + Size > End ||
        (Told.Does != CallEffect::Writes &&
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
void FunctionHarness::drawAccesses(const Request &Pending, Script &Told) {
  for (auto [Index, Given] : enumerate(Pending.Arguments)) {
    for (bool Writes : {false, true}) {
      Script::Access Wanted{unsigned(Index), Writes};
      if (Pending.Call.isByValArgument(Index) ||
          !mayAccessThrough(Pending.Call, Index,
                            Writes ? ModRefInfo::Mod : ModRefInfo::Ref) ||
          (!Writes && pointsToUninitialized(M, Given.front())) ||
          !admit(Wanted, Pending, /*Reports=*/false))
        continue;
      Told.Accesses.push_back(Wanted);
      if (const Object &Target = M.Objects.entry(Given.front().Object);
          Writes && Target.IsGiven)
        Memory.makeWritable(Target);
    }
  }
}

void FunctionHarness::expose(const Request &Pending) {
  if (isModSet(Pending.Call.getMemoryEffects().getModRef(IRMemLocation::Other)))
    Memory.exposeSharedToLastCall();
  for (auto [Index, Given] : enumerate(Pending.Arguments))
    if (mayAccessThrough(Pending.Call, Index, ModRefInfo::Mod))
      if (const Object *Target = objectOf(M, Given.front());
          Target && Target->IsGiven)
        if (std::optional<unsigned> Region = Memory.indexOf(*Target))
          Memory.exposeToLastCall(*Region, Index);
}

Script FunctionHarness::drawScript(const Request &Pending, Key Name,
                                   bool HasEffects) {
  // It does no more than its callers have promised either.
  MemoryEffects Effects = Pending.Call.getMemoryEffects();
  for (const Frame *F = M.Top; F; F = F->Caller)
    Effects &= F->Call ? cast<CallBase>(F->Call->Source)->getMemoryEffects() &
                             F->Code->Source->getMemoryEffects()
                       : F->Code->Source->getMemoryEffects();
  Script Told{.Callee = Pending.Name,
              .Does = drawCallEffect(Pending, Name, HasEffects),
              .IsHalfKnown = Pending.IsHalfKnown};
  Told.HasHiddenEffects =
      !Pending.IsHalfKnown &&
      isModSet(Effects.getModRef(IRMemLocation::InaccessibleMem));
  Told.ChangesAll = Told.HasHiddenEffects && Told.Does == CallEffect::Writes &&
                    isModSet(Effects.getModRef(IRMemLocation::Other));
  if (Told.Does == CallEffect::Returns || Told.Does == CallEffect::Writes)
    for (unsigned Index : seq(Pending.Arguments.size()))
      if (mayAccessThrough(Pending.Call, Index, ModRefInfo::Mod))
        drawWritesTo(Pending.Arguments[Index].front(),
                     M.ValueAttrs.of(Pending.Call.getParamAttributes(Index))
                         .Dereferenceable,
                     {{}, Index, 0, 0, {}}, mix(Name, ~Index), Told);
  // It may also write through a pointer that an earlier call was given.
  for (auto [Event, Lane] :
       ArrayRef(Captured).take_front(Told.ChangesAll ? Captured.size() : 0))
    if (const Scalar &Pointer = Passed[Event][Lane];
        Event + 1 != Passed.size() && !baseOf(Pointer.Object) &&
        !M.Objects.entry(Pointer.Object).NewestBase)
      drawWritesTo(Pointer, 0, {{{Event, Lane}}, {}, 0, 0, {}},
                   mix(mix(Name, ~Event), Lane), Told);
  if (Told.Does == CallEffect::Writes)
    drawAccesses(Pending, Told);
  drawCallback(Pending, Name, Told);
  drawResult(Pending, Name, Told);
  return Told;
}

} // namespace irwhy::refine
