// On small functions, refinement can be decided by listing all that each may
// do.

#include "Harness.h"
#include "refine/Budgets.h"
#include "refine/ModuleComparison.h"
#include "refine/smt/Worker.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/MemoryBuffer.h"
#include <set>

using namespace llvm;
using namespace irwhy;
using namespace irwhy::test;

namespace {

/// Values are i3. Two more numbers stand for what is no value.
constexpr int Values = 8, Poison = Values, Undefined = Values + 1;

enum class Op : uint8_t { Add, AddNuw, And, Shl, UDiv, Select, Freeze };

struct Line {
  Op What;
  /// The two arguments come first, then the lines, the constants and undef.
  unsigned Left, Right;
};

constexpr unsigned Arguments = 2, Length = 4,
                   FirstConstant = Arguments + Length,
                   Undef = FirstConstant + Values;
using Body = std::array<Line, Length>;

Line drawLine(Random &Rng, unsigned Place, bool MayBeUndef) {
  auto Known = [&] { return unsigned(Rng.below(Arguments + Place)); };
  return {Rng.pick({Op::Add, Op::AddNuw, Op::And, Op::Shl, Op::UDiv, Op::Select,
                    Op::Freeze}),
          Place != 0 && Rng.oneIn(2) ? Arguments + Place - 1 : Known(),
          MayBeUndef && Rng.oneIn(4) ? Undef
          : Rng.oneIn(3) ? FirstConstant + unsigned(Rng.below(Values))
                         : Known()};
}

std::string print(StringRef Name, const Body &Lines) {
  static constexpr const char *Forms[] = {
      "%v{0} = add i3 {1}, {2}",
      "%v{0} = add nuw i3 {1}, {2}",
      "%v{0} = and i3 {1}, {2}",
      "%v{0} = shl i3 {1}, {2}",
      "%v{0} = udiv i3 {1}, {2}",
      "%c{0} = icmp eq i3 {2}, 0\n%v{0} = select i1 %c{0}, i3 1, i3 {1}",
      "%v{0} = freeze i3 {1} ; not {2}"};
  auto Operand = [](unsigned Which) {
    return Which == Undef          ? "undef"
           : Which < FirstConstant ? "%v" + std::to_string(Which)
                                   : std::to_string(Which - FirstConstant);
  };
  std::string Text =
      formatv("define i3 @{0}(i3 noundef %v0, i3 noundef %v1) {{\n", Name);
  for (auto [Place, Each] : enumerate(Lines))
    Text += formatv(Forms[to_underlying(Each.What)], Arguments + Place,
                    Operand(Each.Left), Operand(Each.Right))
                .str() +
            "\n";
  return Text + formatv("ret i3 %v{0}\n}\n", FirstConstant - 1).str();
}

int compute(Op What, int A, int B) {

  if (What == Op::UDiv && (B == 0 || B == Poison))
    return Undefined;
  if (What == Op::Select && B == 0)
    return 1;
  if (A == Poison || B == Poison || (What == Op::AddNuw && A + B >= Values) ||
      (What == Op::Shl && B >= 3))
    return Poison;
  switch (What) {
  case Op::And:
    return A & B;
  case Op::Shl:
    return (A << B) % Values;
  case Op::UDiv:
    return A / B;
  case Op::Select:
    return A;
  default:
    return (A + B) % Values;
  }
}

/// What one use of a value may see, with a bit for each.
using Set = unsigned;
constexpr Set AnyValue = (1 << Values) - 1;

bool has(Set Some, int Value) { return (Some >> Value) & 1; }

void listResults(ArrayRef<Line> Rest, SmallVector<Set> Known,
                 std::set<Set> &Results) {
  if (Rest.empty() || has(Known.back(), Undefined)) {
    Results.insert(Known.back());
    return;
  }
  auto Read = [&](unsigned Which) -> Set {
    return Which == Undef          ? AnyValue
           : Which < FirstConstant ? Known[Which]
                                   : 1 << (Which - FirstConstant);
  };
  auto [What, Left, Right] = Rest.front();
  Set A = Read(Left), B = Read(Right);
  Known.push_back(0);
  if (What == Op::Freeze) {
    for (int Each : seq(Values)) {
      Known.back() = 1 << Each;
      if (has(A, Each) || has(A, Poison))
        listResults(Rest.drop_front(), Known, Results);
    }
    return;
  }
  for (int First : seq(Undefined))
    for (int Second : seq(Undefined))
      if (has(A, First) && has(B, Second))
        Known.back() |= 1 << compute(What, First, Second);
  listResults(Rest.drop_front(), Known, Results);
}

bool refines(const Body &Src, const Body &Tgt) {
  return all_of(seq(Values * Values), [&](int Input) {
    SmallVector<Set> Given = {1U << (Input / Values), 1U << (Input % Values)};
    std::set<Set> Allowed, Done;
    listResults(Src, Given, Allowed);
    listResults(Tgt, Given, Done);
    return all_of(Done, [&](Set Own) {
      return any_of(Allowed, [&](Set Other) {
        return has(Other, Undefined) ||
               (!has(Own, Undefined) &&
                (has(Other, Poison) || (Own & ~Other) == 0));
      });
    });
  });
}

struct Pair {
  Pair(Random &Rng, bool MayBeUndef) {
    for (auto [Place, Each] : enumerate(Src))
      Each = drawLine(Rng, Place, MayBeUndef);
    Tgt = Src;
    unsigned Changed = Rng.below(Length);
    Line Other = drawLine(Rng, Changed, MayBeUndef);
    if (Rng.oneIn(2))
      Tgt[Changed] = Other;
    else
      Tgt[Changed].What = Other.What;
    Text = print("src", Src) + print("tgt", Tgt);
  }

