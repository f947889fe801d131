// Random programs must do the same, in the same number of steps, on the plain
// path, with the handlers, and compiled. They mix all widths, constants, poison
// and undef, with memory, TBAA, small callees and the quick calls into libc.

#include "Harness.h"
#include "exec/Machine.h"
#include "exec/lower/Code.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;
using namespace irwhy;
using namespace irwhy::test;

namespace {

constexpr StringLiteral TiersPrelude = R"(
target datalayout = "e-i64:64-i128:128"
@bytes = global [64 x i8] c"the quick brown fox\00the quick brown dog\00jumps over the lazy one\00", align 16
@slot = global [2 x ptr] zeroinitializer
declare i32 @memcmp(ptr, ptr, i64)
declare i32 @strcmp(ptr, ptr)
declare i32 @strncmp(ptr, ptr, i64)
declare i64 @strlen(ptr)
declare ptr @memchr(ptr, i32, i64)
declare ptr @strchr(ptr, i32)
declare ptr @malloc(i64)
declare void @free(ptr)

define i32 @get(ptr nonnull align 4 dereferenceable(8) %p) {
  %local = alloca ptr
  store ptr %p, ptr %local
  %q = load ptr, ptr %local, !nonnull !{}
  %field = getelementptr inbounds i8, ptr %q, i64 4
  %v = load i32, ptr %field
  ret i32 %v
}
define range(i32 0, -9) i32 @sum(ptr %p, i32 %n) {
  %v = call i32 @get(ptr %p)
  %s = add nsw i32 %v, %n
  ret i32 %s
}
define void @set(ptr %p, i32 %v) {
  store i32 %v, ptr %p
  ret void
}
define i32 @bump(ptr %p) {
  %old = load i32, ptr %p
  %new = add i32 %old, 1
  store i32 %new, ptr %p
  %twice = mul nsw i32 %old, 2
  ret i32 %twice
}
define ptr @leak(i32 %v) {
  %a = alloca [3 x i32]
  %b = alloca i32
  call void @llvm.lifetime.start(ptr %b)
  call void @set(ptr %a, i32 %v)
  store i32 %v, ptr %b
  %second = getelementptr i8, ptr %a, i64 4
  %odd = trunc i32 %v to i1
  %unset = select i1 %odd, ptr %b, ptr %second
  %got = load i32, ptr %unset
  store i32 %got, ptr @bytes
  store i32 %v, ptr %second
  ret ptr %a
}
define i32 @copy(ptr noalias %p, ptr %q) {
  %v = call i32 @bump(ptr %q)
  call void @set(ptr %p, i32 %v)
  ret i32 %v
}

!0 = !{!"root"}
!1 = !{!"char", !0, i64 0}
!2 = !{!"int", !1, i64 0}
!3 = !{!"long", !1, i64 0}
!4 = !{!1, !1, i64 0}
!5 = !{!2, !2, i64 0}
!6 = !{!3, !3, i64 0}
)";

class MixedProgramWriter {
public:
  explicit MixedProgramWriter(uint64_t Seed) : Rng(Seed) {}
  std::string write();

private:
  static constexpr unsigned Widths[] = {1, 8, 16, 24, 32, 64, 128};

  template <typename... Ts> void line(StringRef Format, const Ts &...Parts) {
    Text += "  " + formatv(false, Format.str().c_str(), Parts...).str() + "\n";
  }
  template <typename... Ts>
  std::string define(StringRef Format, const Ts &...Parts) {
    std::string Name = "%v" + utostr(Count++);
    line(Name + " = " + Format.str(), Parts...);
    return Name;
  }
  /// Makes it less likely that a program ends at its first mistake.
  bool slips() { return Rng.oneIn(60); }
  unsigned width() { return Widths[Rng.below(std::size(Widths))]; }
  std::string value(unsigned Width);
  std::string small(unsigned Width, unsigned Mask);
  std::string pointer(unsigned Alignment);
  StringRef tag();
  StringRef attribute() { return Rng.oneIn(4) ? "noundef" : ""; }
  std::string intrinsic(unsigned Width, const std::string &Left);
  void compute();
  void convert();
  void computeFloat();
  void computeVector();
  void access();
  void useLocal();
  void useScoped();
  void branch(unsigned Block);
  void call();

  Random Rng;
  std::string Text;
  std::map<unsigned, std::vector<std::string>> Values;
  unsigned Count = 0;
};

