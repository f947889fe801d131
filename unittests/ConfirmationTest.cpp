// The order of Confirmation's questions, and Bisection, with a fake oracle.

#include "verdict/Confirmation.h"
#include "Harness.h"
#include "verdict/Bisection.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace irwhy::test {
namespace {

static_assert(!std::is_default_constructible_v<Confirmed> &&
                  !std::is_aggregate_v<Confirmed> &&
                  !std::is_aggregate_v<Diagnosis>,
              "only Confirmation can make an accusation");

/// The answers to give. As they are here, the pass is plainly at fault.
struct Answers {
  std::optional<Diagnosis> Objection;
  Refinement Before = Refinement::Holds, After = Refinement::Fails;
  bool IsInternal = false, MayChangeInternals = false;
  bool SuitsPass = true, HasUnchecked = true;
  bool FailsAloneWithheld = true, PipelineFailsWithheld = true;
  bool FailsAlone = true, IsExact = true, HasStaleCause = false;
  bool FailsWhenInterpreted = true;
};

using Questions = std::vector<std::string>;

struct FakeOracle final : RefinementOracle {
  FakeOracle(const Answers &Given, Questions &Asked)
      : Given(Given), Asked(Asked) {}

  OracleResult check(const Version &) override { return {Given.After}; }
  bool failsWhenInterpreted(const Version &) override {
    return Given.FailsWhenInterpreted;
  }
  std::optional<Diagnosis> checkSource() override {
    Asked.emplace_back("source");
    return Given.Objection;
  }
  AnnotationFilter findUnchecked(const Version &,
                                 const OracleResult &) override {
    Asked.emplace_back("unchecked");
    return [](const Annotation &) { return true; };
  }
  Symptom describe(const Version &, const OracleResult &,
                   const std::optional<Culprit> &) override {
    return {Verdict::Miscompile, {{Code::Miscompile, "it differs"}}};
  }

  const Answers &Given;
  Questions &Asked;
};

struct FakePass final : Transformation {
  FakePass(const Answers &Given, Questions &Asked)
      : Given(Given), Asked(Asked) {}

  const Version &source() override { return Any; }
  const Version &target() override { return Any; }
  std::optional<Culprit> pass() override { return Culprit{"later"}; }
  std::vector<std::string> diff() override { return {"later's change"}; }
  std::optional<Finding> findUnmetPrecondition() override {
    if (Given.SuitsPass)
      return std::nullopt;
    return Finding{Code::Unsupported, "it has a switch"};
  }
  bool mayChangeInternals() override { return Given.MayChangeInternals; }
  bool isExact() override { return Given.IsExact; }
  bool hasAnnotation(const AnnotationFilter &) override {
    return Given.HasUnchecked;
  }
  bool failsAgain(Scope How, const AnnotationFilter &Withheld,
                  RefinementOracle &) override {
    bool IsAlone = How == Scope::PassAlone;
    Asked.push_back(std::string(IsAlone ? "alone" : "pipeline") +
                    (Withheld ? " withheld" : ""));
    return !Withheld ? Given.FailsAlone
           : IsAlone ? Given.FailsAloneWithheld
                     : Given.PipelineFailsWithheld;
  }
  Suspects findSuspects(const AnnotationFilter &, RefinementOracle &) override {
    Asked.emplace_back("suspects");
    return {{Code::SuspectAnnotation, "without `nofree`"}, "`nofree`"};
  }
  std::optional<StaleCause> findStaleCause(RefinementOracle &) override {
    Asked.emplace_back("stale");
    if (!Given.HasStaleCause)
      return std::nullopt;
    return StaleCause{{"earlier"}, {"earlier's change"}, {"Tree"}};
  }

  const Answers &Given;
  Questions &Asked;
  Version Any;
};

class Fake {
public:
  explicit Fake(Answers Given) : Given(std::move(Given)) {}

