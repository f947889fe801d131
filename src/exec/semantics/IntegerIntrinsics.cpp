// Intrinsics on integers. One that is a function of one or two operands of the
// result's width needs only a case in findRule(). Semantics.h has the other
// steps of adding an intrinsic.

#include "exec/Machine.h"
#include "exec/semantics/Semantics.h"
#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;

namespace irwhy::exec {

using Rule = APInt (*)(const APInt &, const APInt &);

static APInt count(const APInt &Like, unsigned Number) {
  return APInt(64, Number).zextOrTrunc(Like.getBitWidth());
}

/// The intrinsics that are a function of their first one or two operands.
static Rule findRule(Intrinsic::ID Which) {
  using In = const APInt &;
  switch (Which) {
  case Intrinsic::smax:
    return [](In A, In B) { return APIntOps::smax(A, B); };
  case Intrinsic::smin:
    return [](In A, In B) { return APIntOps::smin(A, B); };
  case Intrinsic::umax:
    return [](In A, In B) { return APIntOps::umax(A, B); };
  case Intrinsic::umin:
    return [](In A, In B) { return APIntOps::umin(A, B); };
  case Intrinsic::sadd_sat:
    return [](In A, In B) { return A.sadd_sat(B); };
  case Intrinsic::uadd_sat:
    return [](In A, In B) { return A.uadd_sat(B); };
  case Intrinsic::ssub_sat:
    return [](In A, In B) { return A.ssub_sat(B); };
  case Intrinsic::usub_sat:
    return [](In A, In B) { return A.usub_sat(B); };
  case Intrinsic::sshl_sat:
    return [](In A, In B) { return A.sshl_sat(B); };
  case Intrinsic::ushl_sat:
    return [](In A, In B) { return A.ushl_sat(B); };
  case Intrinsic::abs:
    return [](In A, In) { return A.abs(); };
  case Intrinsic::ctpop:
    return [](In A, In) { return count(A, A.popcount()); };
  case Intrinsic::ctlz:
    return [](In A, In) { return count(A, A.countl_zero()); };
  case Intrinsic::cttz:
    return [](In A, In) { return count(A, A.countr_zero()); };
  case Intrinsic::bswap:
    return [](In A, In) { return A.byteSwap(); };
  case Intrinsic::bitreverse:
    return [](In A, In) { return A.reverseBits(); };
  default:
    return nullptr;
  }
}

static Scalar applyRule(Machine &M, Intrinsic::ID Which, Rule Compute,
                        LaneOperands In) {
  APInt A = M.concrete(In.front()), B = M.concrete(In.back());
  Scalar Result = M.derive(Compute(A, B), {&In.front(), &In.back()});
  if (Result.has(mark::Undef)) {
    // These move each bit, and so its mask, without mixing them.
    if (Which == Intrinsic::bswap || Which == Intrinsic::bitreverse)
      Result.setUndefMask(Compute(In[0].UndefBits, B),
                          !In[0].has(mark::Approximate));
    return Result;
  }
  if (Which == Intrinsic::abs && B.isOne() && A.isMinSignedValue())
    M.makePoison(Result, {Code::BrokenFlag, "is_int_min_poison"});
  if ((Which == Intrinsic::ctlz || Which == Intrinsic::cttz) && B.isOne() &&
      A.isZero())
    M.makePoison(Result, {Code::BrokenFlag, "is_zero_poison"});
  if ((Which == Intrinsic::sshl_sat || Which == Intrinsic::ushl_sat) &&
      B.uge(A.getBitWidth()))
    breakRule(M, Result, {Code::OversizedShift}, A, B);
  return Result;
}

static Scalar funnelShift(Machine &M, bool Leftward, LaneOperands In) {
  auto Shift = Leftward ? APIntOps::fshl : APIntOps::fshr;
  APInt Amount = M.concrete(In[2]);
  Scalar Result = M.derive(Shift(M.concrete(In[0]), M.concrete(In[1]), Amount),
                           {&In[0], &In[1], &In[2]});
  if (Result.has(mark::Undef) && !In[2].has(mark::Undef))
    Result.setUndefMask(Shift(In[0].undefMask(), In[1].undefMask(), Amount),
                        !((In[0].Marks | In[1].Marks) & mark::Approximate));
  return Result;
}

static Lanes withOverflow(Machine &M, const WithOverflowInst &Call,
                          Operands In) {
  Lanes Result = mapLanes(In, [&](LaneOperands Lane) {
    return integerBinary(M, Call.getBinaryOp(), Lane[0], Lane[1]);
  });
  Result.append(mapLanes(In, [&](LaneOperands Lane) {
    bool Overflow = overflows(Call.getBinaryOp(), M.concrete(Lane[0]),
                              M.concrete(Lane[1]), Call.isSigned());
    return M.derive(APInt(1, Overflow), {&Lane[0], &Lane[1]});
  }));
  return Result;
}

static Scalar compareThreeWays(Machine &M, bool Signed, unsigned Width,
                               LaneOperands In) {
  APInt A = M.concrete(In[0]), B = M.concrete(In[1]);
  int Order = A == B ? 0 : (Signed ? A.slt(B) : A.ult(B)) ? -1 : 1;
  return M.derive(APInt(Width, Order, /*isSigned=*/true), {&In[0], &In[1]});
}

std::optional<Lanes> integerIntrinsic(Machine &M, const CallBase &Call,
                                      Intrinsic::ID Which, Operands In) {
  if (Rule Compute = findRule(Which))
    return mapLanes(In, [&](LaneOperands Lane) {
      return applyRule(M, Which, Compute, Lane);
    });
  if (const auto *Checked = dyn_cast<WithOverflowInst>(&Call))
    return withOverflow(M, *Checked, In);
  switch (Which) {
  case Intrinsic::fshl:
  case Intrinsic::fshr:
    return mapLanes(In, [&](LaneOperands Lane) {
      return funnelShift(M, Which == Intrinsic::fshl, Lane);
    });
  case Intrinsic::scmp:
  case Intrinsic::ucmp:
    return mapLanes(In, [&](LaneOperands Lane) {
      return compareThreeWays(M, Which == Intrinsic::scmp,
                              Call.getType()->getScalarSizeInBits(), Lane);
    });
  case Intrinsic::ptrmask:
    return mapLanes(In, [&](LaneOperands Lane) {
      Scalar Result = M.derive(M.concrete(Lane[0]) & M.concrete(Lane[1]),
                               {&Lane[0], &Lane[1]});
      Result.Object = Lane[0].Object;
      if (!M.Objects.windowOf(Result.Object) &&
          !(~Lane[1].Bits)
               .ult(M.Objects.entry(Result.Object).Alignment.value()))
        M.makeNondet(Result, "the address of an object");
      return Result;
    });
  default:
    return std::nullopt;
  }
}

} // namespace irwhy::exec
