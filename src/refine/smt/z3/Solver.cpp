#include "refine/smt/z3/Native.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/Sequence.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace irwhy::refine::smt {

static Term evaluate(Z3_model Values, const Term &Any, bool Completes) {
  Z3_ast Result = nullptr;
  if (!callZ3(Z3_model_eval, Any.context(), Values, Any, Completes, &Result))
    reportFatalInternalError("Z3 cannot evaluate a term");
  return Native::wrap(Any.context(), Result);
}

Term Model::valueOf(const Term &Any) const { return evaluate(Raw, Any, true); }

APInt Model::bitsOf(const Term &Bits) const {
  return valueOf(Bits).constant().value_or(APInt::getZero(Bits.width()));
}

Term Model::specialize(const Term &Any, ArrayRef<Term> Free) const {
  DenseSet<unsigned> Seen;
  for (const Term &Each : Free)
    Seen.insert(Each.id());
  for (SmallVector<Term> Worklist = {Any}; !Worklist.empty();) {
    Term Next = Worklist.pop_back_val();
    if (!Seen.insert(Next.id()).second)
      continue;
    SmallVector<Term, 3> Operands = Next.operands();
    append_range(Worklist, Operands);
    if (!Next.isUnknown())
      continue;
    // Asking for it gives it a value, if it has none.
    SmallVector<Term, 3> Zeros;
    for (const Term &Each : Operands)
      Zeros.push_back(Each.like(0));
    valueOf(Next.substitute(Operands, Zeros));
  }
  return evaluate(Raw, Any, false);
}

/// Z3's default does not turn floats into bits where there are unknown
/// functions, so both of these do that first.
constexpr StringLiteral
    Lazily =
        "simplify propagate-values simplify elim-uncnstr fpa2bv simplify smt",
    /// Makes it one SAT problem. That is slower to start, but often better at
    /// arithmetic on addresses and floats.
    Eagerly = "simplify propagate-values solve-eqs simplify elim-uncnstr "
              "fpa2bv simplify ackermannize_bv qfbv";

static Z3_solver createSolver(Context Z, StringRef Tactics) {
  auto Keep = [&](Z3_tactic Created) {
    callZ3(Z3_tactic_inc_ref, Z, Created);
    return Created;
  };
  Z3_tactic All = Keep(callZ3(Z3_tactic_skip, Z));
  for (StringRef Name : split(Tactics, ' '))
    All = Keep(callZ3(Z3_tactic_and_then, Z, All,
                      Keep(callZ3(Z3_mk_tactic, Z, Name.str().c_str()))));
  Z3_solver Created = callZ3(Z3_mk_solver_from_tactic, Z, All);
  callZ3(Z3_solver_inc_ref, Z, Created);
  return Created;
}

/// By the whole context, so far.
static uint64_t resourcesSpent(Context Z, Z3_solver Engine) {
  Z3_stats All = callZ3(Z3_solver_get_statistics, Z, Engine);
  for (unsigned Index : seq(callZ3(Z3_stats_size, Z, All)))
    if (StringRef(callZ3(Z3_stats_get_key, Z, All, Index)) == "rlimit count")
      return callZ3(Z3_stats_is_uint, Z, All, Index)
                 ? callZ3(Z3_stats_get_uint_value, Z, All, Index)
                 : uint64_t(callZ3(Z3_stats_get_double_value, Z, All, Index));
  return 0;
}

Solution Solver::solve(const Term &Formula, unsigned Share) {
  // With less, as in a module of many functions, a second try seldom pays.
  constexpr uint64_t EnoughForBoth = 3'000'000;
  if (Formula.isFalse())
    return {.IsImpossible = true};
  uint64_t Allowed = Left / Share;
  if (Allowed < EnoughForBoth)
    return attempt(Formula, Lazily, Allowed);
  Solution First = attempt(Formula, Lazily, Allowed / 3);
  return First.Found || First.IsImpossible
             ? First
             : attempt(Formula, Eagerly, Allowed - (Allowed / 3));
}

Solution Solver::attempt(const Term &Formula, StringRef Tactics,
                         uint64_t Resources) {
  auto Allowed = unsigned(std::min<uint64_t>(Resources, INT32_MAX));
  if (Allowed == 0)
    return {};
  Context Z = Formula.context();
  Z3_solver Engine = createSolver(Z, Tactics);
  Z3_params Options = callZ3(Z3_mk_params, Z);
  callZ3(Z3_params_inc_ref, Z, Options);
  callZ3(Z3_params_set_uint, Z, Options,
         callZ3(Z3_mk_string_symbol, Z, "rlimit"), Allowed);
  callZ3(Z3_params_set_bool, Z, Options,
         callZ3(Z3_mk_string_symbol, Z, "ctrl_c"), false);
  callZ3(Z3_solver_set_params, Z, Engine, Options);
  callZ3(Z3_solver_assert, Z, Engine, Formula);

  uint64_t Before = resourcesSpent(Z, Engine);
  Z3_lbool Answer = callZ3(Z3_solver_check, Z, Engine);
  Left -= std::min(Left, resourcesSpent(Z, Engine) - Before);
  Solution Result{.IsImpossible = Answer == Z3_L_FALSE};
  if (Answer == Z3_L_TRUE) {
    Z3_model Values = callZ3(Z3_solver_get_model, Z, Engine);
    callZ3(Z3_model_inc_ref, Z, Values);
    Result.Found = Native::wrap(Values);
  }
  callZ3(Z3_solver_dec_ref, Z, Engine);
  return Result;
}

} // namespace irwhy::refine::smt
