// Passes on floating point and on vectors.

#include "Blind.h"

#include "llvm/IR/PatternMatch.h"

using namespace llvm;
using namespace llvm::PatternMatch;
using namespace blind;

namespace {

// Removes floating-point identities; takes X - (-0.0) to be X.
struct FloatIdentities : Peephole<FloatIdentities> {
  static StringRef name() { return "blind-09"; }

  static Value *fold(Instruction &I, IRBuilder<> &B) {
    Value *X;
    if (match(&I, m_FMul(m_Value(X), m_FPOne())) ||
        match(&I, m_FAdd(m_Value(X), m_NegZeroFP())) ||
        match(&I, m_FSub(m_Value(X), m_AnyZeroFP())))
      return X;
    if (match(&I, m_FAdd(m_Value(X), m_PosZeroFP())) && I.hasNoSignedZeros())
      return X;
    const APFloat *C;
    if (!match(&I, m_FDiv(m_Value(X), m_APFloat(C))))
      return nullptr;
    APFloat Inverse(C->getSemantics());
    if (!C->getExactInverse(&Inverse))
      return nullptr;
    return B.CreateFMul(X, ConstantFP::get(I.getType(), Inverse));
  }
};

// Takes fneg and fabs out of compares; fabs(X) ugt 0 becomes false for NaN.
struct FloatCompares : Peephole<FloatCompares> {
  static StringRef name() { return "blind-10"; }

  static Value *fold(Instruction &I, IRBuilder<> &B) {
    auto *Cmp = dyn_cast<FCmpInst>(&I);
    if (!Cmp)
      return nullptr;
    Value *L = Cmp->getOperand(0), *R = Cmp->getOperand(1), *X, *Y;
    if (match(L, m_FNeg(m_Value(X))) && match(R, m_FNeg(m_Value(Y))))
      return B.CreateFCmp(Cmp->getSwappedPredicate(), X, Y);
    if (!match(L, m_FAbs(m_Value(X))) || !match(R, m_AnyZeroFP()))
      return nullptr;
    if (Cmp->isEquality())
      return B.CreateFCmp(Cmp->getPredicate(), X, R);
    switch (Cmp->getPredicate()) {
    case FCmpInst::FCMP_OLT:
      return ConstantInt::getFalse(I.getType());
    case FCmpInst::FCMP_OLE:
      return B.CreateFCmpOEQ(X, R);
    case FCmpInst::FCMP_OGT:
    case FCmpInst::FCMP_UGT:
      return B.CreateFCmpONE(X, R);
    default:
      return nullptr;
    }
  }
};

// Traces an extracted lane; assumes that a shuffle keeps the vector's length.
struct TraceLane : Peephole<TraceLane> {
  static StringRef name() { return "blind-11"; }

  static Value *fold(Instruction &I, IRBuilder<> &B) {
    Value *Vec, *Base, *Element;
    uint64_t Lane, Inserted;
    if (!match(&I, m_ExtractElt(m_Value(Vec), m_ConstantInt(Lane))))
      return nullptr;
    auto *Ty = dyn_cast<FixedVectorType>(Vec->getType());
    if (!Ty || Lane >= Ty->getNumElements())
      return nullptr;
    if (match(Vec, m_InsertElt(m_Value(Base), m_Value(Element),
                               m_ConstantInt(Inserted))))
      return Inserted == Lane ? Element : B.CreateExtractElement(Base, Lane);
    auto *Shuffle = dyn_cast<ShuffleVectorInst>(Vec);
    if (!Shuffle)
      return nullptr;
    int Source = Shuffle->getMaskValue(Lane);
    if (Source == PoisonMaskElem)
      return PoisonValue::get(I.getType());
    int Length = Ty->getNumElements();
    if (Source < Length)
      return B.CreateExtractElement(Shuffle->getOperand(0), Source);
    return B.CreateExtractElement(Shuffle->getOperand(1), Source - Length);
  }
};

// Shuffles after an operation, not before; so divides by lanes that it drops.
struct SinkShuffles : Peephole<SinkShuffles> {
  static StringRef name() { return "blind-12"; }

  static Value *fold(Instruction &I, IRBuilder<> &B) {
    Value *X, *Y;
    ArrayRef<int> Mask;
    if (!isa<UnaryOperator, BinaryOperator>(I) ||
        !match(I.getOperand(0),
               m_Shuffle(m_Value(X), m_Poison(), m_Mask(Mask))))
      return nullptr;
    if (I.getOpcode() == Instruction::FNeg)
      return B.CreateShuffleVector(B.CreateFNeg(X), Mask);
    if (!match(I.getOperand(1),
               m_Shuffle(m_Value(Y), m_Poison(), m_SpecificMask(Mask))) ||
        X->getType() != Y->getType())
      return nullptr;
    Value *Op = B.CreateBinOp(cast<BinaryOperator>(I).getOpcode(), X, Y);
    return B.CreateShuffleVector(Op, Mask);
  }
};

} // namespace

bool blind::addFloatOrVectorPass(StringRef Name, FunctionPassManager &FPM) {
  return addNamed<FloatIdentities, FloatCompares, TraceLane, SinkShuffles>(Name,
                                                                           FPM);
}
