// Passes on integer arithmetic, casts, selects and intrinsics.

#include "Blind.h"

#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/PatternMatch.h"

using namespace llvm;
using namespace llvm::PatternMatch;
using namespace blind;

namespace {

// Merges (X op C1) op C2; keeps nsw even when C1 + C2 overflows.
struct MergeConstants : Peephole<MergeConstants> {
  static StringRef name() { return "blind-01"; }

  static Value *fold(Instruction &I, IRBuilder<> &B) {
    Value *X;
    const APInt *C1, *C2;
    Type *Ty = I.getType();
    if (match(&I, m_Xor(m_Xor(m_Value(X), m_APInt(C1)), m_APInt(C2))))
      return B.CreateXor(X, ConstantInt::get(Ty, *C1 ^ *C2));
    if (match(&I, m_Mul(m_Mul(m_Value(X), m_APInt(C1)), m_APInt(C2))))
      return B.CreateMul(X, ConstantInt::get(Ty, *C1 * *C2));
    if (!match(&I, m_Add(m_Add(m_Value(X), m_APInt(C1)), m_APInt(C2))))
      return nullptr;
    auto *Inner = cast<OverflowingBinaryOperator>(I.getOperand(0));
    return B.CreateAdd(X, ConstantInt::get(Ty, *C1 + *C2), "",
                       I.hasNoUnsignedWrap() && Inner->hasNoUnsignedWrap(),
                       I.hasNoSignedWrap() && Inner->hasNoSignedWrap());
  }
};

// Turns powers of two into shifts; keeps nsw on a mul by the sign bit.
struct ReduceStrength : Peephole<ReduceStrength> {
  static StringRef name() { return "blind-02"; }

  static Value *fold(Instruction &I, IRBuilder<> &B) {
    Value *X;
    const APInt *C;
    if (!match(&I, m_BinOp(m_Value(X), m_APInt(C))) || !C->isPowerOf2())
      return nullptr;
    uint64_t Log = C->logBase2();
    switch (I.getOpcode()) {
    case Instruction::Mul:
      return B.CreateShl(X, Log, "", I.hasNoUnsignedWrap(),
                         I.hasNoSignedWrap());
    case Instruction::UDiv:
      return B.CreateLShr(X, Log, "", I.isExact());
    case Instruction::URem:
      return B.CreateAnd(X, *C - 1);
    case Instruction::SDiv:
      if (!I.isExact() || C->isNegative())
        return nullptr;
      return B.CreateAShr(X, Log, "", true);
    default:
      return nullptr;
    }
  }
};

// Merges two shifts; takes shifting out every bit to give 0 for ashr too.
struct MergeShifts : Peephole<MergeShifts> {
  static StringRef name() { return "blind-03"; }

  static Value *fold(Instruction &I, IRBuilder<> &B) {
    Value *X;
    const APInt *C1, *C2;
    if (!match(&I, m_Shift(m_Shift(m_Value(X), m_APInt(C1)), m_APInt(C2))))
      return nullptr;
    Type *Ty = I.getType();
    unsigned Width = Ty->getScalarSizeInBits();
    if (C1->uge(Width) || C2->uge(Width))
      return nullptr;
    auto Outer = cast<BinaryOperator>(I).getOpcode();
    unsigned Inner = cast<Operator>(I.getOperand(0))->getOpcode();
    if (Inner == Instruction::Shl && Outer == Instruction::LShr && *C1 == *C2)
      return B.CreateAnd(X, APInt::getAllOnes(Width).lshr(*C1));
    if (Inner != Outer)
      return nullptr;
    uint64_t Total = C1->getZExtValue() + C2->getZExtValue();
    if (Total >= Width)
      return Constant::getNullValue(Ty);
    return B.CreateBinOp(Outer, X, ConstantInt::get(Ty, Total));
  }
};

// Cancels Z in (X op Z) cmp (Y op Z); reads the flags of the left side only.
struct CancelInCompare : Peephole<CancelInCompare> {
  static StringRef name() { return "blind-04"; }

  static Value *fold(Instruction &I, IRBuilder<> &B) {
    auto *Cmp = dyn_cast<ICmpInst>(&I);
    if (!Cmp)
      return nullptr;
    auto *L = dyn_cast<BinaryOperator>(Cmp->getOperand(0));
    auto *R = dyn_cast<BinaryOperator>(Cmp->getOperand(1));
    if (!L || !R || L->getOpcode() != R->getOpcode() ||
        L->getOperand(1) != R->getOperand(1) || !cancels(*Cmp, *L))
      return nullptr;
    return B.CreateICmp(Cmp->getPredicate(), L->getOperand(0),
                        R->getOperand(0));
  }

  static bool cancels(const ICmpInst &Cmp, const BinaryOperator &Op) {
    switch (Op.getOpcode()) {
    case Instruction::Xor:
      return Cmp.isEquality();
    case Instruction::Add:
    case Instruction::Sub:
      return Cmp.isEquality() ||
             (Cmp.isSigned() ? Op.hasNoSignedWrap() : Op.hasNoUnsignedWrap());
    default:
      return false;
    }
  }
};

// Clears constant bits that a mask hides; edits an operand with other users.
struct ShrinkMaskedConstant : Peephole<ShrinkMaskedConstant> {
  static StringRef name() { return "blind-05"; }

