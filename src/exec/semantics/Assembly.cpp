// Inline assembly with no instructions, which programs use to hide a value or a
// store from the optimizer.

#include "exec/Machine.h"
#include "exec/memory/Access.h"
#include "exec/semantics/Semantics.h"
#include "llvm/IR/InlineAsm.h"

using namespace llvm;

namespace irwhy::exec {

void runAssembly(Machine &M, const CallBase &Call) {
  const auto &Assembly = *cast<InlineAsm>(Call.getCalledOperand());
  if (!Assembly.getAsmString().trim().empty() || !isa<CallInst>(Call))
    return M.unsupported("inline assembly");
  M.Interactions += Assembly.hasSideEffects();

  InlineAsm::ConstraintInfoVector Constraints = Assembly.ParseConstraints();
  SmallVector<unsigned> ArgumentOf;
  unsigned Arguments = 0;
  for (const InlineAsm::ConstraintInfo &Each : Constraints)
    ArgumentOf.push_back(std::exchange(Arguments, Arguments + Each.hasArg()));

  // An output is whatever the input that is tied to it put there. One in memory
  // that has no such input stays as it is.
  Lanes Result;
  unsigned Outputs = 0;
  for (auto [Each, Argument] : zip_equal(Constraints, ArgumentOf)) {
    if (Each.Type != InlineAsm::isOutput ||
        (Each.isIndirect && !Each.hasMatchingInput()))
      continue;
    Type *Ty = Each.isIndirect ? Call.getParamElementType(Argument)
               : Call.getType()->isStructTy()
                   ? Call.getType()->getStructElementType(Outputs++)
                   : Call.getType();
    const Use *Tied =
        Each.hasMatchingInput()
            ? &Call.getArgOperandUse(ArgumentOf[Each.MatchingInput])
            : nullptr;
    if (!Tied || Tied->get()->getType() != Ty)
      return M.unsupported(
          "inline assembly with an output that is not tied to an input");
    Lanes Value = M.read(*Tied),
          Address = Each.isIndirect ? M.read(Call.getArgOperandUse(Argument))
                                    : Lanes();
    for (Scalar &Lane : Value)
      Lane = withUnknownBase(M.freeze(Lane));
    if (!Each.isIndirect)
      Result.append(Value);
    else if (!M.stopped())
      store(M, Address.front(), Ty, Value);
  }
  M.write(Call, Result);
}

} // namespace irwhy::exec