  Body Src = {}, Tgt = {};
  std::string Text;
};

/// A counterexample counts as a miscompile, as these have nothing to withhold.
Verdict compare(const LoadedModule &IR, uint16_t SolverEffort) {
  refine::ComparisonOptions Options;
  Options.SolverEffort = SolverEffort;
  refine::ModuleComparison Comparison(IR, IR, Options);
  return Comparison.next() ? Verdict::Miscompile
                           : Comparison.summarize().diagnose().verdict();
}

TEST(Refinement, TestingAgreesWithEnumeration) {
  constexpr unsigned Rounds = 1500;
  Random Rng(4);
  std::map<Verdict, unsigned> Counts;
  for (unsigned Round = 0; Round != Rounds; ++Round) {
    Pair Drawn(Rng, /*MayBeUndef=*/false);
    auto IR = load(Drawn.Text);
    Verdict Answer = compare(*IR, /*SolverEffort=*/0);
    ++Counts[Answer];
    // Only a few of the target's own choices are tried.
    bool MayMiss = any_of(
        Drawn.Tgt, [](const Line &Each) { return Each.What == Op::Freeze; });
    if (refines(Drawn.Src, Drawn.Tgt)) {
      ASSERT_NE(Answer, Verdict::Miscompile) << Drawn.Text;
    } else if (!MayMiss) {
      ASSERT_EQ(Answer, Verdict::Miscompile) << Drawn.Text;
    }
  }
  EXPECT_GT(Counts[Verdict::Ok], Rounds / 4);
  EXPECT_GT(Counts[Verdict::Miscompile], Rounds / 4);
}

bool isProved(const LoadedModule &IR, refine::SolverBudget Allowed) {
  refine::HarnessPair Both(IR, IR, {});
  refine::RefinementChecker Checker(Both.Pair, Both.Src, Both.Tgt,
                                    *IR.module().getFunction("src"));
  Checker.Limit = refine::limitsOfOneRun({});
  Checker.Limit.Steps = 10'000;
  refine::smt::SolverResult Given = refine::smt::prove(Checker, Allowed);
  EXPECT_FALSE(Given.WhyNotProved.is(SolverOutcome::Kind::Died))
      << Given.WhyNotProved.Detail;
  return Given.IsProved ||
         refine::smt::proveAlwaysUndefined(Checker, Allowed).IsProved;
}

TEST(Refinement, TheSolverAgreesWithEnumeration) {
  constexpr unsigned Rounds = 200;
  Random Rng(7);
  unsigned Right = 0, Proved = 0;
  for (unsigned Round = 0; Round != Rounds; ++Round) {
    Pair Drawn(Rng, /*MayBeUndef=*/true);
    auto IR = load(Drawn.Text);
    bool IsProved = isProved(*IR, {1'000'000, 100});
    if (refines(Drawn.Src, Drawn.Tgt)) {
      ++Right;
      Proved += IsProved;
      ASSERT_NE(compare(*IR, /*SolverEffort=*/1), Verdict::Miscompile)
          << Drawn.Text;
    } else {
      ASSERT_FALSE(IsProved) << Drawn.Text;
    }
  }
  EXPECT_GT(Right, Rounds / 4);
  EXPECT_LT(Right, Rounds * 7 / 8);
  EXPECT_GT(Proved, Right * 19 / 20);
}

/// Each has a number for {0}, and a pointer for {1}. It defines %v{0}.
constexpr const char *Statements[] = {
    "%v{0} = load i8, ptr {1}",
    "%v{0} = add i8 0, 0\nstore i8 {0}, ptr {1}",
    "%v{0} = add i8 0, 0\nstore ptr {1}, ptr @kept",
    "%v{0} = add i8 0, 0\ncall void @free(ptr {1})",
    "%v{0} = call i8 @peek(ptr {1})",
    "%v{0} = call i8 @look() ; not {1}",
    "%v{0} = call i8 @check(ptr {1})",
    "%v{0} = call i8 @borrow(ptr {1})",
    "%v{0} = call i8 @keep(ptr {1})",
    "%n{0} = call i64 @strnlen(ptr {1}, i64 1)\n%v{0} = trunc i64 %n{0} to i8"};

/// The target swaps two statements, or has an earlier result in place of one.
std::string drawPairWithCalls(Random &Rng) {
  constexpr unsigned Count = 4;
  using Statement = std::pair<const char *, const char *>;
  SmallVector<Statement> Drawn;
  SmallVector<std::string> Src;
  unsigned Changed = 1 + Rng.below(Count - 1), Earlier = Rng.below(Changed);
  for (unsigned Place : seq(Count)) {
    Statement Next{Statements[Rng.below(std::size(Statements))],
                   Rng.pick({"%p", "%q", "%local", "%block", "@g"})};
    Drawn.push_back(Place == Changed && Rng.oneIn(2) ? Drawn[Earlier] : Next);
    Src.push_back(formatv(Drawn.back().first, Place, Drawn.back().second));
  }
  SmallVector<std::string> Tgt = Src;
  if (Rng.oneIn(2))
    std::swap(Tgt[Changed], Tgt[Changed - 1]);
  else
    Tgt[Changed] = formatv("%v{0} = add i8 %v{1}, 0", Changed, Earlier);
  auto Print = [](StringRef Name, ArrayRef<std::string> Lines, bool Allocates) {
    return formatv(R"(
      define [3 x i8] @{0}(ptr noundef %p, ptr noundef %q) {{
        %local = alloca i8
        %block = {1}
        store i8 7, ptr %local
        store i8 8, ptr %block
        {2}
        %r1 = insertvalue [3 x i8] poison, i8 %v1, 0
        %r2 = insertvalue [3 x i8] %r1, i8 %v2, 1
        %r3 = insertvalue [3 x i8] %r2, i8 %v3, 2
        ret [3 x i8] %r3
      })",
                   Name,
                   Allocates ? "call ptr @malloc(i64 1)"
                             : "alloca i8, align 16",
                   join(Lines, "\n"))
        .str();
  };
  return R"(
    target triple = "x86_64-unknown-linux-gnu"
    @g = global i8 0
    @kept = global ptr null
    declare ptr @malloc(i64)
    declare void @free(ptr)
    declare i64 @strnlen(ptr, i64)
    declare i8 @peek(ptr) nounwind willreturn memory(argmem: read)
    declare i8 @look() nounwind willreturn memory(read)
    declare i8 @check(ptr) memory(read)
    declare i8 @borrow(ptr captures(none))
    declare i8 @keep(ptr))" +
         Print("src", Src, true) + Print("tgt", Tgt, !Rng.oneIn(3));
}

