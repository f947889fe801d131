// Makes every address in a function an instruction that an analysis can see.

#ifndef IRWHY_IR_FLATTEN_H
#define IRWHY_IR_FLATTEN_H

#include "support/LLVM.h"

namespace irwhy {

/// Turns the constant expressions in each function of \p M, which must be
/// valid, into instructions, and reaches each part of a global through a GEP of
/// its type. Returns whether anything changed.
bool flatten(Module &M);

/// A constant expression that flatten() leaves.
struct KeptConstant {
  /// An instruction or a global.
  const Value *Holder;
  /// What the IR demands a constant for, such as "an initializer".
  StringRef Role;
};
std::vector<KeptConstant> listKeptConstants(const Module &M);

// TypedAddresses.cpp

/// For a module whose constant expressions are instructions by now.
bool typeAddressesOfGlobals(Module &M);

} // namespace irwhy

#endif
