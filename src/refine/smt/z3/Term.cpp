// Leaves, truth values, and looking into terms.

#include "refine/smt/z3/Native.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/Sequence.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace irwhy::refine::smt {

Context Context::create() {
  // Otherwise what Z3 leaves unspecified of floats becomes unknown functions.
  Z3_global_param_set("rewriter.hi_fp_unspecified", "true");
  // Flattening sums hides what two versions have in common.
  Z3_global_param_set("rewriter.flat", "false");
  Z3_config Options = Z3_mk_config();
  Context Created;
  Created.Raw = Z3_mk_context(Options);
  Z3_del_config(Options);
  Z3_set_error_handler(Created.Raw, [](Z3_context Raw, Z3_error_code Why) {
    reportFatalInternalError(Twine("Z3: ") + Z3_get_error_msg(Raw, Why));
  });
  return Created;
}

static Z3_sort sortOf(Context Z, unsigned Width) {
  return Width == Context::Truth ? callZ3(Z3_mk_bool_sort, Z)
                                 : callZ3(Z3_mk_bv_sort, Z, Width);
}

static SmallVector<Z3_ast> handlesOf(ArrayRef<Term> Terms) {
  return to_vector(
      map_range(Terms, [](const Term &Each) { return Native::of(Each); }));
}

Term Context::truth(bool Holds) const {
  return make(Holds ? Z3_mk_true : Z3_mk_false, *this);
}

Term Context::number(const APInt &Bits) const {
  Z3_sort Sort = sortOf(*this, Bits.getBitWidth());
  if (Bits.isIntN(64))
    return make(Z3_mk_unsigned_int64, *this, Bits.getZExtValue(), Sort);
  return make(Z3_mk_numeral, *this, toString(Bits, 10, false).c_str(), Sort);
}

Term Context::number(unsigned Width, uint64_t Bits) const {
  return number(APInt(64, Bits).zextOrTrunc(Width));
}

Term Context::variable(const Twine &Name, unsigned Width) const {
  return apply(Name, {}, Width);
}

Term Context::apply(const Twine &Name, ArrayRef<Term> Operands,
                    unsigned Width) const {
  SmallVector<Z3_sort> Sorts;
  for (const Term &Each : Operands)
    Sorts.push_back(callZ3(Z3_get_sort, *this, Each));
  Z3_func_decl Function =
      callZ3(Z3_mk_func_decl, *this,
             callZ3(Z3_mk_string_symbol, *this, Name.str().c_str()),
             Sorts.size(), Sorts.data(), sortOf(*this, Width));
  return make(Z3_mk_app, *this, Function, Operands.size(),
              handlesOf(Operands).data());
}

static Z3_decl_kind kindOf(const Term &Any) {
  Context Z = Any.context();
  return callZ3(Z3_get_decl_kind, Z,
                callZ3(Z3_get_app_decl, Z, callZ3(Z3_to_app, Z, Any)));
}

SmallVector<Term, 3> match(const Term &Any, Z3_decl_kind Kind) {
  return kindOf(Any) == Kind ? Any.operands() : SmallVector<Term, 3>();
}

unsigned Term::id() const { return callZ3(Z3_get_ast_id, Owner, Raw); }
bool Term::isTrue() const { return kindOf(*this) == Z3_OP_TRUE; }
bool Term::isFalse() const { return kindOf(*this) == Z3_OP_FALSE; }
bool Term::isUnknown() const { return kindOf(*this) == Z3_OP_UNINTERPRETED; }

unsigned Term::width() const {
  Z3_sort Sort = callZ3(Z3_get_sort, Owner, Raw);
  return callZ3(Z3_get_sort_kind, Owner, Sort) == Z3_BV_SORT
             ? callZ3(Z3_get_bv_sort_size, Owner, Sort)
             : Context::Truth;
}

std::optional<APInt> Term::constant() const {
  if (kindOf(*this) != Z3_OP_BNUM)
    return std::nullopt;
  if (uint64_t Bits = 0; callZ3(Z3_get_numeral_uint64, Owner, Raw, &Bits))
    return APInt(width(), Bits);
  return APInt(width(), callZ3(Z3_get_numeral_string, Owner, Raw), 10);
}

