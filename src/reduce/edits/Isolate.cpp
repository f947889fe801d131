// One function in place of the module, or one computation in place of that.

#include "reduce/edits/Utils.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/IR/IRBuilder.h"

using namespace llvm;

namespace irwhy::reduce {

/// Makes \p F the function that is run alone, with only what it uses. Unless it
/// \p KeepsRest, the other globals become declarations, which the harness fills
/// in.
static void isolate(DeltaContext &D, Function &F, bool KeepsRest) {
  // Or it would still be taken for a program.
  if (Function *Main = D.M.getFunction("main"))
    Main->setName("main.alone");
  F.setLinkage(GlobalValue::ExternalLinkage);
  D.runAlone(F.getName());
  if (!KeepsRest) {
    for (Function &Other : D.M)
      if (&Other != &F && !Other.isDeclaration())
        dropBody(Other);
    for (GlobalVariable &Global : D.M.globals())
      if (!Global.isConstant())
        dropInitializer(Global);
  }
  deleteGlobals(listUnusedGlobals(D.M, &F));
}

void isolateFunction(DeltaContext &D) {
  for (Function *F : D.suspects())
    for (bool KeepsRest : {false, true})
      if (D.shouldApply())
        return isolate(D, *F, KeepsRest);
}

static bool isPure(const Instruction &I) {
  return !isa<PHINode, AllocaInst>(I) && !I.isTerminator() && !I.isEHPad() &&
         !I.mayReadOrWriteMemory() && canBePassed(I);
}

/// The \p Most instructions nearest to \p Last of those that it is made from.
static SetVector<Instruction *> sliceOf(Instruction &Last, size_t Most) {
  SetVector<Instruction *> Slice;
  Slice.insert(&Last);
  for (size_t Next = 0; Next != Slice.size(); ++Next)
    for (Value *Operand : Slice[Next]->operand_values())
      if (auto *I = dyn_cast<Instruction>(Operand);
          I && isPure(*I) && Slice.size() < Most)
        Slice.insert(I);
  return Slice;
}

/// A function that returns the first of \p Slice. All else is an argument, and
/// the counterexample gives it the value that it had.
static void extract(DeltaContext &D, const SetVector<Instruction *> &Slice,
                    const Values &Known) {
  Function &Home = *Slice.front()->getFunction();
  Function *F =
      Function::Create(FunctionType::get(Slice.front()->getType(), false),
                       GlobalValue::ExternalLinkage, "f", D.M);
  // Such as the target's features, and how denormals are treated.
  for (Attribute Each : Home.getAttributes().getFnAttrs())
    if (Each.isStringAttribute())
      F->addFnAttr(Each);
  D.runAlone(F->getName());

  IRBuilder<> Builder(BasicBlock::Create(D.M.getContext(), "entry", F));
  Signature NewSignature(D, *F);
  DenseMap<Value *, Value *> Copies;
  auto Copy = [&](auto &Self, Value *Old) -> Value * {
    if (!isa<Instruction, Argument>(Old) || Copies.contains(Old))
      return Copies.lookup_or(Old, Old);
    auto *I = dyn_cast<Instruction>(Old);
    if (!I || !Slice.contains(I))
      return Copies[Old] = NewSignature.addArgument(*Old, Known);
    Instruction *New = I->clone();
    New->setDebugLoc({});
    for (Use &Operand : New->operands())
      Operand = Self(Self, Operand);
    return Copies[Old] = Builder.Insert(New, I->getName());
  };
  Builder.CreateRet(Copy(Copy, Slice.front()));
  isolate(D, NewSignature.commit(), /*KeepsRest=*/false);
}

void sliceFromDivergence(DeltaContext &D) {
  for (const auto &[At, Known] : D.From.seen().Divergences) {
    size_t Before = 0;
    for (size_t Most : {3, 8, 32}) {
      SetVector<Instruction *> Slice = sliceOf(*At, Most);
      if (isPure(*At) && std::exchange(Before, Slice.size()) != Slice.size() &&
          D.shouldApply())
        return extract(D, Slice, Known);
    }
  }
}

/// Has \p Block end by returning \p Result.
static Function &returnFrom(DeltaContext &D, BasicBlock &Block, Value &Result) {
  Function &F = *Block.getParent();
  changeEdges(F, [&] { endWith(Block, nullptr); });
  Block.back().eraseFromParent();
  IRBuilder<>(&Block).CreateRet(&Result);
  Signature NewSignature(D, F);
  NewSignature.setResult(Result.getType());
  return NewSignature.commit();
}

/// Has the function of \p I return it as soon as it has it.
static Function &returnAt(DeltaContext &D, Instruction &I) {
  BasicBlock &Block = *I.getParent();
  for (Instruction &Later : make_early_inc_range(
           make_range(*I.getInsertionPointAfterDef(), Block.end())))
    if (!Later.isTerminator())
      replace(Later);
  return returnFrom(D, Block, I);
}

static bool canBeReturned(const Instruction &I) {
  return canBePassed(I) && !I.isTerminator();
}

void returnDivergence(DeltaContext &D) {
  for (const Observations::FirstDivergence &Each : D.From.seen().Divergences)
    for (bool KeepsRest : {false, true})
      if (canBeReturned(*Each.At) && D.shouldApply())
        return isolate(D, returnAt(D, *Each.At), KeepsRest);
}

void returnEarlierValue(DeltaContext &D) {
  // Each is an attempt of its own, so they wait until they are few.
  constexpr size_t MaxInstructions = 50;
  Function *Root = D.root();
  if (!Root || D.Next.Last.IsProgram ||
      Root->getInstructionCount() > MaxInstructions)
    return;
  for (BasicBlock &Block : *Root) {
    for (Instruction &I : Block) {
      if (!canBeReturned(I) || I.use_empty())
        continue;
      if (D.shouldApply())
        return void(returnAt(D, I));
      // The effects that follow it may be what the pass goes wrong on.
      if (succ_empty(&Block) && D.shouldApply()) {
        Sweeper DeadCode;
        DeadCode.noteOperandsOf(Block.back());
        returnFrom(D, Block, I);
        return DeadCode.sweep();
      }
    }
  }
}

} // namespace irwhy::reduce
