// Small random functions, as text.

#include "Operations.h"
#include "llvm/ADT/StringMap.h"

using namespace llvm;

namespace irwhy::test {
namespace {

constexpr StringLiteral Whole = "i16", Pair = "<2 x i8>", Real = "half",
                        Truth = "i1";

class Writer {
public:
  explicit Writer(Random &Rng) : Rng(Rng) {
    Known = {
        {Whole, {"%a", "%b"}}, {Pair, {"%v"}}, {Real, {"%x"}}, {Truth, {"%c"}}};
    Text = formatv("target datalayout = \"{0}\"\n"
                   "define i16 @f(i16 %a, i16 %b, <2 x i8> %v, half %x, i1 %c) "
                   "{{\nentry:\n",
                   Rng.pick({"e", "E", "e-p:32:32"}));
  }

  /// Mostly a recent one.
  std::string any(StringRef Ty) {
    ArrayRef All = Known[Ty];
    return All[std::max(Rng.below(All.size()), Rng.below(All.size()))];
  }
  void line(const Twine &Line) { Text += Line.str() + "\n"; }
  std::string define(StringRef Ty, const Twine &Operation) {
    std::string Name = "%t" + std::to_string(Count++);
    line(Name + " = " + Operation);
    return Known[Ty].emplace_back(Name);
  }
  void compute();
  void access();
  void branch();

  Random &Rng;
  std::string Text;
  StringMap<std::vector<std::string>> Known;
  unsigned Count = 0;
};

void Writer::compute() {
  StringRef Ty = Rng.oneIn(3) ? Pair : Whole;
  std::string A = any(Whole), B = any(Whole), V = any(Pair), X = any(Real),
              Y = any(Real), C = any(Truth), First = any(Ty), Second = any(Ty);
  const char *Arithmetic = Rng.pick(
                 {"add", "sub nsw", "mul", "xor", "and", "or", "udiv", "lshr"}),
             *OfFloats = Rng.pick({"fadd", "fmul", "fsub ninf"}),
             *Predicate = Rng.pick({"eq", "ult", "sge"});
  uint64_t Lane = Rng.below(2), Other = Rng.below(4);
  const std::pair<StringRef, std::string> Options[] = {
      {Ty, formatv("{0} {1} {2}, {3}", Arithmetic, Ty, First, Second)},
      {Ty, formatv("add {0} {1}, {2}", Ty, First, Second)},
      {Ty, formatv("select i1 {0}, {1} {2}, {1} {3}", C, Ty, First, Second)},
      {Truth, formatv("icmp {0} i16 {1}, {2}", Predicate, A, B)},
      {Truth, formatv("fcmp ole half {0}, {1}", X, Y)},
      {Whole, formatv("bitcast <2 x i8> {0} to i16", V)},
      {Whole, formatv("call i16 @llvm.fptosi.sat(half {0})", X)},
      {Whole, formatv("call i16 @llvm.fshl(i16 {0}, i16 {1}, i16 {0})", A, B)},
      {Pair, formatv("bitcast i16 {0} to <2 x i8>", A)},
      {Pair, formatv("insertelement <2 x i8> {0}, i8 7, i1 {1}", V, C)},
      {Pair, formatv("shufflevector <2 x i8> {0}, <2 x i8> %v, <2 x i32> <i32 "
                     "{1}, i32 {2}>",
                     V, Lane, Other)},
      {Real, formatv("{0} half {1}, {2}", OfFloats, X, Y)},
      {Real, formatv("sitofp i16 {0} to half", A)}};
  const auto &[Made, Operation] = Options[Rng.below(std::size(Options))];
  define(Made, Operation);
}

void Writer::access() {
  std::string Index = define(
      "index", formatv("and i16 {0}, {1}", any(Whole), Rng.pick({1, 3, 6, 7})));
  std::string At =
      Rng.oneIn(3)
          ? any("ptr")
          : define("ptr", formatv("getelementptr {0} i8, ptr %slot, i16 {1}",
                                  Rng.pick({"", "inbounds", "nuw"}), Index));
  StringRef Ty = Rng.oneIn(3) ? Pair : Whole;
  std::string Stored = any(Ty), From = any("ptr");
  switch (Rng.below(6)) {
  case 0:
    return line(
        formatv("call void @llvm.{0}(ptr {1}, ptr {2}, i16 2, i1 false)",
                Rng.pick({"memmove", "memcpy"}), At, From));
  case 1:
    return line(
        formatv("call void @llvm.memset(ptr {0}, i8 9, i16 {1}, i1 false)",
                From, Index));
  case 2:
  case 3:
    return line(formatv("store {0} {1}, ptr {2}, align 1", Ty, Stored, At));
  default:
    define(Ty, formatv("load {0}, ptr {1}, align 1", Ty, At));
  }
}

void Writer::branch() {
  unsigned Own = Count++;
  std::string Before = any(Whole);
  line(formatv("br label %head{0}\nhead{0}:\nbr i1 {1}, label %then{0}, label "
               "%join{0}\nthen{0}:",
               Own, any(Truth)));
  auto Outside = Known;
  access();
  compute();
  std::string Within = any(Whole);
  Known = std::move(Outside);
  line(formatv("br label %join{0}\njoin{0}:", Own));
  define(Whole, formatv("phi i16 [{1}, %head{0}], [{2}, %then{0}]", Own, Before,
                        Within));
}

} // namespace

std::string drawStraightFunction(Random &Rng) {
  Writer Body(Rng);
  for (uint64_t Left = 2 + Rng.below(7); Left != 0; --Left)
    Body.compute();
  return Body.Text + "ret i16 " + Body.any(Whole) + "\n}\n";
}

std::string drawLoopingFunction(Random &Rng) {
  Writer Body(Rng);
  Body.line("%slot = alloca i64\nstore i64 u0x0102030405060708, ptr %slot\n"
            "%trips = and i16 %b, 3\nbr label %loop\nloop:\n"
            "%i = phi i16 [0, %entry], [%next, %latch]\n"
            "%sum = phi i16 [%a, %entry], [%carried, %latch]");
  Body.Known["ptr"] = {"%slot"};
  append_range(Body.Known[Whole], ArrayRef<std::string>{"%i", "%sum"});
  for (uint64_t Left = 1 + Rng.below(4); Left != 0; --Left)
    std::invoke(Rng.pick({&Writer::compute, &Writer::access, &Writer::branch}),
                Body);
  Body.line("br label %latch\nlatch:\n%next = add i16 %i, 1\n%carried = add "
            "i16 %sum, " +
            Body.any(Whole) +
            "\n%more = icmp ult i16 %i, %trips\nbr i1 %more, label %loop, "
            "label %done\n"
            "done:\n%left = load i16, ptr %slot");
  return Body.Text + "%r = xor i16 %left, " + Body.any(Whole) +
         "\nret i16 %r\n}\n";
}

} // namespace irwhy::test
