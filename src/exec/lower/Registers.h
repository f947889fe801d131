// Gives each value of a function its place in the frame.
//
// A load from a safe local shares the local's register where nothing is stored
// in between, and a value that is stored at once is computed in place. So
// `i = i + 1` in unoptimized IR becomes one op.

#ifndef IRWHY_EXEC_LOWER_REGISTERS_H
#define IRWHY_EXEC_LOWER_REGISTERS_H

#include "exec/lower/Code.h"
#include "llvm/ADT/SmallPtrSet.h"

namespace irwhy::exec {

class RegisterFile {
public:
  /// Fills in the registers and the initial slots of \p Target.
  RegisterFile(Machine &M, Routine &Target, bool PromoteLocals);

  Register of(const Value &Local) const {
    return Target.Registers.lookup(&Local);
  }
  /// Nothing for a constant that is not supported.
  std::optional<Register> of(const llvm::Use &Operand);
  /// Whether the register of \p Pointer holds what it points to.
  bool isPromoted(const Value *Pointer) const {
    return Promoted.contains(Pointer);
  }
  Register reserve(unsigned Slots, SlotUse Use = SlotUse::Variable);

private:
  void shareWithLocals(const BasicBlock &Block);
  void assignTemporaries(const BasicBlock &Block);
  unsigned slotsOf(const Value &V) const;

  Machine &M;
  Routine &Target;
  llvm::SmallPtrSet<const Value *, 16> Promoted;
  llvm::DenseMap<const Constant *, Register> Constants;
  /// Single slots for values that do not outlive their block.
  SmallVector<Register> Temporaries;
};

} // namespace irwhy::exec

#endif
