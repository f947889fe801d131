// Vectors of bits. A sum keeps its constant as its last operand, so that two
// addresses with one base are seen to be apart.

#include "refine/smt/z3/Native.h"

using namespace llvm;

namespace irwhy::refine::smt {

using Maker = Z3_ast (*)(Z3_context, Z3_ast, Z3_ast);
using Number = const APInt &;

static Term fold(Maker Make, const Term &Left, const Term &Right,
                 function_ref<APInt(Number, Number)> Compute) {
  std::optional<APInt> A = Left.constant(), B = A ? Right.constant() : A;
  return A && B ? Left.context().number(Compute(*A, *B))
                : make(Make, Left.context(), Left, Right);
}

/// For an operation whose order does not matter.
static Term commute(Maker Make, Term Left, Term Right, int64_t Neutral,
                    std::optional<int64_t> Absorbing,
                    function_ref<APInt(Number, Number)> Compute) {
  if (Left.constant() || (!Right.constant() && Left.id() > Right.id()))
    std::swap(Left, Right);
  if (Right.is(Right.like(Neutral)))
    return Left;
  if (Absorbing && Right.is(Right.like(*Absorbing)))
    return Right;
  return fold(Make, Left, Right, Compute);
}

/// The base is null for a constant.
static std::pair<Term, APInt> splitSum(const Term &Sum) {
  if (std::optional<APInt> Whole = Sum.constant())
    return {Term(), *Whole};
  if (SmallVector<Term, 3> Parts = match(Sum, Z3_OP_BADD); Parts.size() == 2)
    if (std::optional<APInt> Added = Parts[1].constant())
      return {Parts[0], *Added};
  return {Sum, APInt::getZero(Sum.width())};
}

std::optional<APInt> Term::distanceFrom(const Term &Other) const {
  auto [Base, Added] = splitSum(*this);
  auto [OtherBase, OtherAdded] = splitSum(Other);
  return Base.is(OtherBase) ? std::optional(Added - OtherAdded) : std::nullopt;
}

Term Term::operator+(const Term &Other) const {
  auto Add = [](const Term &Left, const Term &Right) {
    if (Left.isNull() || Right.isNull())
      return Left.isNull() ? Right : Left;
    return commute(Z3_mk_bvadd, Left, Right, 0, {}, std::plus());
  };
  auto [Base, Added] = splitSum(*this);
  auto [OtherBase, OtherAdded] = splitSum(Other);
  return Add(Add(Base, OtherBase), Owner.number(Added + OtherAdded));
}

Term Term::operator-(const Term &Other) const {
  if (std::optional<APInt> Distance = distanceFrom(Other))
    return Owner.number(*Distance);
  auto [Base, Added] = splitSum(Other);
  if (Base.isNull())
    return *this + Owner.number(-Added);
  return make(Z3_mk_bvsub, Owner, Raw, Base) + Owner.number(-Added);
}

Term Term::operator*(const Term &Other) const {
  return commute(Z3_mk_bvmul, *this, Other, 1, 0, std::multiplies());
}
Term Term::operator&(const Term &Other) const {
  return commute(Z3_mk_bvand, *this, Other, -1, 0, std::bit_and());
}
Term Term::operator|(const Term &Other) const {
  return commute(Z3_mk_bvor, *this, Other, 0, -1, std::bit_or());
}
Term Term::operator^(const Term &Other) const {
  return commute(Z3_mk_bvxor, *this, Other, 0, {}, std::bit_xor());
}

Term Term::shl(const Term &Amount) const {
  return fold(Z3_mk_bvshl, *this, Amount,
              [](Number A, Number B) { return A.shl(B); });
}
Term Term::lshr(const Term &Amount) const {
  return fold(Z3_mk_bvlshr, *this, Amount,
              [](Number A, Number B) { return A.lshr(B); });
}
Term Term::ashr(const Term &Amount) const {
  return fold(Z3_mk_bvashr, *this, Amount,
              [](Number A, Number B) { return A.ashr(B); });
}

Term Term::divide(const Term &Divisor, bool Signed) const {
  return fold(Signed ? Z3_mk_bvsdiv : Z3_mk_bvudiv, *this, Divisor,
              [&](Number A, Number B) {
                return B.isZero() ? A : Signed ? A.sdiv(B) : A.udiv(B);
              });
}

Term Term::remainder(const Term &Divisor, bool Signed) const {
  return fold(Signed ? Z3_mk_bvsrem : Z3_mk_bvurem, *this, Divisor,
              [&](Number A, Number B) {
                return B.isZero() ? A : Signed ? A.srem(B) : A.urem(B);
              });
}

Term Term::eq(const Term &Other) const {
  if (is(Other))
    return Owner.truth(true);
  if (width() == Context::Truth)
    return select(Other, !Other);
  if (std::optional<APInt> Distance = distanceFrom(Other))
    return Owner.truth(Distance->isZero());
  // A truth value that was made a bit becomes one again.
  if (std::optional<Selection> Parts = asSelection();
      Parts && Other.constant() && Parts->IfTrue.constant() &&
      Parts->IfFalse.constant())
    return Parts->Condition.select(Parts->IfTrue.eq(Other),
                                   Parts->IfFalse.eq(Other));
  return id() < Other.id() ? make(Z3_mk_eq, Owner, Raw, Other)
                           : make(Z3_mk_eq, Owner, Other, Raw);
}

Term Term::less(const Term &Other, bool Signed) const {
  std::optional<APInt> A = constant(), B = Other.constant();
  if (A && B)
    return Owner.truth(Signed ? A->slt(*B) : A->ult(*B));
  if (is(Other) || (!Signed && B && B->isZero()))
    return Owner.truth(false);
  return make(Signed ? Z3_mk_bvslt : Z3_mk_bvult, Owner, Raw, Other);
}

/// The term that \p Part is extracted from, and its lowest bit there.
static std::pair<Term, unsigned> sourceOf(const Term &Part) {
  SmallVector<Term, 3> Whole = match(Part, Z3_OP_EXTRACT);
  if (Whole.empty())
    return {Part, 0};
  Context Z = Part.context();
  return {Whole.front(),
          callZ3(Z3_get_decl_int_parameter, Z,
                 callZ3(Z3_get_app_decl, Z, callZ3(Z3_to_app, Z, Part)), 1)};
}

Term Term::extract(unsigned Lowest, unsigned Width) const {
  if (Width == width())
    return *this;
  if (std::optional<APInt> Bits = constant())
    return Owner.number(Bits->extractBits(Width, Lowest));
  if (SmallVector<Term, 3> Halves = match(*this, Z3_OP_CONCAT);
      Halves.size() == 2) {
    unsigned Border = Halves[1].width();
    if (Lowest >= Border)
      return Halves[0].extract(Lowest - Border, Width);
    if (Lowest + Width <= Border)
      return Halves[1].extract(Lowest, Width);
  }
  auto [Whole, Start] = sourceOf(*this);
  return make(Z3_mk_extract, Owner, Start + Lowest + Width - 1, Start + Lowest,
              Whole);
}

Term Term::concat(const Term &Low) const {
  if (std::optional<APInt> A = constant(), B = Low.constant(); A && B)
    return Owner.number(A->concat(*B));
  auto [Whole, Start] = sourceOf(*this);
  auto [LowWhole, LowStart] = sourceOf(Low);
  if (Whole.is(LowWhole) && Start == LowStart + Low.width())
    return Whole.extract(LowStart, width() + Low.width());
  return make(Z3_mk_concat, Owner, Raw, Low);
}

Term Term::resize(unsigned Width, bool Signed) const {
  if (Width <= width())
    return extract(0, Width);
  if (!Signed)
    return Owner.number(Width - width(), 0).concat(*this);
  if (std::optional<APInt> Bits = constant())
    return Owner.number(Bits->sext(Width));
  return make(Z3_mk_sign_ext, Owner, Width - width(), Raw);
}

} // namespace irwhy::refine::smt
