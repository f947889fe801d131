// The structs and constants that a program shares with the kernel.
//
// They are taken from the host's headers. So a call that depends on them is
// supported only in IR for the host's processor and system, or for no target.

#ifndef IRWHY_EXEC_KERNEL_ABI_H
#define IRWHY_EXEC_KERNEL_ABI_H

#include "exec/kernel/Kernel.h"

namespace irwhy::exec::kernel {

/// The adapters in the tables of models take this.
using In = const Call &;

bool hasHostABI(const Machine &M);
/// Stops the run if the module lacks it. Returns whether the run goes on.
bool requireHostABI(const Call &C);

/// The same if \p Flags has any but the \p Known ones.
bool requireKnownFlags(const Call &C, uint64_t Flags, uint64_t Known);
/// Stops the run at a command or the like, such as "request", with no model.
Scalar unsupportedValue(const Call &C, StringRef What, int64_t Value);

/// The first of a call's variable arguments. Zero if there is none.
Scalar optionalArgument(const Call &C);

/// The result of a call that has set errno.
inline Scalar failure() { return number(-1); }
inline Scalar zeroIf(bool Succeeded) { return number(Succeeded ? 0 : -1); }

template <typename Struct> std::string bytesOf(const Struct &Value) {
  return {reinterpret_cast<const char *>(&Value), sizeof(Value)};
}

/// Writes a whole struct, and returns zero.
template <typename Struct>
Scalar putStruct(const Call &C, const Scalar &To, const Struct &Value) {
  if (requireHostABI(C))
    writeBytes(C.M, To, bytesOf(Value));
  return number(0);
}

/// The address of \p Member in element \p Index of an array of structs.
template <typename Struct, typename Field>
Scalar addressOfField(const Call &C, const Scalar &Array, Field Struct::*Member,
                      uint64_t Index = 0) {
  requireHostABI(C);
  Struct Sample = {};
  return offsetBy(Array, (Index * sizeof(Struct)) +
                             (reinterpret_cast<char *>(&(Sample.*Member)) -
                              reinterpret_cast<char *>(&Sample)));
}

/// Structs are read by the field, as a program need not set the others.
template <typename Struct, typename Field>
Field fieldAt(const Call &C, const Scalar &Array, Field Struct::*Member,
              uint64_t Index = 0) {
  return Field(
      C.integerAt(addressOfField(C, Array, Member, Index), 8 * sizeof(Field)));
}

} // namespace irwhy::exec::kernel

#endif
