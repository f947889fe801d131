// The handlers that leave the fast loop for the rest of the interpreter.

#include "exec/fast/Fast.h"

using namespace llvm;

namespace irwhy::exec {

IRWHY_HANDLER void plainPath(const Op *PC, Frame *, Machine &M, int64_t Fuel) {
  suspend(PC, M, Fuel);
  M.executePlainly();
}

IRWHY_HANDLER void outOfFuel(const Op *PC, Frame *, Machine &M, int64_t Fuel) {
  suspend(PC, M, Fuel);
}

/// Data is an operand that has another value in each thread.
IRWHY_HANDLER void refreshConstant(const Op *PC, Frame *F, Machine &M,
                                   int64_t Fuel) {
  suspend(PC + 1, M, Fuel);
  M.Current = PC->Source;
  writeSlots(&(*F)[PC->Result], M.read(PC->data<Use>()));
}

/// Data is the phi's operand, which reading will refuse.
IRWHY_HANDLER void refuseConstant(const Op *PC, Frame *, Machine &M,
                                  int64_t Fuel) {
  suspend(PC + 1, M, Fuel);
  M.Current = PC->Source;
  M.read(PC->data<Use>());
}

IRWHY_HANDLER void observeBlock(const Op *PC, Frame *F, Machine &M,
                                int64_t Fuel) {
  M.Built.Observing->entered(*PC->Source->getParent());
  IRWHY_GO_TO(PC + 1);
}

IRWHY_HANDLER void observeComparison(const Op *PC, Frame *F, Machine &M,
                                     int64_t Fuel) {
  M.Built.Observing->compared(*PC->Source, (*F)[PC->A].Bits);
  IRWHY_GO_TO(PC + 1);
}

IRWHY_HANDLER void observeInstruction(const Op *PC, Frame *F, Machine &M,
                                      int64_t Fuel) {
  if (M.Built.Observing->SeesAll)
    M.Built.Observing->executing(*PC->Source);
  IRWHY_GO_TO(PC + 1);
}

} // namespace irwhy::exec
