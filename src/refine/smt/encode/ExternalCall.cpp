// Calls to functions that have no body, and inline assembly.
//
// One that at most reads memory and does not throw is pure: what it does
// depends on its arguments, and on the version of the memory that it may read.
// So it may be moved, repeated or dropped. Any other is an event, and what it
// does depends on how many came before it.

#include "exec/libc/Library.h"
#include "refine/harness/FunctionHarness.h"
#include "refine/smt/encode/Encoder.h"
#include "llvm/IR/InlineAsm.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace irwhy::refine::smt {

/// Whether the interpreter treats the call as this file does.
static bool isInterpretedAlike(Encoder &E, const CallBase &Site, bool IsPure) {
  const Function *Callee = Site.getCalledFunction();
  LibFunc Known = NotLibFunc;
  return Callee && !Callee->isIntrinsic() &&
         !exec::libc::standsAlone(Callee->getName()) &&
         !E.Libc.getLibFunc(*Callee, Known) &&
         !Site.hasRetAttr(Attribute::NoAlias) &&
         !Site.hasFnAttr(Attribute::AllocSize) &&
         !Site.hasFnAttr(Attribute::AllocKind) && !Site.hasByValArgument() &&
         Site.getMemoryEffects() ==
             (IsPure ? MemoryEffects::none() : MemoryEffects::unknown());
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

/// The memory that \p Site may read, or write.
static Memory::Reach reachOf(Encoder &E, const CallBase &Site, Operands In,
                             ModRefInfo Access) {
  MemoryEffects Effects = Site.getMemoryEffects(),
                Others = Effects.getWithoutLoc(IRMemLocation::ArgMem);
  // What is inaccessible changes with any event, but the function cannot tell.
  if (Access == ModRefInfo::Mod)
    Others = Others.getWithoutLoc(IRMemLocation::InaccessibleMem);
  Memory::Reach Found{isModOrRefSet(Others.getModRef() & Access), {}};
  for (unsigned Index : seq(Site.arg_size())) {
    if (!Site.getArgOperand(Index)->getType()->isPointerTy() ||
        Effects.doesNotAccessMemory())
      continue;
    Term Object = E.Out.Nondet.withUndefAsZero(In[Index][0].Object);
    if (Effects != MemoryEffects::unknown())
      E.approximate(E.Shared.isSame(Object, E.Shared.object(object::None)),
                    "a call with a pointer that is made from an integer");
    if (Access == ModRefInfo::Ref || mayAccessThrough(Site, Index, Access))
      Found.Objects.push_back(Object);
  }
  return Found;
}

/// Of the memory that \p Site may read. Null unless that and the arguments
/// decide all that it does.
static Term versionSeenBy(Encoder &E, const CallBase &Site, Operands In) {
  if (!Site.getCalledFunction() || !Site.onlyReadsMemory() ||
      Site.hasByValArgument() || Site.hasRetAttr(Attribute::NoAlias) ||
      Site.isConvergent() || E.Shared.Concrete || !E.Elided.empty())
    return {};
  return E.Out.History.versionOf(E.Now.Mem,
                                 reachOf(E, Site, In, ModRefInfo::Ref));
}

/// Returns what the result depends on.
static SmallVector<Term> encodePureCall(Encoder &E, Call &Encoded) {
  SmallVector<Term> DependsOn;
  for (auto [Lane, Ty] : zip_equal(Encoded.Values, Encoded.Types)) {
    Choices &Nondet = E.Out.Nondet;
    E.mayBreak(Nondet.varies(Lane.Bits) || Nondet.varies(Lane.Poison),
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

static std::string nameOfCallee(const CallBase &Site) {
  if (const auto *Code = dyn_cast<InlineAsm>(Site.getCalledOperand()))
    return formatv("asm {0} {1} {2} {3} {4}\n{5}", Code->hasSideEffects(),
                   Code->isAlignStack(), Code->canThrow(),
                   int(Code->getDialect()), Code->getConstraintString(),
                   Code->getAsmString());
  const Function *Callee = Site.getCalledFunction();
  return std::string(Callee ? Callee->getName()
                            : StringRef(SymbolicEnvironment::AnyCallee));
}

/// All that is compared of the call itself.
static Call describeCall(Encoder &E, const CallBase &Site, Operands In,
                         const Meaning *Known) {
  if (Known) {
    // No function has such a name.
    Call Encoded{E.Now.Path, &Site, '\0' + Known->Name, Known->Values,
                 Known->Types};
    E.Out.Nondet.separateFromStored(Encoded.Values);
    return Encoded;
  }
  Call Encoded{.Happens = E.Now.Path,
               .At = &Site,
               .Callee = nameOfCallee(Site),
               .UncheckedAttrs = uncheckedAttrsOf(E, Site)};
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
  return Encoded;
}

static SymValue resultOf(Encoder &E, const Call &Encoded) {
  return SymValue(map_range(Encoded.Result, [&](const SymInput &Lane) {
    return Lane.sampled(E.Out.Nondet);
  }));
}

static SymValue finishCall(Encoder &E, Call Encoded, ArrayRef<Term> DependsOn) {
  const CallBase &Site = *Encoded.At;
  bool IsPure = Encoded.Ordinal.isNull();
  E.mayDifferFromInterpreter(E.Z.truth(!isInterpretedAlike(E, Site, IsPure)));
  // A callee that is known to come back adds nothing to the path.
  if (Site.hasFnAttr(Attribute::WillReturn) && Site.doesNotThrow())
    Encoded.Does = {E.Z.truth(true), E.Z.truth(false)};
  checkCallBehaviour(E, Site, Encoded.Does);
  for (auto [Lane, Leaf] : enumerate(E.Types.of(Site.getType()).Leaves))
    Encoded.Result.push_back(
        E.Shared.result(IsPure ? StringRef(Encoded.Callee)
                               : StringRef(SymbolicEnvironment::AnyCallee),
                        DependsOn, Lane, Leaf.Ty));
  return resultOf(E, (IsPure ? E.Out.PureCalls : E.Out.Events)
                         .emplace_back(std::move(Encoded)));
}

static SymValue makeEvent(Encoder &E, Call Encoded, Operands In, bool IsKnown) {
  const CallBase &Site = *Encoded.At;
  Term Fresh = freshObjectOf(E, Site),
       Ordinal = std::exchange(E.Now.Count, E.Now.Count + 1);
  Encoded.Happens = E.Now.Path;
  Encoded.Ordinal = Ordinal;
  Encoded.Least = E.Now.Least++;
  Encoded.Most = E.Now.Most++;
  Encoded.Before = E.Now.Mem;
  Encoded.Does = E.Shared.behaviourOf(Ordinal);

  Memory::Reach Allowed = reachOf(E, Site, In, ModRefInfo::Mod);
  // Of those with a known meaning, free has ended its one block already.
  Allowed.MayFree = !Site.hasFnAttr(Attribute::NoFree) && !IsKnown;
  Allowed.Uncaptured = Encoded.Uncaptured = E.Uncaptured;
  if (!Fresh.isNull())
    Allowed.Objects.push_back(Fresh);
  if (!Site.onlyReadsMemory() && !E.Shared.Concrete)
    E.Now.Mem =
        E.Out.History.callUnknown(E.Now.Mem, Ordinal, std::move(Allowed));
  SymValue Result = finishCall(E, std::move(Encoded), Ordinal);
  if (Site.getType()->isPointerTy())
    noteAllocation(E, Site, In, Fresh, Result.front());
  return Result;
}

/// A call that only reads may still throw, or be given undef. It is then an
/// event, unless it repeats one that has returned.
static SymValue callReader(Encoder &E, Call Encoded, Operands In,
                           const Term &Version) {
  bool MayVary = E.Out.Nondet.mayVary(Version);
  Encoded.Inputs = {Version.id()};
  for (const SymValue &Value : In)
    for (const SymScalar &Lane : Value)
      for (const Term &Part : {Lane.Bits, Lane.Poison, Lane.Object}) {
        Encoded.Inputs.push_back(Part.id());
        MayVary |= E.Out.Nondet.mayVary(Part);
      }
  if (Encoded.At->doesNotThrow() && !MayVary) {
    Encoded.Values.push_back(SymScalar::of(Version));
    Encoded.Types.push_back(
        Type::getIntNTy(Encoded.At->getContext(), Version.width()));
    SmallVector<Term> DependsOn = encodePureCall(E, Encoded);
    return finishCall(E, std::move(Encoded), DependsOn);
  }
  auto Earlier = find_if(E.Out.Events, [&](const Call &Each) {
    return Each.Callee == Encoded.Callee && Each.Inputs == Encoded.Inputs &&
           Each.UncheckedAttrs == Encoded.UncheckedAttrs;
  });
  // The source may take undef for the same value twice. The target need not.
  if (Earlier == E.Out.Events.end() || (MayVary && E.isTgt()))
    return makeEvent(E, std::move(Encoded), In, /*IsKnown=*/false);
  Term Repeats = Earlier->Happens;
  SymValue Result = resultOf(E, *Earlier);
  runIf(E, !Repeats, [&] {
    SymValue Own = makeEvent(E, std::move(Encoded), In, /*IsKnown=*/false);
    for (auto [Lane, Other] : zip_equal(Result, Own))
      Lane = select(Repeats, Lane, Other);
  });
  return Result;
}

SymValue callUnknown(Encoder &E, const CallBase &Site, Operands In,
                     const Meaning *Known) {
  const Function *Callee = Site.getCalledFunction();
  if (Callee && !Callee->hasName())
    return E.unsupported("a callee that has no name");
  // Which threads make it together depends on the branches that lead to it.
  if (Site.isConvergent())
    for (const BasicBlock *Block : blocksInProgress(E, Site))
      if (!Block->isEntryBlock())
        E.approximate("a convergent call that follows a branch");
  Call Encoded = describeCall(E, Site, In, Known);
  for (const SymScalar &Lane : Encoded.Values)
    E.approximate(E.Shared.isAmong(Lane.Object, E.Elided),
                  "a block that only the source allocates and passes on");

  SymValue Result;
  if (Callee && Site.doesNotAccessMemory() && Site.doesNotThrow() &&
      !Site.hasByValArgument()) {
    SmallVector<Term> DependsOn = encodePureCall(E, Encoded);
    Result = finishCall(E, std::move(Encoded), DependsOn);
  } else if (Term Version = versionSeenBy(E, Site, In); !Version.isNull()) {
    Result = callReader(E, std::move(Encoded), In, Version);
  } else {
    Result = makeEvent(E, std::move(Encoded), In, Known);
  }
  for (unsigned Index : seq(Site.arg_size()))
    if (Site.paramHasAttr(Index, Attribute::Returned) &&
        Site.getArgOperand(Index)->getType() == Site.getType())
      Result = In[Index];
  return Result;
}

} // namespace irwhy::refine::smt
