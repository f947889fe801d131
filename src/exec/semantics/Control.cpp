// Terminators that stay inside their function.

#include "exec/Machine.h"
#include "exec/lower/Code.h"
#include "exec/semantics/Semantics.h"

using namespace llvm;

namespace irwhy::exec {

static unsigned findCase(const SwitchInst &Switch, const APInt &Key) {
  for (const auto &Case : Switch.cases())
    if (Case.getCaseValue()->getValue() == Key)
      return Case.getSuccessorIndex();
  return 0;
}

/// LLVM itself turns string comparisons into a switch on several bytes, of
/// which those after the string's end are undef. That does no harm if no case
/// can match.
static bool surelyMissesEveryCase(const SwitchInst &Switch, const Scalar &Key) {
  return Key.has(mark::Undef) && !Key.UndefBits.isAllOnes() &&
         all_of(Switch.cases(), [&](const auto &Case) {
           return !(Case.getCaseValue()->getValue() ^ Key.Bits)
                       .isSubsetOf(Key.UndefBits);
         });
}

static unsigned findLabel(Machine &M, const IndirectBrInst &Jump,
                          const Scalar &Address) {
  if (const Object *Label = M.Objects.at(Address.low()))
    for (auto [Index, Block] : enumerate(Jump.successors()))
      if (Block == Label->Site)
        return Index;
  M.fatal({Code::InvalidTarget}, [](Finding &Problem) {
    Problem.Message =
        "the indirectbr jumps to an address that is not in its list";
    Problem.Help = "list every block whose address can reach it";
  });
  return 0;
}

static void reachUnreachable(Machine &M, const Instruction &I) {
  M.fatal({Code::UnreachableReached}, [&](Finding &Problem) {
    Problem.Message = "`unreachable` is reached";
    Problem.Label = "LLVM assumes that this never runs";
    Problem.Help = "if this can happen, call `abort` or `llvm.trap` first";
    if (const auto *Call = dyn_cast_or_null<CallBase>(I.getPrevNode()))
      noteSite(Problem, *Call, "this call returned", M.Program);
    else if (const BasicBlock *From = I.getParent()->getUniquePredecessor())
      noteSite(Problem, *From->getTerminator(), "control comes from here",
               M.Program);
  });
}

void branch(Machine &M, const Instruction &Terminator, Operands In) {
  if (isa<UnreachableInst>(Terminator))
    return reachUnreachable(M, Terminator);
  Scalar Key = In[0][0];
  if (M.Built.Semantics.predatesFreeze() && !isa<IndirectBrInst>(Terminator) &&
      Key.has(mark::IllDefined)) {
    M.dependOn(Key, "the condition of the branch");
    Key = {Key.Bits};
  }
  // PC is at the jump to the first successor.
  if (const auto *Switch = dyn_cast<SwitchInst>(&Terminator)) {
    if (!surelyMissesEveryCase(*Switch, Key))
      M.requireDefined(Key, "the condition of the switch");
    M.dependOn(Key, "the condition of the switch");
    M.PC += findCase(*Switch, Key.Bits);
  } else if (const auto *Jump = dyn_cast<IndirectBrInst>(&Terminator)) {
    M.settle(Key, "the address of the indirectbr");
    M.PC += findLabel(M, *Jump, Key);
  } else {
    M.settle(Key, "the condition of the branch");
    M.PC += Key.Bits.isZero();
  }
}

} // namespace irwhy::exec
