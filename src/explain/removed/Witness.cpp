// Finds the input for which a test was written.
//
// The assumption is withheld, and the function is made to stop where the test
// catches what the optimized one does not:
//
//   %c = icmp slt i32 %sum, %total      ; folded to false
//   br i1 %c, label %caught, label %rest
//   caught:
//     call void @irwhy.caught()         ; never returns
//     unreachable
//
// A copy without that call differs on just the inputs that get there. So the
// search for counterexamples finds one, replays it and shrinks it.

#include "explain/Compare.h"
#include "explain/removed/Candidate.h"
#include "refine/counterexample/Present.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/DebugInfo.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"
#include "llvm/Transforms/Utils/Cloning.h"

using namespace llvm;

namespace irwhy::removed {

static void nameParametersAsInSource(Function &F) {
  for (Instruction &I : instructions(F))
    for (DbgVariableRecord &Each : filterDbgVars(I.getDbgRecordRange()))
      if (auto *Variable = Each.getVariable(); Variable->isParameter())
        for (Argument &Parameter : F.args())
          if (is_contained(Each.location_ops(), &Parameter) ||
              any_of(Parameter.users(), [&](const User *Store) {
                return isa<StoreInst>(Store) &&
                       is_contained(Each.location_ops(), Store->getOperand(1));
              }))
            if (!Parameter.hasName())
              Parameter.setName(Variable->getName());
}

/// True where the test of \p Which is needed. Null if that cannot be said.
static Value *buildCondition(IRBuilder<> &Builder, const Candidate &Which,
                             Fate::Kind Made) {
  Instruction *Test = Which.Test;
  if (Which.What == Hazard::NaN || Which.What == Hazard::Infinity)
    return Builder.createIsFPClass(
        Test->getOperand(isa<FCmpInst>(Test) &&
                         isa<Constant>(Test->getOperand(0))),
        Which.What == Hazard::NaN ? fcNan : fcInf);
  if (Made == Fate::Kind::Unused) {
    auto *Compare = dyn_cast<ICmpInst>(Test);
    Made = Compare && Compare->getPredicate() == ICmpInst::ICMP_NE
               ? Fate::Kind::True
               : Fate::Kind::False;
  }
  if (Made == Fate::Kind::False)
    return Builder.CreateIsNotNull(Test);
  if (Made == Fate::Kind::True)
    return Builder.CreateIsNull(Test);

  if (Made != Fate::Kind::Cancelled)
    return nullptr;

  // A cancelled test still fires on a negative operand. The input that it has
  // lost is one that makes it fire by overflow.
  auto *Sum = cast<Instruction>(Which.Holder);
  Value *Fires = cast<ICmpInst>(Test)->isStrictPredicate()
                     ? Test
                     : Builder.CreateNot(Test);
  if (Which.What == Hazard::PointerOverflow)
    return Builder.CreateAnd(Fires, Builder.CreateIsNotNeg(Sum->getOperand(1)));
  Value *Checked = Builder.CreateBinaryIntrinsic(
      Sum->getOpcode() == Instruction::Add ? Intrinsic::sadd_with_overflow
                                           : Intrinsic::ssub_with_overflow,
      Sum->getOperand(0), Sum->getOperand(1));
  return Builder.CreateAnd(Fires, Builder.CreateExtractValue(Checked, 1));
}

/// Changes the module, so only a child may call it.
static Witness searchForWitness(const Candidate &Which, Fate::Kind Made,
                                const ExplainOptions &Options) {
  Function &F = *Which.Test->getFunction();
  Module &M = *F.getParent();
  nameParametersAsInSource(F);
  isolate(Which);
  withhold(Which);

  constexpr StringLiteral Caught = "irwhy.caught";
  Instruction *Next = Which.Test->getNextNode();
  IRBuilder<> Builder(Next);
  Value *IsCaught = buildCondition(Builder, Which, Made);
  if (!IsCaught)
    return {};
  Builder.SetInsertPoint(
      SplitBlockAndInsertIfThen(IsCaught, Next, /*Unreachable=*/true));
  CallInst *Stop =
      Builder.CreateCall(M.getOrInsertFunction(Caught, Builder.getVoidTy()));
  Stop->setDoesNotReturn();
  Stop->setDoesNotThrow();
  ValueToValueMapTy Copies;
  std::unique_ptr<Module> Without = CloneModule(M, Copies);
  cast<Instruction>(Copies[Stop])->eraseFromParent();

  // A warning gets only the budget that a function has in a large module.
  constexpr size_t FunctionsOfLargeModule = 200;
  refine::ComparisonOptions Search = comparisonOptions(Options);
  Search.Functions = {F.getName().str()};
  Search.OtherFunctions = FunctionsOfLargeModule;
  LoadedModule Src(M), Tgt(*Without);
  refine::ModuleComparison Comparison(Src, Tgt, Search);
  if (refine::Counterexample *Found = Comparison.next()) {
    refine::Environment &In = Found->Tried.In;
    if (In.Calls.empty() || In.Calls.back().Callee != Caught)
      return {};
    In.Calls.pop_back();
    Witness Result{.Input = refine::describeEnvironment(In, F).Lines};
    // Most pointers are never used on the way to the test.
    erase_if(Result.Input, [](StringRef Line) {
      return Line.ends_with("nothing that can be accessed") ||
             Line.ends_with(" is empty");
    });
    return Result;
  }
  return {.IsImpossible =
              Comparison.summarize().diagnose().evidence() == Evidence::Proved};
}

Witness findWitness(const Candidate &Which, Fate::Kind Made,
                    const ExplainOptions &Options) {
  constexpr StringLiteral Impossible = "impossible";
  constexpr double MaxSeconds = 60;
  std::optional<ChildResult> Child = expectedToOptional(runInChild(
      {Options.Passes.MemoryBytes, MaxSeconds}, [&](raw_ostream &Output) {
        Witness Found = searchForWitness(Which, Made, Options);
        Output << (Found.IsImpossible ? Impossible.str()
                                      : join(Found.Input, "\n"));
      }));
  if (!Child || !Child->succeeded() || Child->Output.empty())
    return {};
  if (Child->Output == Impossible)
    return {.IsImpossible = true};
  Witness Found;
  for (StringRef Line : split(Child->Output, '\n'))
    Found.Input.emplace_back(Line);
  return Found;
}

} // namespace irwhy::removed
