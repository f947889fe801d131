#include "exec/lower/Emitter.h"

using namespace llvm;

namespace irwhy::exec {

bool Emitter::attempt(const Instruction &I, function_ref<bool()> Select) {
  size_t Start = Target.Ops.size();
  Current = &I;
  Result = Registers.of(I);
  OperandRegisters.assign(I.getNumOperands(), 0);
  Failed = false;
  if (!Select() || Failed) {
    Target.Ops.resize(Start);
    return false;
  }
  for (size_t Index = Start; Index != Target.Ops.size(); ++Index)
    Target.Ops[Index].Rest = Target.Ops.size() - 1 - Index;
  return true;
}

void Emitter::add(Op New) {
  New.Source = Current;
  Target.Ops.push_back(New);
}

Register Emitter::operand(unsigned Index, unsigned Slot) {
  Register &Known = OperandRegisters[Index];
  if (!Known) {
    std::optional<Register> Found = Registers.of(Current->getOperandUse(Index));
    Failed |= !Found;
    Known = Found.value_or(Scratch);
  }
  return advance(Known, Slot);
}

} // namespace irwhy::exec
