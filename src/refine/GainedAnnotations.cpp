#include "refine/GainedAnnotations.h"
#include "exec/monitor/BodySummaries.h"
#include "exec/semantics/FloatHints.h"
#include "ir/AllowList.h"
#include "ir/Print.h"
#include "llvm/Analysis/TargetLibraryInfo.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;

namespace irwhy::refine {
namespace {

using A = Attribute;

/// Whether it cannot be false, or a run would show that it is.
bool needsNoVerifying(A Each) {
  Checking How = classify(Each);
  if (Each.isStringAttribute())
    return How == Checking::Harmless;
  // A run checks `noalias` only where there is a body.
  return (How < Checking::Partial && !Each.hasAttribute(A::NoAlias)) ||
         Each.hasAttribute(A::Writable);
}

bool allCalls(const Function &F, function_ref<bool(const CallBase &)> Holds) {
  return all_of(instructions(F), [&](const Instruction &I) {
    const auto *Call = dyn_cast<CallBase>(&I);
    return !Call || Holds(*Call);
  });
}

bool neverFrees(const Function &F) {
  return F.onlyReadsMemory() ||
         (!F.isDeclaration() && allCalls(F, [](const CallBase &Call) {
           return Call.hasFnAttr(A::NoFree) || Call.onlyReadsMemory() ||
                  isa<IntrinsicInst>(Call);
         }));
}

/// Monotonic accesses order nothing.
bool ordersMemory(const Instruction &I) {
  if (const auto *Load = dyn_cast<LoadInst>(&I))
    return isStrongerThanMonotonic(Load->getOrdering());
  if (const auto *Store = dyn_cast<StoreInst>(&I))
    return isStrongerThanMonotonic(Store->getOrdering());
  if (const auto *Change = dyn_cast<AtomicRMWInst>(&I))
    return isStrongerThanMonotonic(Change->getOrdering());
  if (const auto *Exchange = dyn_cast<AtomicCmpXchgInst>(&I))
    return isStrongerThanMonotonic(Exchange->getMergedOrdering());
  const auto *Fence = dyn_cast<FenceInst>(&I);
  return Fence && Fence->getSyncScopeID() != SyncScope::SingleThread;
}

bool neverGivesUndef(const Function &F) {
  return !F.isDeclaration() &&
         all_of(instructions(F), [](const Instruction &I) {
           return none_of(I.operand_values(),
                          [](const Value *Each) {
                            return isa<Constant>(Each) &&
                                   !isGuaranteedNotToBeUndefOrPoison(Each);
                          }) &&
                  (I.getType()->isVoidTy() ||
                   !canCreateUndefOrPoison(cast<Operator>(&I)));
         });
}

/// A branch on poison and a broken `noundef` are undefined behaviour too.
bool maySpeculate(const Function &F) {
  return F.size() == 1 && !F.getAttributes().hasAttrSomewhere(A::NoUndef) &&
         !F.getAttributes().hasAttrSomewhere(A::Dereferenceable) &&
         !F.getAttributes().hasAttrSomewhere(A::DereferenceableOrNull) &&
         all_of(instructions(F), [](const Instruction &I) {
           return isa<ReturnInst>(I) || (!I.mayReadOrWriteMemory() &&
                                         isSafeToSpeculativelyExecute(&I));
         });
}

/// Whether \p Pointer plainly goes to a function that may do anything with it.
bool isHandedToUnknown(const Value &Pointer) {
  return any_of(Pointer.uses(), [](const Use &Each) {
    if (isa<GetElementPtrInst>(Each.getUser()))
      return isHandedToUnknown(*Each.getUser());
    const auto *Call = dyn_cast<CallBase>(Each.getUser());
    const Function *Callee = Call ? Call->getCalledFunction() : nullptr;
    return Call && Call->isArgOperand(&Each) &&
           (!Callee || Callee->isDeclaration()) && !Call->onlyReadsMemory() &&
           capturesAll(
               Call->getCaptureInfo(Each.getOperandNo()).getOtherComponents());
  });
}

/// A run sees only the provenance that is left in memory or returned. Passes
/// add comparisons of their own after `captures` is inferred, as for a loop's
/// checks of overlap. So what the target gives away counts only if the source
/// plainly does so too.
bool keepsCaptures(const Argument &Source, const Argument &Target) {
  CaptureComponents Allowed =
      Target.getAttributes().getCaptureInfo().getOtherComponents();
  exec::BodySummaries Bodies;
  auto ShowsAddress = [&](const Argument &Each) {
    const exec::PointerUses &Uses =
        Bodies.of(*Each.getParent()).Parameters[Each.getArgNo()];
    return !Uses.Escapes && capturesAnything(Uses.Shown & ~Allowed);
  };
  return (capturesAll(Allowed) || !isHandedToUnknown(Target)) &&
         !(ShowsAddress(Source) && ShowsAddress(Target));
}

class AttributeVerifier {
public:
  explicit AttributeVerifier(const Module &Source)
      : Source(Source), Library(Source.getTargetTriple()) {}

