// Passes on branches, phis and loops.

#include "Blind.h"

#include "llvm/Analysis/AliasAnalysis.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/PatternMatch.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"

using namespace llvm;
using namespace llvm::PatternMatch;
using namespace blind;

namespace {

// Turns a short if-then into selects; speculates signed division by -1.
struct FlattenIf : PassInfoMixin<FlattenIf> {
  static StringRef name() { return "blind-16"; }

  PreservedAnalyses run(Function &F, FunctionAnalysisManager &) {
    bool Changed = EliminateUnreachableBlocks(F);
    for (BasicBlock &BB : F) {
      auto *Br = dyn_cast<BranchInst>(BB.getTerminator());
      if (Br && Br->isConditional())
        Changed |= flatten(*Br, 0) || flatten(*Br, 1);
    }
    return preservedUnless(Changed);
  }

  static bool canSpeculate(const Instruction &I) {
    if (I.isIntDivRem()) {
      auto *Divisor = dyn_cast<ConstantInt>(I.getOperand(1));
      return Divisor && !Divisor->isZero();
    }
    return isa<BinaryOperator, CmpInst, CastInst, SelectInst, BranchInst>(I);
  }

  static bool flatten(BranchInst &Br, unsigned Side) {
    constexpr unsigned MaxInstructions = 5;
    BasicBlock *Head = Br.getParent();
    BasicBlock *Then = Br.getSuccessor(Side), *Join = Br.getSuccessor(1 - Side);
    if (Then->getSinglePredecessor() != Head ||
        Then->getSingleSuccessor() != Join || Then->hasAddressTaken() ||
        Then->size() > MaxInstructions || !all_of(*Then, canSpeculate))
      return false;
    Head->splice(Br.getIterator(), Then, Then->begin(),
                 Then->getTerminator()->getIterator());
    IRBuilder<> B(&Br);
    for (PHINode &Phi : Join->phis()) {
      Value *IfTrue = Phi.getIncomingValueForBlock(Then);
      Value *IfFalse = Phi.getIncomingValueForBlock(Head);
      if (Side == 1)
        std::swap(IfTrue, IfFalse);
      Phi.setIncomingValueForBlock(
          Head, B.CreateSelect(Br.getCondition(), IfTrue, IfFalse));
    }
    B.CreateBr(Join);
    Br.eraseFromParent();
    DeleteDeadBlock(Then);
    return true;
  }
};

// Removes phis of one value; past a poison input, that value may not dominate.
struct RemoveTrivialPhis : Peephole<RemoveTrivialPhis> {
  static StringRef name() { return "blind-17"; }

  static Value *fold(Instruction &I, IRBuilder<> &) {
    auto *Phi = dyn_cast<PHINode>(&I);
    if (!Phi)
      return nullptr;
    Value *Common = nullptr;
    for (Value *Incoming : Phi->incoming_values()) {
      if (Incoming == Phi || isa<PoisonValue>(Incoming))
        continue;
      if (Common && Common != Incoming)
        return nullptr;
      Common = Incoming;
    }
    return Common ? Common : PoisonValue::get(I.getType());
  }
};

// Propagates what a branch or switch tested; two cases may share a block.
struct PropagateConditions : PassInfoMixin<PropagateConditions> {
  static StringRef name() { return "blind-18"; }

  PreservedAnalyses run(Function &F, FunctionAnalysisManager &FAM) {
    DominatorTree &DT = FAM.getResult<DominatorTreeAnalysis>(F);
    bool Changed = false;
    for (BasicBlock &BB : F) {
      if (!DT.isReachableFromEntry(&BB))
        continue;
      auto Assume = [&](Value *V, Constant *C, BasicBlock *Dest) {
        if (isa<Constant>(V) || Dest->getUniquePredecessor() != &BB)
          return;
        for (Use &U : make_early_inc_range(V->uses())) {
          auto *User = cast<Instruction>(U.getUser());
          auto *Phi = dyn_cast<PHINode>(User);
          if (DT.dominates(Dest, Phi ? Phi->getIncomingBlock(U)
                                     : User->getParent())) {
            U.set(C);
            Changed = true;
          }
        }
      };
      Value *Cond;
      BasicBlock *IfTrue, *IfFalse;
      if (auto *Switch = dyn_cast<SwitchInst>(BB.getTerminator())) {
        for (auto Case : Switch->cases())
          if (Case.getCaseSuccessor() != Switch->getDefaultDest())
            Assume(Switch->getCondition(), Case.getCaseValue(),
                   Case.getCaseSuccessor());
      } else if (match(BB.getTerminator(),
                       m_Br(m_Value(Cond), IfTrue, IfFalse)) &&
                 IfTrue != IfFalse) {
        Assume(Cond, ConstantInt::getTrue(F.getContext()), IfTrue);
        Assume(Cond, ConstantInt::getFalse(F.getContext()), IfFalse);
      }
    }
    return preservedUnless(Changed);
  }
};

// Hoists loop invariants; takes one identified object to rule out aliasing.
struct HoistInvariants : PassInfoMixin<HoistInvariants> {
  static StringRef name() { return "blind-19"; }

