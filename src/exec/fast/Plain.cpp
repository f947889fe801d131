// The handlers that leave the fast loop for the rest of the interpreter.

#include "exec/fast/Fast.h"

using namespace llvm;

namespace irwhy::exec {

void plainPath(const Op *PC, Frame *, Machine &M, int64_t Fuel) {
  suspend(PC, M, Fuel);
  M.executePlainly();
}

/// Data is the phi's operand, which reading will refuse.
void refuseConstant(const Op *PC, Frame *, Machine &M, int64_t Fuel) {
  suspend(PC + 1, M, Fuel);
  M.Current = PC->Source;
  M.read(PC->data<Use>());
}

void observeBlock(const Op *PC, Frame *, Machine &M, int64_t Fuel) {
  suspend(PC + 1, M, Fuel);
  M.Built.Watcher->entered(*PC->Source->getParent());
}

void observeValue(const Op *PC, Frame *, Machine &M, int64_t Fuel) {
  suspend(PC + 1, M, Fuel);
  M.Built.Watcher->computed(*PC->Source, M.read(*PC->Source));
}

} // namespace irwhy::exec
