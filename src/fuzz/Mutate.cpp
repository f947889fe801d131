#include "fuzz/Mutate.h"
#include "fuzz/Extract.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Verifier.h"
#include "llvm/Transforms/Utils/Local.h"

using namespace llvm;

namespace irwhy::fuzz {
namespace {

struct Mutation {
  bool (*Apply)(MutationContext &, Instruction &);
  unsigned Weight;
  bool AddsCode;
};

constexpr Mutation AllMutations[] = {
#define MUTATION(...) {__VA_ARGS__},
#include "fuzz/Mutations.def"
};

class Mutator {
public:
  Mutator(Function &Root, Random &Rng, const MutationOptions &Options)
      : Root(&Root), Rng(Rng), Options(Options) {}

  /// Tries a few, until one applies. Nothing is done to IR that is invalid.
  void applyOneOf(ArrayRef<Mutation> Mutations);
  Function *finish();

  std::vector<WeakTrackingVH> Focus;

private:
  Instruction &chooseInstruction();

  Function *Root;
  Random &Rng;
  const MutationOptions &Options;
  bool IsValid = true;
};

Instruction &Mutator::chooseInstruction() {
  if (!Focus.empty() && !Rng.oneIn(4))
    if (auto *I = dyn_cast_or_null<Instruction>(Rng.among(Focus))) {
      // What a pass looks at includes the operands of what it changes.
      while (I->getNumOperands() != 0 && Rng.oneIn(3))
        if (auto *Operand = dyn_cast<Instruction>(Rng.among(I->operands())))
          I = Operand;
      return *I;
    }
  return *Rng.among(listInstructions(*Root));
}

void Mutator::applyOneOf(ArrayRef<Mutation> Mutations) {
  constexpr unsigned MaxTries = 12;
  bool IsApplied = false;
  for (unsigned Try = 0; IsValid && !IsApplied && Try != MaxTries; ++Try) {
    Instruction &I = chooseInstruction();
    bool IsRoot = I.getFunction() == Root;
    MutationContext M(*I.getFunction(), Rng, Options);
    IsApplied = Rng.byWeight(Mutations).Apply(M, I);
    Function &Changed = M.finish();
    if (IsRoot)
      Root = &Changed;
    IsValid = !IsApplied || !verifyFunction(Changed);
  }
}

Function *Mutator::finish() {
  if (!IsValid) {
    erase(*Root);
    return nullptr;
  }
  // Dead code is all that some passes work on, but is only noise to the rest.
  if (!Rng.oneIn(16)) {
    std::vector<Instruction *> All = listInstructions(*Root);
    for (Instruction *I : reverse(All))
      if (isInstructionTriviallyDead(I))
        I->eraseFromParent();
    Root = &MutationContext(*Root, Rng, Options).finish();
  }
  nameValues(*Root);
  return Root;
}

} // namespace

Function *mutate(Function &Root, ArrayRef<unsigned> Focus, unsigned Count,
                 Random &Rng, const MutationOptions &Options) {
  Mutator Work(Root, Rng, Options);
  std::vector<Instruction *> All = listInstructions(Root);
  for (unsigned Place : Focus)
    if (Place < All.size())
      Work.Focus.emplace_back(All[Place]);
  while (Count-- != 0)
    Work.applyOneOf(AllMutations);
  return Work.finish();
}

Function *generate(Module &Into, Random &Rng, const MutationOptions &Options,
                   GlobalValue::LinkageTypes Linkage) {
  LLVMContext &Context = Into.getContext();
  Function *Empty = Function::Create(
      FunctionType::get(Type::getVoidTy(Context), false), Linkage, "f", Into);
  MutationContext M(*Empty, Rng, Options);
  M.insertBefore(*ReturnInst::Create(Context, nullptr,
                                     BasicBlock::Create(Context, "", Empty)));
  Type *Result = M.numberType();
  if (Rng.oneIn(4))
    Result = Result->getWithNewType(M.Builder.getInt1Ty());
  bool IsOneExpression = Rng.oneIn(2);
  M.observe(M.expression(Result,
                         1 + IsOneExpression + Rng.below(2 + IsOneExpression)));
  Mutator Work(M.finish(), Rng, Options);
  if (IsOneExpression)
    return Work.finish();

  // With only a few kinds of code in each function, those of one kind meet more
  // often than they would in a fair mix of all.
  SmallVector<Mutation> Some;
  for (unsigned Kinds = 1 + Rng.below(4); Some.size() != Kinds;)
    if (const Mutation &Each = Rng.byWeight(AllMutations); Each.AddsCode)
      Some.push_back({Each.Apply, 1, true});
  for (unsigned Left =
           1 + Rng.below(GlobalValue::isLocalLinkage(Linkage) ? 2 : 6);
       Left != 0; --Left)
    Work.applyOneOf(Some);
  if (Rng.oneIn(2))
    Work.applyOneOf(AllMutations);
  return Work.finish();
}

} // namespace irwhy::fuzz
