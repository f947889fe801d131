#include "Operations.h"
#include "llvm/ADT/APFloat.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace irwhy::test {
namespace {

using Catalogue = std::vector<Operation>;

/// In \p Form, {0} is the type of the operands and {1} that of the result.
void add(Catalogue &All, const std::string &Form, const std::string &From,
         const std::string &To) {
  All.push_back({formatv(false, Form.c_str(), From, To), From, To});
}

constexpr std::array Widths = {1, 5, 8, 16, 32, 33, 63, 64, 65, 128};

std::string integer(int Width) { return "i" + std::to_string(Width); }

void addBinary(Catalogue &All) {
  for (StringRef Name :
       {"add",        "add nsw",     "add nuw",     "add nuw nsw", "sub",
        "sub nsw",    "sub nuw",     "sub nuw nsw", "mul",         "mul nsw",
        "mul nuw",    "mul nuw nsw", "udiv",        "udiv exact",  "sdiv",
        "sdiv exact", "urem",        "srem",        "shl",         "shl nsw",
        "shl nuw",    "lshr",        "lshr exact",  "ashr",        "ashr exact",
        "and",        "or",          "or disjoint", "xor"}) {
    for (int Width : Widths)
      add(All, Name.str() + " {0} %a, %b", integer(Width), integer(Width));
    add(All, Name.str() + " {0} %a, %b", "<3 x i8>", "<3 x i8>");
  }
}

void addComparisons(Catalogue &All) {
  for (StringRef Name : {"eq", "ne", "ugt", "uge", "ult", "ule", "sgt", "sge",
                         "slt", "sle", "samesign ult", "samesign sge"})
    for (int Width : Widths)
      add(All, "icmp " + Name.str() + " {0} %a, %b", integer(Width), "i1");
}

void addCasts(Catalogue &All) {
  for (auto [Narrow, Wide] : {std::pair(1, 8),
                              {5, 33},
                              {8, 32},
                              {32, 64},
                              {64, 65},
                              {64, 128},
                              {8, 128}}) {
    for (StringRef Name : {"trunc", "trunc nuw", "trunc nsw", "trunc nuw nsw"})
      add(All, Name.str() + " {0} %a to {1}", integer(Wide), integer(Narrow));
    for (StringRef Name : {"zext", "zext nneg", "sext"})
      add(All, Name.str() + " {0} %a to {1}", integer(Narrow), integer(Wide));
  }
}

void addIntrinsics(Catalogue &All) {
  for (int Width : Widths) {
    std::string Ty = integer(Width);
    for (StringRef Name :
         {"smax", "smin", "umax", "umin", "sadd.sat", "uadd.sat", "ssub.sat",
          "usub.sat", "sshl.sat", "ushl.sat"})
      add(All, "call {1} @llvm." + Name.str() + "({0} %a, {0} %b)", Ty, Ty);
    for (StringRef Name : {"sadd", "uadd", "ssub", "usub", "smul", "umul"})
      add(All,
          "call {1} @llvm." + Name.str() + ".with.overflow({0} %a, {0} %b)", Ty,
          "{" + Ty + ", i1}");
    for (StringRef Name : {"abs", "ctlz", "cttz"})
      for (StringRef Flag : {"true", "false"})
        add(All, ("call {1} @llvm." + Name + "({0} %a, i1 " + Flag + ")").str(),
            Ty, Ty);
    for (StringRef Name : {"fshl", "fshr"})
      add(All, "call {1} @llvm." + Name.str() + "({0} %a, {0} %b, {0} %c)", Ty,
          Ty);
    for (StringRef Name :
         {"ctpop", "bitreverse", Width % 16 ? "ctpop" : "bswap"})
      add(All, "call {1} @llvm." + Name.str() + "({0} %a)", Ty, Ty);
    add(All, "call {1} @llvm.scmp({0} %a, {0} %b)", Ty, "i8");
  }
}

void addFloats(Catalogue &All) {
  for (std::string Ty : {"half", "float", "double", "<2 x float>"}) {
    for (StringRef Name :
         {"fadd", "fsub", "fmul", "fdiv", "frem", "fadd nnan", "fdiv ninf"})
      add(All, Name.str() + " {0} %a, %b", Ty, Ty);
    add(All, "fneg {0} %a", Ty, Ty);
    for (StringRef Name : {"fabs", "sqrt", "floor", "ceil", "trunc", "round",
                           "rint", "canonicalize"})
      add(All, "call {1} @llvm." + Name.str() + "({0} %a)", Ty, Ty);
    for (StringRef Name :
         {"copysign", "minimum", "maximum", "minimumnum", "maximumnum"})
      add(All, "call {1} @llvm." + Name.str() + "({0} %a, {0} %b)", Ty, Ty);
    for (StringRef Name : {"fma", "fmuladd"})
      add(All, "call {1} @llvm." + Name.str() + "({0} %a, {0} %b, {0} %c)", Ty,
          Ty);
  }
}

void addFloatComparisonsAndCasts(Catalogue &All) {
  for (std::string Ty : {"float", "double"}) {
    for (StringRef Name :
         {"false", "oeq", "ogt", "oge", "olt", "ole", "one", "ord", "uno",
          "ueq", "ugt", "uge", "ult", "ule", "une", "true", "ninf olt"})
      add(All, "fcmp " + Name.str() + " {0} %a, %b", Ty, "i1");
    for (int Width : Widths) {
      for (StringRef Name : {"fptosi", "fptoui"}) {
        add(All, Name.str() + " {0} %a to {1}", Ty, integer(Width));
        add(All, "call {1} @llvm." + Name.str() + ".sat({0} %a)", Ty,
            integer(Width));
      }
      for (StringRef Name : {"sitofp", "uitofp", "uitofp nneg"})
        add(All, Name.str() + " {0} %a to {1}", integer(Width), Ty);
    }
  }
  add(All, "fpext {0} %a to {1}", "float", "double");
  add(All, "fptrunc {0} %a to {1}", "double", "float");
  add(All, "fptrunc ninf {0} %a to {1}", "double", "float");
}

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

} // namespace

