// On small functions, refinement can be decided by listing all that each may
// do.

#include "Harness.h"
#include "refine/Survey.h"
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
  /// The two arguments come first, then the lines, and after those constants.
  unsigned Left, Right;
};

constexpr unsigned Arguments = 2, Length = 4,
                   FirstConstant = Arguments + Length;
using Body = std::array<Line, Length>;

Line drawLine(Random &Rng, unsigned Place) {
  auto Known = [&] { return unsigned(Rng.below(Arguments + Place)); };
  return {Rng.pick({Op::Add, Op::AddNuw, Op::And, Op::Shl, Op::UDiv, Op::Select,
                    Op::Freeze}),
          Place != 0 && Rng.oneIn(2) ? Arguments + Place - 1 : Known(),
          Rng.oneIn(3) ? FirstConstant + unsigned(Rng.below(Values)) : Known()};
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
    return Which < FirstConstant ? "%v" + std::to_string(Which)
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
  if (What == Op::Freeze)
    return A;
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

void listResults(ArrayRef<Line> Rest, SmallVector<int> Known,
                 std::set<int> &Results) {
  if (Rest.empty() || Known.back() == Undefined) {
    Results.insert(Known.back());
    return;
  }
  auto Read = [&](unsigned Which) {
    return Which < FirstConstant ? Known[Which] : int(Which - FirstConstant);
  };
  auto [What, Left, Right] = Rest.front();
  int Value = compute(What, Read(Left), Read(Right));
  bool IsFree = What == Op::Freeze && Value == Poison;
  Known.push_back(0);
  for (int Each : IsFree ? seq(Values) : seq(Value, Value + 1)) {
    Known.back() = Each;
    listResults(Rest.drop_front(), Known, Results);
  }
}

bool refines(const Body &Earlier, const Body &Later) {
  for (int Input : seq(Values * Values)) {
    std::set<int> Allowed, Done;
    listResults(Earlier, {Input / Values, Input % Values}, Allowed);
    listResults(Later, {Input / Values, Input % Values}, Done);
    for (int Each : Done)
      if (!Allowed.contains(Each) && !Allowed.contains(Undefined) &&
          (Each == Undefined || !Allowed.contains(Poison)))
        return false;
  }
  return true;
}

Verdict compare(const std::string &Text) {
  auto Both = load(Text);
  refine::Stages Staged(*Both, *Both, {});
  return refine::survey(Staged, {},
                        [](refine::Judge &, refine::Experiment &) {
                          return Report{.Answer = Verdict::Miscompile};
                        })
      .Answer;
}

TEST(Refinement, AgreesWithEnumeration) {
  constexpr unsigned Trials = 1500;
  Random Rng(4);
  std::map<Verdict, unsigned> Counts;
  for (unsigned Trial = 0; Trial != Trials; ++Trial) {
    Body Earlier;
    for (auto [Place, Each] : enumerate(Earlier))
      Each = drawLine(Rng, Place);
    Body Later = Earlier;
    unsigned Changed = Rng.below(Length);
    Line Other = drawLine(Rng, Changed);
    if (Rng.oneIn(2))
      Later[Changed] = Other;
    else
      Later[Changed].What = Other.What;

    std::string Text = print("src", Earlier) + print("tgt", Later);
    Verdict Answer = compare(Text);
    ++Counts[Answer];
    // Only a few of the later version's own choices are tried.
    bool MayMiss =
        any_of(Later, [](const Line &Each) { return Each.What == Op::Freeze; });
    if (refines(Earlier, Later)) {
      ASSERT_NE(Answer, Verdict::Miscompile) << Text;
    } else if (!MayMiss) {
      ASSERT_EQ(Answer, Verdict::Miscompile) << Text;
    }
  }
  EXPECT_GT(Counts[Verdict::Ok], Trials / 4);
  EXPECT_GT(Counts[Verdict::Miscompile], Trials / 4);
}

} // namespace
