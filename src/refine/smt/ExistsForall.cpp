#include "refine/smt/ExistsForall.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/Sequence.h"

using namespace llvm;

namespace irwhy::refine::smt {
namespace {

using Terms = SmallVector<Term>;

class ExistsForallSolver {
public:
  ExistsForallSolver(Solver &Engine, const ExistsForallQuery &Query)
      : Engine(Engine), Query(Query) {}

  Solution run(const Term &FirstGuess);

private:
  /// Each way of making the choices gets its own copy of
  /// ExistsForallQuery::InnerVariables.
  struct Round {
    Terms InnerVariables, MadeOnce;
  };

  Terms copyOf(ArrayRef<Term> Variables);
  Term inRound(const Term &Any, const Round &Which) const {
    return Any.substitute(Query.InnerVariables, Which.InnerVariables);
  }
  Term generalize(const Term &Variable, const APInt &Value,
                  const Model &Candidate);
  void addInstance(const Terms &PerUse);
  Solution refuteWithUndef(const Model &Candidate);
  Solution refuteWithChoices(const Model &Candidate);

  Solver &Engine;
  const ExistsForallQuery &Query;
  Term Formula;
  std::vector<Round> Rounds;
  /// How often each term has fitted each variable.
  DenseMap<std::pair<unsigned, unsigned>, unsigned> Votes;
  unsigned Copies = 0;
};

Terms ExistsForallSolver::copyOf(ArrayRef<Term> Variables) {
  return Terms(map_range(Variables, [&](const Term &Each) {
    return Each.context().variable("copy " + Twine(Copies++), Each.width());
  }));
}

/// A term that equals \p Value in \p Candidate: one of the query's parts, the
/// sum, difference or xor of two, or else the constant. The one that has fitted
/// \p Variable most often wins.
Term ExistsForallSolver::generalize(const Term &Variable, const APInt &Value,
                                    const Model &Candidate) {
  constexpr size_t MaxCombined = 12;
  SmallVector<std::pair<Term, APInt>> Parts;
  for (const Term &Each : Query.Parts)
    if (Each.width() >= Variable.width()) {
      Term Low = Each.resize(Variable.width());
      Parts.emplace_back(Low, Candidate.bitsOf(inRound(Low, Rounds.back())));
    }
  Term Best;
  unsigned Most = 0;
  auto Offer = [&](const Term &Guess) {
    if (unsigned Own = ++Votes[{Variable.id(), Guess.id()}]; Own > Most)
      std::tie(Best, Most) = std::pair(Guess, Own);
  };
  for (const auto &[Part, Bits] : Parts)
    if (Bits == Value)
      Offer(Part);
  for (const auto &[A, First] : ArrayRef(Parts).take_front(MaxCombined)) {
    for (const auto &[B, Second] : ArrayRef(Parts).take_front(MaxCombined)) {
      if (!A.is(B) && First - Second == Value)
        Offer(A - B);
      if (A.id() < B.id() && First + Second == Value)
        Offer(A + B);
      if (A.id() < B.id() && (First ^ Second) == Value)
        Offer(A ^ B);
    }
  }
  Offer(Variable.context().number(Value));
  return Best;
}

void ExistsForallSolver::addInstance(const Terms &PerUse) {
  const Round &Now = Rounds.back();
  Formula &=
      inRound((Query.Known && Query.Goal).substitute(Query.PerUse, PerUse), Now)
          .substitute(Query.MadeOnce, Now.MadeOnce);
}

Solution ExistsForallSolver::refuteWithUndef(const Model &Candidate) {
  const Round &Now = Rounds.back();
  Solution Refutation = Engine.solve(!Candidate.specialize(
      inRound(Query.Goal, Now).substitute(Query.MadeOnce, Now.MadeOnce),
      Query.PerUse));
  if (Refutation.Found)
    addInstance(Terms(map_range(Query.PerUse, [&](const Term &Each) {
      return generalize(Each, Refutation.Found->bitsOf(Each), Candidate);
    })));
  return Refutation;
}

/// One set of `freeze` choices must refute the inner variables of every round.
Solution ExistsForallSolver::refuteWithChoices(const Model &Candidate) {
  Term Refutes = Formula.context().truth(true);
  Terms PerUse;
  for (const Round &Each : ArrayRef(Rounds).take_back(
           Query.InnerVariables.empty() ? 1 : Rounds.size())) {
    PerUse = copyOf(Query.PerUse);
    Refutes &= !Candidate.specialize(
        inRound(Query.Goal, Each).substitute(Query.PerUse, PerUse),
        to_vector(concat<const Term>(Query.MadeOnce, PerUse)));
  }
  Solution Refutation = Engine.solve(Refutes);
  if (!Refutation.Found)
    return Refutation;
  Round Next{copyOf(Query.InnerVariables), {}};
  for (const Term &Each : Query.MadeOnce)
    Next.MadeOnce.push_back(
        inRound(generalize(Each, Refutation.Found->bitsOf(Each), Candidate),
                Rounds.back()));
  for (auto [Own, Copy] : zip_equal(Query.PerUse, PerUse))
    Copy = generalize(Own, Refutation.Found->bitsOf(Copy), Candidate);
  Rounds.push_back(std::move(Next));
  addInstance(PerUse);
  return Refutation;
}

Solution ExistsForallSolver::run(const Term &FirstGuess) {
  constexpr unsigned MaxIterations = 24;
  auto Zeros = [](ArrayRef<Term> Variables) {
    return Terms(
        map_range(Variables, [](const Term &Each) { return Each.like(0); }));
  };
  Formula = Query.Known.substitute(Query.MadeOnce, Zeros(Query.MadeOnce))
                .substitute(Query.PerUse, Zeros(Query.PerUse)) &&
            FirstGuess;
  Rounds.push_back({Query.InnerVariables, {}});
  for (unsigned Iteration = 0; Iteration != MaxIterations; ++Iteration) {
    Solution Candidate = Engine.solve(Formula),
             Refutation{.IsImpossible = true};
    if (!Candidate.Found)
      return Candidate;
    if (!Query.PerUse.empty() &&
        Rounds.back().MadeOnce.size() == Query.MadeOnce.size())
      Refutation = refuteWithUndef(*Candidate.Found);
    if (Refutation.IsImpossible && !Query.MadeOnce.empty())
      Refutation = refuteWithChoices(*Candidate.Found);
    if (!Refutation.Found)
      return Refutation.IsImpossible ? Candidate : Solution();
  }
  return {};
}

} // namespace

Solution solveExistsForall(Solver &Engine, const ExistsForallQuery &Query,
                           const Term &FirstGuess) {
  return ExistsForallSolver(Engine, Query).run(FirstGuess);
}

} // namespace irwhy::refine::smt