std::string MixedProgramWriter::value(unsigned Width) {
  const std::vector<std::string> &Known = Values[Width];
  if (Rng.oneIn(150))
    return Rng.pick({"poison", "undef"});
  if (Known.empty() || Rng.oneIn(4))
    return toString(Rng.integer(Width), 10, /*Signed=*/Width > 1);
  return Rng.oneIn(2) ? Known.back() : Known[Rng.below(Known.size())];
}

std::string MixedProgramWriter::small(unsigned Width, unsigned Mask) {
  if (slips())
    return value(Width);
  if (Rng.oneIn(3))
    return utostr(Rng.below(Mask + 1) & Mask);
  return define("and i{0} {1}, {2}", Width,
                define("freeze i{0} {1}", Width, value(Width)), Mask);
}

std::string MixedProgramWriter::pointer(unsigned Alignment) {
  std::string Pointer = Rng.pick({"@bytes", "%array", "%block"});
  StringRef Flags = Rng.pick({"", "inbounds", "inbounds", "inbounds nuw"});
  if (!Rng.oneIn(3)) {
    unsigned Width = Rng.pick({8, 32, 64});
    Pointer = define("getelementptr {0} [{1} x i8], ptr {2}, i{3} {4}", Flags,
                     Alignment, Pointer, Width, small(Width, 31 / Alignment));
  }
  if (Rng.oneIn(2))
    Pointer = define("getelementptr {0} i8, ptr {1}, i64 {2}", Flags, Pointer,
                     slips() ? int64_t(Rng.below(90)) - 20 : 16);
  if (Rng.oneIn(4)) {
    line("store ptr {0}, ptr @slot", Pointer);
    return define("load ptr, ptr @slot");
  }
  return Pointer;
}

StringRef MixedProgramWriter::tag() {
  return slips() ? ", !tbaa !6" : Rng.pick({"", ", !tbaa !4", ", !tbaa !5"});
}

std::string MixedProgramWriter::intrinsic(unsigned Width,
                                          const std::string &Left) {
  std::string First = formatv("i{0} {1} {2}", Width, attribute(), Left);
  switch (Rng.below(5)) {
  case 0:
    return define("call {0} i{1} @llvm.{2}({3}, i{1} {4})", attribute(), Width,
                  Rng.pick({"smin", "smax", "umin", "umax"}), First,
                  value(Width));
  case 1:
    return define("call {0} i{1} @llvm.{2}({3}, i{1} {4}, i{1} {5})",
                  attribute(), Width, Rng.pick({"fshl", "fshr"}), First,
                  Rng.oneIn(2) ? Left : value(Width), value(Width));
  case 2:
    return define("call {0} i{1} @llvm.{2}({3}, i1 {4})", attribute(), Width,
                  Rng.pick({"abs", "ctlz", "cttz"}), First, Rng.below(2));
  case 3:
    return define("call {0} i{1} @llvm.{2}({3})", attribute(), Width,
                  Width % 16 ? "ctpop" : "bswap", First);
  default:
    std::string Pair =
        define("call {0} {{i{1}, i1} @llvm.{2}.with.overflow({3}, i{1} {4})",
               attribute(), Width,
               Rng.pick({"sadd", "uadd", "ssub", "usub", "smul", "umul"}),
               First, value(Width));
    Values[1].push_back(define("extractvalue {{i{0}, i1} {1}, 1", Width, Pair));
    return define("extractvalue {{i{0}, i1} {1}, 0", Width, Pair);
  }
}

void MixedProgramWriter::computeFloat() {
  unsigned Width = Rng.pick({32, 64});
  StringRef Ty = Width == 32 ? "float" : "double";
  auto Number = [&] {
    return define("{0} i{1} {2} to {3}", Rng.pick({"bitcast", "sitofp"}), Width,
                  value(Width), Ty);
  };
  std::string Left = Number(), Right = Number();
  std::string Result =
      Rng.oneIn(4)
          ? define("call {0} {1} @llvm.fmuladd({1} {2}, {1} {3}, {1} {2})",
                   attribute(), Ty, Left, Right)
          : define("{0} {1} {2}, {3}",
                   Rng.pick({"fadd", "fsub", "fmul", "fdiv", "fdiv ninf"}), Ty,
                   Left, Right);
  Values[1].push_back(
      Rng.oneIn(3)
          ? define("call i1 @llvm.is.fpclass({0} {1}, i32 {2})", Ty, Result,
                   Rng.below(fcAllFlags))
          : define("fcmp {0} {1} {2}, {3}",
                   Rng.pick({"oeq", "olt", "uge", "une", "ogt", "uno"}), Ty,
                   Result, Left));
  Values[Width].push_back(define("bitcast {0} {1} to i{2}", Ty, Result, Width));
}