  /// Passes declare these as LLVM knows them to be, and add calls to them.
  bool isBuiltIn(const Function *F) const {
    LibFunc Known = NotLibFunc;
    return F && F->isDeclarationForLinker() &&
           (F->isIntrinsic() || Library.getLibFunc(*F, Known));
  }
  std::optional<std::string> findGained(const Function &Before,
                                        const Function &After);
  std::optional<std::string> findGainedOnCalls(const Function &After,
                                               const Closure &SrcUsed) const;
  std::optional<std::string> findGainedOnCallee(const Function &After);

private:
  bool neverSynchronizes(const Function &F) const;
  bool neverRecurses(const Function &F) const;
  bool holdsOfFunction(A::AttrKind Kind, const Function &F) const;
  bool holds(A Gained, unsigned Index, const Function &Before,
             const Function &After) const;

  const Module &Source;
  TargetLibraryInfoImpl Library;
};

bool AttributeVerifier::neverSynchronizes(const Function &F) const {
  if (F.doesNotAccessMemory() && !F.isConvergent())
    return true;
  return !F.isDeclaration() &&
         none_of(instructions(F),
                 [](const Instruction &I) {
                   return I.isVolatile() || ordersMemory(I);
                 }) &&
         allCalls(F, [&](const CallBase &Call) {
           return Call.hasFnAttr(A::NoSync) ||
                  (!Call.isConvergent() &&
                   (Call.doesNotAccessMemory() ||
                    (isBuiltIn(Call.getCalledFunction()) &&
                     isNoModRef(Call.getMemoryEffects().getModRef(
                         IRMemLocation::Other)))));
         });
}

/// An internal function that is only called directly can be entered again only
/// through its callers, which answer for that.
bool AttributeVerifier::neverRecurses(const Function &F) const {
  bool IsExposed = Pairing::isRoot(F);
  SetVector<const Function *> Reached;
  Reached.insert(&F);
  auto LeadsElsewhere = [&](const CallBase &Call) {
    const Function *Callee = Call.getCalledFunction();
    if (!Callee || Callee->isDeclaration())
      return !IsExposed || Call.hasFnAttr(A::NoCallback) ||
             Call.hasFnAttr(A::NoRecurse) || isa<IntrinsicInst>(Call) ||
             // Linking the files of a program drops `nocallback`.
             (isBuiltIn(Callee) && Call.getMemoryEffects()
                                       .getWithoutLoc(IRMemLocation::ErrnoMem)
                                       .onlyAccessesArgPointees());
    const Function *Before = Source.getFunction(Callee->getName());
    if (!Before || !Before->doesNotRecurse())
      Reached.insert(Callee);
    return Callee != &F;
  };
  for (size_t Next = 0; Next != Reached.size(); ++Next)
    if (!allCalls(*Reached[Next], LeadsElsewhere))
      return false;
  return !F.isDeclaration();
}

bool AttributeVerifier::holdsOfFunction(A::AttrKind Kind,
                                        const Function &F) const {
  switch (Kind) {
  case A::NoFree:
    return neverFrees(F);
  case A::NoSync:
    return neverSynchronizes(F);
  case A::NoRecurse:
    return neverRecurses(F);
  case A::NoCallback:
    return !F.isDeclaration() && allCalls(F, [](const CallBase &Call) {
      return Call.hasFnAttr(A::NoCallback);
    });
  case A::NoCreateUndefOrPoison:
    return neverGivesUndef(F);
  case A::Speculatable:
    return maySpeculate(F);
  default:
    return false;
  }
}

bool AttributeVerifier::holds(A Gained, unsigned Index, const Function &Before,
                              const Function &After) const {
  if (Gained.isStringAttribute())
    return false;
  A::AttrKind Kind = Gained.getKindAsEnum();
  if (Index == AttributeList::FunctionIndex)
    return holdsOfFunction(Kind, After);
  if (After.isDeclaration())
    return false;
  if (Index == AttributeList::ReturnIndex || Kind == A::NoAlias)
    return Kind == A::NoAlias;
  unsigned Number = Index - AttributeList::FirstArgIndex;
  const Argument &Parameter = *After.getArg(Number);
  if (Kind == A::Captures)
    return Before.isDeclaration() ||
           keepsCaptures(*Before.getArg(Number), Parameter);
  return Kind == A::NoFree &&
         (Parameter.onlyReadsMemory() || Parameter.use_empty() ||
          After.hasFnAttribute(A::NoFree));
}

std::optional<std::string>
AttributeVerifier::findGained(const Function &Before, const Function &After) {
  // The parameters of an internal function may have changed with its calls.
  bool IsAlike = isSameType(Before.getFunctionType(), After.getFunctionType());
  AttributeList Old = Before.getAttributes(), New = After.getAttributes();
  for (unsigned Index : New.indexes()) {
    if (!IsAlike && Index != AttributeList::FunctionIndex)
      continue;
    for (A Each : New.getAttributes(Index)) {
      if (needsNoVerifying(Each))
        continue;
      std::string Spelt = Each.getAsString();
      if (none_of(Old.getAttributes(Index),
                  [&](A Own) { return Own.getAsString() == Spelt; }) &&
          !holds(Each, Index, Before, After))
        return "adds `" + Spelt + "` to " + operandName(After);
    }
  }
  if (Before.isConvergent() && !After.isConvergent() &&
      (After.isDeclaration() || !allCalls(After, [&](const CallBase &Call) {
         return !Call.isConvergent() || Call.getCalledFunction() == &After;
       })))
    return "removes `convergent` from " + operandName(After);
  return std::nullopt;
}

/// Whether \p Callee, or a call to it from \p Callers, has \p Attr at \p Index.
bool hasOnItselfOrACall(const Function &Callee, const Closure &Callers,
                        unsigned Index, A Attr) {
  auto Has = [&](AttributeList List) {
    return List.getAttributeAtIndex(Index, Attr.getKindAsEnum())
               .getAsString() == Attr.getAsString();
  };
  return Has(Callee.getAttributes()) ||
         any_of(Callee.users(), [&](const User *Each) {
           const auto *Call = dyn_cast<CallBase>(Each);
           return Call && Has(Call->getAttributes()) &&
                  is_contained(Callers, Call->getFunction());
         });
}

/// The harness makes an unknown callee obey the attributes of its call, so no
/// run can show that one of these is false.
std::optional<std::string> findGainedOnCall(const CallBase &Call,
                                            const Function &SrcCallee,
                                            const Closure &SrcUsed) {
  AttributeList All = Call.getAttributes();
  for (unsigned Index : All.indexes())
    for (A::AttrKind Kind :
         {A::Captures, A::NoFree, A::NoSync, A::NoRecurse, A::NoCallback})
      if (A Attr = All.getAttributeAtIndex(Index, Kind);
          Attr.isValid() &&
          !hasOnItselfOrACall(SrcCallee, SrcUsed, Index, Attr))
        return "adds `" + Attr.getAsString() + "` to a call to " +
               operandName(SrcCallee);
  return std::nullopt;
}

std::optional<std::string>
AttributeVerifier::findGainedOnCalls(const Function &After,
                                     const Closure &SrcUsed) const {
  for (const Instruction &I : instructions(After)) {
    const auto *Call = dyn_cast<CallBase>(&I);
    const Function *Callee = Call ? Call->getCalledFunction() : nullptr;
    const Function *SrcCallee = Callee && !isBuiltIn(Callee)
                                    ? Source.getFunction(Callee->getName())
                                    : nullptr;
    if (SrcCallee && SrcCallee->isDeclaration())
      if (std::optional<std::string> Found =
              findGainedOnCall(*Call, *SrcCallee, SrcUsed))
        return Found;
  }
  return std::nullopt;
}

/// Nothing for a root, which has a comparison of its own.
std::optional<std::string>
AttributeVerifier::findGainedOnCallee(const Function &After) {
  // One that has lost its body keeps what was inferred from that.
  const Function *Before = Source.getFunction(After.getName());
  if (isBuiltIn(&After) || Pairing::isRoot(After) || !Before ||
      Before->isDeclaration() != After.isDeclaration())
    return std::nullopt;
  return findGained(*Before, After);
}

/// The first flag or metadata in \p Global that allows a result to be rounded
/// differently, or nothing. The interpreter never makes use of them, so a run
/// does not show that they were added.
StringRef findRoundingFlag(const GlobalValue &Global) {
  const auto *F = dyn_cast<Function>(&Global);
  if (!F)
    return "";
  if (exec::hasReorderableLoop(*F))
    return "reassoc";
  for (const Instruction &I : instructions(F))
    if (isa<FPMathOperator>(I))
      for (auto [Has, Word] :
           {std::pair(I.hasAllowReassoc(), "reassoc"),
            {I.hasAllowReciprocal(), "arcp"},
            {I.hasAllowContract(), "contract"},
            {I.hasApproxFunc(), "afn"},
            {I.hasMetadata(LLVMContext::MD_fpmath), "!fpmath"}})
        if (Has)
          return Word;
  return "";
}

} // namespace

GainedAnnotations::GainedAnnotations(const Pairing &Pair) : Pair(Pair) {
  AttributeVerifier Bodies(Pair.Src.module());
  Suspects = Pair.TgtUses.findUsersOf([&](const GlobalValue &Each) {
    const auto *F = dyn_cast<Function>(&Each);
    return F && (Bodies.findGainedOnCalls(*F, Closure()) ||
                 Bodies.findGainedOnCallee(*F));
  });
  for (const UseGraph *Uses : {&Pair.SrcUses, &Pair.TgtUses})
    UseRoundingFlags.insert_range(
        Uses->findUsersOf([](const GlobalValue &Each) {
          return !findRoundingFlag(Each).empty();
        }));
}

std::optional<std::string>
GainedAnnotations::find(const Function &Source, const Function &Target) const {
  AttributeVerifier Bodies(Pair.Src.module());
  if (std::optional<std::string> Found = Bodies.findGained(Source, Target))
    return Found;
  if (Suspects.contains(&Target)) {
    Closure Used = Pair.TgtUses.nearestTo(Target, SIZE_MAX),
            SrcUsed = Pair.SrcUses.nearestTo(Source, SIZE_MAX);
    for (const GlobalValue *Each : Used) {
      const auto *F = dyn_cast<Function>(Each);
      if (!F)
        continue;
      if (auto Found = Bodies.findGainedOnCalls(*F, SrcUsed))
        return Found;
      if (auto Found = Bodies.findGainedOnCallee(*F))
        return Found;
    }
  }
  // Passes derive one of these from another, as in the expansion of a matrix.
  if (UseRoundingFlags.contains(&Target) && !UseRoundingFlags.contains(&Source))
    for (const GlobalValue *Each : Pair.TgtUses.nearestTo(Target, SIZE_MAX))
      if (StringRef Flag = findRoundingFlag(*Each); !Flag.empty())
        return ("adds `" + Flag + "` to floating-point arithmetic").str();
  return std::nullopt;
}

} // namespace irwhy::refine
