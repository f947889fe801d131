// A constrained intrinsic computes what its plain instruction or intrinsic
// does. Rounding.h tells the two apart.

#include "exec/Machine.h"
#include "exec/semantics/Semantics.h"
#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;

namespace irwhy::exec {

static Scalar computePlainly(Machine &M, const CallBase &Call, unsigned Opcode,
                             LaneOperands In) {
  Type *From = Call.getArgOperand(0)->getType()->getScalarType();
  if (const auto *Compare = dyn_cast<ConstrainedFPCmpIntrinsic>(&Call))
    return floatCompare(M, Call, Compare->getPredicate(), In,
                        Compare->isSignaling());
  if (Instruction::isCast(Opcode))
    return castNumber(M, cast<Operator>(Call), Opcode, In[0]);
  return floatArithmetic(M, Call, Opcode, From, In);
}

std::optional<Lanes> constrainedIntrinsic(Machine &M, const CallBase &Call,
                                          Intrinsic::ID Which, Operands In) {
  if (const auto *Constrained = dyn_cast<ConstrainedFPIntrinsic>(&Call))
    In = In.take_front(Constrained->getNonMetadataArgCount());
  auto AsInstruction = [&](unsigned Opcode) {
    return mapLanes(In, [&](LaneOperands Lane) {
      return computePlainly(M, Call, Opcode, Lane);
    });
  };
  switch (Which) {
#define INSTRUCTION(Name, Arguments, Rounds, ID)                               \
  case Intrinsic::ID:                                                          \
    return AsInstruction(Instruction::Name);
#define FUNCTION(Name, Arguments, Rounds, ID)                                  \
  case Intrinsic::ID:                                                          \
    return floatIntrinsic(M, Call, Intrinsic::Name, In);
#include "llvm/IR/ConstrainedOps.def"
  default:
    return std::nullopt;
  }
}

} // namespace irwhy::exec
