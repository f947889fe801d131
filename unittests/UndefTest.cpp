// An undef mask must cover every bit that can vary, and one that is marked as
// exact must be. At four bits, every value can be tried.

#include "Harness.h"
#include <set>

using namespace llvm;
using namespace irwhy;
using namespace irwhy::test;

namespace {

constexpr unsigned Width = 4, Values = 1 << Width;

exec::Scalar partlyUndef(Random &Rng) {
  exec::Scalar Value = exec::Scalar::integer(Width, Rng.below(Values));
  Value.setUndefMask(APInt(Width, Rng.oneIn(3) ? 0 : Rng.below(Values)),
                     /*Exact=*/true);
  return Value;
}

bool allows(const exec::Scalar &Value, uint64_t Bits) {
  return ((Value.low() ^ Bits) & ~Value.undefMask().getZExtValue()) == 0;
}

void check(StringRef Operation, StringRef ResultTy) {
  auto Loaded = load(
      formatv("define {1} @f(i4 %a, i4 %b) {{\n  %r = {0}\n  ret {1} %r\n}",
              Operation, ResultTy));
  const Function &F = *Loaded->module().getFunction("f");
  exec::Interpreter Program(*Loaded);
  std::vector<std::tuple<uint64_t, uint64_t, uint64_t>> Table;
  for (uint64_t A = 0; A != Values; ++A) {
    for (uint64_t B = 0; B != Values; ++B) {
      exec::Outcome Run = Program.call(F,
                                       {{exec::Scalar::integer(Width, A)},
                                        {exec::Scalar::integer(Width, B)}},
                                       {});
      if (Run.finished() && !Run.Result[0].Marks)
        Table.emplace_back(A, B, Run.Result[0].low());
    }
  }

  Random Rng(Operation.size());
  for (int Round = 0; Round != 400; ++Round) {
    exec::Scalar A = partlyUndef(Rng), B = partlyUndef(Rng);
    exec::Outcome Run = Program.call(F, {{A}, {B}}, {});
    if (!Run.finished())
      continue;
    const exec::Scalar &Result = Run.Result[0];
    std::set<uint64_t> Possible;
    for (auto [X, Y, Z] : Table)
      if (allows(A, X) && allows(B, Y))
        Possible.insert(Z);
    SCOPED_TRACE(formatv("{0} on {1}/{2} and {3}/{4}", Operation, A.low(),
                         A.undefMask().getZExtValue(), B.low(),
                         B.undefMask().getZExtValue())
                     .str());
    if (Result.has(exec::mark::Poison)) {
      ASSERT_TRUE(Possible.empty());
      continue;
    }
    for (uint64_t Bits : Possible)
      ASSERT_TRUE(allows(Result, Bits));
    if (Result.has(exec::mark::Undef) && !Result.has(exec::mark::Approximate)) {
      ASSERT_EQ(Possible.size(), size_t(1) << Result.UndefBits.popcount());
    }
  }
}

TEST(Undef, MasksAreSoundAndExactWhereTheySaySo) {
  for (StringRef Name : {"add", "sub", "mul", "udiv", "sdiv", "urem", "srem",
                         "shl", "lshr", "ashr", "and", "or", "xor"})
    check(Name.str() + " i4 %a, %b", "i4");
  for (StringRef Name : {"eq", "ne", "ugt", "ule", "sgt", "sle"})
    check("icmp " + Name.str() + " i4 %a, %b", "i1");
  check("trunc i4 %a to i2", "i2");
  check("zext i4 %a to i7", "i7");
  check("sext i4 %a to i7", "i7");
  check("call i4 @llvm.fshl(i4 %a, i4 %b, i4 1)", "i4");
  check("call i4 @llvm.bitreverse(i4 %a)", "i4");
  check("call i4 @llvm.umax(i4 %a, i4 %b)", "i4");
}

} // namespace
