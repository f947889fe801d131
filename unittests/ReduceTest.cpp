#include "Operations.h"
#include "ir/Print.h"
#include "reduce/Printing.h"
#include "reduce/Schedule.h"
#include "reduce/text/Outline.h"
#include <set>

using namespace llvm;
using namespace irwhy;
using namespace irwhy::reduce;
using namespace irwhy::test;

namespace {

constexpr StringLiteral EditNames[] = {
#define EDIT(Name, ...) #Name,
#include "reduce/Edits.def"
};

class Indifferent final : public Oracle {
public:
  using Oracle::Oracle;
  bool shows(const InputFile &, TestCase &) override { return true; }
  std::vector<std::string> commandFor(const TestCase &) const override {
    return {};
  }
};

std::string drawModule(Random &Rng) {
  return drawLoopingFunction(Rng) + R"(
@table = internal global [2 x i16] [i16 1, i16 2], align 2
define i16 @caller(i16 noundef %a) nounwind {
  %at = getelementptr inbounds [2 x i16], ptr @table, i16 0, i16 1
  switch i16 %a, label %call [ i16 1, label %done
                               i16 2, label %done ]
call:
  %made = call i16 @f(i16 %a, i16 5, <2 x i8> <i8 1, i8 2>, half 1.0, i1 true)
  store volatile i16 %made, ptr %at, !nontemporal !0
  br label %done
done:
  %result = phi i16 [ %a, %0 ], [ %a, %0 ], [ %made, %call ]
  ret i16 %result
}
!0 = !{i32 1}
)";
}

/// LLVM 22's text stands in for an old release's.
TEST(Edits, ChangeNothingUnaskedAndLeaveValidIR) {
  // These may leave a cast, a phi or a use that no longer fits.
  const std::set<StringRef> Hopeful = {"dropUnusedInText", "fixOperandsInText",
                                       "forwardOperandsInText",
                                       "narrowIntegers", "reconnectBlocks"};
  OptFlags Flags;
  ExplainOptions Options;
  Indifferent Fault(Flags, Options);
  Random Rng(1);
  std::set<StringRef> Effective;
  for (int Round = 0; Round != 40; ++Round) {
    std::string Text = printModule(load(drawModule(Rng))->module());
    for (auto [Name, Which] : zip_equal(EditNames, allEdits())) {
      TestCase Whole{Text, "", {.Function = Rng.pick({"f", "caller", ""})}};
      ParsedTestCase Best(Whole, *Fault.read(Text), Fault);
      std::string Before = moduleText(Best.module());
      DeltaContext Untouched(Best);
      Which.Apply(Untouched);
      ASSERT_EQ(moduleText(Best.module()), Before) << Name.str();
      size_t Places = Untouched.offered();
      if (Places == 0)
        continue;

      size_t Begin = Rng.below(Places),
             Most =
                 Which.Takes == Edit::Grouping::OneAtATime ? 1 : Places - Begin;
      std::string Made =
          Which.make(Best, Begin, Begin + 1 + Rng.below(Most)).Text;
      if (Fault.read(Made) && Made != Text)
        Effective.insert(Name);
      EXPECT_TRUE(Fault.read(Made) || Hopeful.contains(Name) ||
                  !StringRef(Made).contains('@'))
          << Name.str() << " made\n"
          << Made << "of\n"
          << Text;
    }
  }
  // The others need passes, a run or a struct.
  EXPECT_GE(Effective.size(), 35U);
}

TEST(Outline, KeepsTheModule) {
  Random Rng(2);
  for (int Round = 0; Round != 100; ++Round) {
    std::string Text = printModule(load(drawModule(Rng))->module());
    EXPECT_EQ(printModule(load(Outline(Text).print())->module()), Text);
  }
}

TEST(Outline, TakesNothingInQuotesForANameOrAComment) {
  StringRef Line = R"(%"a;b" = call i8 asm "%x; @y", "=r"(ptr @"c, d") ; %e)";
  std::string Code = withoutComments(Line);
  EXPECT_EQ(namesIn(Code), (SmallVector<StringRef>{R"(%"a;b")", R"(@"c, d")"}));
}

/// Two edits each delete from a list of their own. An item of the first can go
/// only once the second list is down to what is needed.
TEST(Schedule, LeavesJustWhatIsNeededInFewMoves) {
  const Edit Edits[] = {{nullptr, Edit::Tier::Structure, Edit::Medium::Text,
                         Edit::Grouping::Together},
                        {nullptr, Edit::Tier::Values, Edit::Medium::Text,
                         Edit::Grouping::Together}};
  Random Rng(3);
  for (int Round = 0; Round != 200; ++Round) {
    // Each item is whether it is needed.
    std::array<std::vector<bool>, 2> Lists;
    for (std::vector<bool> &List : Lists) {
      List.resize(1 + Rng.below(2000));
      for (uint64_t Left = Rng.below(5); Left != 0; --Left)
        List[Rng.below(List.size())] = true;
    }
    size_t Needed = count(Lists[0], true) + count(Lists[1], true), Moves = 0;
    auto Left = [&] { return Lists[0].size() + Lists[1].size(); };
    Schedule Plan(Edits, Left());
    while (std::optional<EditRange> Next = Plan.next([&](const Edit &Which) {
      return Lists[&Which - Edits].size();
    })) {
      ++Moves;
      std::vector<bool> &List = Lists[Next->Which - Edits];
      auto Taken =
          make_range(List.begin() + Next->Begin, List.begin() + Next->End);
      if (is_contained(Taken, true) ||
          (Next->Which == Edits && is_contained(Lists[1], false)))
        continue;
      List.erase(Taken.begin(), Taken.end());
      Plan.noteSuccess(Left());
    }
    ASSERT_EQ(Left(), Needed);
    EXPECT_LE(Moves, 60 * (Needed + 1));
  }
}

TEST(TestCase, PassesBetweenProcessesWhole) {
  TestCase Sent{std::string("a\0b\n", 4),
                "-sroa -gvn",
                {"f\xFF", "0 1", 7, true, IsNondeterministic, {"one", " two"}}};
  EXPECT_EQ(TestCase::decode(Sent.encode()).encode(), Sent.encode());
  EXPECT_EQ(TestCase::decode(Sent.encode()).Text, Sent.Text);
}

} // namespace
