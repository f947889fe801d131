// Random functions with locals, loops, phis, calls and memory must do the same
// with registers shared and ops fused as they do on the plain path.

#include "Harness.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;
using namespace irwhy;
using namespace irwhy::test;

namespace {

class FunctionWriter {
public:
  explicit FunctionWriter(uint64_t Seed) : Rng(Seed) {}
  std::string write();

private:
  static constexpr unsigned Blocks = 5, Locals = 3;

  template <typename... Ts> void line(const char *Format, const Ts &...Parts) {
    Text += "  " + formatv(false, Format, Parts...).str() + "\n";
  }
  template <typename... Ts>
  std::string define(StringRef Format, const Ts &...Parts) {
    std::string Name = "%v" + utostr(Count++);
    line((Name + " = " + Format.str()).c_str(), Parts...);
    return Name;
  }
  std::string local() { return "%l" + utostr(Rng.below(Locals)); }
  std::string value() {
    return Rng.oneIn(2) ? Values.back() : Values[Rng.below(Values.size())];
  }
  std::string address();
  void statement();

  Random Rng;
  std::string Text;
  std::vector<std::string> Values;
  unsigned Count = 0;
};

std::string FunctionWriter::address() {
  bool MayOverrun = Rng.oneIn(40);
  std::string Index = define("and i32 {0}, {1}", value(), MayOverrun ? -1 : 3);
  std::string Pointer = define(
      "getelementptr {0} [2 x [4 x i32]], ptr {1}, i32 0, i32 {2}, i32 {3}",
      Rng.pick({"", "inbounds", "inbounds nuw", "nusw"}),
      Rng.pick({"@table", "%array"}), Rng.below(2), Index);
  if (!Rng.oneIn(3))
    return Pointer;
  line("store ptr {0}, ptr @pointer", Pointer);
  // Where a stray integer address lands depends on which locals have addresses.
  if (MayOverrun || Rng.oneIn(2))
    return define("load ptr, ptr @pointer");
  return define("inttoptr i64 {0} to ptr", define("load i64, ptr @pointer"));
}

void FunctionWriter::statement() {
  switch (Rng.below(12)) {
  case 0:
  case 1:
  case 2:
    return Values.push_back(define("load i32, ptr {0}", local()));
  case 3:
  case 4:
    return line("store i32 {0}, ptr {1}", value(), local());
  case 5: {
    std::string Sum = define("add i32 {0}, {1}", value(), value());
    return line("store i32 {0}, ptr {1}", Sum, local());
  }
  case 6:
    return Values.push_back(define("{0} i32 {1}, {2}",
                                   Rng.pick({"sub", "mul", "xor", "add nsw"}),
                                   value(), value()));
  case 7:
    return Values.push_back(
        define("call i32 @mix(i32 {0}, i32 {1})", value(), value()));
  case 8:
    return Values.push_back(define("load i32, ptr {0}", address()));
  case 9: {
    std::string Pointer = address();
    return line("store i32 {0}, ptr {1}", value(), Pointer);
  }
  case 10:
    return line(
        "call void @llvm.memmove(ptr %array, ptr @table, i32 {0}, i1 false)",
        Rng.below(33));
  default:
    if (Rng.oneIn(4))
      line("call void @llvm.lifetime.{0}(ptr {1})", Rng.pick({"start", "end"}),
           local());
  }
}

std::string FunctionWriter::write() {
  Text = "@table = global [2 x [4 x i32]] zeroinitializer\n"
         "@pointer = global ptr null\n"
         "define i32 @mix(i32 %a, i32 %b) {\n"
         "  %slot = alloca i32\n  store i32 %a, ptr %slot\n  %x = load i32, "
         "ptr %slot\n"
         "  %r = sub i32 %x, %b\n  ret i32 %r\n}\n"
         "define i32 @f(i32 %a, i32 %b) {\nentry:\n";
  line("%array = alloca [2 x [4 x i32]]");
  line("store [2 x [4 x i32]] zeroinitializer, ptr %array");
  for (unsigned Local = 0; Local != Locals; ++Local) {
    line("%l{0} = alloca i32", Local);
    if (!Rng.oneIn(10))
      line("store i32 {0}, ptr %l{1}", Rng.pick({"%a", "%b", "7"}), Local);
  }
  line("br label %b0");
  // Each block may loop to itself once or twice, swapping two phis as it goes.
  for (unsigned Block = 0; Block != Blocks; ++Block) {
    std::string From = Block == 0 ? "entry" : "b" + utostr(Block - 1);
    Text += formatv("b{0}:\n", Block);
    line("%n{0} = phi i32 [0, %{1}], [%m{0}, %b{0}]", Block, From);
    line("%p{0} = phi i32 [{2}, %{1}], [%q{0}, %b{0}]", Block, From,
         Block ? value() : "1");
    line("%q{0} = phi i32 [5, %{1}], [%p{0}, %b{0}]", Block, From);
    Values.push_back("%p" + utostr(Block));
    for (uint64_t Left = Rng.below(12); Left != 0; --Left)
      statement();
    line("%m{0} = add i32 %n{0}, 1", Block);
    line("%c{0} = icmp ult i32 %n{0}, {1}", Block, Rng.below(3));
    line("br i1 %c{0}, label %b{0}, label %b{1}", Block, Block + 1);
  }
  Text += formatv("b{0}:\n", Blocks);
  std::string Sum = value();
  for (unsigned Local = 0; Local != Locals; ++Local)
    Sum = define("xor i32 {0}, {1}", Sum, define("load i32, ptr %l{0}", Local));
  line("ret i32 {0}", Sum);
  return Text + "}\n";
}

TEST(Lowering, FastAndPlainPathsAgree) {
  constexpr unsigned Programs = 1500;
  unsigned Defined = 0;
  for (unsigned Seed = 0; Seed != Programs; ++Seed) {
    std::string Text = FunctionWriter(Seed).write();
    auto Loaded = load(Text);
    const Function &F = *Loaded->module().getFunction("f");
    SmallVector<exec::Lanes> Arguments = {{exec::Scalar::integer(32, Seed)},
                                          {exec::Scalar::integer(32, 3)}};
    exec::Outcome Expected =
        exec::Interpreter(*Loaded, {.Speed = exec::Tier::Plain})
            .call(F, Arguments, {});
    exec::Interpreter Fast(*Loaded);
    ASSERT_EQ(describe(Fast.call(F, Arguments, {})), describe(Expected))
        << Text;
    ASSERT_EQ(describe(Fast.call(F, Arguments, {.Record = true})),
              describe(Expected))
        << Text;
    // The second run can inline the callee, which the first has lowered.
    exec::Interpreter Compiled(*Loaded, {.Speed = exec::Tier::CompileAll});
    for (int Round = 0; Round != 2; ++Round)
      ASSERT_EQ(describe(Compiled.call(F, Arguments, {})), describe(Expected))
          << Text;
    Defined += Expected.finished() && !Expected.Result[0].Marks;
  }
  // Both kinds must be common for the test to mean anything.
  EXPECT_GT(Defined, Programs / 5);
  EXPECT_LT(Defined, Programs - (Programs / 5));
}

} // namespace