  static Value *fold(Instruction &I, IRBuilder<> &B) {
    BinaryOperator *Op;
    const APInt *Mask, *C;
    if (!match(&I, m_And(m_BinOp(Op), m_APInt(Mask))) ||
        !Op->isBitwiseLogicOp() || !match(Op->getOperand(1), m_APInt(C)))
      return nullptr;
    APInt Visible = *C & *Mask;
    if (Op->getOpcode() == Instruction::And)
      return B.CreateAnd(Op->getOperand(0), Visible);
    if (Visible.isZero())
      return B.CreateAnd(Op->getOperand(0), *Mask);
    if (Visible == *C)
      return nullptr;
    Op->setOperand(1, ConstantInt::get(I.getType(), Visible));
    return &I;
  }
};

// Compares before extending; for sext, tests that a constant fits unsigned.
struct NarrowCompare : Peephole<NarrowCompare> {
  static StringRef name() { return "blind-06"; }

  static Value *fold(Instruction &I, IRBuilder<> &B) {
    auto *Cmp = dyn_cast<ICmpInst>(&I);
    if (!Cmp || !isa<ZExtInst, SExtInst>(Cmp->getOperand(0)))
      return nullptr;
    auto *Ext = cast<CastInst>(Cmp->getOperand(0));
    Value *Narrow = narrow(Cmp->getOperand(1), *Ext);
    if (!Narrow)
      return nullptr;
    return B.CreateICmp(isa<ZExtInst>(Ext) ? Cmp->getUnsignedPredicate()
                                           : Cmp->getPredicate(),
                        Ext->getOperand(0), Narrow);
  }

  static Value *narrow(Value *V, const CastInst &Like) {
    Type *Ty = Like.getSrcTy();
    auto *Ext = dyn_cast<CastInst>(V);
    if (Ext && Ext->getOpcode() == Like.getOpcode() && Ext->getSrcTy() == Ty)
      return Ext->getOperand(0);
    const APInt *C;
    unsigned Width = Ty->getScalarSizeInBits();
    if (match(V, m_APInt(C)) && C->isIntN(Width))
      return ConstantInt::get(Ty, C->trunc(Width));
    return nullptr;
  }
};

// Turns selects into and/or; forgets that a range check's bound may be poison.
struct SelectToLogic : Peephole<SelectToLogic> {
  static StringRef name() { return "blind-07"; }

  static Value *fold(Instruction &I, IRBuilder<> &B) {
    Value *Cond, *T, *F;
    if (!match(&I, m_Select(m_Value(Cond), m_Value(T), m_Value(F))))
      return nullptr;
    if (T == F)
      return T;
    if (Cond->getType() != I.getType())
      return nullptr;
    if (match(F, m_Zero()) && addsNoPoison(T, Cond))
      return B.CreateAnd(Cond, T);
    if (match(T, m_One()) && addsNoPoison(F, Cond))
      return B.CreateOr(Cond, F);
    return nullptr;
  }

  static bool addsNoPoison(Value *Arm, Value *Cond) {
    if (isGuaranteedNotToBePoison(Arm))
      return true;
    auto *First = dyn_cast<ICmpInst>(Cond);
    auto *Second = dyn_cast<ICmpInst>(Arm);
    return First && Second && !Second->hasSameSign() &&
           First->getOperand(0) == Second->getOperand(0);
  }
};

// Expands intrinsics; fshl by a multiple of the width shifts by the width.
struct ExpandIntrinsics : Peephole<ExpandIntrinsics> {
  static StringRef name() { return "blind-08"; }

  static Value *fold(Instruction &I, IRBuilder<> &B) {
    if (auto *MinMax = dyn_cast<MinMaxIntrinsic>(&I)) {
      Value *L = B.CreateFreeze(MinMax->getLHS());
      Value *R = B.CreateFreeze(MinMax->getRHS());
      return B.CreateSelect(B.CreateICmp(MinMax->getPredicate(), L, R), L, R);
    }
    Value *X, *Y;
    if (match(&I, m_Intrinsic<Intrinsic::abs>(m_Value(X)))) {
      X = B.CreateFreeze(X);
      Value *IsNegative = B.CreateIsNeg(X);
      return B.CreateSelect(IsNegative, B.CreateNeg(X), X);
    }
    const APInt *C;
    if (!match(&I, m_FShl(m_Value(X), m_Value(Y), m_APInt(C))))
      return nullptr;
    uint64_t Width = C->getBitWidth();
    uint64_t Amount = C->urem(Width);
    Value *High = B.CreateShl(X, Amount);
    return B.CreateOr(High, B.CreateLShr(Y, Width - Amount));
  }
};

} // namespace

bool blind::addIntegerPass(StringRef Name, FunctionPassManager &FPM) {
  return addNamed<MergeConstants, ReduceStrength, MergeShifts, CancelInCompare,
                  ShrinkMaskedConstant, NarrowCompare, SelectToLogic,
                  ExpandIntrinsics>(Name, FPM);
}
