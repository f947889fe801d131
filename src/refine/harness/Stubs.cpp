// Draws the behaviour of a call to an unknown function, within what its
// attributes allow.

#include "exec/Machine.h"
#include "exec/monitor/Progress.h"
#include "refine/harness/FunctionHarness.h"
#include "llvm/IR/Instructions.h"

using namespace llvm;
using namespace irwhy::exec;

namespace irwhy::refine {

/// Whether a function or a call on the stack has the attribute \p Kind.
static bool anyCallerHas(const Machine &M, Attribute::AttrKind Kind) {
  for (const Frame *F = M.Top; F; F = F->Caller)
    if (findHolder(*F, Kind))
      return true;
  return false;
}

/// Whether a function on the stack must make progress, and can have no effect.
static bool anyCallerMustReturn(const Machine &M) {
  for (const Frame *F = M.Top; F; F = F->Caller)
    if (F->function()->mustProgress() &&
        (F->function()->onlyReadsMemory() ||
         (F->Call && F->callSite()->onlyReadsMemory())))
      return true;
  return anyCallerHas(M, Attribute::WillReturn);
}

CallEffect FunctionHarness::drawCallEffect(const UnknownCall &Req, Key Name,
                                           bool HasEffects) {
  const CallBase &Call = Req.Call;
  bool MayThrow =
      HasEffects && !Call.doesNotThrow() && !Call.isInlineAsm() &&
      ThisRun.EndedIn == Record::Phase::Root &&
      (isa<InvokeInst>(Call) || !Call.getFunction()->doesNotThrow());
  // To go on for ever with no effect is no progress.
  bool MayStay = !Call.hasFnAttr(Attribute::WillReturn) &&
                 !anyCallerMustReturn(M) &&
                 (HasEffects || !(M.Built.Semantics.assumesProgress() ||
                                  anyCallerHas(M, Attribute::MustProgress) ||
                                  Call.hasFnAttr(Attribute::MustProgress) ||
                                  Call.hasFnAttr(Attribute::Speculatable)));
  bool MustLeave = Call.doesNotReturn() ||
                   isa_and_present<UnreachableInst>(Call.getNextNode());
  if (Req.IsKnownToLLVM && !MustLeave)
    return CallEffect::Returns;
  auto Drawn =
      CallEffect(Memory
                     .draw(mix(Name, 0), {.For = ValueSpec::Role::CallEffect,
                                          .Width = 2,
                                          .Where = {keyOf(Req.Name), 0}})
                     .Value.Bits.getZExtValue());
  if (MustLeave)
    return Drawn == CallEffect::Throws && MayThrow && !Req.IsKnownToLLVM
               ? Drawn
               : CallEffect::NeverReturns;
  // One that reads no memory cannot tell that it has been called before.
  if (HasEffects && Call.onlyWritesMemory() &&
      any_of(Env->Calls, [&](const CalleeStub &Earlier) {
        return Earlier.Callee == Req.Name;
      }))
    MayThrow = MayStay = false;
  bool IsAllowed = Drawn == CallEffect::Throws ? MayThrow
                   : Drawn == CallEffect::NeverReturns
                       ? MayStay
                       : HasEffects && !hasAliasMetadata(M, Call);
  return IsAllowed ? Drawn : CallEffect::Returns;
}

void FunctionHarness::drawResult(const UnknownCall &Req, Key Name,
                                 CalleeStub &Stub) {
  const CallBase &Call = Req.Call;
  if (Stub.Does == CallEffect::Throws) {
    ValueSpec Thrown = Memory.specFor(
        PointerType::getUnqual(Call.getContext()),
        &M.ValueAttrs.of(AttributeSet::get(
            Call.getContext(),
            {Attribute::get(Call.getContext(), Attribute::NonNull),
             Attribute::get(Call.getContext(), Attribute::NoUndef)})));
    Thrown.IsUnique = true;
    return Stub.Result.push_back(Memory.draw(mix(Name, UINT32_MAX), Thrown));
  }
  if (Stub.Does == CallEffect::NeverReturns)
    return;
  AttributeSet Declared = Call.getRetAttributes();
  if (Req.Callee)
    Declared = Req.Callee->getAttributes().getRetAttrs().addAttributes(
        Call.getContext(), Declared);
  const ValueAttributes *Attrs = &M.ValueAttrs.ofMetadata(Call);
  if (!Attrs->constrainPlainValues())
    Attrs = &M.ValueAttrs.of(Declared);
  Attribute Sized = Call.getFnAttr(Attribute::AllocSize);
  bool IsFresh = Call.hasRetAttr(Attribute::NoAlias) || Req.IsKnownToLLVM ||
                 Sized.isValid();
  for (auto [Lane, Leaf] : enumerate(M.Types.of(Call.getType()).Leaves)) {
    ValueSpec Spec = Memory.specFor(Leaf.Ty, Attrs);
    Spec.MayBePoison &= !Declared.hasAttribute(Attribute::NoUndef) &&
                        !Req.IsKnownToLLVM && !Call.isInlineAsm() &&
                        !Sized.isValid() && Pair.allowsPoisonInMemory();
    Spec.IsUnique = IsFresh;
    Spec.Where = {keyOf(Req.Name), int64_t(Lane)};
    Stub.Result.push_back(
        Memory.draw(mix(mix(Name, Lane + 1), Spec.Width), Spec, IsFresh));
  }
  if (Sized.isValid() && Call.getType()->isPointerTy()) {
    auto [Each, Count] = Sized.getAllocSizeArgs();
    auto Amount = [&](unsigned Index) {
      return Req.Arguments[Index].front().Bits.getLimitedValue();
    };
    Memory.fixSize(
        Stub.Result.front(),
        SaturatingMultiply(Amount(Each), Count ? Amount(*Count) : 1));
  }
  // The generator can point a result into a region, but not into an alloca.
  for (unsigned Index : seq(Stub.Does == CallEffect::Writes && !IsFresh &&
                                    Call.getType()->isPointerTy()
                                ? Call.arg_size()
                                : 0))
    if (Call.getArgOperand(Index)->getType() == Call.getType() &&
        !Call.isByValArgument(Index) &&
        capturesAll(Call.getCaptureInfo(Index).getRetComponents()) &&
        Memory
            .draw(mix(mix(Name, UINT32_MAX), Index),
                  Memory.specFor(Type::getInt1Ty(Call.getContext()), nullptr))
            .Value.Bits.isOne())
      Stub.HandsBack = Index;
}

/// The function's own objects cannot wait until they are read, as regions do.
/// What is still unset in one is taken to be an output, and is always written.
void FunctionHarness::drawWritesTo(const Scalar &Pointer, uint64_t Declared,
                                   CalleeStub::Write Way, Key Name,
                                   CalleeStub &Stub) {
  constexpr uint64_t MaxBytes = 256;
  const Object *Target = objectOf(M, Pointer);
  if (!Target || Target->IsFromHarness || !Target->isNamedBy(Pointer.Object) ||
      Target->State != Object::Life::Live || !Target->holds(Pointer.low(), 1) ||
      (Target->What != Object::Kind::Stack &&
       Target->What != Object::Kind::Heap) ||
      Target->HasInvariants)
    return;
  uint64_t Start = Pointer.low() - Target->Base;

  uint64_t End =
      std::min(Target->size(),
               Start + std::min(Declared ? Declared : MaxBytes, MaxBytes));
  auto Write = [&](uint64_t Offset, ValueSpec Spec) {
    uint64_t Size = divideCeil(Spec.Width, 8);
    if (Offset < Start || Offset + Size > End ||
        (Stub.Does != CallEffect::Writes &&
         !(Target->Bytes.get(Offset).Marks & mark::Undef)))
      return;
    Spec.MayBePoison = false;
    Way.Offset = int64_t(Offset - Start);
    Way.Stored = Memory.draw(mix(mix(Name, Way.Offset), Spec.Width), Spec);
    Stub.Writes.push_back(Way);
  };

  const auto *Local = dyn_cast<AllocaInst>(Target->Site);
  if (Local && !Local->isArrayAllocation() && Target->size() <= MaxBytes &&
      !(Local->getAllocatedType()->isArrayTy() &&
        Local->getAllocatedType()->getArrayElementType()->isIntegerTy(8))) {
    for (auto [Ty, Offset] : M.Types.of(Local->getAllocatedType()).Pieces)
      Write(Offset, Memory.specFor(Ty, nullptr));
    return;
  }
  for (uint64_t Offset = Start, Size = 0; Offset < End; Offset += Size) {
    Size =
        bit_floor(std::min<uint64_t>(M.Layout.getPointerSize(), End - Offset));
    Write(Offset, {ValueSpec::Role::Word, unsigned(8 * Size)});
  }
}

static bool pointsToUninitialized(Machine &M, const Scalar &Pointer) {
  const Object *Target = objectOf(M, Pointer);
  return Target && !Target->IsFromHarness &&
         Target->State == Object::Life::Live && Target->holdsData() &&
         Target->holds(Pointer.low(), 1) &&
         (Target->Bytes.get(Pointer.low() - Target->Base).Marks &
          mark::IllDefined);
}

/// It makes those that nothing in the source forbids, but does not read what
/// has no value yet: memcpyopt puts a `writeonly` result in such a place.
void FunctionHarness::drawAccesses(const UnknownCall &Req, CalleeStub &Stub) {
  for (auto [Index, Given] : enumerate(Req.Arguments)) {
    for (bool Writes : {false, true}) {
      CalleeStub::Access Planned{unsigned(Index), Writes};
      if (Req.Call.isByValArgument(Index) ||
          !mayAccessThrough(Req.Call, Index,
                            Writes ? ModRefInfo::Mod : ModRefInfo::Ref) ||
          (!Writes && pointsToUninitialized(M, Given.front())) ||
          !admit(Planned, Req, /*Reports=*/false))
        continue;
      Stub.Accesses.push_back(Planned);
      if (const Object &Target = M.Objects.entry(Given.front().Object);
          Writes && Target.IsFromHarness)
        Memory.makeWritable(Target);
    }
  }
}

void FunctionHarness::expose(const UnknownCall &Req) {
  if (isModSet(Req.Call.getMemoryEffects().getModRef(IRMemLocation::Other)))
    Memory.exposeSharedToLastCall();
  for (auto [Index, Given] : enumerate(Req.Arguments))
    if (mayAccessThrough(Req.Call, Index, ModRefInfo::Mod))
      if (const Object *Target = objectOf(M, Given.front());
          Target && Target->IsFromHarness)
        if (std::optional<unsigned> Region = Memory.indexOf(*Target))
          Memory.exposeToLastCall(*Region, Index);
}

CalleeStub FunctionHarness::drawStub(const UnknownCall &Req, Key Name,
                                     bool HasEffects) {
  // It must also stay within the `memory` attributes of its callers.
  MemoryEffects Effects = Req.Call.getMemoryEffects();
  for (const Frame *F = M.Top; F; F = F->Caller)
    Effects &= F->Call ? F->callSite()->getMemoryEffects() &
                             F->function()->getMemoryEffects()
                       : F->function()->getMemoryEffects();
  CalleeStub Stub{.Callee = Req.Name,
                  .Does = drawCallEffect(Req, Name, HasEffects),
                  .IsKnownToLLVM = Req.IsKnownToLLVM};
  Stub.HasHiddenEffects =
      !Req.IsKnownToLLVM &&
      isModSet(Effects.getModRef(IRMemLocation::InaccessibleMem));
  Stub.ChangesAll = Stub.HasHiddenEffects && Stub.Does == CallEffect::Writes &&
                    isModSet(Effects.getModRef(IRMemLocation::Other));
  if (Stub.Does == CallEffect::Returns || Stub.Does == CallEffect::Writes)
    for (unsigned Index : seq(Req.Arguments.size()))
      if (mayAccessThrough(Req.Call, Index, ModRefInfo::Mod))
        drawWritesTo(
            Req.Arguments[Index].front(),
            M.ValueAttrs.of(Req.Call.getParamAttributes(Index)).Dereferenceable,
            {{}, Index, 0, 0, {}}, mix(Name, ~Index), Stub);
  // It may also write through a pointer that an earlier call was given.
  for (auto [Event, Lane] :
       ArrayRef(Captured).take_front(Stub.ChangesAll ? Captured.size() : 0))
    if (const Scalar &Pointer = Passed[Event][Lane];
        Event + 1 != Passed.size() && !baseOf(Pointer.Object) &&
        !M.Objects.entry(Pointer.Object).NewestBase)
      drawWritesTo(Pointer, 0, {{{Event, Lane}}, {}, 0, 0, {}},
                   mix(mix(Name, ~Event), Lane), Stub);
  if (Stub.Does == CallEffect::Writes)
    drawAccesses(Req, Stub);
  drawCallback(Req, Name, Stub);
  drawResult(Req, Name, Stub);
  return Stub;
}

} // namespace irwhy::refine
