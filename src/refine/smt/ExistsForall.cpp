#include "refine/smt/ExistsForall.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/Sequence.h"

using namespace llvm;

namespace irwhy::refine::smt {
namespace {

using Terms = SmallVector<Term>;

class Player {
public:
  Player(Solver &Engine, const ExistsForallQuery &Rules)
      : Engine(Engine), Rules(Rules) {}

  Solution run(const Term &Opening);

private:
  /// Each way of making the choices gets its own copy of
  /// ExistsForallQuery::Between.
  struct Round {
    Terms Between, MadeOnce;
  };

  Terms copyOf(ArrayRef<Term> Variables);
  Term inRound(const Term &Any, const Round &Which) const {
    return Any.substitute(Rules.Between, Which.Between);
  }
  Term findRule(const Term &Variable, const APInt &Value, const Model &Attack);
  void survive(const Terms &PerUse);
  Solution replyWithUndef(const Model &Attack);
  Solution replyWithChoices(const Model &Attack);

  Solver &Engine;
  const ExistsForallQuery &Rules;
  Term Asked;
  std::vector<Round> Rounds;
  /// How often each rule has fitted each variable.
  DenseMap<std::pair<unsigned, unsigned>, unsigned> Votes;
  unsigned Copies = 0;
};

Terms Player::copyOf(ArrayRef<Term> Variables) {
  return Terms(map_range(Variables, [&](const Term &Each) {
    return Each.context().variable("copy " + Twine(Copies++), Each.width());
  }));
}

Term Player::findRule(const Term &Variable, const APInt &Value,
                      const Model &Attack) {
  constexpr size_t MaxCombined = 12;
  SmallVector<std::pair<Term, APInt>> Parts;
  for (const Term &Each : Rules.Parts)
    if (Each.width() >= Variable.width()) {
      Term Low = Each.resize(Variable.width());
      Parts.emplace_back(Low, Attack.bitsOf(inRound(Low, Rounds.back())));
    }
  Term Best;
  unsigned Most = 0;
  auto Offer = [&](const Term &Rule) {
    if (unsigned Own = ++Votes[{Variable.id(), Rule.id()}]; Own > Most)
      std::tie(Best, Most) = std::pair(Rule, Own);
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

void Player::survive(const Terms &PerUse) {
  const Round &Now = Rounds.back();
  Asked &=
      inRound((Rules.Known && Rules.Goal).substitute(Rules.PerUse, PerUse), Now)
          .substitute(Rules.MadeOnce, Now.MadeOnce);
}

Solution Player::replyWithUndef(const Model &Attack) {
  const Round &Now = Rounds.back();
  Solution Reply = Engine.solve(!Attack.specialize(
      inRound(Rules.Goal, Now).substitute(Rules.MadeOnce, Now.MadeOnce),
      Rules.PerUse));
  if (Reply.Found)
    survive(Terms(map_range(Rules.PerUse, [&](const Term &Each) {
      return findRule(Each, Reply.Found->bitsOf(Each), Attack);
    })));
  return Reply;
}

/// One way of choosing must meet the attack of every round.
Solution Player::replyWithChoices(const Model &Attack) {
  Term Escapes = Asked.context().truth(true);
  Terms PerUse;
  for (const Round &Each :
       ArrayRef(Rounds).take_back(Rules.Between.empty() ? 1 : Rounds.size())) {
    PerUse = copyOf(Rules.PerUse);
    Escapes &= !Attack.specialize(
        inRound(Rules.Goal, Each).substitute(Rules.PerUse, PerUse),
        to_vector(concat<const Term>(Rules.MadeOnce, PerUse)));
  }
  Solution Reply = Engine.solve(Escapes);
  if (!Reply.Found)
    return Reply;
  Round Next{copyOf(Rules.Between), {}};
  for (const Term &Each : Rules.MadeOnce)
    Next.MadeOnce.push_back(inRound(
        findRule(Each, Reply.Found->bitsOf(Each), Attack), Rounds.back()));
  for (auto [Own, Copy] : zip_equal(Rules.PerUse, PerUse))
    Copy = findRule(Own, Reply.Found->bitsOf(Copy), Attack);
  Rounds.push_back(std::move(Next));
  survive(PerUse);
  return Reply;
}

Solution Player::run(const Term &Opening) {
  constexpr unsigned MaxTurns = 24;
  auto Zeros = [](ArrayRef<Term> Variables) {
    return Terms(
        map_range(Variables, [](const Term &Each) { return Each.like(0); }));
  };
  Asked = Rules.Known.substitute(Rules.MadeOnce, Zeros(Rules.MadeOnce))
              .substitute(Rules.PerUse, Zeros(Rules.PerUse)) &&
          Opening;
  Rounds.push_back({Rules.Between, {}});
  for (unsigned Turn = 0; Turn != MaxTurns; ++Turn) {
    Solution Attack = Engine.solve(Asked), Reply{.IsImpossible = true};
    if (!Attack.Found)
      return Attack;
    if (!Rules.PerUse.empty() &&
        Rounds.back().MadeOnce.size() == Rules.MadeOnce.size())
      Reply = replyWithUndef(*Attack.Found);
    if (Reply.IsImpossible && !Rules.MadeOnce.empty())
      Reply = replyWithChoices(*Attack.Found);
    if (!Reply.Found)
      return Reply.IsImpossible ? Attack : Solution();
  }
  return {};
}

} // namespace

Solution play(Solver &Engine, const ExistsForallQuery &Rules,
              const Term &Opening) {
  return Player(Engine, Rules).run(Opening);
}

} // namespace irwhy::refine::smt
