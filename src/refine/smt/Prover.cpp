#include "refine/smt/Prover.h"
#include "refine/Changes.h"
#include "refine/smt/Problem.h"
#include "refine/smt/Worker.h"

using namespace llvm;

namespace irwhy::refine::smt {

constexpr StringLiteral OutOfEffort = "the solver used up its allowance";

static Term failsExactly(const Contrast &Between) {
  return Between.Fails && Between.IsExact;
}

/// Returns whether there is surely nothing to propose.
static bool proposeFailure(Problem &Both, Solver &Engine, Reporter &Teller) {
  auto Propose = [&](const Model &Values) {
    bool IsExact = Values.holds(Both.Between.IsExact);
    Teller.propose({Both.inputOf(Values, Both.Src),
                    IsExact && !Both.Shared.Pinned &&
                        !Both.Src.Open.madeAny() && !Both.Tgt.Open.madeAny()});
    return IsExact;
  };
  Solution Failure =
      Both.find(Engine, std::mem_fn(&Contrast::Fails), /*MustBeTame=*/true);
  if (Failure.Found && !Propose(*Failure.Found))
    if (Solution Exact = Both.find(Engine, failsExactly, true); Exact.Found)
      Propose(*Exact.Found);
  return Failure.IsImpossible;
}

static std::string notCovered(StringRef What) {
  return ("the solver does not cover " + What).str();
}

/// A remark on a limit that may apply, or nothing if surely none does.
static std::optional<std::string> findLimit(Problem &Both, Solver &Engine) {
  constexpr unsigned Share = 3;
  ArrayRef Limits = Both.Between.Limits;
  Term Any = Both.Shared.Z.truth(false);
  for (const Limit &Each : Limits) {
    // Seldom is no input left that gets this far.
    if (Each.IsCertain)
      return notCovered(Each.What);
    Any |= Each.When;
  }
  Solution Met = Engine.solve(Both.Shared.Facts && Any, Share);
  if (Met.IsImpossible)
    return std::nullopt;
  const Limit *Found = find_if(Limits, [&](const Limit &Each) {
    return Met.Found && Met.Found->holds(Each.When);
  });
  return Found == Limits.end() ? OutOfEffort.str() : notCovered(Found->What);
}

/// Returns whether the later version is right within the problem's scope.
static bool decide(Problem &Both, Solver &Engine,
                   std::optional<std::string> Limit, Reporter &Teller) {
  Limit = Limit ? notCovered(*Limit) : findLimit(Both, Engine);
  if (Limit) {
    Teller.remark(*Limit);
    if (*Limit != OutOfEffort && !Both.Src.IsTooLarge && !Both.Tgt.IsTooLarge &&
        proposeFailure(Both, Engine, Teller))
      Teller.remark(*Limit + ", and found no difference elsewhere");
    return false;
  }
  Solution Doubt =
      Both.find(Engine, std::mem_fn(&Contrast::MayFail), /*MustBeTame=*/false);
  if (Doubt.IsImpossible)
    return true;
  Teller.remark(Doubt.Found
                    ? "the solver cannot rule out a difference in what a "
                      "run does not show, such as provenance, a NaN's "
                      "payload or what a callee may do"
                    : OutOfEffort);
  proposeFailure(Both, Engine, Teller);
  return false;
}

SolverResult prove(RefinementChecker &Checker, SolverBudget Allowed) {
  return inWorker(Allowed, [&](Context Z, Reporter &Teller) {
    Solver Engine(Allowed.Resources);
    std::optional<std::string> Limit =
        findChangedGlobal(Checker.Pair, Checker.TgtRoot);
    // Most faults show without undef, which makes the formulas much larger.
    Problem Plain(Z, Checker, {Allowed.Operations});
    if (!decide(Plain, Engine, Limit, Teller))
      return;
    if (Plain.Shared.HasSparedUndef) {
      Problem Full(Z, Checker, {Allowed.Operations, /*AllowsUndef=*/true});
      if (!decide(Full, Engine, Limit, Teller))
        return Teller.remark("the solver proved it right, except where the "
                             "outside provides undef");
    }
    Teller.proved();
  });
}

SolverResult findDefinedInput(RefinementChecker &Checker,
                              SolverBudget Allowed) {
  return inWorker(Allowed, [&](Context Z, Reporter &Teller) {
    Problem Both(Z, Checker, {Allowed.Operations});
    const Encoding &Run = Both.Src;
    if (Solution Defined = Solver(Allowed.Resources)
                               .solve(Both.Shared.Facts && Both.Shared.IsTame &&
                                      !Run.Undefined && !Run.IsCut);
        Defined.Found)
      Teller.propose({Both.inputOf(*Defined.Found, Run)});
  });
}

SolverResult explore(RefinementChecker &Checker, const Input &Tested,
                     const Coverage &Settled, SolverBudget Allowed) {
  // No one turn may use up what is meant for all.
  constexpr unsigned Share = 4;
  return inWorker(Allowed, [&](Context Z, Reporter &Teller) {
    auto [SrcPath, TgtPath] = Checker.pathsOf(Tested, Allowed.Operations);
    Experiment Tried = Checker.discover(Tested);
    Problem Both(Z, Checker,
                 {Allowed.Operations, false, SrcPath, TgtPath, &Tried.In});
    Solver Engine(Allowed.Resources / 2);
    Term Known = Both.Shared.Facts && Both.Shared.IsTame;
    for (const Encoding *Run : {&Both.Tgt, &Both.Src}) {
      MapVector<const BasicBlock *, Term> Ways;
      for (const auto &[IsTaken, To] : Run->Turns)
        if (!Settled.contains(reinterpret_cast<uintptr_t>(To)))
          Ways.try_emplace(To, IsTaken).first->second |= IsTaken;
      for (const Term &IsTaken : make_second_range(Ways))
        if (Solution Way = Engine.solve(Known && IsTaken, Share); Way.Found)
          Teller.propose({Both.inputOf(*Way.Found, *Run)});
    }
    Engine = Solver(Allowed.Resources / 2);
    proposeFailure(Both, Engine, Teller);
  });
}

/// That \p Tgt does what it was seen to do. Null if that cannot be said.
static Term behavesAs(const Encoding &Tgt, const Difference &Found) {
  using enum Difference::Kind;
  Context Z = Tgt.Returns.context();
  if (!Tgt.Open.madeAny())
    return Z.truth(true);
  if (Found.What == Undefined)
    return Tgt.Undefined;
  if (Found.What == Poison)
    return !Tgt.Undefined;
  if (Found.What != Result || !Found.Shown)
    return {};
  const Symbol &Lane = Tgt.Result[*Found.Shown->Lane];
  unsigned Width = std::min(Lane.Bits.width(), 64U);
  return !Tgt.Undefined && !Lane.Poison &&
         Lane.Bits.resize(Width).eq(Z.number(Width, Found.TgtBits));
}

static bool hasUndef(const Environment &In) {
  return any_of(In.Arguments, [](ArrayRef<Datum> Lanes) {
    return any_of(Lanes, [](const Datum &Each) {
      return Each.Value.What == Pick::Kind::Undef;
    });
  });
}

Refinement settle(RefinementChecker &Checker, const Environment &In,
                  const Difference &Found, SolverBudget Allowed) {
  if (findChangedGlobal(Checker.Pair, Checker.TgtRoot))
    return Refinement::Nondeterministic;
  SolverResult Given = inWorker(Allowed, [&](Context Z, Reporter &Teller) {
    Problem Both(Z, Checker, {Allowed.Operations, hasUndef(In)});
    Term IsThere = Both.isEnvironment(In);
    if (IsThere.isNull() || Both.Tgt.IsCut.isTrue())
      return;
    Term &IsTame = Both.Shared.IsTame;
    IsTame &= IsThere;
    Solver Engine(Allowed.Resources);
    if (Engine.solve(Both.Shared.Facts && IsTame).Found &&
        Both.find(Engine, std::mem_fn(&Contrast::MayFail), /*MustBeTame=*/true)
            .IsImpossible)
      return Teller.proved();
    Term IsSeen = behavesAs(Both.Tgt, Found);
    auto Fails = [&](const Contrast &Each) {
      return Each.FailsPlainly && Each.IsExact && IsSeen;
    };
    if (!IsSeen.isNull() && Both.find(Engine, Fails, /*MustBeTame=*/true).Found)
      Teller.propose({Input(), /*IsSure=*/true});
  });
  return Given.IsProved            ? Refinement::Holds
         : Given.Proposals.empty() ? Refinement::Nondeterministic
                                   : Refinement::Fails;
}

} // namespace irwhy::refine::smt
