#include "exec/monitor/Contract.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Module.h"

using namespace llvm;

namespace irwhy::exec {

bool hasAliasScopes(const Instruction &I) {
  return I.hasMetadata(LLVMContext::MD_alias_scope) ||
         I.hasMetadata(LLVMContext::MD_noalias);
}

static Attribute attributeOf(const Value &Holder, Attribute::AttrKind Kind,
                             std::optional<unsigned> Index) {
  const auto *Call = dyn_cast<CallBase>(&Holder);
  AttributeList All =
      Call ? Call->getAttributes() : cast<Function>(Holder).getAttributes();
  if (!Index)
    return All.getFnAttr(Kind);
  // The call speaks of the original, and the callee is given a copy.
  if (Call && All.hasParamAttr(*Index, Attribute::ByVal) &&
      Kind != Attribute::ReadNone)
    return {};
  return All.getParamAttr(*Index, Kind);
}

SmallVector<const Value *, 2>
Contract::holdersOf(Attribute::AttrKind Kind,
                    std::optional<unsigned> Index) const {
  SmallVector<const Value *, 2> Holders;
  for (const Value *Each : {cast<Value>(&Callee), cast_or_null<Value>(Site)})
    if (Each && !(Each == &Callee && IsCalleeTrusted) &&
        attributeOf(*Each, Kind, Index).isValid())
      Holders.push_back(Each);
  return Holders;
}

std::string Contract::spell(Attribute::AttrKind Kind,
                            std::optional<unsigned> Index) const {
  if (Kind == Attribute::Memory)
    return Attribute::getWithMemoryEffects(Callee.getContext(), Effects)
        .getAsString();
  return attributeOf(*holdersOf(Kind, Index).front(), Kind, Index)
      .getAsString();
}

static SmallVector<Attribute, 2>
attributesOf(const Contract &Call, Attribute::AttrKind Kind, unsigned Index) {
  SmallVector<Attribute, 2> Found;
  for (const Value *Holder : Call.holdersOf(Kind, Index))
    Found.push_back(attributeOf(*Holder, Kind, Index));
  return Found;
}

static uint64_t dereferenceableBytes(const Contract &Call, unsigned Index) {
  uint64_t Bytes = 0;
  for (Attribute::AttrKind Kind :
       {Attribute::Dereferenceable, Attribute::DereferenceableOrNull})
    for (Attribute Each : attributesOf(Call, Kind, Index))
      Bytes = std::max(Bytes, Each.getValueAsInt());
  const DataLayout &Layout = Call.Callee.getDataLayout();
  for (Attribute Each : attributesOf(Call, Attribute::StructRet, Index))
    Bytes = std::max(
        Bytes,
        Layout.getTypeStoreSize(Each.getValueAsType()).getKnownMinValue());
  return Bytes;
}

/// Fills in \p Attrs, and returns whether any of them must be monitored.
bool Contracts::addAttributes(const Contract &Call,
                              Contract::Parameter &Attrs) {
  unsigned Index = Attrs.Index;
  const Function &Callee = Call.Callee;
  auto Has = [&](Attribute::AttrKind Kind, Code Check) {
    return checks(Check) && !Call.holdersOf(Kind, Index).empty();
  };
  PointerUses Uses = Callee.isDeclaration() || Index >= Callee.arg_size()
                         ? PointerUses::unknown()
                         : Bodies.of(Callee).Parameters[Index];

  // libc's models know their own rules about overlap.
  Attrs.IsNoAlias = Has(Attribute::NoAlias, Code::BrokenNoAlias) &&
                    !Callee.isDeclaration() && isModOrRefSet(Uses.Access) &&
                    !Bodies.of(Callee).Effects.onlyReadsMemory();
  Attrs.IsReadOnly =
      Has(Attribute::ReadOnly, Code::BrokenEffects) && isModSet(Uses.Access);
  Attrs.IsWriteOnly =
      Has(Attribute::WriteOnly, Code::BrokenEffects) && isRefSet(Uses.Access);
  Attrs.IsReadNone = Has(Attribute::ReadNone, Code::BrokenEffects) &&
                     isModOrRefSet(Uses.Access);
  Attrs.IsDeadOnReturn = Has(Attribute::DeadOnReturn, Code::BrokenAttribute);
  Attrs.IsDeadOnUnwind = Has(Attribute::DeadOnUnwind, Code::BrokenAttribute) &&
                         !Callee.doesNotThrow();
  if (Has(Attribute::Writable, Code::BrokenAttribute))
    Attrs.Writable = dereferenceableBytes(Call, Index);
  if (Has(Attribute::Initializes, Code::BrokenAttribute))
    Attrs.Initializes =
        attributesOf(Call, Attribute::Initializes, Index)[0].getInitializes();

  if (checks(Code::BrokenCaptures))
    for (Attribute Each : attributesOf(Call, Attribute::Captures, Index))
      Attrs.Captures &= Each.getCaptureInfo();
  bool MayBeCaptured =
      (Uses.Escapes &&
       !capturesFullProvenance(Attrs.Captures.getOtherComponents())) ||
      (Uses.IsReturned &&
       !capturesFullProvenance(Attrs.Captures.getRetComponents()));

  return MayBeCaptured || Attrs.IsNoAlias || Attrs.IsReadOnly ||
         Attrs.IsWriteOnly || Attrs.IsReadNone || Attrs.IsDeadOnReturn ||
         Attrs.IsDeadOnUnwind || Attrs.Writable || !Attrs.Initializes.empty();
}

bool Contracts::mayTouchCallersStack(const CallBase &Site) {
  const auto *Call = dyn_cast<CallInst>(&Site);
  // A thunk hands on its variable arguments, and inalloca its caller's.
  if (!Call || !Call->isTailCall() || Call->doesNotAccessMemory() ||
      Call->getIntrinsicID() == Intrinsic::stackrestore ||
      (Call->isMustTailCall() && Call->getFunctionType()->isVarArg()))
    return false;
  const Summary &Caller = Bodies.of(*Site.getFunction());
  return Caller.StackEscapes || Caller.GivenStack.contains(&Site);
}

std::optional<Contract> Contracts::compute(const CallBase *Site,
                                           const Function &Callee) {
  if (Site && trusts(*Site->getFunction()) && trusts(Callee))
    return std::nullopt;
  Contract Call{Site, Callee, Callee.isIntrinsic() || trusts(Callee)};
  Call.IsTail =
      Site && checks(Code::BrokenTailCall) && mayTouchCallersStack(*Site);
  // An intrinsic's own attributes are LLVM's, and true.
  if (Callee.isIntrinsic()) {
    if (Site && checks(Code::BrokenEffects) && isa<MemIntrinsic>(Site) &&
        (Site->getAttributes().getMemoryEffects() &
         Callee.getMemoryEffects()) != Callee.getMemoryEffects())
      Call.Effects = MemoryEffects(
          Site->getMemoryEffects().getModRef(IRMemLocation::ArgMem));
    return Call.IsTail || Call.limitsEffects() ? std::optional(Call)
                                               : std::nullopt;
  }

  const Summary *Seen = Callee.isDeclaration() ? nullptr : &Bodies.of(Callee);
  if (Seen && checks(Code::BrokenAliasScope)) {
    Call.HasScopes = Seen->HasScopes && !Call.IsCalleeTrusted;
    Call.IsScoped = Site && hasAliasScopes(*Site);
  }
  if (checks(Code::BrokenEffects)) {
    MemoryEffects Declared = Call.IsCalleeTrusted ? MemoryEffects::unknown()
                                                  : Callee.getMemoryEffects();
    if (Site)
      Declared &= Site->getAttributes().getMemoryEffects();
    if (!Seen || (Seen->Effects & Declared) != Seen->Effects)
      Call.Effects = Declared;
  }

  bool SinglesOutArguments = Call.Effects.getModRef(IRMemLocation::ArgMem) !=
                             Call.Effects.getModRef(IRMemLocation::Other);
  size_t Count = Site ? Site->arg_size() : Callee.arg_size();
  for (unsigned Index : seq(Count)) {
    if (checks(Code::BrokenAttribute) &&
        !Call.holdersOf(Attribute::Returned, Index).empty() &&
        !(Seen && Index < Callee.arg_size() &&
          Seen->AlwaysReturns == Callee.getArg(Index)))
      Call.Returned = Index;
    const Value *Given =
        Site ? Site->getArgOperand(Index) : Callee.getArg(Index);
    Contract::Parameter Attrs{Index};
    if (Given->getType()->isPointerTy() &&
        (addAttributes(Call, Attrs) || SinglesOutArguments))
      Call.Tracked.push_back(Attrs);
  }

  if (Call.Tracked.empty() && !Call.limitsEffects() && !Call.Returned &&
      !Call.IsTail && !Call.IsScoped && !Call.HasScopes)
    return std::nullopt;
  return Call;
}

const Contract *Contracts::find(const CallBase *Site, const Function &Callee) {
  auto [Entry, IsNew] = Known.try_emplace({Site, &Callee});
  if (IsNew)
    if (std::optional<Contract> Computed = compute(Site, Callee))
      Entry->second = std::make_unique<Contract>(std::move(*Computed));
  return Entry->second.get();
}

} // namespace irwhy::exec