void MixedProgramWriter::computeVector() {
  auto Vector = [&] {
    return define("insertelement <2 x i32> <i32 7, i32 -9>, i32 {0}, i32 {1}",
                  value(32), Rng.below(2));
  };
  std::string Left = Vector(), Right = Vector();
  std::string Result =
      Rng.oneIn(2)
          ? define("{0} <2 x i32> {1}, {2}",
                   Rng.pick({"add nsw", "mul", "xor"}), Left, Right)
          : define(
                "call {0} <2 x i32> @llvm.smax(<2 x i32> {1}, <2 x i32> {2})",
                attribute(), Left, Right);
  Values[32].push_back(
      define("extractelement <2 x i32> {0}, i32 {1}", Result, Rng.below(2)));
}

/// The local lives in a register. It gets no undef, for which memory would
/// choose other bits.
void MixedProgramWriter::useLocal() {
  if (Rng.oneIn(2))
    return line("store i32 {0}, ptr %local",
                define("add nsw i32 {0}, 1000000",
                       define("freeze i32 {0}", value(32))));
  Values[32].push_back(define(
      "load i32, ptr %local{0}",
      Rng.pick({"", "", ", !noundef !{}", ", !range !{i32 0, i32 -9}"})));
}

/// A local with lifetime markers, and sometimes a use outside them.
void MixedProgramWriter::useScoped() {
  unsigned Size = Rng.pick({1, 3, 12, 70});
  auto Mark = [&](StringRef Which) {
    if (!slips())
      line("call void @llvm.lifetime.{0}(ptr %scoped{1})", Which, Size);
  };
  std::string Byte = define("getelementptr i8, ptr %scoped{0}, i64 {1}", Size,
                            Rng.below(Size));
  Mark("start");
  if (!Rng.oneIn(4))
    line("store i8 {0}, ptr {1}", value(8), Byte);
  Values[8].push_back(define("load i8, ptr {0}", Byte));
  Mark("end");
  if (Rng.oneIn(20))
    define("load i8, ptr {0}", Byte);
}

/// Goes to the arm of \p Block, or past it.
void MixedProgramWriter::branch(unsigned Block) {
  if (Rng.oneIn(2)) {
    std::string Given =
        slips() ? value(32) : define("freeze i32 {0}", value(32));
    return line("br i1 {0}, label %a{1}, label %b{2}",
                define("icmp slt i32 {0}, 50", Given), Block, Block + 1);
  }
  unsigned Shift = Rng.pick({0, 1, 10, 40});
  std::string Key = define("shl i64 {0}, {1}", small(64, 15), Shift), Cases;
  for (uint64_t Each = Rng.below(4); Each < 14; Each += 1 + Rng.below(5))
    Cases += formatv("i64 {0}, label %a{1} ", Each << Shift, Block);
  line("switch i64 {0}, label %b{1} [{2}]", Key, Block + 1, Cases);
}

void MixedProgramWriter::compute() {
  unsigned Width = width();
  std::string Left = value(Width), Result;
  switch (Rng.below(8)) {
  case 0:
  case 1:
    Result = define("{0} {1} i{2} {3}, {4}", Rng.pick({"add", "sub", "mul"}),
                    Rng.pick({"", "", "", "nsw", "nuw", "nuw nsw"}), Width,
                    Left, value(Width));
    break;
  case 2:
    Result = define("{0} i{1} {2}, {3}",
                    Rng.pick({"and", "or", "xor", "xor", "or disjoint"}), Width,
                    Left, value(Width));
    break;
  case 3:
    Result = define("{0} i{1} {2}, {3}",
                    Rng.pick({"shl", "lshr", "ashr", "shl nuw", "shl nsw",
                              "lshr exact", "ashr exact"}),
                    Width, Left, small(Width, PowerOf2Ceil(Width + 1) / 2 - 1));
    break;
  case 4:
    Result = define("{0} i{1} {2}, {3}",
                    Rng.pick({"udiv", "sdiv", "urem", "srem", "sdiv exact"}),
                    Width, Left,
                    define("or i{0} {1}, {2}", Width,
                           define("freeze i{0} {1}", Width, value(Width)),
                           slips() ? 0 : 1));
    break;
  case 5:
  case 6:
    Result = intrinsic(Width, Left);
    break;
  default:
    Result = define("select i1 {0}, i{1} {2}, i{1} {3}", value(1), Width, Left,
                    value(Width));
  }
  Values[Width].push_back(Result);
}

