#include "check/Check.h"
#include "Harness.h"

using namespace llvm;
using namespace irwhy;
using namespace irwhy::test;

namespace {

/// Writes a `main` whose every test looks at another bit of argc, so that each
/// path is taken by some run.
class ProgramWriter {
public:
  static constexpr unsigned MaxTests = 4;

  explicit ProgramWriter(Random &Rng) : Rng(Rng) {
    statements(0);
    Text += "ret i32 0\n}\n";
  }

  std::string Text = R"(target datalayout = "e"
define void @use(i8 noundef %x) { ret void }
define void @set(ptr %p) { store i8 1, ptr %p  ret void }
define i32 @main(i32 %count) {
  %bits = sub i32 %count, 1
  %a = alloca [2 x i8]
  %b = alloca [2 x i8]
  %held = alloca ptr
  store ptr %a, ptr %held
)";

private:
  std::string define(const Twine &Operation) {
    std::string Name = "%v" + std::to_string(Count++);
    Text += (Name + " = " + Operation + "\n").str();
    return Name;
  }
  std::string object() {
    return Rng.oneIn(3) ? define("load ptr, ptr %held")
                        : Rng.pick({"%a", "%b"});
  }
  std::string address() {
    std::string Base = object();
    return define(
        formatv("getelementptr i8, ptr {0}, i8 {1}", Base, Rng.below(2)));
  }
  void access();
  void statements(unsigned Depth);

  Random &Rng;
  unsigned Count = 0, Tests = 0;
};

void ProgramWriter::access() {
  std::string At = address(), Value = "7";
  uint64_t Way = Rng.below(9);
  if (Way < 3) {
    Value = define("load i8, ptr " + address());
    const char *Operation =
        Rng.pick({"add", "and", "or", "shl", "lshr", "mul", "xor"});
    Value = define(formatv("{0} i8 {1}, {2}", Operation, Value, Rng.below(8)));
  }
  if (Way == 0)
    Text += "call void @use(i8 " + Value + ")\n";
  else if (Way == 3)
    Text += "call void @set(ptr " + At + ")\n";
  else if (std::string To = Way == 4 || Way == 5 ? object() : ""; To.empty())
    Text += formatv("store i8 {0}, ptr {1}\n", Value, At);
  else if (Way == 4)
    Text += "store ptr " + To + ", ptr %held\n";
  else
    Text += formatv("call void @llvm.memmove(ptr {0}, ptr {1}, i8 2, i1 0)\n",
                    To, Rng.pick({"%a", "%b"}));
}

void ProgramWriter::statements(unsigned Depth) {
  for (uint64_t Left = 1 + Rng.below(Depth ? 3 : 8); Left != 0; --Left) {
    unsigned Own = Count++;
    if (Tests != MaxTests && Rng.oneIn(4)) {
      std::string Bit =
          define("trunc i32 " + define("lshr i32 %bits, " + Twine(Tests++)) +
                 " to i1");
      Text += formatv("br i1 {0}, label %then{1}, label %end{1}\nthen{1}:\n",
                      Bit, Own);
      statements(Depth + 1);
      Text += formatv("br label %end{0}\nend{0}:\n", Own);
    } else if (Depth < 2 && Rng.oneIn(6)) {
      Text +=
          formatv("br label %start{0}\nstart{0}:\nbr label %loop{0}\nloop{0}:\n"
                  "%again{0} = phi i1 [true, %start{0}], [false, %latch{0}]\n",
                  Own);
      // A test in a loop would go the same way in each round.
      unsigned Before = std::exchange(Tests, MaxTests);
      statements(Depth + 1);
      Tests = Before;
      Text +=
          formatv("br label %latch{0}\nlatch{0}:\n"
                  "br i1 %again{0}, label %loop{0}, label %end{0}\nend{0}:\n",
                  Own);
    } else {
      access();
    }
  }
}

TEST(Check, AnErrorIsOneThatSomeRunMakes) {
  Random Rng(1);
  unsigned Faulty = 0, Found = 0;
  for (int Round = 0; Round != 3000; ++Round) {
    std::string Text = ProgramWriter(Rng).Text;
    std::unique_ptr<LoadedModule> IR = load(Text);
    exec::Interpreter Program(*IR);
    bool GoesWrong = false;
    for (exec::RunOptions Run;
         !GoesWrong && Run.Arguments.size() != 1 << ProgramWriter::MaxTests;) {
      Run.Arguments.emplace_back();
      GoesWrong = !Program.run(Run).finished();
    }
    std::vector<CheckFinding> Findings = runChecks(*IR, {});
    ASSERT_TRUE(GoesWrong || Findings.empty() ||
                Findings[0].Problem.Level == Severity::Warning)
        << Text << Findings[0].Problem.Where->Text;
    Faulty += GoesWrong;
    Found += GoesWrong && !Findings.empty();
  }
  EXPECT_GT(Faulty, 500U);
  EXPECT_GT(Found, Faulty * 3 / 4);
}

} // namespace
