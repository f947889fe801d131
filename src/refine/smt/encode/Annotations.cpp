// Attributes and metadata. Each one that the target has must be encoded,
// evident, a mere hint, or just what the source says in the same place. So one
// that is not known here stands in the way of a proof.

#include "exec/Agreement.h"
#include "exec/monitor/TypeTags.h"
#include "ir/AllowList.h"
#include "ir/Print.h"
#include "refine/smt/encode/Encoder.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Analysis/ValueTracking.h"

using namespace llvm;

namespace irwhy::refine::smt {

using A = Attribute;

static Term isWithin(const Term &Bits, const ConstantRange &Range) {
  Context Z = Bits.context();
  return Range.isFullSet()
             ? Z.truth(true)
             : (Bits - Z.number(Range.getLower()))
                   .less(Z.number(Range.getUpper() - Range.getLower()));
}

static Term breaks(const exec::ValueAttributes &Attrs, const Term &Bits,
                   Type *Ty) {
  Context Z = Bits.context();
  Term Broken = Z.truth(!Attrs.Ranges.empty());
  for (const ConstantRange &Range : Attrs.Ranges)
    Broken &= !isWithin(Bits, Range);
  if (Attrs.NonNull)
    Broken |= Bits.isZero();
  if (Attrs.Alignment > 1)
    Broken |= !Bits.resize(Log2_64(Attrs.Alignment)).isZero();
  if (Attrs.NoFPClass)
    Broken |= isOfClass(Bits, Ty, Attrs.NoFPClass);
  return Broken;
}

void enforce(Encoder &E, const exec::ValueAttributes &Attrs, SymValue &Value,
             Type *Ty) {
  for (auto [Lane, Leaf] : zip(Value, E.Types.of(Ty).Leaves)) {
    Term Broken = breaks(Attrs, Lane.Bits, Leaf.Ty);
    if (Attrs.IsStrict)
      E.undefined(Broken && !Lane.Poison);
    Lane.Poison |= Broken;
    if (Attrs.NoUndef)
      Lane = E.requireWellDefined(Lane);
    if (Attrs.IsWritable && Leaf.Ty->isPointerTy())
      E.Shared.IsReplayable &=
          Lane.Object.isZero() || E.Shared.extentOf(Lane.Object).IsWritable;
    if (Attrs.Dereferenceable == 0)
      continue;
    Term Applies =
        !Lane.Poison && !(E.Z.truth(Attrs.OrNull) && Lane.Bits.isZero());
    if (!isUIntN(Leaf.Width, Attrs.Dereferenceable))
      E.approximate("a `dereferenceable` this large");
    E.approximate(
        Applies && E.Shared.isSame(Lane.Object, E.Shared.object(object::None)),
        "the bounds of a pointer that is made from an integer");
    E.undefined(Applies &&
                (!E.Shared.isInside(
                     Lane, E.Z.number(Leaf.Width, Attrs.Dereferenceable)) ||
                 E.Out.History.is(Life::Gone, E.Now.Mem, Lane.Object)));
  }
}

void checkMetadata(Encoder &E, const Instruction &I) {
  using C = LLVMContext;
  SmallVector<std::pair<unsigned, MDNode *>> All;
  I.getAllMetadataOtherThanDebugLoc(All);
  for (unsigned Kind : make_first_range(All)) {
    if (is_contained({C::MD_range, C::MD_nonnull, C::MD_noundef, C::MD_align,
                      C::MD_dereferenceable, C::MD_dereferenceable_or_null},
                     Kind)
            ? isa<LoadInst, CallBase>(I)
            : is_contained({C::MD_prof, C::MD_loop, C::MD_annotation,
                            C::MD_unpredictable, C::MD_nontemporal,
                            C::MD_nosanitize, C::MD_DIAssignID},
                           Kind) ||
                  (Kind == C::MD_tbaa && isa<LoadInst, StoreInst>(I) &&
                   !exec::isInvariantLoad(I)))
      continue;
    if (Kind == C::MD_callees && isa<CallBase>(I) &&
        cast<CallBase>(I).isIndirectCall())
      continue;
    SmallVector<StringRef> Names;
    I.getContext().getMDKindNames(Names);
    if (Names[Kind] != "srcloc")
      E.mayBreak("`!" + Names[Kind] + "`");
  }
}

/// Whether it is only a hint, or enforce() encodes it.
static bool needsNoCheck(A Each) {
  if (Each.isStringAttribute())
    return classify(Each) == Checking::Harmless;
  return is_contained({A::Alignment,
                       A::AlwaysInline,
                       A::Cold,
                       A::Dereferenceable,
                       A::DereferenceableOrNull,
                       A::Hot,
                       A::ImmArg,
                       A::InlineHint,
                       A::MinSize,
                       A::NoFPClass,
                       A::NoInline,
                       A::NoMerge,
                       A::NonLazyBind,
                       A::NonNull,
                       A::NoRedZone,
                       A::NoUndef,
                       A::OptimizeForSize,
                       A::OptimizeNone,
                       A::Range,
                       A::StackProtect,
                       A::StackProtectStrong,
                       A::UWTable},
                      Each.getKindAsEnum());
}

/// Whether it changes how a value is passed, and so may not be dropped either.
static bool isOfABI(A Each) {
  return !Each.isStringAttribute() &&
         (Each.hasAttribute(A::ByVal) ||
          is_contained(exec::PassingAttributes, Each.getKindAsEnum()));
}

static void forEachAttribute(AttributeList All,
                             function_ref<void(unsigned, A)> Visit) {
  for (unsigned Index : All.indexes())
    for (A Each : All.getAttributes(Index))
      if (!needsNoCheck(Each))
        Visit(Index, Each);
}

/// The two versions may have different names for one type.
static std::string spell(const Module &Within, unsigned Index, A Each) {
  return utostr(Index) + " " +
         (Each.isTypeAttribute()
              ? A::getNameFromAttrKind(Each.getKindAsEnum()).str() +
                    utostr(Within.getDataLayout()
                               .getTypeAllocSize(Each.getValueAsType())
                               .getKnownMinValue())
              : Each.getAsString());
}

/// One string that sums up how arguments are passed.
static std::string describeABI(const Module &Within, CallingConv::ID Convention,
                               AttributeList All) {
  std::string Text = "cc " + utostr(Convention);
  forEachAttribute(All, [&](unsigned Index, A Each) {
    if (isOfABI(Each))
      Text += ", " + spell(Within, Index, Each);
    if (Each.hasAttribute(A::ByVal))
      Text += " " + utostr(encode(All.getAttributes(Index).getAlignment()));
  });
  return Text;
}

bool saysMoreThan(AttributeList Own, AttributeList Known) {
  bool Found = false;
  forEachAttribute(Own, [&](unsigned Index, A Each) {
    MemoryEffects Effects = Known.getMemoryEffects();
    Found |= Each.hasAttribute(A::Memory)
                 ? (Each.getMemoryEffects() & Effects) != Effects
                 : !is_contained(Known.getAttributes(Index), Each);
  });
  return Found;
}

static std::set<std::string> spellUnchecked(const Module &Within,
                                            AttributeList All) {
  std::set<std::string> Spelt;
  forEachAttribute(All, [&](unsigned Index, A Each) {
    // Whether a call returns or throws is encoded, unless it is known to come
    // back.
    if (!Each.hasAttribute(A::NoReturn) && !Each.hasAttribute(A::NoUnwind) &&
        !Each.hasAttribute(A::WillReturn))
      Spelt.insert(spell(Within, Index, Each));
  });
  return Spelt;
}

std::set<std::string> uncheckedAttrsOf(const Function &Callee) {
  return spellUnchecked(*Callee.getParent(), Callee.getAttributes());
}

std::set<std::string> uncheckedAttrsOf(Encoder &E, const CallBase &Site) {
  const Module &Within = *Site.getModule();
  std::string ABI =
      describeABI(Within, Site.getCallingConv(), Site.getAttributes()) +
      typeName(*Site.getFunctionType());
  for (const Use &Each : Site.args())
    ABI += typeName(*Each->getType());
  std::set<std::string> UncheckedAttrs =
      spellUnchecked(Within, Site.getAttributes());
  UncheckedAttrs.insert(ABI);
  if (Site.hasFnAttr(A::WillReturn) && Site.doesNotThrow())
    UncheckedAttrs.insert("returns");
  if (const Function *Callee = Site.getCalledFunction())
    UncheckedAttrs.merge(uncheckedAttrsOf(*Callee));
  if (E.Monitored.mayTouchCallersStack(Site))
    UncheckedAttrs.insert("tail");
  if (Site.isMustTailCall())
    E.approximate("`musttail`");
  return UncheckedAttrs;
}

/// For a function that has a body: whether it is encoded here or in
/// ExternalCall.cpp, or is part of its exec::Contract.
static bool isCheckedOnBody(unsigned Index, A Each) {
  if (Each.isStringAttribute())
    return false;
  if (Index == AttributeList::FunctionIndex)
    return is_contained({A::Memory, A::MustProgress, A::NoFree, A::NoRecurse,
                         A::NoReturn, A::NoSync, A::NoUnwind, A::WillReturn},
                        Each.getKindAsEnum());
  return isOfABI(Each) ||
         is_contained({A::Captures, A::Initializes, A::ReadNone, A::ReadOnly,
                       A::Returned, A::WriteOnly},
                      Each.getKindAsEnum());
}

static bool showsAddress(Encoder &E, const Argument &Parameter) {
  CaptureInfo Allowed = Parameter.getAttributes().getCaptureInfo();
  if (const CallBase *Site = E.Top->Site)
    Allowed &= Site->getParamAttributes(Parameter.getArgNo()).getCaptureInfo();
  const exec::PointerUses &Uses =
      E.Monitored.bodyOf(E.Top->F).Parameters[Parameter.getArgNo()];
  return capturesAnything(Uses.Shown & ~Allowed.getOtherComponents()) ||
         (Uses.IsReturned && !capturesAddress(Allowed.getRetComponents()));
}

void checkAttributes(Encoder &E) {
  const Function &F = E.Top->F, &Original = E.Request.Original;
  const CallBase *Site = E.Top->Site;
  if (F.nullPointerIsDefined() || F.hasFnAttribute(A::StrictFP) ||
      F.hasFnAttribute(A::Naked) || F.isPresplitCoroutine() || F.hasGC() ||
      F.hasPrologueData() || F.hasPrefixData())
    E.approximate("the kind of function that " + operandName(F) + " is");
  if (!Site &&
      describeABI(*F.getParent(), F.getCallingConv(), F.getAttributes()) !=
          describeABI(*Original.getParent(), Original.getCallingConv(),
                      Original.getAttributes()))
    E.approximate("a change in how arguments are passed");
  for (const Activation *Each = E.Top->Caller; Each; Each = Each->Caller)
    if (&Each->F == &F && Each->has(A::NoRecurse))
      E.mayBreak("`norecurse`");
  auto Check = [&](unsigned Index, A Each) {
    // Such as `noalias` and `dead_on_return` leave the target more room.
    if (!E.isTgt() && Index != AttributeList::FunctionIndex &&
        !isCheckedOnBody(Index, Each))
      E.mayDifferFromInterpreter(E.Z.truth(true));
    if (!isCheckedOnBody(Index, Each) &&
        (Site ||
         !is_contained(map_range(Original.getAttributes().getAttributes(Index),
                                 [](A Own) { return Own.getAsString(); }),
                       Each.getAsString())))
      E.mayBreak("`" + Each.getAsString() + "`");
  };
  forEachAttribute(F.getAttributes(), Check);
  if (Site)
    forEachAttribute(Site->getAttributes(), Check);

  CodeSet Encoded;
  Encoded.insert(Code::BrokenNoAlias);
  Encoded.insert(Code::BrokenAttribute);
  if (exec::Contracts(Encoded).find(Site, F) ||
      any_of(F.args(),
             [&](const Argument &Each) { return showsAddress(E, Each); }))
    E.mayBreak("the memory and capture attributes of " + operandName(F));
}

/// This finds only the plain cases. For the target, checkAttributes() has the
/// rest. A function that may only write may read what it has written, and any
/// may read a constant.
void checkEffects(Encoder &E, const Value &Pointer, const SymScalar &Start,
                  const Term &Size, ModRefInfo Access) {
  MemoryEffects Effects = E.Top->F.getMemoryEffects();
  const Value *Object = getUnderlyingObject(&Pointer);
  ModRefInfo Allowed = ModRefInfo::ModRef;
  if (isa<GlobalVariable>(Object))
    Allowed = Effects.getWithoutLoc(IRMemLocation::ArgMem).getModRef();
  if (const auto *Parameter = dyn_cast<Argument>(Object))
    Allowed = Effects.getModRef(IRMemLocation::ArgMem) &
              (Parameter->hasAttribute(A::ReadNone) ? ModRefInfo::NoModRef
               : Parameter->onlyReadsMemory()       ? ModRefInfo::Ref
                                                    : ModRefInfo::ModRef);
  if (isModSet(Access) && !isModSet(Allowed))
    E.undefined(!Size.isZero());
  else if (isNoModRef(Allowed) && !E.Shared.isLocal(Start.Object).isTrue())
    E.undefined(!Size.isZero() && E.Shared.extentOf(Start.Object).IsWritable);
}

/// Each such byte must be written before it is read or anything is called.
static void checkInitializes(Encoder &E, SymScalar Byte,
                             ArrayRef<ConstantRange> Ranges,
                             size_t FirstAccess) {
  Term Offset = E.Z.variable("initialized", E.Shared.PointerWidth),
       IsInRange = E.Z.truth(false), IsWritten = IsInRange,
       IsBroken = IsInRange;
  Byte.Bits = Byte.Bits + Offset;
  for (const ConstantRange &Range : Ranges)
    IsInRange |= isWithin(Offset.resize(64, /*Signed=*/true), Range);
  for (const MemoryAccess &Each :
       ArrayRef(E.Out.Accesses).drop_front(FirstAccess))
    (Each.Writes ? IsWritten : IsBroken) |=
        Each.covers(E.Shared, Byte) && !IsWritten;
  bool MayCalleeRead =
      !E.Out.Events.empty() || any_of(E.Out.PureCalls, [](const Call &Each) {
        return !Each.At->doesNotAccessMemory();
      });
  IsBroken |= (E.Now.Path && !IsWritten) || E.Z.truth(MayCalleeRead);
  Term Path = std::exchange(E.Now.Path, E.Z.truth(true));
  E.mayBreak(IsInRange && IsBroken, "`initializes`");
  E.Now.Path = Path;
}

void checkOnReturn(Encoder &E, Operands Arguments, const SymValue &Result,
                   size_t FirstAccess) {
  const Function &F = E.Top->F;
  if (E.Top->has(A::NoReturn))
    E.undefined(E.Z.truth(true));
  for (auto [Parameter, Value] : zip(F.args(), Arguments)) {
    auto Find = [&, Index = Parameter.getArgNo()](A::AttrKind Kind) {
      return E.Top->Site ? E.Top->Site->getParamAttr(Index, Kind)
                         : F.getParamAttribute(Index, Kind);
    };
    if (A Ranges = Find(A::Initializes); Ranges.isValid())
      checkInitializes(E, Value.front(), Ranges.getInitializes(), FirstAccess);
    if (!Find(A::Returned).isValid())
      continue;
    for (auto [Given, Returned] : zip(Value, Result))
      E.mayBreak(Parameter.getType() != F.getReturnType()
                     ? E.Z.truth(true)
                     : !Given.Poison && !Returned.Poison &&
                           (Given.Bits.ne(Returned.Bits) ||
                            Given.Object.ne(Returned.Object)),
                 "`returned`");
  }
}

} // namespace irwhy::refine::smt
