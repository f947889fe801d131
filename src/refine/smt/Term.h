// Formulas over bits. Z3 is seen only by the files in z3/.
//
// Equal terms are one object, and constants are folded as terms are built. So
// what two versions compute in the same way is seen to be equal at no cost.

#ifndef IRWHY_REFINE_SMT_TERM_H
#define IRWHY_REFINE_SMT_TERM_H

#include "support/LLVM.h"
#include "llvm/ADT/APFloat.h"
#include "llvm/ADT/Twine.h"
#include <optional>

// NOLINTBEGIN(bugprone-reserved-identifier,readability-identifier-naming)
struct _Z3_ast;
struct _Z3_context;
// NOLINTEND(bugprone-reserved-identifier,readability-identifier-naming)

namespace irwhy::refine::smt {

class Term;

/// Makes the leaves of terms. Nothing is ever freed, as a worker ends with its
/// job.
class Context {
public:
  /// The width that stands for a truth value.
  static constexpr unsigned Truth = 0;

  static Context create();

  Term truth(bool Holds) const;
  Term number(const APInt &Bits) const;
  Term number(unsigned Width, uint64_t Bits) const;
  /// The same name gives the same variable.
  Term variable(const Twine &Name, unsigned Width) const;
  /// Applies a function of which nothing is known but that it is one.
  Term apply(const Twine &Name, ArrayRef<Term> Operands, unsigned Width) const;

private:
  friend class Term;
  friend struct Native;

  _Z3_context *Raw = nullptr;
};

/// A truth value, a vector of bits, or between asFloat() and floatBits(), a
/// float.
class Term {
public:
  struct Selection;

  Term() = default;
  bool isNull() const { return !Raw; }

  Context context() const { return Owner; }
  /// It is the same in every run.
  unsigned id() const;
  bool is(const Term &Other) const { return Raw == Other.Raw; }
  bool isTrue() const;
  bool isFalse() const;
  std::optional<APInt> constant() const;
  unsigned width() const;
  /// A number of the same width.
  Term like(int64_t Bits) const;

  /// Whether it is a variable, or applies an unknown function.
  bool isUnknown() const;
  SmallVector<Term, 3> operands() const;
  std::optional<Selection> asSelection() const;
  /// Terms of which it is the `or`, as many as is plain to see.
  std::vector<Term> disjuncts() const;
  /// How far it is from \p Other, if that is plain to see.
  std::optional<APInt> distanceFrom(const Term &Other) const;
  Term substitute(ArrayRef<Term> From, ArrayRef<Term> To) const;

  Term operator!() const;
  Term operator&&(const Term &Other) const;
  Term operator||(const Term &Other) const;
  Term implies(const Term &Other) const { return !*this || Other; }
  Term select(const Term &IfTrue, const Term &IfFalse) const;
  /// One bit.
  Term asBit() const;

  Term operator+(const Term &Other) const;
  Term operator+(int64_t Bits) const { return *this + like(Bits); }
  Term operator-(const Term &Other) const;
  Term operator-() const { return like(0) - *this; }
  Term operator*(const Term &Other) const;
  Term operator&(const Term &Other) const;
  Term operator|(const Term &Other) const;
  Term operator^(const Term &Other) const;
  Term operator~() const { return *this ^ like(-1); }
  /// A shift by the width or more shifts everything out.
  Term shl(const Term &Amount) const;
  Term lshr(const Term &Amount) const;
  Term ashr(const Term &Amount) const;
  Term divide(const Term &Divisor, bool Signed) const;
  Term remainder(const Term &Divisor, bool Signed) const;

  Term eq(const Term &Other) const;
  Term ne(const Term &Other) const { return !eq(Other); }
  Term less(const Term &Other, bool Signed = false) const;
  Term atMost(const Term &Other, bool Signed = false) const {
    return !Other.less(*this, Signed);
  }
  Term isZero() const { return eq(like(0)); }
  Term bit(unsigned Index) const { return !extract(Index, 1).isZero(); }
  Term isNegative() const { return bit(width() - 1); }

  Term extract(unsigned Lowest, unsigned Width) const;
  /// With \p Low below it.
  Term concat(const Term &Low) const;
  Term resize(unsigned Width, bool Signed = false) const;

  // z3/Float.cpp. What is rounded goes to the nearest even, unless it says.
  enum class FloatOp : uint8_t { Add, Sub, Mul, Div, Sqrt, FusedMulAdd };

  Term asFloat(const llvm::fltSemantics &Format) const;
  /// Unspecified for a NaN.
  Term floatBits() const;
  static Term compute(FloatOp Which, ArrayRef<Term> Floats);
  Term roundToWhole(llvm::RoundingMode Mode) const;
  Term convertFloat(const llvm::fltSemantics &Format) const;
  Term integerToFloat(const llvm::fltSemantics &Format, bool Signed) const;
  /// Rounds toward zero. Unspecified if the result does not fit.
  Term floatToInteger(unsigned Width, bool Signed) const;
  Term floatIsNaN() const;
  Term floatEquals(const Term &Other) const;
  Term floatLess(const Term &Other) const;

private:
  friend struct Native;

  Context Owner;
  _Z3_ast *Raw = nullptr;
};

struct Term::Selection {
  Term Condition, IfTrue, IfFalse;
};

inline void operator&=(Term &Both, const Term &Other) { Both = Both && Other; }
inline void operator|=(Term &Either, const Term &Other) {
  Either = Either || Other;
}

} // namespace irwhy::refine::smt

#endif
