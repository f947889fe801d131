// Poison from a flag that known operands break, or from a shift by too much.

#include "check/AbstractInterpreter.h"
#include "exec/semantics/Semantics.h"
#include "llvm/IR/Instructions.h"
#include "llvm/IR/Operator.h"

using namespace llvm;

namespace irwhy::check {
namespace {

class FlagsRule final : public Rule {
public:
  using Rule::Rule;

  void onResult(const Instruction &I, AbstractValue &Result) override {
    if (const auto *Address = dyn_cast<GEPOperator>(&I))
      return checkAddress(*Address, Result);
    if (!I.isShift() && !I.hasPoisonGeneratingFlags())
      return;
    AbstractValue Left = Interp.valueOf(*I.getOperand(0)),
                  Right = Interp.valueOf(*I.getOperand(I.getNumOperands() - 1));
    exec::Origin MadeBy{.Kind = Code::BrokenFlag, .At = &I};
    const APInt *A = Left.integer(), *B = Right.integer();
    if (const auto *Amounts =
            I.isShift() ? dyn_cast<Constant>(I.getOperand(1)) : nullptr;
        Amounts && I.getType()->isVectorTy())
      B = AbstractValue::number(Amounts->getSplatValue()).integer();
    if (I.isShift() && B && B->uge(B->getBitWidth()))
      MadeBy.Kind = Code::OversizedShift;
    else if (A && B)
      MadeBy.Reason = brokenIntegerFlag(I, *A, *B);
    else if (isa<FPMathOperator>(I))
      MadeBy.Reason =
          brokenFloatFlag(I, {Left.Number, Right.Number, Result.Number});
    if (MadeBy.Kind == Code::BrokenFlag && MadeBy.Reason.empty())
      return;
    if (B && B->getBitWidth() <= 64) {
      MadeBy.Width = B->getBitWidth();
      MadeBy.Left = A ? A->getZExtValue() : 0;
      MadeBy.Right = B->getZExtValue();
    }
    Result = AbstractValue::poison(Interp.record(MadeBy));
  }

private:
  void checkAddress(const GEPOperator &Address, AbstractValue &Result) {
    AbstractValue Base = Interp.valueOf(*Address.getPointerOperand());
    if (!Address.isInBounds() || !Result.Offset ||
        Result.Offset == Base.Offset || Result.MadeBy)
      return;
    const Object &Target = *Result.Target;
    if (Target.What == Object::Kind::Null ||
        (Target.Size && uint64_t(*Result.Offset) > *Target.Size))
      Result.MadeBy = &Interp.record({.Kind = Code::BrokenFlag,
                                      .Reason = "inbounds",
                                      .At = &Address,
                                      .Subject = Target.Site});
  }

  static std::string_view brokenIntegerFlag(const Instruction &I,
                                            const APInt &A, const APInt &B) {
    if (I.isBinaryOp())
      return I.isIntDivRem() && B.isZero()
                 ? ""
                 : exec::findBrokenFlag(I, I.getOpcode(), A, B);
    unsigned Width = I.getType()->getScalarSizeInBits();
    switch (I.getOpcode()) {
    case Instruction::Trunc:
      return I.hasNoSignedWrap() && !A.isSignedIntN(Width) ? "nsw"
             : I.hasNoUnsignedWrap() && !A.isIntN(Width)   ? "nuw"
                                                           : "";
    case Instruction::ZExt:
    case Instruction::UIToFP:
      return A.isNegative() ? "nneg" : "";
    case Instruction::ICmp:
      return A.isNegative() != B.isNegative() ? "samesign" : "";
    default:
      return "";
    }
  }

  static std::string_view brokenFloatFlag(const Instruction &I,
                                          ArrayRef<const Constant *> Values) {
    for (const Constant *Each : Values) {
      const auto *Real = dyn_cast_or_null<ConstantFP>(Each);
      if (Real && Real->isNaN() && I.hasNoNaNs())
        return "nnan";
      if (Real && Real->isInfinity() && I.hasNoInfs())
        return "ninf";
    }
    return "";
  }
};

} // namespace

std::unique_ptr<Rule> makeFlagsRule(AbstractInterpreter &Interp) {
  return std::make_unique<FlagsRule>(Interp);
}

} // namespace irwhy::check
