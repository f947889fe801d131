// Z3's floats, which have one NaN only.

#include "refine/smt/z3/Native.h"

using namespace llvm;

namespace irwhy::refine::smt {

static Z3_sort sortOf(Context Z, const fltSemantics &Format) {
  unsigned Precision = APFloat::semanticsPrecision(Format);
  return callZ3(Z3_mk_fpa_sort, Z, APFloat::getSizeInBits(Format) - Precision,
                Precision);
}

static Z3_ast rounding(Context Z,
                       RoundingMode Mode = RoundingMode::NearestTiesToEven) {
  switch (Mode) {
  case RoundingMode::TowardZero:
    return callZ3(Z3_mk_fpa_rtz, Z);
  case RoundingMode::TowardPositive:
    return callZ3(Z3_mk_fpa_rtp, Z);
  case RoundingMode::TowardNegative:
    return callZ3(Z3_mk_fpa_rtn, Z);
  case RoundingMode::NearestTiesToAway:
    return callZ3(Z3_mk_fpa_rna, Z);
  default:
    return callZ3(Z3_mk_fpa_rne, Z);
  }
}

Term Term::asFloat(const fltSemantics &Format) const {
  return make(Z3_mk_fpa_to_fp_bv, Owner, Raw, sortOf(Owner, Format));
}

Term Term::floatBits() const { return make(Z3_mk_fpa_to_ieee_bv, Owner, Raw); }

Term Term::compute(FloatOp Which, ArrayRef<Term> Floats) {
  Term A = Floats.front(), B = Floats[Floats.size() > 1];
  Context Z = A.Owner;
  if (Which != FloatOp::Sub && Which != FloatOp::Div && A.id() > B.id())
    std::swap(A, B);
  switch (Which) {
  case FloatOp::Add:
    return make(Z3_mk_fpa_add, Z, rounding(Z), A, B);
  case FloatOp::Sub:
    return make(Z3_mk_fpa_sub, Z, rounding(Z), A, B);
  case FloatOp::Mul:
    return make(Z3_mk_fpa_mul, Z, rounding(Z), A, B);
  case FloatOp::Div:
    return make(Z3_mk_fpa_div, Z, rounding(Z), A, B);
  case FloatOp::Sqrt:
    return make(Z3_mk_fpa_sqrt, Z, rounding(Z), A);
  case FloatOp::FusedMulAdd:
    return make(Z3_mk_fpa_fma, Z, rounding(Z), A, B, Floats[2]);
  }
  llvm_unreachable("every operation has a case");
}

Term Term::roundToWhole(RoundingMode Mode) const {
  return make(Z3_mk_fpa_round_to_integral, Owner, rounding(Owner, Mode), Raw);
}

Term Term::convertFloat(const fltSemantics &Format) const {
  return make(Z3_mk_fpa_to_fp_float, Owner, rounding(Owner), Raw,
              sortOf(Owner, Format));
}

Term Term::integerToFloat(const fltSemantics &Format, bool Signed) const {
  return make(Signed ? Z3_mk_fpa_to_fp_signed : Z3_mk_fpa_to_fp_unsigned, Owner,
              rounding(Owner), Raw, sortOf(Owner, Format));
}

Term Term::floatToInteger(unsigned Width, bool Signed) const {
  return make(Signed ? Z3_mk_fpa_to_sbv : Z3_mk_fpa_to_ubv, Owner,
              rounding(Owner, RoundingMode::TowardZero), Raw, Width);
}

Term Term::floatIsNaN() const { return make(Z3_mk_fpa_is_nan, Owner, Raw); }

Term Term::floatEquals(const Term &Other) const {
  return make(Z3_mk_fpa_eq, Owner, Raw, Other);
}

Term Term::floatLess(const Term &Other) const {
  return make(Z3_mk_fpa_lt, Owner, Raw, Other);
}

} // namespace irwhy::refine::smt