void MixedProgramWriter::convert() {
  unsigned From = width(), To = width();
  std::string Given = value(From);
  if (From == To || To == 1)
    return Values[1].push_back(
        define("icmp {0} i{1} {2}, {3}",
               Rng.pick({"eq", "ne", "ult", "uge", "slt", "sge", "sgt", "ule",
                         "samesign ugt"}),
               From, Given, value(From)));
  StringRef Cast = From < To
                       ? Rng.pick({"zext", "sext", "zext nneg"})
                       : Rng.pick({"trunc", "trunc", "trunc nuw", "trunc nsw"});
  Values[To].push_back(define("{0} i{1} {2} to i{3}", Cast, From, Given, To));
}

void MixedProgramWriter::access() {
  unsigned Width = Rng.pick({8, 16, 32, 64, 128});
  if (Rng.oneIn(8)) {
    std::string Pair = define("load {{i64, i8}, ptr {0}", pointer(8));
    return line("store {{i64, i8} {0}, ptr {1}", Pair, pointer(8));
  }
  if (Rng.oneIn(8))
    return line("call void @llvm.memmove(ptr {0}, ptr {1}, i64 {2}, i1 false)",
                pointer(1), pointer(1), Rng.below(17));
  // The value comes first, so that the address is next to its use.
  std::string Stored = value(Width), Pointer = pointer(Width / 8);
  if (Rng.oneIn(2))
    return line("store i{0} {1}, ptr {2}{3}", Width, Stored, Pointer, tag());
  Values[Width].push_back(define("load i{0}, ptr {1}{2}{3}", Width, Pointer,
                                 tag(), Rng.oneIn(4) ? ", !noundef !{}" : ""));
}

void MixedProgramWriter::call() {
  auto String = [&] {
    return define("getelementptr i8, ptr @bytes, i64 {0}",
                  Rng.pick({0, 4, 20, 24, 40}));
  };
  auto AddNumber = [&](const std::string &Name) { Values[32].push_back(Name); };
  auto AddOffset = [&](const std::string &Found) {
    Values[1].push_back(define("icmp ugt ptr {0}, {1}", Found, String()));
  };
  switch (Rng.below(10)) {
  case 9: {
    std::string Ended = define("call ptr @leak(i32 {0})", value(32));
    if (Rng.oneIn(10))
      define("load i32, ptr {0}", Ended);
    return;
  }
  case 0:
    return AddNumber(define("call i32 @get(ptr {0})", pointer(4)));
  case 1:
    return AddNumber(
        define("call i32 @sum(ptr {0}, i32 {1})", pointer(4), value(32)));
  case 2:
    return line("call void @set(ptr {0}, i32 {1})", pointer(4), value(32));
  case 3:
    return AddNumber(define("call i32 @bump(ptr {0})", pointer(4)));
  case 4:
    return AddNumber(
        define("call i32 @copy(ptr {0}, ptr {1})", pointer(4), pointer(4)));
  case 5:
    return AddNumber(define("call i32 @{0}(ptr {1}, ptr {2}, i64 {3})",
                            Rng.pick({"memcmp", "strncmp"}), String(), String(),
                            Rng.below(26)));
  case 6:
    AddNumber(define("call i32 @strcmp(ptr {0}, ptr {1})", String(), String()));
    return Values[64].push_back(define("call i64 @strlen(ptr {0})", String()));
  case 7:
    return AddOffset(define("call ptr @memchr(ptr {0}, i32 {1}, i64 {2})",
                            String(), Rng.pick({0, 111, 256 + 113}),
                            Rng.below(26)));
  default:
    return AddOffset(define("call ptr @strchr(ptr {0}, i32 {1})", String(),
                            Rng.pick({0, 111, 122})));
  }
}

