#include "refine/harness/Unmodelled.h"
#include "exec/Machine.h"
#include "refine/harness/DifferenceText.h"
#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;
using namespace irwhy::exec;

namespace irwhy::refine {

/// The others say how to make the call, or are checked where it is made.
static bool isUnmodelled(const OperandBundleUse &Bundle) {
  return !is_contained({LLVMContext::OB_funclet, LLVMContext::OB_kcfi,
                        LLVMContext::OB_convergencectrl},
                       Bundle.getTagID());
}

static bool hasUnmodelledBundle(const Instruction *I) {
  const auto *Call = dyn_cast_or_null<CallBase>(I);
  return Call && !isa<AssumeInst>(Call) &&
         any_of(seq(Call->getNumOperandBundles()), [&](unsigned Index) {
           return isUnmodelled(Call->getOperandBundleAt(Index));
         });
}

static bool hasBody(const CallBase &Call) {
  const Function *Callee = Call.getCalledFunction();
  return Callee && !Callee->isDeclaration();
}

/// glibc's inline putc_unlocked and its like work on the fields of a FILE,
/// which the models of the same functions do not.
static bool lacksInlineBody(const CallBase &Call, const Module &Other) {
  StringRef Name = Call.getCalledOperand()->getName();
  const Function *Theirs =
      Name.ends_with("_unlocked") ? Other.getFunction(Name) : nullptr;
  return Theirs && Theirs->hasAvailableExternallyLinkage() && !hasBody(Call);
}

static bool isCoroutineIntrinsic(const CallBase &Call) {
  return isa<IntrinsicInst>(Call) &&
         Call.getCalledOperand()->getName().starts_with("llvm.coro.");
}

bool UnmodelledEffects::mayConcern(const Instruction &I, const Module &Other) {
  const auto *Call = dyn_cast<CallBase>(&I);
  return I.isAtomic() ||
         (Call && !hasBody(*Call) &&
          (Call->isConvergent() || hasUnmodelledBundle(Call) ||
           lacksInlineBody(*Call, Other) || isCoroutineIntrinsic(*Call)));
}

/// The same for equal values in both versions, whose own objects lie elsewhere.
static Key keyOfValues(Machine &M, ArrayRef<Use> Operands, Key All) {
  for (const Use &Each : Operands) {
    if (!M.Types.of(Each->getType()).Supported || isa<MetadataAsValue>(Each))
      continue;
    for (const Scalar &Lane : M.read(Each)) {
      const Object *Target = objectOf(M, Lane);
      bool IsOwn = Target && !M.Objects.windowOf(Target->Id) &&
                   !isa<GlobalValue>(Target->Site);
      All = mix(All, IsOwn || Lane.has(mark::IllDefined) ? 0 : Lane.low());
    }
  }
  return All;
}

void UnmodelledEffects::noteAtomic(Machine &M, const Pairing &Pair,
                                   const Instruction &I) {
  Atomic Op{&I, 0, {}, AtomicOrdering::NotAtomic, 0};
  if (const auto *Fence = dyn_cast<FenceInst>(&I)) {
    Op.Ordering = Fence->getOrdering();
  } else {
    if (!M.Types.of(I.getOperand(isa<StoreInst>(I))->getType()).Supported)
      return;
    Lanes Pointer = M.read(I.getOperandUse(isa<StoreInst>(I)));
    const Object *Target = M.stopped() ? nullptr : objectOf(M, Pointer.front());
    // Passes may prove that no other thread can tell what happens to the rest.
    if (!Target || Target->What == Object::Kind::Constant ||
        !(Target->IsFromHarness || (Target->What == Object::Kind::Variable &&
                                    Pair.isCompared(*Target->Site))))
      return;
    Op.Address = Pointer.front().low();
    if (const auto *Exchange = dyn_cast<AtomicCmpXchgInst>(&I)) {
      Op.Ordering = Exchange->getSuccessOrdering();
      Op.OnFailure = Exchange->getFailureOrdering();
    } else {
      Op.Ordering = isa<LoadInst>(I)    ? cast<LoadInst>(I).getOrdering()
                    : isa<StoreInst>(I) ? cast<StoreInst>(I).getOrdering()
                                        : cast<AtomicRMWInst>(I).getOrdering();
    }
  }
  if (SyncScope::ID Scope = *getAtomicSyncScopeID(&I);
      Scope != SyncScope::System)
    Op.Scope = keyOf(*I.getContext().getSyncScopeName(Scope));
  // Passes merge and delete unordered accesses as they do plain ones.
  if (isStrongerThanUnordered(Op.Ordering))
    Atomics.push_back(Op);
}

void UnmodelledEffects::note(Machine &M, const Pairing &Pair,
                             const Module &Other, const Instruction &I,
                             size_t Events) {
  if (!mayConcern(I, Other))
    return;
  if (I.isAtomic())
    return noteAtomic(M, Pair, I);
  const auto &Site = cast<CallBase>(I);
  Key Callee =
      Site.getCalledFunction() ? keyOf(Site.getCalledOperand()->getName()) : 0;
  if (lacksInlineBody(Site, Other))
    LacksInlineBody = &Site;
  if (isCoroutineIntrinsic(Site))
    UsesCoroutine = &Site;
  if (hasUnmodelledBundle(&Site)) {
    Key What = Callee;
    for (unsigned Index : seq(Site.getNumOperandBundles()))
      if (OperandBundleUse Each = Site.getOperandBundleAt(Index);
          isUnmodelled(Each))
        What = keyOfValues(M, Each.Inputs, mix(What, keyOf(Each.getTagName())));
    WithBundles.push_back({&Site, What, Events});
  }
  if (Site.isConvergent()) {
    Key Stack = mix(0, reinterpret_cast<uintptr_t>(&Site));
    for (const Frame *F = M.Top; F && F->Call; F = F->Caller)
      Stack = mix(Stack, reinterpret_cast<uintptr_t>(F->callSite()));
    Convergent.push_back(
        {&Site, keyOfValues(M, {Site.arg_begin(), Site.arg_end()}, Callee),
         mix(Stack, Trips[Stack]++)});
  }
}

void UnmodelledEffects::noteExceptions(unsigned Status, size_t Events) {
  if (Status != 0)
    Exceptions[Events] |= Status;
}

bool UnmodelledEffects::Atomic::implies(const Atomic &Other) const {
  return Address == Other.Address && (Scope == 0 || Scope == Other.Scope) &&
         At->hasAtomicLoad() >= Other.At->hasAtomicLoad() &&
         At->hasAtomicStore() >= Other.At->hasAtomicStore() &&
         isAtLeastOrStrongerThan(Ordering, Other.Ordering) &&
         isAtLeastOrStrongerThan(OnFailure, Other.OnFailure);
}

std::optional<Uncertainty>
UnmodelledEffects::compareAtomics(ArrayRef<Atomic> Source) const {
  ArrayRef<Atomic> Rest = Atomics;
  for (const Atomic &Each : Source) {
    Rest =
        Rest.drop_until([&](const Atomic &Own) { return Own.implies(Each); });
    if (Rest.empty())
      return Uncertainty{
          ("weakens, moves or drops this " + Twine(toIRString(Each.Ordering)) +
           " " + Each.At->getOpcodeName())
              .str(),
          "an atomic operation has changed, and irwhy runs only one thread",
          Each.At};
    // One fence may do for several in a row.
    Rest = Rest.drop_front(!isa<FenceInst>(Each.At));
  }
  return std::nullopt;
}

constexpr StringLiteral OfBundles =
    "the meaning of an operand bundle is not modelled";

/// Only the calls of the source up to \p Events count.
std::optional<Uncertainty>
UnmodelledEffects::compareBundles(ArrayRef<Call> Source, size_t Events) const {
  Source =
      Source.take_while([&](const Call &Each) { return Each.When <= Events; });
  auto [Theirs, Own] =
      std::ranges::mismatch(Source, WithBundles, {}, &Call::What, &Call::What);
  if (Theirs == Source.end() && Own == WithBundles.end())
    return std::nullopt;
  const CallBase *At = Theirs == Source.end() ? nullptr : Theirs->At;
  return Uncertainty{"has different operand bundles on its call to " +
                         calleeName(At ? *At : *Own->At),
                     OfBundles, At};
}

std::optional<Uncertainty>
UnmodelledEffects::compareTo(const UnmodelledEffects &Source) const {
  if (Exceptions != Source.Exceptions)
    return Uncertainty{"raises different exceptions under `fpexcept.strict`",
                       "the floating-point status flags are not modelled",
                       nullptr};
  if (auto Found = compareAtomics(Source.Atomics))
    return Found;
  return compareBundles(Source.WithBundles, SIZE_MAX);
}

std::optional<Uncertainty>
UnmodelledEffects::mayExplain(const UnmodelledEffects &Source,
                              const Difference &Found, size_t Events) const {
  if (LacksInlineBody || Source.LacksInlineBody)
    return Uncertainty{Found.Change,
                       "only one version has libc's inline code for a FILE",
                       Source.LacksInlineBody};
  if (UsesCoroutine || Source.UsesCoroutine)
    return Uncertainty{Found.Change,
                       "passes choose how a coroutine's frame is laid out, and "
                       "whether it is allocated",
                       Source.UsesCoroutine};
  if (hasUnmodelledBundle(Found.Src) || hasUnmodelledBundle(Found.Tgt))
    return Uncertainty{Found.Change, OfBundles, Found.Src};
  return compareBundles(Source.WithBundles, Events);
}

std::optional<Uncertainty> Convergence::add(const UnmodelledEffects &Source,
                                            const UnmodelledEffects &Target) {
  using Call = UnmodelledEffects::Call;
  auto Keeps = [](DenseMap<Key, Key> &Known, Key Instance, Key Counterpart) {
    return Known.try_emplace(Instance, Counterpart).first->second ==
           Counterpart;
  };
  auto Broken = [](const CallBase &Site, const Instruction *At) {
    return Uncertainty{
        "makes its convergent call to " + calleeName(Site) +
            " under other conditions",
        "a convergent call has moved, and irwhy runs only one thread", At};
  };
  ArrayRef<Call> Rest = Target.Convergent;
  DenseMap<Key, Key> Matched;
  for (const Call &Each : Source.Convergent) {
    const Call *Other = std::ranges::find(Rest, Each.What, &Call::What);
    bool IsMade = Other != Rest.end();
    if (!Keeps(InTarget, Each.When, IsMade ? Other->When : 0))
      return Broken(*Each.At, Each.At);
    if (IsMade) {
      Matched[Other->When] = Each.When;
      Rest = {Other + 1, Rest.end()};
    }
  }
  for (const Call &Each : Target.Convergent)
    if (!Keeps(InSource, Each.When, Matched.lookup(Each.When)))
      return Broken(*Each.At, nullptr);
  return std::nullopt;
}

} // namespace irwhy::refine
