// Adds a loop with a counter and an accumulator, which may go through arrays.
// It runs a few dozen times at most, or through all of a narrow counter.

#include "fuzz/Operations.h"

using namespace llvm;

namespace irwhy::fuzz {

namespace {

struct Counting {
  Value *Start, *End;
  int Step;
  CmpInst::Predicate GoesOn;
};

} // namespace

static Value *chooseBound(MutationContext &M, Type *Ty) {
  constexpr unsigned Most = 63;
  if (Ty->getIntegerBitWidth() <= 8)
    return M.Rng.oneIn(3) ? M.constant(Ty) : M.variable(Ty);
  if (M.Rng.oneIn(3))
    return ConstantInt::get(Ty, M.Rng.below(M.Rng.oneIn(2) ? 6 : Most));
  return M.Rng.oneIn(3) ? M.variable(Ty)
                        : M.Builder.CreateAnd(M.variable(Ty), Most);
}

static Counting chooseCounting(MutationContext &M, Type *Ty) {
  static constexpr int Steps[] = {1, 1, 1, 1, 1, 2, 3, 4};
  static constexpr CmpInst::Predicate Upward[] = {
      CmpInst::ICMP_ULT, CmpInst::ICMP_ULT, CmpInst::ICMP_SLT,
      CmpInst::ICMP_SLT, CmpInst::ICMP_NE,  CmpInst::ICMP_ULE,
      CmpInst::ICMP_SLE};
  Counting Up{M.Rng.oneIn(4) ? chooseBound(M, Ty)
                             : ConstantInt::get(Ty, M.Rng.oneIn(4)),
              chooseBound(M, Ty), M.Rng.among(Steps), M.Rng.among(Upward)};
  return M.Rng.oneIn(4) ? Counting{Up.End, Up.Start, -Up.Step,
                                   CmpInst::getSwappedPredicate(Up.GoesOn)}
                        : Up;
}

static Value *elementAt(MutationContext &M, Type *Ty, Value *Counter) {
  if (M.Rng.oneIn(4))
    return M.address(Ty);
  if (M.Rng.oneIn(4))
    Counter =
        M.Builder.CreateAdd(Counter, M.constantFor(Instruction::GetElementPtr,
                                                   1, Counter->getType()));
  return M.Builder.CreateInBoundsGEP(Ty, M.variable(M.Builder.getPtrTy()),
                                     Counter);
}

/// Returns the accumulator's next value.
static Value *createBody(MutationContext &M, PHINode *Counter, PHINode *Sum) {
  Type *Ty = Sum->getType();
  M.Preferred = Counter;
  bool HasArrays = M.Options.HasPointers;
  Value *Term = HasArrays && M.Rng.oneIn(2)
                    ? M.Builder.CreateLoad(Ty, elementAt(M, Ty, Counter))
                    : M.expression(Ty, M.Rng.below(3));
  M.Preferred = Term;
  if (HasArrays && M.Rng.oneIn(2)) {
    Value *Stored =
        M.Rng.oneIn(4) ? M.constant(Ty) : M.expression(Ty, M.Rng.below(2));
    M.Builder.CreateStore(Stored, elementAt(M, Ty, Counter));
  }
  if (M.Rng.oneIn(4)) {
    Value *Condition = M.expression(M.Builder.getInt1Ty(), 1);
    return M.Builder.CreateSelect(Condition, M.expression(Ty, 0), Sum);
  }
  const Operation &Combine = M.Rng.among(operationsOn(Ty));
  return Combine.Arity == 2 ? Combine.create(M, {Sum, Term}) : Term;
}

bool addLoop(MutationContext &M, Instruction &I) {
  IRBuilderBase &Builder = M.Builder;
  M.insertBefore(I);
  Instruction &Next = *Builder.GetInsertPoint();
  Type *CounterTy = M.integerType(), *SumTy = M.numberType();
  if (CounterTy->getIntegerBitWidth() < 4)
    return false;
  auto [Start, End, Step, GoesOn] = chooseCounting(M, CounterTy);
  Value *First = M.Rng.oneIn(2) ? M.constant(SumTy) : M.variable(SumTy);

  BasicBlock *Before = Next.getParent(),
             *Header = Before->splitBasicBlock(&Next),
             *Body = M.Rng.oneIn(3) ? Header->splitBasicBlock(&Next) : Header,
             *Exit = Body->splitBasicBlock(&Next);
  auto EndWith = [&](BasicBlock *Block, Value *Tested, BasicBlock *IfTrue) {
    M.insertBefore(Block->back());
    Builder.CreateCondBr(Builder.CreateICmp(GoesOn, Tested, End), IfTrue, Exit);
    Block->back().eraseFromParent();
  };
  M.insertBefore(Header->back());
  PHINode *Counter = Builder.CreatePHI(CounterTy, 2),
          *Sum = Builder.CreatePHI(SumTy, 2);
  M.insertBefore(Body->back());
  Value *NextSum = createBody(M, Counter, Sum);
  auto *NextCounter = cast<Instruction>(
      Builder.CreateAdd(Counter, ConstantInt::getSigned(CounterTy, Step)));
  if (M.Rng.oneIn(2))
    changeFlag(M, *NextCounter);
  Counter->addIncoming(Start, Before);
  Counter->addIncoming(NextCounter, Body);
  Sum->addIncoming(First, Before);
  Sum->addIncoming(NextSum, Body);

  bool WantsCounter = M.Rng.oneIn(4);
  Value *Result = WantsCounter ? Counter : Sum;
  if (Body != Header) {
    Body->back().setSuccessor(0, Header);
    EndWith(Header, Counter, Body);
  } else {
    EndWith(Body, M.Rng.oneIn(4) ? Counter : NextCounter, Header);
    Result = WantsCounter ? NextCounter : NextSum;
    // As after rotation, a guard keeps the loop from running even once.
    if (M.Rng.oneIn(2)) {
      EndWith(Before, Start, Header);
      M.insertBefore(Next);
      PHINode *Last = Builder.CreatePHI(Result->getType(), 2);
      Last->addIncoming(Result, Body);
      Last->addIncoming(WantsCounter ? Start : First, Before);
      Result = Last;
    }
  }
  M.insertBefore(Next);
  M.observe(Result);
  return true;
}

} // namespace irwhy::fuzz
