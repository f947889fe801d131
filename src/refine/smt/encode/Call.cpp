// Calls. A callee that has a body is run in place.

#include "exec/Agreement.h"
#include "exec/semantics/Semantics.h"
#include "ir/Print.h"
#include "refine/smt/encode/Encoder.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace llvm;

namespace irwhy::refine::smt {

/// \p AreFromHarness is set for the arguments of the function that is compared.
static void enforceOnArguments(Encoder &E, AttributeList Attributes,
                               MutableArrayRef<SymValue> In, auto Types,
                               bool AreFromHarness = false) {
  for (auto [Index, Value, Ty] : zip(seq(unsigned(In.size())), In, Types)) {
    AttributeSet Own = Attributes.getParamAttrs(Index);
    // That function sees only the copy.
    if (AreFromHarness && Own.hasAttribute(Attribute::ByVal))
      Own = Own.removeAttribute(Ty->getContext(), Attribute::Alignment);
    enforce(E, E.ValueAttrs.of(Own), Value, Ty);
    if (Own.hasAttribute(Attribute::Writable) && Own.getDereferenceableBytes())
      E.undefined(!E.Shared.extentOf(Value.front().Object).IsWritable);
  }
}

static SymScalar copyArgument(Encoder &E, const Argument &Parameter,
                              const SymScalar &From) {
  Type *Ty = Parameter.getParamByValType();
  Term Size = E.Z.number(E.Shared.PointerWidth, E.Layout.getTypeAllocSize(Ty));
  SymScalar Copy = allocateLocal(
      E, Parameter, Size,
      Parameter.getParamAlign().value_or(E.Layout.getABITypeAlign(Ty)),
      Life::Alive);
  copyMemory(E, Copy, From, Size,
             /*MayOverlap=*/true);
  E.mayDifferFromInterpreter(E.Z.truth(true));
  return Copy;
}

SymValue enter(Encoder &E, const Function &Callee, const CallBase *Site,
               MutableArrayRef<SymValue> In) {
  constexpr unsigned MaxDepth = 8;
  unsigned Depth = 0;
  for (const Activation *Each = E.Top; Each; Each = Each->Caller)
    ++Depth;
  if (Depth > MaxDepth)
    return E.unsupported("calls that are nested this deeply");
  Activation Own{Callee, Site, E.Top};
  SaveAndRestore Running(E.Top, &Own);
  checkAttributes(E);
  enforceOnArguments(E, Callee.getAttributes(), In,
                     Callee.getFunctionType()->params(),
                     /*AreFromHarness=*/!Site);
  for (auto [Parameter, Value] : zip(Callee.args(), In))
    if (Parameter.hasByValAttr())
      Value = {copyArgument(E, Parameter, Value.front())};

  size_t FirstAccess = E.Out.Accesses.size();
  SymValue Result = runBody(E, In);
  enforce(E, E.ValueAttrs.of(Callee.getAttributes().getRetAttrs()), Result,
          Callee.getReturnType());
  checkOnReturn(E, In, Result, FirstAccess);
  for (const Term &Object : Own.Locals)
    E.Now.Mem = E.Out.History.setLife(E.Now.Mem, Object, Life::Gone);
  return Result;
}

/// Nothing is certain of a bundle whose operands are not well defined.
static void assumeBundle(Encoder &E, const OperandBundleUse &Bundle,
                         Operands In) {
  StringRef Tag = Bundle.getTagName();
  if (Tag == "ignore" || Tag == "cold")
    return;
  std::optional<APInt> Amount =
      In.size() == 2 ? In[1][0].Bits.constant() : std::nullopt;
  exec::ValueAttributes Attrs;
  Attrs.NoUndef = true;
  if (Tag == "nonnull")
    Attrs.NonNull = true;
  else if (Tag == "align" && Amount && Amount->isPowerOf2())
    Attrs.Alignment = Amount->getLimitedValue();
  else if (Tag == "dereferenceable" && Amount)
    Attrs.Dereferenceable = Amount->getLimitedValue();
  else if (Tag != "noundef" || In.size() != 1)
    return E.mayBreak("the `" + Tag + "` bundle");
  SymValue Value = In[0];
  Term Path = E.Now.Path, IsIllDefined = E.Z.truth(false);
  if (Tag != "noundef")
    IsIllDefined = Value[0].Poison || E.Out.Nondet.varies(Value[0].Bits);
  E.mayBreak(IsIllDefined, "an assumption about undef or poison");
  E.Now.Path &= !IsIllDefined;
  enforce(E, Attrs, Value, Bundle.Inputs[0]->getType());
  E.Now.Path = Path;
}

static void assume(Encoder &E, const CallBase &Site, Operands In) {
  E.undefined(E.requireWellDefined(In[0][0]).Bits.isZero());
  for (const CallBase::BundleOpInfo &Each : Site.bundle_op_infos())
    assumeBundle(E, Site.operandBundleFromBundleOpInfo(Each),
                 In.slice(Each.Begin, Each.End - Each.Begin));
}

static SymValue callIntrinsic(Encoder &E, const CallBase &Site,
                              const Function &Callee, Operands In) {
  Intrinsic::ID Which = Callee.getIntrinsicID();
  if (E.Monitored.find(&Site, Callee) ||
      saysMoreThan(Site.getAttributes(), Callee.getAttributes()))
    E.mayBreak("the attributes of a call to " + operandName(Callee));
  if (Which == Intrinsic::assume) {
    assume(E, Site, In);
    return {};
  }
  for (Intrinsics *Family : {memoryIntrinsic, integerIntrinsic, floatIntrinsic,
                             vectorIntrinsic, targetIntrinsic})
    if (std::optional<SymValue> Result = Family(E, Site, Which, In))
      return *Result;
  // With one thread, its copy of a variable is the variable.
  if (is_contained({Intrinsic::expect, Intrinsic::expect_with_probability,
                    Intrinsic::threadlocal_address},
                   Which))
    return In[0];
  if (Which == Intrinsic::donothing || Which == Intrinsic::prefetch)
    return {};
  if (!is_contained({Intrinsic::trap, Intrinsic::ubsantrap}, Which))
    E.approximate(operandName(Callee));
  if (exec::doesNothing(Which))
    return {};
  return exec::returnsFirstArgument(Which) ? In[0] : callUnknown(E, Site, In);
}

static void checkCallees(Encoder &E, const CallBase &Site,
                         const SymScalar &Pointer) {
  const MDNode *Callees = Site.getMetadata(LLVMContext::MD_callees);
  if (!Callees)
    return;
  Term Address = E.requireWellDefined(Pointer).Bits,
       IsListed = E.Z.truth(false);
  for (const MDOperand &Each : Callees->operands()) {
    const auto *Listed = mdconst::dyn_extract_or_null<Function>(Each);
    if (!Listed)
      return E.mayBreak("`!callees`");
    for (const SymScalar &Own : E.evaluate(*Listed))
      IsListed |= Own.Bits.eq(Address);
  }
  E.undefined(!IsListed);
}

static SymValue callDeclaration(Encoder &E, const CallBase &Site,
                                const Function &Callee,
                                MutableArrayRef<SymValue> In, auto Types) {
  LibFunc Which = Callee.isIntrinsic() ? NotLibFunc : identifyCallee(E, Site);
  AttributeList Declared = Callee.getAttributes();
  enforceOnArguments(E, Declared, In, Types);
  std::optional<SymValue> Result = Callee.isIntrinsic()
                                       ? callIntrinsic(E, Site, Callee, In)
                                       : callLibrary(E, Site, Which, In);
  if (!Result)
    Result = callUnknown(E, Site, In);
  if (!E.stopped())
    enforce(E, E.ValueAttrs.of(Declared.getRetAttrs()), *Result,
            Site.getType());
  return *Result;
}

SymValue call(Encoder &E, const CallBase &Site, MutableArrayRef<SymValue> In) {
  const auto *Callee = dyn_cast<Function>(Site.getCalledOperand());
  if (isa<CallBrInst>(Site) || Site.hasFnAttr(Attribute::ReturnsTwice) ||
      (Callee && Callee->getName().starts_with("llvm.coro.")) ||
      (Site.hasOperandBundles() && !isa<AssumeInst>(Site)))
    return E.unsupported("a call of this kind");
  if (Callee && (!Site.getCalledFunction() ||
                 Callee->getCallingConv() != Site.getCallingConv() ||
                 exec::hasABIMismatch(Site, *Callee)))
    return E.unsupported("a call that disagrees with its callee");

  auto Types = to_vector(
      map_range(Site.args(), [](const Use &Each) { return Each->getType(); }));
  enforceOnArguments(E, Site.getAttributes(), In, ArrayRef(Types));
  SymValue Result;
  if (Callee && !Callee->isDeclaration()) {
    if (Callee->isInterposable())
      E.approximate(operandName(*Callee) + ", which the linker may replace");
    Result = enter(E, *Callee, &Site, In);
  } else if (Callee) {
    Result = callDeclaration(E, Site, *Callee, In, ArrayRef(Types));
  } else {
    if (Site.isIndirectCall())
      checkCallees(E, Site, In.back().front());
    Result = callUnknown(E, Site, In);
  }
  if (E.stopped())
    return {};
  if (Site.doesNotReturn())
    E.undefined(E.Z.truth(true));
  if (!isa<IntrinsicInst>(Site))
    applyFastMathFlags(E, Site, Result, In);
  enforce(E, E.ValueAttrs.ofMetadata(Site), Result, Site.getType());
  enforce(E, E.ValueAttrs.of(Site.getRetAttributes()), Result, Site.getType());
  return Result;
}

} // namespace irwhy::refine::smt
