#include "Harness.h"
#include "ir/Print.h"
#include "verdict/Bisection.h"
#include "verdict/Executor.h"
#include "verdict/Harmless.h"

using namespace llvm;
using namespace irwhy;
using namespace irwhy::test;

namespace {

/// A `main` that prints values which it computes carelessly, one to a line.
/// With \p Overruns, it also reads and writes past its buffer.
std::string carelessProgram(Random &Rng, bool Overruns) {
  std::string Text = R"(target datalayout = "e"
declare i32 @putchar(i32 noundef)
define i32 @main() {
  %buffer = alloca [4 x i8], align 2
  %v0 = add i16 0, 30000
)";
  if (!Rng.oneIn(4))
    Text += "store i32 305419896, ptr %buffer, align 1\n";
  for (unsigned Next = 1, End = 3 + Rng.below(8); Next != End; ++Next) {
    uint64_t Operand = Rng.below(Next), Way = Rng.below(6);
    if (Way < 2) {
      Text += formatv("%p{0} = getelementptr i8, ptr %buffer, i8 {1}\n", Next,
                      Rng.below(Overruns ? 6 : 3));
      if (Way == 0)
        Text += formatv("store i16 %v{0}, ptr %p{1}, align 2\n", Operand, Next);
      Text += formatv("%v{0} = load i16, ptr %p{0}, align 2\n", Next);
    } else {
      const char *Operation =
          Rng.pick({"add nsw", "sub nuw", "mul nsw", "lshr exact", "shl"});
      Text += formatv("%v{0} = {1} i16 %v{2}, {3}\n", Next, Operation, Operand,
                      Rng.below(20));
    }
    Text += formatv("%c{0} = zext i16 %v{0} to i32\n"
                    "call i32 @putchar(i32 %c{0})\n",
                    Next);
  }
  return Text + "ret i32 0\n}\n";
}

exec::Outcome runAs(const LoadedModule &IR, AtUndefined Mode) {
  return InterpreterExecutor({}, {}, {})
      .run(IR, {.IsSource = true, .OnMistake = Mode});
}

/// What is computed from such a read may be anything, and no flag is checked on
/// it.
bool readsUninitialized(const exec::Outcome &Run) {
  return diagnoseRun(Run).has(Code::UninitializedLoad) ||
         diagnoseRun(Run).has(Code::PossiblyUndef);
}

TEST(Mistakes, ListingThemChangesNothingThatIsPrinted) {
  Random Rng(1);
  unsigned WithSeveral = 0;
  for (int Round = 0; Round != 500; ++Round) {
    std::string Text = carelessProgram(Rng, /*Overruns=*/true);
    std::unique_ptr<LoadedModule> IR = load(Text);
    exec::Outcome Stopped = runAs(*IR, AtUndefined::Stop),
                  Listed = runAs(*IR, AtUndefined::List);
    if (Stopped.How != exec::Outcome::Ending::Undefined) {
      ASSERT_TRUE(!Stopped.finished() || Listed.Mistakes.empty()) << Text;
      continue;
    }
    ASSERT_TRUE(Listed.finished() && !Listed.Mistakes.empty()) << Text;
    ASSERT_EQ(Listed.Mistakes.front().Problem.Message, Stopped.Problem->Message)
        << Text;
    ASSERT_TRUE(readsUninitialized(Listed) ||
                Listed.Stdout == runAs(*IR, AtUndefined::Ignore).Stdout)
        << Text;
    WithSeveral += Listed.Mistakes.size() > 1;
  }
  EXPECT_GT(WithSeveral, 200U);
}

TEST(Mistakes, WithAllMadeHarmlessNoneIsLeft) {
  Random Rng(2);
  OptFlags Flags;
  unsigned Mended = 0;
  for (int Round = 0; Round != 500; ++Round) {
    std::string Text = carelessProgram(Rng, /*Overruns=*/false);
    std::unique_ptr<LoadedModule> IR = load(Text);
    exec::Outcome Listed = runAs(*IR, AtUndefined::List);
    if (Listed.Mistakes.empty())
      continue;
    SmallVector<exec::Origin> Causes;
    for (const exec::Mistake &Each : Listed.Mistakes)
      append_range(Causes, Each.Causes);
    Version Input{
        .Files = {std::make_shared<std::string>(moduleBitcode(IR->module()))},
        .Flags = &Flags};
    Input.Made.How = PipelineRun::Ending::Reached;
    std::shared_ptr<const LoadedModule> Harmless =
        makeHarmless(Input, *IR, Causes).load();
    ASSERT_TRUE(Harmless) << Text;
    exec::Outcome Left = runAs(*Harmless, AtUndefined::List);
    ASSERT_FALSE(readsUninitialized(Left)) << Text;
    ASSERT_TRUE(Left.Mistakes.empty() || readsUninitialized(Listed)) << Text;
    ASSERT_EQ(Left.Stdout, runAs(*IR, AtUndefined::Ignore).Stdout) << Text;
    ++Mended;
  }
  EXPECT_GT(Mended, 300U);
}

TEST(Mistakes, TheSearchFindsJustThoseThatAreNeeded) {
  Random Rng(3);
  for (int Round = 0; Round != 500; ++Round) {
    auto All = to_vector(seq<size_t>(1 + Rng.below(40)));
    std::vector<size_t> Needed;
    copy_if(All, std::back_inserter(Needed),
            [&](size_t) { return Rng.oneIn(8); });
    if (Needed.empty())
      continue;
    constexpr size_t Max = 4;
    std::vector<size_t> Found = findNeeded(All, Max, [&](ArrayRef<size_t> Of) {
      return std::ranges::includes(Of, Needed);
    });
    ASSERT_EQ(Found, Needed.size() > Max ? std::vector<size_t>() : Needed);
  }
}

} // namespace
