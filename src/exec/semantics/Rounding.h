// The floating-point environment: the rounding mode, and the exception flags.
//
// Every operation rounds in the mode that the program has set, and raises its
// flags, as it does on a machine. But LLVM assumes the default environment for
// all but constrained intrinsics and `strictfp` calls, and so folds other
// operations and moves them across a call to fesetround. In a program that
// changes the mode anywhere, a result of theirs that depends on it is therefore
// nondeterministic.
//
// A function that runs alone has the mode that each constrained intrinsic
// states.

#ifndef IRWHY_EXEC_SEMANTICS_ROUNDING_H
#define IRWHY_EXEC_SEMANTICS_ROUNDING_H

#include "exec/Scalar.h"
#include "llvm/ADT/APFloat.h"

namespace irwhy::exec {

class Machine;

/// Changes its first argument into the result for that mode.
using Rounder =
    function_ref<llvm::APFloat::opStatus(llvm::APFloat &, llvm::RoundingMode)>;

/// Runs \p Compute on a copy of \p Start for \p Op, and gives that to \p Yield.
Scalar computeRounded(Machine &M, const Value &Op, const llvm::APFloat &Start,
                      Rounder Compute,
                      function_ref<Scalar(const llvm::APFloat &)> Yield);
/// For a \p Result of \p Op that may depend on the mode.
void noteRounding(Machine &M, const Value &Op, Scalar &Result);

/// \p Status has bits of APFloat::opStatus.
void raiseFlags(Machine &M, unsigned Status);

/// To and from the host's macros, such as FE_UPWARD and FE_INEXACT.
int toHostRounding(llvm::RoundingMode Mode);
std::optional<llvm::RoundingMode> fromHostRounding(int Mode);
int toHostFlags(unsigned Status);
unsigned fromHostFlags(int Flags);

/// While it lives, the host's libc computes in the program's environment.
class HostEnvironment {
public:
  explicit HostEnvironment(Machine &M);
  ~HostEnvironment();

private:
  Machine &M;
};

} // namespace irwhy::exec

#endif
