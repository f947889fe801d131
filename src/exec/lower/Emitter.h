// What the files in fast/ use to choose the ops for one instruction.

#ifndef IRWHY_EXEC_LOWER_EMITTER_H
#define IRWHY_EXEC_LOWER_EMITTER_H

#include "exec/Machine.h"
#include "exec/lower/Registers.h"

namespace irwhy::exec {

class Emitter {
public:
  Emitter(Machine &M, Routine &Target, RegisterFile &Registers)
      : M(M), Target(Target), Registers(Registers),
        Scratch(Registers.reserve(1, SlotUse::Temporary)) {}

  Machine &M;
  Routine &Target;

  /// Calls \p Select to add the ops for \p I. If it returns false, or asks for
  /// an operand that there is no register for, nothing is added.
  bool attempt(const Instruction &I, function_ref<bool()> Select);
  void add(Op New);

  Register operand(unsigned Index, unsigned Slot = 0);
  Register result(unsigned Slot = 0) const { return advance(Result, Slot); }
  /// One slot that is free during this instruction.
  Register scratch() const { return Scratch; }
  /// Until the next instruction, a scalar result goes to scratch() instead.
  void divertResult() { Result = Scratch; }

private:
  RegisterFile &Registers;
  const Instruction *Current = nullptr;
  SmallVector<Register, 4> OperandRegisters;
  Register Scratch;
  Register Result = 0;
  bool Failed = false;
};

inline uint8_t shiftFor(unsigned Width) { return 64 - Width; }

} // namespace irwhy::exec

#endif
