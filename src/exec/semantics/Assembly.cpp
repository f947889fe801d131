// Inline assembly with no instructions, which programs use to hide a value or a
// store from the optimizer.

#include "exec/semantics/Semantics.h"
#include "llvm/IR/InlineAsm.h"

using namespace llvm;

namespace irwhy::exec {

void runAssembly(Machine &M, const CallBase &Call) {
  const auto &Assembly = *cast<InlineAsm>(Call.getCalledOperand());
  if (!Assembly.getAsmString().trim().empty() || !isa<CallInst>(Call))
    return M.unsupported("inline assembly");
  M.Libc.Interactions += Assembly.hasSideEffects();

  InlineAsm::ConstraintInfoVector Constraints = Assembly.ParseConstraints();
  SmallVector<unsigned> ArgumentOf;
  unsigned Arguments = 0;
  for (const InlineAsm::ConstraintInfo &Each : Constraints)
    ArgumentOf.push_back(std::exchange(Arguments, Arguments + Each.hasArg()));

  // An output in a register is whatever the input that is tied to it put there.
  Lanes Result;
  unsigned Outputs = 0;
  for (const InlineAsm::ConstraintInfo &Each : Constraints) {
    if (Each.Type != InlineAsm::isOutput || Each.isIndirect)
      continue;
    Type *Ty = Call.getType();
    Ty = Ty->isStructTy() ? Ty->getStructElementType(Outputs++) : Ty;
    const Use *Tied =
        Each.hasMatchingInput()
            ? &Call.getArgOperandUse(ArgumentOf[Each.MatchingInput])
            : nullptr;
    if (!Tied || Tied->get()->getType() != Ty)
      return M.unsupported("inline assembly that makes a value of its own");
    for (const Scalar &Lane : M.read(*Tied))
      Result.push_back(Loans::untraced(M.freeze(Lane)));
  }
  M.write(Call, Result);
}

} // namespace irwhy::exec