std::string MixedProgramWriter::write() {
  constexpr StringLiteral Result = "{i8, i16, i32, i64, i128, i1, [64 x i8]}";
  constexpr unsigned Blocks = 4;
  Text = (TiersPrelude + "define " + Result + " @f(i32 %a, i64 %b) {\nentry:\n")
             .str();
  Values = {{32, {"%a"}}, {64, {"%b"}}};
  line("%array = alloca [64 x i8], align 16");
  for (unsigned Size : {1, 3, 12, 70})
    line("%scoped{0} = alloca [{0} x i8]", Size);
  line("%local = alloca i32");
  line("store i32 %a, ptr %local");
  line("%block = call ptr @malloc(i64 64)");
  for (StringRef Name : {"%array", "%block"})
    line("call void @llvm.memcpy(ptr {0}, ptr @bytes, i64 {1}, i1 false)", Name,
         Rng.oneIn(6) ? 30 : 64);
  Text += "  br label %b0\nb0:\n";
  for (unsigned Block = 0; Block != Blocks; ++Block) {
    for (uint64_t Left = Rng.below(15); Left != 0; --Left)
      (this->*Rng.pick({&MixedProgramWriter::compute,
                        &MixedProgramWriter::compute,
                        &MixedProgramWriter::convert,
                        &MixedProgramWriter::access, &MixedProgramWriter::call,
                        Rng.oneIn(2) ? &MixedProgramWriter::useLocal
                                     : &MixedProgramWriter::useScoped,
                        Rng.oneIn(2) ? &MixedProgramWriter::computeFloat
                                     : &MixedProgramWriter::computeVector}))();
    if (slips())
      line("call void @free(ptr %block)");
    // What one arm computes is gone after it, but what it stores is not.
    branch(Block);
    Text += formatv("a{0}:\n", Block);
    auto Outside = Values;
    compute();
    access();
    std::string OfArm = value(64);
    Values = Outside;
    line("br label %b{0}", Block + 1);
    Text += formatv("b{0}:\n", Block + 1);
    Values[64].push_back(
        define("phi i64 [{0}, %a{1}], [{2}, %b{1}]", OfArm, Block, value(64)));
  }
  std::string All = "zeroinitializer";
  constexpr unsigned Returned[] = {8, 16, 32, 64, 128, 1};
  for (auto [Index, Width] : enumerate(Returned))
    All = define("insertvalue {0} {1}, i{2} {3}, {4}", Result, All, Width,
                 value(Width), Index);
  line("ret {0} {1}", Result,
       define("insertvalue {0} {1}, [64 x i8] {2}, 6", Result, All,
              define("load [64 x i8], ptr {0}",
                     Rng.pick({"@bytes", "%array", "%block"}))));
  return Text + "}\n";
}

TEST(Tiers, AgreeOnRandomPrograms) {
  constexpr unsigned Programs = 2000;
  unsigned Finished = 0;
  for (unsigned Seed = 0; Seed != Programs; ++Seed) {
    std::string Text = MixedProgramWriter(Seed).write();
    auto Loaded = load(Text);
    const Function &F = *Loaded->module().getFunction("f");
    Random Rng(Seed);
    exec::Interpreter Plain(*Loaded, {.Speed = exec::Tier::Plain}),
        Handled(*Loaded, {.Speed = exec::Tier::Handlers}),
        Compiled(*Loaded, {.Speed = exec::Tier::CompileAll});
    // A later run finds its callees lowered, and can inline them.
    for (unsigned Round = 0; Round != 4; ++Round) {
      SmallVector<exec::Lanes> Arguments = {{{Rng.integer(32)}},
                                            {{Rng.integer(64)}}};
      auto Run = [&](exec::Interpreter &Program) {
        exec::Outcome Ended = Program.call(F, Arguments, {});
        Finished += &Program == &Plain && Ended.finished();
        return describe(Ended) + " in " + utostr(Ended.Steps);
      };
      // Now the code passes poison on, and does not fall back for it.
      if (Round == 2)
        for (const Function &Each : Loaded->module())
          Compiled.machine().routineFor(Each).PoisonedOps = UINT32_MAX;
      // And now it can be entered again after a third of its ops.
      if (Round == 3)
        for (const exec::Op &Each : Compiled.machine().routineFor(F).Ops)
          Each.Fallbacks = Rng.oneIn(3) ? UINT32_MAX : 0;
      std::string Expected = Run(Plain);
      ASSERT_EQ(Run(Handled), Expected) << Text;
      ASSERT_EQ(Run(Compiled), Expected) << "round " << Round << "\n" << Text;
    }
  }
  // Both kinds must be common for the test to mean anything.
  EXPECT_GT(Finished, 4 * Programs / 3);
  EXPECT_LT(Finished, 4 * Programs * 9 / 10);
}

} // namespace
