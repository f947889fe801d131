#include "refine/smt/Prover.h"
#include "refine/Changes.h"
#include "refine/smt/Problem.h"
#include "refine/smt/Worker.h"

using namespace llvm;

namespace irwhy::refine::smt {

static Term failsExactly(const RefinementConditions &Conditions) {
  return Conditions.Fails && Conditions.IsExact;
}

/// Returns whether there is surely nothing to propose.
static bool proposeFailure(Problem &Both, Solver &Engine, Reporter &Parent) {
  auto Propose = [&](const Model &Values) {
    bool IsExact = Values.holds(Both.Conditions.IsExact);
    Parent.propose(
        {Both.inputOf(Values, Both.Src), IsExact && !Both.Shared.Concrete &&
                                             !Both.Src.Nondet.madeAny() &&
                                             !Both.Tgt.Nondet.madeAny()});
    return IsExact;
  };
  Solution Failure =
      Both.find(Engine, std::mem_fn(&RefinementConditions::Fails),
                /*MustBeReplayable=*/true);
  if (Failure.Found && !Propose(*Failure.Found))
    if (Solution Exact = Both.find(Engine, failsExactly, true); Exact.Found)
      Propose(*Exact.Found);
  return Failure.IsImpossible;
}

/// An approximation that some input may reach, or nothing if none can.
static std::optional<SolverOutcome> findApproximation(Problem &Both,
                                                      Solver &Engine) {
  using enum SolverOutcome::Kind;
  constexpr unsigned Share = 3;
  ArrayRef Approximations = Both.Conditions.Approximations;
  Term Any = Both.Shared.Z.truth(false);
  for (const Approximation &Each : Approximations) {
    // Seldom is no input left that gets this far.
    if (Each.IsCertain)
      return SolverOutcome{NotCovered, Each.What};
    Any |= Each.When;
  }
  Solution Applies = Engine.solve(Both.Shared.Axioms && Any, Share);
  if (Applies.IsImpossible)
    return std::nullopt;
  const Approximation *Found =
      find_if(Approximations, [&](const Approximation &Each) {
        return Applies.Found && Applies.Found->holds(Each.When);
      });
  return Found == Approximations.end() ? SolverOutcome{ResourceLimit}
                                       : SolverOutcome{NotCovered, Found->What};
}

/// Returns whether the target is right within the problem's scope.
static bool decide(Problem &Both, Solver &Engine,
                   const std::optional<std::string> &ChangedGlobal,
                   Reporter &Parent) {
  using enum SolverOutcome::Kind;
  if (std::optional<SolverOutcome> Why =
          ChangedGlobal ? SolverOutcome{NotCovered, *ChangedGlobal}
                        : findApproximation(Both, Engine)) {
    Parent.notProved(*Why);
    if (Why->is(NotCovered) && !Both.Src.IsTooLarge && !Both.Tgt.IsTooLarge &&
        proposeFailure(Both, Engine, Parent))
      Parent.notProved({NotCoveredElseSame, Why->Detail});
    return false;
  }
  Solution Possible =
      Both.find(Engine, std::mem_fn(&RefinementConditions::MayFail),
                /*MustBeReplayable=*/false);
  if (Possible.IsImpossible)
    return true;
  Parent.notProved({Possible.Found ? UnobservableDifference : ResourceLimit});
  proposeFailure(Both, Engine, Parent);
  return false;
}

/// The two encodings share their globals, so those must be the same in both.
static std::optional<std::string>
findGlobalInTheWay(const RefinementChecker &Checker) {
  if (&Checker.Pair.Src == &Checker.Pair.Tgt)
    return std::nullopt;
  return findChangedGlobal(Checker.Pair, Checker.TgtRoot);
}

SolverResult prove(RefinementChecker &Checker, SolverBudget Allowed) {
  return inWorker(Allowed, [&](Context Z, Reporter &Parent) {
    Solver Engine(Allowed.Resources);
    std::optional<std::string> ChangedGlobal = findGlobalInTheWay(Checker);
    // Most faults show without undef, which makes the formulas much larger.
    Problem Plain(Z, Checker, {Allowed.Operations});
    if (!decide(Plain, Engine, ChangedGlobal, Parent))
      return;
    if (Plain.Shared.HasSparedUndef) {
      Problem Full(Z, Checker, {Allowed.Operations, /*AllowsUndef=*/true});
      if (!decide(Full, Engine, ChangedGlobal, Parent))
        return Parent.notProved({SolverOutcome::Kind::ProvedExceptUndef});
    }
    Parent.proved();
  });
}

/// Inputs with undef need no query, since undef may be any of the others.
SolverResult proveAlwaysUndefined(RefinementChecker &Checker,
                                  SolverBudget Allowed) {
  if (findGlobalInTheWay(Checker))
    return {};
  return inWorker(Allowed, [&](Context Z, Reporter &Parent) {
    Solver Engine(Allowed.Resources);
    if (!Problem(Z, Checker, {Allowed.Operations})
             .find(Engine, std::mem_fn(&RefinementConditions::MayBeDefined),
                   /*MustBeReplayable=*/false)
             .IsImpossible)
      return;
    Parent.notProved({SolverOutcome::Kind::AlwaysUndefined});
    Parent.proved();
  });
}

SolverResult findDefinedInput(RefinementChecker &Checker,
                              SolverBudget Allowed) {
  return inWorker(Allowed, [&](Context Z, Reporter &Parent) {
    Problem Both(Z, Checker, {Allowed.Operations});
    const Encoding &Run = Both.Src;
    if (Solution Defined =
            Solver(Allowed.Resources)
                .solve(Both.Shared.Axioms && Both.Shared.IsReplayable &&
                       !Run.Undefined && !Run.IsCut);
        Defined.Found)
      Parent.propose({Both.inputOf(*Defined.Found, Run)});
  });
}

SolverResult explore(RefinementChecker &Checker, const Input &Tested,
                     const Coverage &Settled, SolverBudget Allowed) {
  // No one side exit may use up what is meant for all.
  constexpr unsigned Share = 4;
  return inWorker(Allowed, [&](Context Z, Reporter &Parent) {
    auto [SrcPath, TgtPath] = Checker.pathsOf(Tested, Allowed.Operations);
    Experiment Tried = Checker.discover(Tested);
    Problem Both(Z, Checker,
                 {Allowed.Operations, false, SrcPath, TgtPath, &Tried.In});
    Solver Engine(Allowed.Resources / 2);
    Term Known = Both.Shared.Axioms && Both.Shared.IsReplayable;
    for (const Encoding *Run : {&Both.Tgt, &Both.Src}) {
      MapVector<const BasicBlock *, Term> Ways;
      for (const auto &[IsTaken, To] : Run->SideExits)
        if (!Settled.contains(reinterpret_cast<uintptr_t>(To)))
          Ways.try_emplace(To, IsTaken).first->second |= IsTaken;
      for (const Term &IsTaken : make_second_range(Ways))
        if (Solution Way = Engine.solve(Known && IsTaken, Share); Way.Found)
          Parent.propose({Both.inputOf(*Way.Found, *Run)});
    }
    Engine = Solver(Allowed.Resources / 2);
    proposeFailure(Both, Engine, Parent);
  });
}

/// That \p Tgt does what it was seen to do. Null if that cannot be said.
static Term behavesAs(const Encoding &Tgt, const Difference &Found) {
  using enum Difference::Kind;
  Context Z = Tgt.Returns.context();
  if (!Tgt.Nondet.madeAny())
    return Z.truth(true);
  if (Found.What == Undefined)
    return Tgt.Undefined;
  if (Found.What == Poison)
    return !Tgt.Undefined;
  if (Found.What != Result || !Found.Shown)
    return {};
  const SymScalar &Lane = Tgt.Result[*Found.Shown->Lane];
  unsigned Width = std::min(Lane.Bits.width(), 64U);
  return !Tgt.Undefined && !Lane.Poison &&
         Lane.Bits.resize(Width).eq(Z.number(Width, Found.TgtBits));
}

static bool hasUndef(const Environment &In) {
  return any_of(In.Arguments, [](ArrayRef<EnvValue> Lanes) {
    return any_of(Lanes, [](const EnvValue &Each) {
      return Each.Value.What == InputValue::Kind::Undef;
    });
  });
}

Refinement decideNondeterminism(RefinementChecker &Checker,
                                const Environment &In, const Difference &Found,
                                SolverBudget Allowed) {
  if (findChangedGlobal(Checker.Pair, Checker.TgtRoot))
    return Refinement::Nondeterministic;
  SolverResult Given = inWorker(Allowed, [&](Context Z, Reporter &Parent) {
    Problem Both(Z, Checker, {Allowed.Operations, hasUndef(In)});
    Term IsThere = Both.isEnvironment(In);
    if (IsThere.isNull() || Both.Tgt.IsCut.isTrue())
      return;
    Term &IsReplayable = Both.Shared.IsReplayable;
    IsReplayable &= IsThere;
    Solver Engine(Allowed.Resources);
    if (Engine.solve(Both.Shared.Axioms && IsReplayable).Found &&
        Both.find(Engine, std::mem_fn(&RefinementConditions::MayFail),
                  /*MustBeReplayable=*/true)
            .IsImpossible)
      return Parent.proved();
    Term IsSeen = behavesAs(Both.Tgt, Found);
    auto Fails = [&](const RefinementConditions &Each) {
      return Each.FailsPlainly && Each.IsExact && IsSeen;
    };
    if (!IsSeen.isNull() &&
        Both.find(Engine, Fails, /*MustBeReplayable=*/true).Found)
      Parent.propose({Input(), /*IsSure=*/true});
  });
  return Given.IsProved            ? Refinement::Holds
         : Given.Proposals.empty() ? Refinement::Nondeterministic
                                   : Refinement::Fails;
}

} // namespace irwhy::refine::smt