  PreservedAnalyses run(Function &F, FunctionAnalysisManager &FAM) {
    bool Changed = false;
    for (Loop *L : FAM.getResult<LoopAnalysis>(F).getLoopsInPreorder()) {
      BasicBlock *Preheader = L->getLoopPreheader();
      if (!Preheader)
        continue;
      for (BasicBlock *BB : L->blocks()) {
        for (Instruction &I : make_early_inc_range(*BB)) {
          if (!L->hasLoopInvariantOperands(&I) || !canHoist(I, *L))
            continue;
          I.moveBefore(Preheader->getTerminator()->getIterator());
          Changed = true;
        }
      }
    }
    return preservedUnless(Changed);
  }

  static bool canHoist(const Instruction &I, const Loop &L) {
    if (isa<BinaryOperator, CmpInst, CastInst, GetElementPtrInst>(I))
      return isSafeToSpeculativelyExecute(&I);
    auto *Load = dyn_cast<LoadInst>(&I);
    if (!Load || !Load->isSimple() ||
        !isGuaranteedToExecuteForEveryIteration(Load, &L))
      return false;
    for (const BasicBlock *BB : L.blocks())
      for (const Instruction &Other : *BB)
        if (mayClobber(Other, *Load))
          return false;
    return true;
  }

  static bool mayClobber(const Instruction &I, const LoadInst &Load) {
    auto *Store = dyn_cast<StoreInst>(&I);
    if (!Store || !Store->isSimple())
      return I.mayWriteToMemory();
    const Value *Read = getUnderlyingObject(Load.getPointerOperand());
    const Value *Written = getUnderlyingObject(Store->getPointerOperand());
    return Read == Written ||
           (!isIdentifiedObject(Read) && !isIdentifiedObject(Written));
  }
};

// Computes a counter's value after its loop; forgets that the body runs once.
struct ComputeExitValues : PassInfoMixin<ComputeExitValues> {
  static StringRef name() { return "blind-20"; }

  PreservedAnalyses run(Function &F, FunctionAnalysisManager &FAM) {
    bool Changed = false;
    for (Loop *L : FAM.getResult<LoopAnalysis>(F).getLoopsInPreorder())
      Changed |= rewrite(*L);
    return preservedUnless(Changed);
  }

  static bool rewrite(Loop &L) {
    BasicBlock *Entry = L.getLoopPredecessor(), *Latch = L.getLoopLatch();
    if (!Entry || !Latch || L.getExitingBlock() != Latch ||
        !isa<BranchInst>(Entry->getTerminator()))
      return false;
    CmpPredicate Pred;
    Instruction *Next;
    Value *Limit, *Counter;
    BasicBlock *IfTrue, *IfFalse;
    if (!match(Latch->getTerminator(),
               m_Br(m_ICmp(Pred, m_Instruction(Next), m_Value(Limit)), IfTrue,
                    IfFalse)) ||
        !match(Next, m_Add(m_Value(Counter), m_One())) ||
        !L.isLoopInvariant(Limit))
      return false;
    auto *Phi = dyn_cast<PHINode>(Counter);
    if (!Phi || Phi->getParent() != L.getHeader() ||
        Phi->getIncomingValueForBlock(Latch) != Next)
      return false;
    CmpInst::Predicate Continue = Pred;
    if (IfTrue != L.getHeader())
      Continue = CmpInst::getInversePredicate(Continue);
    if (Continue != CmpInst::ICMP_NE && !ICmpInst::isLT(Continue))
      return false;
    auto IsOutside = [&](Use &U) {
      return !L.contains(cast<Instruction>(U.getUser()));
    };
    if (none_of(Next->uses(), IsOutside))
      return false;
    Value *Final = Limit;
    if (Continue != CmpInst::ICMP_NE) {
      IRBuilder<> B(Entry->getTerminator());
      Final = B.CreateBinaryIntrinsic(
          CmpInst::isSigned(Continue) ? Intrinsic::smax : Intrinsic::umax,
          Phi->getIncomingValueForBlock(Entry), Limit);
    }
    Next->replaceUsesWithIf(Final, IsOutside);
    return true;
  }
};

} // namespace

bool blind::addControlFlowPass(StringRef Name, FunctionPassManager &FPM) {
  return addNamed<FlattenIf, RemoveTrivialPhis, PropagateConditions,
                  HoistInvariants, ComputeExitValues>(Name, FPM);
}
