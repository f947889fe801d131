// Reads an instruction's operands, and hands them to its family.

#include "exec/Machine.h"
#include "exec/semantics/Semantics.h"
#include "ir/Print.h"
#include "llvm/IR/InlineAsm.h"

using namespace llvm;

namespace irwhy::exec {

Lanes mapLanes(Operands In, function_ref<Scalar(LaneOperands)> Compute) {
  size_t Count = 0;
  for (const Lanes &Operand : In)
    Count = std::max(Count, Operand.size());
  Lanes Result;
  SmallVector<Scalar, 3> Lane(In.size());
  for (size_t Index = 0; Index != Count; ++Index) {
    for (auto [Own, Operand] : zip_equal(Lane, In))
      Own = Operand[Operand.size() == 1 ? 0 : Index];
    Result.push_back(Compute(Lane));
  }
  return Result;
}

std::optional<Lanes> evaluateOperator(Machine &M, const Operator &Op,
                                      Operands In) {
  unsigned Opcode = Op.getOpcode();
  Type *Ty = Op.getType()->getScalarType();
  if (Instruction::isCast(Opcode))
    return castValue(M, Op, In[0]);
  if (Instruction::isBinaryOp(Opcode) || Instruction::isUnaryOp(Opcode))
    return mapLanes(In, [&](LaneOperands Lane) {
      return Ty->isIntegerTy() ? integerBinary(M, Opcode, Lane[0], Lane[1], &Op)
                               : floatArithmetic(M, Op, Opcode, Ty, Lane);
    });
  if (const auto *GEP = dyn_cast<GEPOperator>(&Op)) {
    if (GEP->getSourceElementType()->isScalableTy())
      return std::nullopt;
    return mapLanes(
        In, [&](LaneOperands Lane) { return computeAddress(M, *GEP, Lane); });
  }

  const auto *I = dyn_cast<Instruction>(&Op);
  switch (I ? Opcode : 0) {
  case Instruction::ICmp:
    return mapLanes(In, [&](LaneOperands Lane) {
      return integerCompare(M, cast<ICmpInst>(*I), Lane[0], Lane[1]);
    });
  case Instruction::FCmp:
    return mapLanes(In, [&](LaneOperands Lane) {
      return floatCompare(M, *I, cast<FCmpInst>(I)->getPredicate(), Lane);
    });
  case Instruction::Freeze:
    return mapLanes(In, [&](LaneOperands Lane) { return M.freeze(Lane[0]); });
  case Instruction::Select: {
    Lanes Result = selectValue(M, In);
    applyFastMathFlags(M, *I, Result);
    return Result;
  }
  case Instruction::ExtractElement:
  case Instruction::InsertElement:
  case Instruction::ShuffleVector:
  case Instruction::ExtractValue:
  case Instruction::InsertValue:
    return rearrangeLanes(M, *I, In);
  default:
    return std::nullopt;
  }
}

static bool isSupported(Machine &M, Type *Ty) {
  if (M.Types.of(Ty).Supported)
    return true;
  M.unsupported("values of type " + typeName(*Ty));
  return false;
}

static SmallVector<Lanes, 4> readOperands(Machine &M, const Instruction &I) {
  SmallVector<Lanes, 4> In;
  // A switch may have thousands of cases, and needs only its condition.
  for (const Use &Operand :
       ArrayRef(I.op_begin(),
                isa<SwitchInst, IndirectBrInst>(I) ? 1 : I.getNumOperands())) {
    if (!isSupported(M, Operand->getType()))
      break;
    In.push_back(isa<InlineAsm>(Operand) ? Lanes{Scalar{APInt()}}
                                         : M.read(Operand));
  }
  return In;
}

void execute(Machine &M, const Instruction &I) {
  if (!isSupported(M, I.getType()))
    return;
  if (isa<PHINode>(I)) {
    // The moves on the way here have already given it its value.
    Lanes Result = M.read(I);
    applyFastMathFlags(M, I, Result);
    return M.write(I, Result);
  }
  const auto *Call = dyn_cast<CallBase>(&I);
  if (Call && Call->isInlineAsm() && !M.Harness)
    return runAssembly(M, *Call);

  SmallVector<Lanes, 4> In = readOperands(M, I);
  if (M.stopped())
    return;
  if (isa<CallInst, InvokeInst>(I))
    return call(M, *Call, std::move(In));
  if (isa<ReturnInst>(I))
    return leaveFunction(M, In.empty() ? Lanes() : std::move(In[0]));
  if (isa<BranchInst, SwitchInst, IndirectBrInst, UnreachableInst>(I))
    return branch(M, I, In);
  if (isa<AllocaInst, LoadInst, StoreInst, AtomicRMWInst, AtomicCmpXchgInst,
          FenceInst>(I))
    return M.write(I, accessMemory(M, I, In));
  if (isa<LandingPadInst>(I))
    return M.write(I, land(M, I));
  if (isa<ResumeInst>(I))
    return resumeException(M, In[0]);
  if (isa<VAArgInst>(I))
    return M.write(I, nextVarArg(M, In[0][0], I.getType()));
  if (std::optional<Lanes> Result = evaluateOperator(M, cast<Operator>(I), In))
    return M.write(I, *Result);
  M.unsupported(Twine("this `") + I.getOpcodeName() + "`");
}

} // namespace irwhy::exec