std::string Operation::function() const {
  return formatv(
      "define {1} @f({0} %a, {0} %b, {0} %c) {{\n  %r = {2}\n  ret {1} %r\n}",
      From, To, Line);
}

std::vector<Operation> integerOperations() {
  Catalogue All;
  for (auto *Add : {addBinary, addComparisons, addCasts, addIntrinsics})
    Add(All);
  return All;
}

std::vector<Operation> floatOperations() {
  Catalogue All;
  addFloats(All);
  addFloatComparisonsAndCasts(All);
  return All;
}

std::vector<Operation> x86Operations() {
  constexpr const char *Bytes = "<32 x i8>", *Words = "<16 x i16>",
                       *Doubles = "<8 x i32>";
  Catalogue All;
  auto Add = [&](StringRef Names, const char *From, const char *To) {
    for (StringRef Name : split(Names, ' '))
      add(All, "call {1} @llvm.x86." + Name.str() + "({0} %a, {0} %b)", From,
          To);
  };
  Add("bmi.bextr.32 bmi.bzhi.32", "i32", "i32");
  Add("sse2.psll.w sse2.psra.w sse2.psrl.w", "<8 x i16>", "<8 x i16>");
  Add("avx2.psllv.d.256 avx2.psrav.d.256 avx2.phadd.d avx2.psign.d", Doubles,
      Doubles);
  Add("avx2.phsub.w avx2.phadd.sw avx2.phsub.sw avx2.pmulh.w avx2.pmulhu.w "
      "avx2.pmul.hr.sw",
      Words, Words);
  Add("avx2.pshuf.b avx2.pavg.b", Bytes, Bytes);
  Add("avx2.packsswb avx2.packuswb", Words, Bytes);
  Add("avx2.pmadd.wd", Words, Doubles);
  Add("avx2.pmadd.ub.sw", Bytes, Words);
  add(All, "call {1} @llvm.x86.avx2.psrli.w({0} %a, i32 5)", Words, Words);
  add(All, "call {1} @llvm.x86.avx2.pblendvb({0} %a, {0} %b, {0} %c)", Bytes,
      Bytes);
  return All;
}

APInt someBits(Random &Rng, Type *Ty) {
  return Ty->isIntegerTy() ? Rng.integer(Ty->getIntegerBitWidth())
                           : someFloat(Rng, Ty->getFltSemantics());
}

} // namespace irwhy::test
