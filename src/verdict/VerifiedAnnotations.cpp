#include "verdict/VerifiedAnnotations.h"
#include "ir/Print.h"
#include "refine/counterexample/Present.h"
#include "llvm/Analysis/CaptureTracking.h"
#include "llvm/Analysis/MemoryBuiltins.h"
#include "llvm/Analysis/TargetLibraryInfo.h"
#include "llvm/IR/InstIterator.h"

using namespace llvm;
using namespace irwhy::refine;

namespace irwhy {

bool VerifiedAnnotations::leavesUnchecked(const Annotation &Each,
                                          const OracleResult &Failure) const {
  const GlobalValue &Owner = Each.owner();
  std::string Name = operandName(Owner);
  // With this a call may be moved out of code that the run never entered.
  if (Each.Word != "speculatable" &&
      !(isa<Instruction>(Each.Holder) ? Entered : Named).contains(Name))
    return false;
  if (Each.isFunctionName() && Each.How != Checking::Partial)
    return Guessed.contains(Owner.getName());
  if (Each.How == Checking::Unknown)
    return true;
  if (Held.contains(Each.Word))
    return false;

  // An unknown function does nothing that its attributes forbid.
  const auto *Call = dyn_cast<CallBase>(Each.Holder);
  const Value *Annotated = Call && isAlpha(Each.Word.front()) &&
                                   Each.Word != "vector-function-abi-variant"
                               ? Call->getCalledOperand()
                               : &Owner;
  if (const auto *F = dyn_cast<Function>(Annotated);
      F && F->isDeclaration() && !Defined.contains(F->getName()))
    return false;
  return !isCheckedByRun(Each.How, Failure, /*HadUntrackedPointers=*/false);
}

/// Each may rely on those of its callees, since all of them are looked at.
static bool keepsCaptures(const Function &F) {
  auto Keeps = [](const Argument &Parameter, CaptureInfo Allowed) {
    auto Exceeds = [&](bool CountsReturn, CaptureComponents Part) {
      return !capturesAll(Part) &&
             capturesAnything(PointerMayBeCaptured(&Parameter, CountsReturn,
                                                   CaptureComponents::All,
                                                   capturesAll) &
                              ~Part);
    };
    return !Exceeds(false, Allowed.getOtherComponents()) &&
           !Exceeds(true, Allowed);
  };
  return all_of(F.args(), [&](const Argument &Parameter) {
    if (!Parameter.getType()->isPointerTy())
      return true;
    CaptureInfo Allowed = Parameter.getAttributes().getCaptureInfo();
    for (const User *Each : F.users())
      if (const auto *Call = dyn_cast<CallBase>(Each);
          Call && Call->getCalledFunction() == &F)
        Allowed &=
            Call->getParamAttributes(Parameter.getArgNo()).getCaptureInfo();
    return Keeps(Parameter, Allowed);
  });
}

static void noteGlobals(const User &Holder, StringSet<> &Named) {
  for (const Value *Operand : Holder.operand_values())
    if (isa<GlobalValue>(Operand))
      Named.insert(operandName(*Operand));
    else if (const auto *Part = dyn_cast<ConstantExpr>(Operand))
      noteGlobals(*Part, Named);
}

static bool mayFree(const Instruction &I, const TargetLibraryInfo &Library) {
  const auto *Call = dyn_cast<CallBase>(&I);
  if (!Call)
    return false;
  const Function *Callee = Call->getCalledFunction();
  return !Callee || getFreedOperand(Call, &Library) ||
         getReallocatedOperand(Call) ||
         is_contained({"free", "realloc", "reallocarray"}, Callee->getName());
}

static bool maySynchronize(const Instruction &I) {
  const auto *Call = dyn_cast<CallBase>(&I);
  return I.isAtomic() || I.isVolatile() || (Call && Call->isConvergent());
}

/// Finds a cycle among the calls in the blocks that ran.
static bool mayRecurse(const SetVector<const BasicBlock *> &Blocks) {
  DenseMap<const Function *, SmallPtrSet<const Function *, 4>> Callees;
  for (const BasicBlock *Block : Blocks)
    for (const Instruction &I : *Block)
      if (const auto *Call = dyn_cast<CallBase>(&I);
          Call && !Call->isInlineAsm()) {
        if (!Call->getCalledFunction())
          return true;
        Callees[Block->getParent()].insert(Call->getCalledFunction());
      }
  // What calls only functions that are gone is on no cycle, and goes too.
  for (size_t Before = 0;
       std::exchange(Before, Callees.size()) != Callees.size();)
    for (const Function *F : to_vector(Callees.keys()))
      if (none_of(Callees[F], [&](const Function *Callee) {
            return Callees.contains(Callee);
          }))
        Callees.erase(F);
  return !Callees.empty();
}

VerifiedAnnotations findVerifiedAnnotations(FunctionHarness &On,
                                            const Function &Root,
                                            Counterexample &Found) {
  SetVector<const BasicBlock *> Blocks;
  auto Note = [&](const BasicBlock &Block) { Blocks.insert(&Block); };
  exec::RunOptions Options;
  Options.Limit = Found.Checker.Limit;
  On.record(Root, Found.Tried.In, nullptr, Options, {.Entered = Note});

  VerifiedAnnotations Verified;
  for (const Function &F : *Root.getParent())
    if (!F.isDeclaration())
      Verified.Defined.insert(F.getName());
  bool KeepsCaptures = true;
  for (const BasicBlock *Block : Blocks) {
    const Function &F = *Block->getParent();
    if (!Verified.Entered.insert(operandName(F)).second)
      continue;
    Verified.Named.insert(operandName(F));
    KeepsCaptures &= keepsCaptures(F);
    for (const Instruction &I : instructions(F))
      noteGlobals(I, Verified.Named);
  }
  const Environment &In = Found.Tried.In;
  for (const CalleeStub &Stub :
       concat<const CalleeStub>(In.Calls, make_second_range(In.ReadOnlyCalls)))
    if (Stub.IsKnownToLLVM)
      Verified.Guessed.insert(Stub.Callee);

  auto Ran = [&](function_ref<bool(const Instruction &)> Is) {
    return any_of(Blocks,
                  [&](const BasicBlock *Block) { return any_of(*Block, Is); });
  };
  TargetLibraryInfoImpl Functions(Root.getParent()->getTargetTriple());
  TargetLibraryInfo Library(Functions);
  // The caller's memory is made writable where the source says that it is.
  Verified.Held.insert("writable");
  if (KeepsCaptures)
    Verified.Held.insert("captures");
  if (!Ran([&](const Instruction &I) { return mayFree(I, Library); }))
    Verified.Held.insert_range(std::array{"nofree", "!nofree"});
  if (!Ran(maySynchronize))
    Verified.Held.insert("nosync");
  if (!mayRecurse(Blocks))
    Verified.Held.insert("norecurse");
  if (keepsTags(On, Root, Found.Tried, Found.Checker.Limit))
    Verified.Held.insert_range(
        std::array{"!tbaa", "!tbaa.struct", "!invariant.load"});
  return Verified;
}

} // namespace irwhy
