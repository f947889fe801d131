// What all floating-point operations share: the fast-math flags, and which NaN
// one may give.

#ifndef IRWHY_REFINE_SMT_ENCODE_FLOATOPERATION_H
#define IRWHY_REFINE_SMT_ENCODE_FLOATOPERATION_H

#include "refine/smt/encode/Encoder.h"

namespace irwhy::refine::smt {

Term signMask(const Term &Bits);
/// Zero is the natural choice.
Term choose(Encoder &E, StringRef What, const Term &Subject, unsigned Width);

/// The operands and the result of one floating-point operation.
class FloatOperation {
public:
  FloatOperation(Encoder &E, const Value &Op, Type *Ty, LaneOperands Given);

  Term operator[](size_t Index) const { return floatOf(bits(Index), Ty); }
  const Term &bits(size_t Index) const { return In[Index].Bits; }
  Term is(size_t Index, llvm::FPClassTest Classes) const {
    return isOfClass(bits(Index), Ty, Classes);
  }
  Term number(const llvm::APFloat &Value) const {
    return floatOf(E.Z.number(Value.bitcastToAPInt()), Ty);
  }
  /// For arithmetic, which chooses its NaN.
  SymScalar yield(const Term &Float, Type *To = nullptr, bool Quiets = false);
  /// For an operation that only moves bits.
  SymScalar yieldBits(const Term &Bits, Type *To = nullptr);
  SymScalar yieldInteger(const Term &Bits) const { return derive(Bits, In); }

private:
  Term floatOf(const Term &Bits, Type *Of) const;
  void applyDenormalMode(const Value &Op, llvm::DenormalMode Mode);
  void applyFlags(SymScalar &Number, Type *Of, bool MayFlipZero);
  Term propagate(size_t Index, Type *To) const;
  Term mayGive(const Term &NaN, Type *To, bool Quiets) const;

  Encoder &E;
  llvm::FastMathFlags Flags;
  Type *Ty;
  SymValue In;
  bool MayFlushResult = false;
};

} // namespace irwhy::refine::smt

#endif
