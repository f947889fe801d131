// The model of libc, as the rest of the interpreter sees it.

#ifndef IRWHY_EXEC_LIBC_LIBRARY_H
#define IRWHY_EXEC_LIBC_LIBRARY_H

#include "exec/Scalar.h"
#include "llvm/Support/Alignment.h"
#include <array>

namespace llvm {
class GlobalVariable;
} // namespace llvm

namespace irwhy::exec {
class Machine;
} // namespace irwhy::exec

namespace irwhy::exec::libc {

constexpr llvm::Align HeapAlignment = llvm::Align::Constant<16>();

/// What libc remembers during one run.
struct State {
  /// The addresses of stdin, stdout and stderr, where the module names them.
  std::array<uint64_t, 3> Files = {};
  size_t InputPosition = 0;
  /// Counts the calls that did input or output, or tried to.
  uint64_t Interactions = 0;
  /// Null until it is first needed.
  Scalar Errno = {APInt()};
  /// Where strtok goes on.
  Scalar RestOfTokens = {APInt()};
  SmallVector<std::pair<const Function *, SmallVector<Lanes, 1>>, 0>
      ExitHandlers;
};

/// Runs the model of \p Callee, or returns nothing if there is none.
std::optional<Lanes> call(Machine &M, const CallBase &Site,
                          const Function &Callee, ArrayRef<Lanes> Arguments);

/// Makes a variable that libc defines, such as stdout, and returns its address.
std::optional<Scalar> defineVariable(Machine &M,
                                     const llvm::GlobalVariable &Global);

} // namespace irwhy::exec::libc

#endif