  Diagnosis run() {
    FakeOracle Oracle(Given, Asked);
    FakePass Pass(Given, Asked);
    return confirm(Pass, Oracle, {Given.Before},
                   {Given.After, "differs", {}, Given.IsInternal});
  }
  std::string asked() const { return join(Asked, ", "); }

private:
  Answers Given;
  Questions Asked;
};

TEST(Confirmation, AsksEachQuestionInOrderBeforeItAccuses) {
  Fake Case({});
  Diagnosis Result = Case.run();
  EXPECT_EQ(Case.asked(), "source, unchecked, alone withheld, alone");
  EXPECT_EQ(Result.verdict(), Verdict::Miscompile);
  EXPECT_EQ(Result.Pass->Pass, "later");
  EXPECT_FALSE(Result.NeedsPipeline);
}

TEST(Confirmation, AMistakeInTheSourceComesFirst) {
  Answers Given;
  Given.Objection = Diagnosis::inputBug({{Code::BrokenFlag, "it overflows"}},
                                        Evidence::Tested);
  Given.After = Refinement::Nondeterministic;
  Fake Case(Given);
  EXPECT_EQ(Case.run().verdict(), Verdict::InputBug);
  EXPECT_EQ(Case.asked(), "source");
}

TEST(Confirmation, NondeterminismComesBeforeAnnotations) {
  Answers Given;
  Given.After = Refinement::Nondeterministic;
  Given.FailsAloneWithheld = false;
  Fake Case(Given);
  EXPECT_EQ(Case.run().reason(), Reason::Nondeterminism);
  EXPECT_EQ(Case.asked(), "source");
}

TEST(Confirmation, NamesTheAnnotationThatItSuspects) {
  Answers Given;
  Given.FailsAloneWithheld = false;
  Fake Case(Given);
  Diagnosis Result = Case.run();
  EXPECT_EQ(Case.asked(), "source, unchecked, alone withheld, alone, suspects");
  EXPECT_EQ(Result.reason(), Reason::UncheckedAnnotation);
  EXPECT_EQ(Result.subject(), "`nofree`");
  EXPECT_FALSE(Result.has(Code::Miscompile));
}

TEST(Confirmation, BlamesThePassThatLeftAnAnalysisStale) {
  Answers Given;
  Given.FailsAlone = Given.FailsAloneWithheld = false;
  Given.HasStaleCause = true;
  Fake Case(Given);
  Diagnosis Result = Case.run();
  EXPECT_EQ(Case.asked(), "source, unchecked, alone withheld, alone, "
                          "pipeline withheld, stale");
  EXPECT_EQ(Result.Pass->Pass, "earlier");
  EXPECT_EQ(Result.Diff.front(), "earlier's change");
  EXPECT_EQ(Result.Stale->UsedBy.Pass, "later");
}

TEST(Confirmation, AccusesJustWhenNoAnswerIsInTheWay) {
  constexpr Refinement Refinements[] = {Refinement::Fails,
                                        Refinement::Nondeterministic,
                                        Refinement::Unknown, Refinement::Holds};
  unsigned Accusations = 0;
  for (unsigned Bits = 0; Bits != 12 << 11; ++Bits) {
    unsigned Rest = Bits;
    auto Take = [&](unsigned Count) {
      return std::exchange(Rest, Rest / Count) % Count;
    };
    Answers A;
    A.After = Refinements[Take(3)];
    A.Before = Refinements[Take(4)];
    if (Take(2))
      A.Objection = Diagnosis::inconclusive(Reason::CheckTurnedOff, {});
    for (bool *Each :
         {&A.SuitsPass, &A.IsInternal, &A.MayChangeInternals, &A.HasUnchecked,
          &A.FailsAloneWithheld, &A.PipelineFailsWithheld, &A.FailsAlone,
          &A.IsExact, &A.HasStaleCause, &A.FailsWhenInterpreted})
      *Each = Take(2);

    bool Survives = !A.HasUnchecked || A.FailsAloneWithheld ||
                    (!A.FailsAlone && A.PipelineFailsWithheld);
    bool IsGuilty = !A.Objection && A.SuitsPass &&
                    A.Before == Refinement::Holds &&
                    A.After == Refinement::Fails &&
                    !(A.IsInternal && A.MayChangeInternals) && Survives &&
                    A.FailsWhenInterpreted && (A.FailsAlone || A.IsExact);
    Diagnosis Result = Fake(A).run();
    ASSERT_EQ(Result.accuses(), IsGuilty) << Bits;
    ASSERT_EQ(Result.reason().has_value(), !IsGuilty) << Bits;
    Accusations += IsGuilty;
  }
  EXPECT_GT(Accusations, 0U);
}

struct NumberedVersions final : SearchSpace {
  explicit NumberedVersions(unsigned Last) : Last(Last) {}

  unsigned size() const override { return Last; }

  unsigned Last;
  std::vector<unsigned> Made;

private:
  Version make(unsigned Steps) override {
    Made.push_back(Steps);
    Version Result;
    Result.Made.PassesBegun = Steps;
    return Result;
  }
};

/// Each letter is what the oracle says after that many steps: `r` for right,
/// `w` for wrong, `u` for unknown, and `l` for right but only by luck.
struct ScriptedOracle final : RefinementOracle {
  explicit ScriptedOracle(StringRef Letters)
      : Letters(Letters), Space(Letters.size() - 1) {}

  unsigned find() {
    return findFirstRejected(Space, *this, check(Space.at(Space.size()))).Steps;
  }

  OracleResult check(const Version &Tgt) override {
    char Letter = Letters[Tgt.Made.PassesBegun];
    return {Letter == 'w' || (Letter == 'l' && LooksHard) ? Refinement::Fails
            : Letter == 'u'                               ? Refinement::Unknown
                                                          : Refinement::Holds};
  }
  bool failsWithOtherChoices(const Version &Tgt) override {
    return Letters[Tgt.Made.PassesBegun] == 'l' && (LooksHard = true);
  }
  std::optional<Diagnosis> checkSource() override { return std::nullopt; }
  AnnotationFilter findUnchecked(const Version &,
                                 const OracleResult &) override {
    return nullptr;
  }
  Symptom describe(const Version &, const OracleResult &,
                   const std::optional<Culprit> &) override {
    return {};
  }

  StringRef Letters;
  NumberedVersions Space;
  bool LooksHard = false;
};

TEST(Bisection, FindsEachStepAndMakesFewVersionsOnce) {
  constexpr unsigned Steps = 64;
  for (unsigned First = 1; First <= Steps; ++First) {
    std::string Letters(First, 'r');
    Letters.resize(Steps + 1, 'w');
    ScriptedOracle Oracle(Letters);
    ASSERT_EQ(Oracle.find(), First);
    ASSERT_LE(Oracle.Space.Made.size(), Log2_32(Steps) + 2);
  }
}

TEST(Bisection, PrefersAStepFromRightToWrong) {
  EXPECT_EQ(ScriptedOracle("rrruurrww").find(), 7U);
  EXPECT_EQ(ScriptedOracle("rrruuuwww").find(), 3U);
}

TEST(Bisection, GoesBackPastAVersionThatWasOnlyLucky) {
  EXPECT_EQ(ScriptedOracle("rrllllwww").find(), 2U);
}

} // namespace
} // namespace irwhy::test
