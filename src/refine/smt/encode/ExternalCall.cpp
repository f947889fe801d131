// Calls to functions that have no body, those of libc too.
//
// One that touches no memory and does not throw is pure: its result depends on
// its arguments alone. Any other is an event, and what it does depends on how
// many came before it.

#include "exec/libc/Library.h"
#include "refine/harness/FunctionHarness.h"
#include "refine/smt/encode/Encoder.h"

using namespace llvm;

namespace irwhy::refine::smt {

/// Whether the interpreter treats the call as this file does.
static bool isInterpretedAlike(const CallBase &Site, bool IsPure) {
  const Function *Callee = Site.getCalledFunction();
  LibFunc Known = NotLibFunc;
  return Callee && !Callee->isIntrinsic() &&
         !exec::libc::standsAlone(Callee->getName()) &&
         !TargetLibraryInfoImpl(Site.getModule()->getTargetTriple())
              .getLibFunc(*Callee, Known) &&
         !Site.hasRetAttr(Attribute::NoAlias) &&
         !Site.hasFnAttr(Attribute::AllocSize) &&
         !Site.hasFnAttr(Attribute::AllocKind) && !Site.hasByValArgument() &&
         (IsPure || Site.getMemoryEffects() == MemoryEffects::unknown());
}

/// Ends the paths on which the call does not come back.
static void checkCallBehaviour(Encoder &E, const CallBase &Site,
                               const CallBehaviour &Does) {
  Term Stays = !Does.Returns && !Does.Throws;
  bool MustEnd = Site.hasFnAttr(Attribute::WillReturn),
       MayThrow = !Site.doesNotThrow(),
       IsCaught = MayThrow && isa<InvokeInst>(Site);
  for (const Activation *Each = E.Top; Each; Each = Each->Caller) {
    MustEnd |= Each->has(Attribute::WillReturn);
    MayThrow &= IsCaught || !Each->has(Attribute::NoUnwind);
    IsCaught |= MayThrow && isa_and_present<InvokeInst>(Each->Site);
    // An attribute that the source has too needs no check.
    for (Attribute::AttrKind Kind :
         {Attribute::NoFree, Attribute::NoSync, Attribute::NoRecurse,
          Attribute::MustProgress})
      if (Each->has(Kind) && !E.Request.Original.hasFnAttribute(Kind) &&
          !Site.hasFnAttr(
              Kind == Attribute::MustProgress ? Attribute::WillReturn : Kind) &&
          !(Kind == Attribute::NoRecurse &&
            Site.hasFnAttr(Attribute::NoCallback)))
        E.mayBreak("`" + Attribute::getNameFromAttrKind(Kind) + "`");
  }
  if (MustEnd)
    E.undefined(Stays);
  if (IsCaught)
    E.cut(Does.Throws, "exceptions that are caught");
  else if (!MayThrow)
    E.undefined(Does.Throws);
  E.Now.Path &= Does.Returns;
}

static void letWrite(Encoder &E, const Call &Encoded, Operands In) {
  const CallBase &Site = *Encoded.At;
  MemoryEffects Effects = Site.getMemoryEffects();
  Memory::Reach Allowed{
      isModSet(Effects.getWithoutLoc(IRMemLocation::ArgMem)
                   .getWithoutLoc(IRMemLocation::InaccessibleMem)
                   .getModRef()),
      {},
      !Site.onlyReadsMemory() && !(Site.hasFnAttr(Attribute::NoFree) &&
                                   Site.hasFnAttr(Attribute::NoSync))};
  for (unsigned Index : seq(Site.arg_size())) {
    if (!Site.getArgOperand(Index)->getType()->isPointerTy())
      continue;
    Term Object = E.Out.Nondet.withUndefAsZero(In[Index][0].Object);
    if (Effects != MemoryEffects::unknown())
      E.approximate(E.Shared.isSame(Object, E.Shared.object(object::None)),
                    "a call with a pointer that is made from an integer");
    if (mayAccessThrough(Site, Index, ModRefInfo::Mod))
      Allowed.Objects.push_back(Object);
  }
  if (!Site.onlyReadsMemory() && !E.Shared.Concrete)
    E.Now.Mem = E.Out.History.callUnknown(E.Now.Mem, Encoded.Ordinal,
                                          std::move(Allowed));
}

/// Returns what the result depends on.
static SmallVector<Term> encodePureCall(Encoder &E, Call &Encoded) {
  SmallVector<Term> DependsOn;
  for (auto [Lane, Ty] : zip_equal(Encoded.Values, Encoded.Types)) {
    Choices &Nondet = E.Out.Nondet;
    E.approximate(Nondet.varies(Lane.Bits) || Nondet.varies(Lane.Poison),
                  "undef in a call that has no effects");
    Lane = {Nondet.withUndefAsZero(Lane.Bits),
            Nondet.withUndefAsZero(Lane.Poison),
            Nondet.withUndefAsZero(Lane.Object)};
    E.mayDifferFromInterpreter(Lane.Poison || E.Z.truth(Ty->isPointerTy()));
    DependsOn.append({Lane.Poison.select(Lane.Bits.like(0), Lane.Bits),
                      Lane.Poison.asBit()});
    if (Ty->isPointerTy())
      DependsOn.push_back(Lane.Object);
  }
  Encoded.Does = {
      E.Z.apply("answers " + Encoded.Callee, DependsOn, Context::Truth),
      E.Z.truth(false)};
  return DependsOn;
}

/// Those of \p Site and of the calls that have led to it.
static SmallVector<const BasicBlock *> blocksInProgress(const Encoder &E,
                                                        const CallBase &Site) {
  SmallVector<const BasicBlock *> Blocks = {Site.getParent()};
  for (const Activation *Each = E.Top; Each->Site; Each = Each->Caller)
    Blocks.push_back(Each->Site->getParent());
  return Blocks;
}

SymValue callUnknown(Encoder &E, const CallBase &Site, Operands In) {
  const Function *Callee = Site.getCalledFunction();
  Call Encoded{.Happens = E.Now.Path,
               .At = &Site,
               .Callee = Callee ? Callee->getName().str() : "*",
               .UncheckedAttrs = uncheckedAttrsOf(E, Site)};
  if (Callee && !Callee->hasName())
    return E.unsupported("a callee that has no name");
  // Which threads make it together depends on the branches that lead to it.
  if (Site.isConvergent())
    for (const BasicBlock *Block : blocksInProgress(E, Site))
      if (!Block->isEntryBlock())
        E.approximate("a convergent call that follows a branch");
  for (auto [Index, Value] : enumerate(In)) {
    bool IsTarget = Index == Site.arg_size();
    Type *Ty = (IsTarget ? Site.getCalledOperand() : Site.getArgOperand(Index))
                   ->getType();
    SymValue Passed =
        IsTarget ? SymValue{E.requireWellDefined(Value.front())} : Value;
    E.Out.Nondet.separateFromStored(Passed);
    Encoded.Values.append(Passed);
    for (const exec::Shape::Leaf &Each : E.Types.of(Ty).Leaves) {
      Encoded.Types.push_back(Each.Ty);
      if (Each.Ty->isPointerTy() && Each.Ty != Ty)
        E.approximate("pointers inside an argument");
    }
  }
  bool IsPure = Site.doesNotAccessMemory() && Site.doesNotThrow() &&
                !Site.hasByValArgument() && Callee;
  E.mayDifferFromInterpreter(E.Z.truth(!isInterpretedAlike(Site, IsPure)));
  SmallVector<Term> DependsOn;
  if (IsPure) {
    DependsOn = encodePureCall(E, Encoded);
  } else {
    DependsOn = {Encoded.Ordinal = std::exchange(E.Now.Count, E.Now.Count + 1)};
    Encoded.Least = E.Now.Least++;
    Encoded.Most = E.Now.Most++;
    Encoded.Before = E.Now.Mem;
    Encoded.Does = E.Shared.behaviourOf(Encoded.Ordinal);
    letWrite(E, Encoded, In);
  }
  // A callee that is known to come back adds nothing to the path.
  if (Site.hasFnAttr(Attribute::WillReturn) && Site.doesNotThrow())
    Encoded.Does = {E.Z.truth(true), E.Z.truth(false)};
  checkCallBehaviour(E, Site, Encoded.Does);

  SymValue Result;
  for (auto [Lane, Leaf] : enumerate(E.Types.of(Site.getType()).Leaves))
    Result.push_back(Encoded.Result
                         .emplace_back(E.Shared.result(
                             Encoded.Callee, DependsOn, Lane, Leaf.Ty))
                         .sampled(E.Out.Nondet));
  for (unsigned Index : seq(Site.arg_size()))
    if (Site.paramHasAttr(Index, Attribute::Returned) &&
        Site.getArgOperand(Index)->getType() == Site.getType())
      Result = In[Index];
  (IsPure ? E.Out.PureCalls : E.Out.Events).push_back(std::move(Encoded));
  return Result;
}

} // namespace irwhy::refine::smt
