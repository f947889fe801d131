// The commonest operations on float and double. A NaN falls back.

#include "exec/jit/Compiler.h"
#include "llvm/IR/PatternMatch.h"

using namespace llvm;

namespace irwhy::exec::jit {

static std::optional<Sse> findArithmetic(const Instruction &I) {
  switch (I.getOpcode()) {
  case Instruction::FAdd:
    return Sse::Add;
  case Instruction::FSub:
    return Sse::Sub;
  case Instruction::FMul:
    return Sse::Mul;
  case Instruction::FDiv:
    return Sse::Div;
  default:
    return std::nullopt;
  }
}

/// With no NaN, a predicate that allows them is the same as one that does not.
static std::optional<Cond> findCondition(const Instruction &I) {
  using enum Cond;
  // In the order of LLVM's predicates, from `oeq`.
  constexpr Cond Conditions[] = {E, A, AE, B, BE, NE};
  const auto *Compare = dyn_cast<FCmpInst>(&I);
  unsigned Ordered = Compare ? Compare->getOrderedPredicate() : 0;
  if (Ordered == FCmpInst::FCMP_FALSE || Ordered == FCmpInst::FCMP_ORD)
    return std::nullopt;
  return Conditions[Ordered - FCmpInst::FCMP_OEQ];
}

bool Compiler::floating(const Op &O) {
  using namespace PatternMatch;
  const Instruction &I = *O.Source;
  std::optional<Sse> Operation = findArithmetic(I);
  std::optional<Cond> Holds = findCondition(I);
  bool IsMulAdd = match(&I, m_Intrinsic<Intrinsic::fmuladd>());
  // Aux stands for fast-math flags and the like.
  if (O.Aux || !(Operation || Holds || IsMulAdd))
    return false;
  unsigned Size = I.getOperand(0)->getType()->getScalarSizeInBits() / 8;
  auto Load = [&](Xmm To, Register From) {
    Asm.moveToXmm(Size, To, inRegister(readPlain(From)));
  };
  Load(Xmm::X0, O.A);
  Load(Xmm::X1, O.B);
  if (!Holds)
    Asm.sse(Operation.value_or(Sse::Mul), Size, Xmm::X0, Xmm::X1);
  if (IsMulAdd) {
    Load(Xmm::X1, Register(O.Imm));
    Asm.sse(Sse::Add, Size, Xmm::X0, Xmm::X1);
  }
  Asm.compareFloats(Size, Xmm::X0, Holds ? Xmm::X1 : Xmm::X0);
  fallBackIf(Cond::P);
  if (Holds) {
    finishComparison(O, *Holds);
    return true;
  }
  Reg Result = Cache.allocate(Asm);
  Asm.moveFromXmm(Size, Result, Xmm::X0);
  write(O, O.Result, {{Result}, {}});
  return true;
}

} // namespace irwhy::exec::jit
