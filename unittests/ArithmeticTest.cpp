// The fast path against the plain one, and the plain one against LLVM's own
// simplifier, for each operation on many operands.

#include "Operations.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Analysis/InstructionSimplify.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/Operator.h"

using namespace llvm;
using namespace irwhy;
using namespace irwhy::test;

namespace {

/// The simplifier may refine poison to a value, so only a value of ours has to
/// match.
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

void check(const Operation &Tested) {
  constexpr unsigned Rounds = 150;
  const std::string &Line = Tested.Line;
  auto Loaded = load(Tested.function());
  Function &F = *Loaded->module().getFunction("f");
  exec::Interpreter Fast(*Loaded),
      Compiled(*Loaded, {.Speed = exec::Tier::CompileAll}),
      Plain(*Loaded, {.Speed = exec::Tier::Plain});
  Type *Ty = F.getArg(0)->getType(), *Element = Ty->getScalarType();
  unsigned Count =
      Ty->isVectorTy() ? cast<FixedVectorType>(Ty)->getNumElements() : 1;
  Random Rng(Line.size());

  for (unsigned Round = 0; Round != Rounds; ++Round) {
    SmallVector<exec::Lanes> Arguments(3);
    SmallVector<Value *> Constants;
    std::string Shown = Line;
    for (exec::Lanes &Argument : Arguments) {
      while (Argument.size() != Count)
        Argument.push_back({someBits(Rng, Element)});
      Constants.push_back(ConstantExpr::getBitCast(
          ConstantInt::get(F.getContext(), Argument[0].Bits), Element));
      Shown += " 0x" + toString(Argument[0].Bits, 16, false);
    }
    SCOPED_TRACE(Shown);
    exec::Outcome Expected = Plain.call(F, Arguments, {});
    ASSERT_NE(Expected.How, exec::Outcome::Ending::GaveUp);
    ASSERT_EQ(describe(Fast.call(F, Arguments, {})), describe(Expected));
    ASSERT_EQ(describe(Compiled.call(F, Arguments, {})), describe(Expected));
    if (Count == 1 && !StringRef(Line).contains("fmuladd"))
      expectSimplifierAgrees(F.front().front(), Constants, Expected);
  }
}

TEST(Arithmetic, Integers) { for_each(integerOperations(), check); }
TEST(Arithmetic, Floats) { for_each(floatOperations(), check); }

} // namespace