Term Term::like(int64_t Bits) const {
  return Owner.number(APInt(64, Bits).sextOrTrunc(width()));
}

SmallVector<Term, 3> Term::operands() const {
  Z3_app Applied = callZ3(Z3_to_app, Owner, Raw);
  SmallVector<Term, 3> All;
  for (unsigned Index : seq(callZ3(Z3_get_app_num_args, Owner, Applied)))
    All.push_back(make(Z3_get_app_arg, Owner, Applied, Index));
  return All;
}

std::optional<Term::Selection> Term::asSelection() const {
  SmallVector<Term, 3> Parts = match(*this, Z3_OP_ITE);
  if (Parts.empty())
    return std::nullopt;
  return Selection{Parts[0], Parts[1], Parts[2]};
}

std::vector<Term> Term::disjuncts() const {
  std::vector<Term> Found;
  SmallVector<Term> Worklist = {*this};
  for (DenseSet<unsigned> Seen; !Worklist.empty();) {
    Term Next = Worklist.pop_back_val();
    if (Next.isFalse() || !Seen.insert(Next.id()).second)
      continue;
    SmallVector<Term, 3> Parts = match(Next, Z3_OP_OR);
    if (SmallVector<Term, 3> Negated = match(Next, Z3_OP_NOT); !Negated.empty())
      for (const Term &Each : match(Negated.front(), Z3_OP_AND))
        Parts.push_back(!Each);
    if (Parts.empty())
      Found.push_back(Next);
    append_range(Worklist, Parts);
  }
  return Found;
}

Term Term::substitute(ArrayRef<Term> From, ArrayRef<Term> To) const {
  if (From.empty())
    return *this;
  return make(Z3_substitute, Owner, Raw, From.size(), handlesOf(From).data(),
              handlesOf(To).data());
}

Term Term::operator!() const {
  if (isTrue() || isFalse())
    return Owner.truth(isFalse());
  SmallVector<Term, 3> Negated = match(*this, Z3_OP_NOT);
  return Negated.empty() ? make(Z3_mk_not, Owner, Raw) : Negated.front();
}

Term Term::operator&&(const Term &Other) const {
  if (isTrue() || Other.isFalse() || is(Other))
    return Other;
  if (Other.isTrue() || isFalse())
    return *this;
  if (is(!Other))
    return Owner.truth(false);
  return make(Z3_mk_and, Owner, 2, handlesOf({*this, Other}).data());
}

Term Term::operator||(const Term &Other) const {
  if (isFalse() || Other.isTrue() || is(Other))
    return Other;
  if (Other.isFalse() || isTrue())
    return *this;
  if (is(!Other))
    return Owner.truth(true);
  // The two ways out of a branch meet again.
  SmallVector<Term, 3> Own = match(*this, Z3_OP_AND),
                       Others = match(Other, Z3_OP_AND);
  if (Own.size() == 2 && Others.size() == 2 && Own[0].is(Others[0]) &&
      Own[1].is(!Others[1]))
    return Own[0];
  return make(Z3_mk_or, Owner, 2, handlesOf({*this, Other}).data());
}

Term Term::select(const Term &IfTrue, const Term &IfFalse) const {
  if (isTrue() || IfTrue.is(IfFalse))
    return IfTrue;
  if (isFalse())
    return IfFalse;
  if (IfTrue.isTrue() || IfTrue.isFalse())
    return IfTrue.isTrue() ? *this || IfFalse : !*this && IfFalse;
  if (IfFalse.isTrue() || IfFalse.isFalse())
    return IfFalse.isTrue() ? implies(IfTrue) : *this && IfTrue;
  if (SmallVector<Term, 3> Negated = match(*this, Z3_OP_NOT); !Negated.empty())
    return Negated.front().select(IfFalse, IfTrue);
  return make(Z3_mk_ite, Owner, Raw, IfTrue, IfFalse);
}

Term Term::asBit() const {
  return select(Owner.number(1, 1), Owner.number(1, 0));
}

} // namespace irwhy::refine::smt