TEST(Refinement, TheSolverProvesNoCallsThatTestingRefutes) {
  constexpr unsigned Rounds = 60;
  Random Rng(9);
  unsigned Proved = 0;
  for (unsigned Round = 0; Round != Rounds; ++Round) {
    std::string Text = drawPairWithCalls(Rng);
    auto IR = load(Text);
    if (!isProved(*IR, {300'000, 200}))
      continue;
    ++Proved;
    EXPECT_NE(compare(*IR, /*SolverEffort=*/0), Verdict::Miscompile) << Text;
  }
  EXPECT_GT(Proved, Rounds / 8);
}

/// `compare` does not ask the solver once testing has found a difference, so
/// its own tests would hide a false proof. tests/tools/pairs.py has the format.
TEST(Refinement, TheSolverAloneProvesNoNearMiss) {
  for (StringRef Subject :
       {"", "-allocation", "-calls", "-output", "-strings"}) {
    auto File =
        MemoryBuffer::getFile(IRWHY_TESTS "/compare/proofs" + Subject + ".ll");
    ASSERT_TRUE(File);
    auto [Prelude, Cases] = (*File)->getBuffer().split("\n; == ");
    unsigned Count = 0;
    for (StringRef Case : split(Cases, "\n; == ")) {
      if (!Case.consume_front("unproved"))
        continue;
      ++Count;
      SCOPED_TRACE(Case.str());
      EXPECT_FALSE(isProved(*load((Prelude + Case).str()), {5'000'000, 1000}));
    }
    EXPECT_NE(Count, 0U);
  }
}

TEST(Refinement, ASolverThatCrashesKeepsWhatItHasProposed) {
  using namespace refine;
  InputValue Wide{APInt::getAllOnes(100)};
  smt::SolverResult Given =
      smt::inWorker({1000}, [&](smt::Context, smt::Reporter &Teller) {
        Input Made;
        Made.Draws[key::argument(0, 0)] = {{}, Wide};
        Teller.propose({Made});
        abort();
      });
  EXPECT_FALSE(Given.IsProved);
  EXPECT_TRUE(Given.WhyNotProved.is(SolverOutcome::Kind::Died));
  EXPECT_TRUE(StringRef(Given.WhyNotProved.Detail).contains("signal"));
  ASSERT_EQ(Given.Proposals.size(), 1U);
  EXPECT_TRUE(Given.Proposals[0].Given.Draws[key::argument(0, 0)].Value ==
              Wide);
}

} // namespace
