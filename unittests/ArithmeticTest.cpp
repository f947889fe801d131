// The fast path against the plain one, and the plain one against LLVM's own
// simplifier, for each operation on many operands.

#include "Harness.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Analysis/InstructionSimplify.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/Operator.h"

using namespace llvm;
using namespace irwhy;
using namespace irwhy::test;

namespace {

APInt someFloat(Random &Rng, const fltSemantics &Format) {
  if (Rng.oneIn(4))
    return Rng.integer(APFloat::getSizeInBits(Format));
  APFloat Number(Rng.pick({0.0, 0.1, 0.5, 1.0, 2.5, 127.5, 128.0, 256.0,
                           2147483648.0, 9223372036854775808.0, 1e38, 1e308,
                           5e-324, double(INFINITY), double(NAN)}));
  bool Ignored = false;
  Number.convert(Format, APFloat::rmNearestTiesToEven, &Ignored);
  return (Rng.oneIn(2) ? Number : -Number).bitcastToAPInt();
}

/// The simplifier may refine poison to a value, so only a value of ours binds
/// it.
void expectSimplifierAgrees(Instruction &I, ArrayRef<Value *> Constants,
                            const exec::Outcome &Ours) {
  SmallVector<Value *> Operands(I.operands());
  for (Value *&Operand : Operands)
    if (auto *Parameter = dyn_cast<Argument>(Operand))
      Operand = Constants[Parameter->getArgNo()];
  Value *Theirs =
      simplifyInstructionWithOperands(&I, Operands, I.getDataLayout());
  if (!Theirs || !Ours.finished() || Ours.Result.size() != 1 ||
      Ours.Result[0].Marks)
    return;
  EXPECT_FALSE(isa<UndefValue>(Theirs));
  if (auto *Whole = dyn_cast<ConstantInt>(Theirs)) {
    EXPECT_TRUE(Whole->getValue() == Ours.Result[0].Bits) << describe(Ours);
  } else if (auto *Real = dyn_cast<ConstantFP>(Theirs);
             Real && !Real->isNaN()) {
    EXPECT_TRUE(Real->getValue().bitcastToAPInt() == Ours.Result[0].Bits)
        << describe(Ours);
  }
}

/// \p Operation uses %a, %b and %c, where {0} is their type and {1} its own.
void check(const std::string &Operation, const std::string &From,
           const std::string &To) {
  constexpr unsigned Trials = 150;
  std::string Line = formatv(false, Operation.c_str(), From, To);
  auto Loaded = load(formatv("define {1} @f({0} %a, {0} %b, {0} %c) {{\n"
                             "  %r = {2}\n  ret {1} %r\n}",
                             From, To, Line));
  Function &F = *Loaded->module().getFunction("f");
  exec::Interpreter Fast(*Loaded), Plain(*Loaded, {.UseFastPaths = false});
  Type *Ty = F.getArg(0)->getType(), *Element = Ty->getScalarType();
  unsigned Count =
      Ty->isVectorTy() ? cast<FixedVectorType>(Ty)->getNumElements() : 1;
  Random Rng(Line.size());

  for (unsigned Trial = 0; Trial != Trials; ++Trial) {
    SmallVector<exec::Lanes> Arguments(3);
    SmallVector<Value *> Constants;
    std::string Shown = Line;
    for (exec::Lanes &Argument : Arguments) {
      while (Argument.size() != Count)
        Argument.push_back({Element->isIntegerTy()
                                ? Rng.integer(Element->getIntegerBitWidth())
                                : someFloat(Rng, Element->getFltSemantics())});
      Constants.push_back(ConstantExpr::getBitCast(
          ConstantInt::get(F.getContext(), Argument[0].Bits), Element));
      Shown += " 0x" + toString(Argument[0].Bits, 16, false);
    }
    SCOPED_TRACE(Shown);
    exec::Outcome Expected = Plain.call(F, Arguments, {});
    ASSERT_NE(Expected.How, exec::Outcome::Ending::GaveUp);
    ASSERT_EQ(describe(Fast.call(F, Arguments, {})), describe(Expected));
    if (Count == 1 && !StringRef(Line).contains("fmuladd"))
      expectSimplifierAgrees(F.front().front(), Constants, Expected);
  }
}

constexpr std::array Widths = {1, 5, 8, 16, 32, 33, 63, 64, 65, 128};

std::string integer(int Width) { return "i" + std::to_string(Width); }

TEST(Arithmetic, IntegerBinary) {
  for (StringRef Name :
       {"add",        "add nsw",     "add nuw",     "add nuw nsw", "sub",
        "sub nsw",    "sub nuw",     "sub nuw nsw", "mul",         "mul nsw",
        "mul nuw",    "mul nuw nsw", "udiv",        "udiv exact",  "sdiv",
        "sdiv exact", "urem",        "srem",        "shl",         "shl nsw",
        "shl nuw",    "lshr",        "lshr exact",  "ashr",        "ashr exact",
        "and",        "or",          "or disjoint", "xor"}) {
    for (int Width : Widths)
      check(Name.str() + " {0} %a, %b", integer(Width), integer(Width));
    check(Name.str() + " {0} %a, %b", "<3 x i8>", "<3 x i8>");
  }
}

TEST(Arithmetic, IntegerComparison) {
  for (StringRef Name : {"eq", "ne", "ugt", "uge", "ult", "ule", "sgt", "sge",
                         "slt", "sle", "samesign ult", "samesign sge"})
    for (int Width : Widths)
      check("icmp " + Name.str() + " {0} %a, %b", integer(Width), "i1");
}

TEST(Arithmetic, IntegerCasts) {
  for (auto [Narrow, Wide] :
       {std::pair(1, 8), {5, 33}, {8, 32}, {32, 64}, {64, 65}}) {
    for (StringRef Name : {"trunc", "trunc nuw", "trunc nsw", "trunc nuw nsw"})
      check(Name.str() + " {0} %a to {1}", integer(Wide), integer(Narrow));
    for (StringRef Name : {"zext", "zext nneg", "sext"})
      check(Name.str() + " {0} %a to {1}", integer(Narrow), integer(Wide));
  }
}

TEST(Arithmetic, IntegerIntrinsics) {
  for (int Width : Widths) {
    std::string Ty = integer(Width);
    for (StringRef Name : {"smax", "smin", "umax", "umin", "sadd.sat",
                           "uadd.sat", "ssub.sat", "usub.sat"})
      check("call {1} @llvm." + Name.str() + "({0} %a, {0} %b)", Ty, Ty);
    for (StringRef Name : {"sadd", "uadd", "ssub", "usub", "smul", "umul"})
      check("call {1} @llvm." + Name.str() + ".with.overflow({0} %a, {0} %b)",
            Ty, "{" + Ty + ", i1}");
    for (StringRef Name : {"abs", "ctlz", "cttz"})
      for (StringRef Flag : {"true", "false"})
        check(("call {1} @llvm." + Name + "({0} %a, i1 " + Flag + ")").str(),
              Ty, Ty);
    for (StringRef Name : {"fshl", "fshr"})
      check("call {1} @llvm." + Name.str() + "({0} %a, {0} %b, {0} %c)", Ty,
            Ty);
    for (StringRef Name :
         {"ctpop", "bitreverse", Width % 16 ? "ctpop" : "bswap"})
      check("call {1} @llvm." + Name.str() + "({0} %a)", Ty, Ty);
    check("call {1} @llvm.scmp({0} %a, {0} %b)", Ty, "i8");
  }
}

TEST(Arithmetic, Floats) {
  for (std::string Ty : {"half", "float", "double", "<2 x float>"}) {
    for (StringRef Name :
         {"fadd", "fsub", "fmul", "fdiv", "frem", "fadd nnan", "fdiv ninf"})
      check(Name.str() + " {0} %a, %b", Ty, Ty);
    check("fneg {0} %a", Ty, Ty);
    for (StringRef Name :
         {"fabs", "sqrt", "floor", "ceil", "trunc", "round", "rint"})
      check("call {1} @llvm." + Name.str() + "({0} %a)", Ty, Ty);
    for (StringRef Name : {"copysign", "minimum", "maximum"})
      check("call {1} @llvm." + Name.str() + "({0} %a, {0} %b)", Ty, Ty);
    for (StringRef Name : {"fma", "fmuladd"})
      check("call {1} @llvm." + Name.str() + "({0} %a, {0} %b, {0} %c)", Ty,
            Ty);
  }
}

TEST(Arithmetic, FloatComparisonsAndCasts) {
  for (std::string Ty : {"float", "double"}) {
    for (StringRef Name :
         {"false", "oeq", "ogt", "oge", "olt", "ole", "one", "ord", "uno",
          "ueq", "ugt", "uge", "ult", "ule", "une", "true", "ninf olt"})
      check("fcmp " + Name.str() + " {0} %a, %b", Ty, "i1");
    for (int Width : Widths) {
      for (StringRef Name : {"fptosi", "fptoui"}) {
        check(Name.str() + " {0} %a to {1}", Ty, integer(Width));
        check("call {1} @llvm." + Name.str() + ".sat({0} %a)", Ty,
              integer(Width));
      }
      for (StringRef Name : {"sitofp", "uitofp", "uitofp nneg"})
        check(Name.str() + " {0} %a to {1}", integer(Width), Ty);
    }
  }
  check("fpext {0} %a to {1}", "float", "double");
  check("fptrunc {0} %a to {1}", "double", "float");
  check("fptrunc ninf {0} %a to {1}", "double", "float");
}

} // namespace
