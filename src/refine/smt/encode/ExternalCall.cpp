// Calls to functions that have no body, those of libc too.
//
// One that touches no memory and does not throw is a question, whose answer
// depends on its arguments alone. Any other is an event, and what it does
// depends on how many came before it.

#include "exec/libc/Library.h"
#include "refine/harness/FunctionHarness.h"
#include "refine/smt/encode/Encoder.h"

using namespace llvm;

namespace irwhy::refine::smt {

/// Whether the interpreter treats the call as this file does.
static bool isInterpretedAlike(const CallBase &Site, bool IsQuestion) {
  const Function *Callee = Site.getCalledFunction();
  LibFunc Known = NotLibFunc;
  return Callee && !Callee->isIntrinsic() &&
         !exec::libc::standsAlone(Callee->getName()) &&
         !TargetLibraryInfoImpl(Site.getModule()->getTargetTriple())
              .getLibFunc(*Callee, Known) &&
         !Site.hasRetAttr(Attribute::NoAlias) &&
         !Site.hasFnAttr(Attribute::AllocSize) &&
         !Site.hasFnAttr(Attribute::AllocKind) && !Site.hasByValArgument() &&
         (IsQuestion || Site.getMemoryEffects() == MemoryEffects::unknown());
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
    // What the earlier version promises of the same calls needs no check.
    for (Attribute::AttrKind Kind :
         {Attribute::NoFree, Attribute::NoSync, Attribute::NoRecurse,
          Attribute::MustProgress})
      if (Each->has(Kind) && !E.Asked.Original.hasFnAttribute(Kind) &&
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

static void letWrite(Encoder &E, const Call &Made, Operands In) {
  const CallBase &Site = *Made.At;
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
    Term Object = E.Out.Open.settled(In[Index][0].Object);
    if (Effects != MemoryEffects::unknown())
      E.approximate(E.Shared.isSame(Object, E.Shared.object(object::None)),
                    "a call with a pointer that is made from an integer");
    if (mayAccessThrough(Site, Index, ModRefInfo::Mod))
      Allowed.Objects.push_back(Object);
  }
  if (!Site.onlyReadsMemory() && !E.Shared.Pinned)
    E.Now.Moment = E.Out.History.callOutside(E.Now.Moment, Made.Ordinal,
                                             std::move(Allowed));
}

/// Returns what the answer depends on.
static SmallVector<Term> ask(Encoder &E, Call &Made) {
  SmallVector<Term> Question;
  for (auto [Lane, Ty] : zip_equal(Made.Values, Made.Types)) {
    Choices &Open = E.Out.Open;
    E.approximate(Open.varies(Lane.Bits) || Open.varies(Lane.Poison),
                  "undef in a call that has no effects");
    Lane = {Open.settled(Lane.Bits), Open.settled(Lane.Poison),
            Open.settled(Lane.Object)};
    E.unfaithful(Lane.Poison || E.Z.truth(Ty->isPointerTy()));
    Question.append({Lane.Poison.select(Lane.Bits.like(0), Lane.Bits),
                     Lane.Poison.asBit()});
    if (Ty->isPointerTy())
      Question.push_back(Lane.Object);
  }
  Made.Does = {E.Z.apply("answers " + Made.Callee, Question, Context::Truth),
               E.Z.truth(false)};
  return Question;
}

/// Those of \p Site and of the calls that have led to it.
static SmallVector<const BasicBlock *> blocksInProgress(const Encoder &E,
                                                        const CallBase &Site) {
  SmallVector<const BasicBlock *> Blocks = {Site.getParent()};
  for (const Activation *Each = E.Top; Each->Site; Each = Each->Caller)
    Blocks.push_back(Each->Site->getParent());
  return Blocks;
}

Symbols callOutside(Encoder &E, const CallBase &Site, Operands In) {
  const Function *Callee = Site.getCalledFunction();
  Call Made{.Happens = E.Now.Path,
            .At = &Site,
            .Callee = Callee ? Callee->getName().str() : "*",
            .Claims = claimsOf(E, Site)};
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
    Symbols Passed = IsTarget ? Symbols{E.settle(Value.front())} : Value;
    E.Out.Open.separateFromStored(Passed);
    Made.Values.append(Passed);
    for (const exec::Shape::Leaf &Each : E.Types.of(Ty).Leaves) {
      Made.Types.push_back(Each.Ty);
      if (Each.Ty->isPointerTy() && Each.Ty != Ty)
        E.approximate("pointers inside an argument");
    }
  }
  bool IsQuestion = Site.doesNotAccessMemory() && Site.doesNotThrow() &&
                    !Site.hasByValArgument() && Callee;
  E.unfaithful(E.Z.truth(!isInterpretedAlike(Site, IsQuestion)));
  SmallVector<Term> Question;
  if (IsQuestion) {
    Question = ask(E, Made);
  } else {
    Question = {Made.Ordinal = std::exchange(E.Now.Count, E.Now.Count + 1)};
    Made.Least = E.Now.Least++;
    Made.Most = E.Now.Most++;
    Made.Before = E.Now.Moment;
    Made.Does = E.Shared.behaviourOf(Made.Ordinal);
    letWrite(E, Made, In);
  }
  // A callee that is known to come back adds nothing to the path.
  if (Site.hasFnAttr(Attribute::WillReturn) && Site.doesNotThrow())
    Made.Does = {E.Z.truth(true), E.Z.truth(false)};
  checkCallBehaviour(E, Site, Made.Does);

  Symbols Result;
  for (auto [Lane, Leaf] : enumerate(E.Types.of(Site.getType()).Leaves))
    Result.push_back(
        Made.Result
            .emplace_back(E.Shared.result(Made.Callee, Question, Lane, Leaf.Ty))
            .sampled(E.Out.Open));
  for (unsigned Index : seq(Site.arg_size()))
    if (Site.paramHasAttr(Index, Attribute::Returned) &&
        Site.getArgOperand(Index)->getType() == Site.getType())
      Result = In[Index];
  (IsQuestion ? E.Out.Questions : E.Out.Events).push_back(std::move(Made));
  return Result;
}

} // namespace irwhy::refine::smt
