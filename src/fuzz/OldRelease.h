// LLVM has no writer for the IR of an earlier release. But what the mutations
// make is simple, so it is enough to leave out the words that came later.

#ifndef IRWHY_FUZZ_OLDRELEASE_H
#define IRWHY_FUZZ_OLDRELEASE_H

#include "support/LLVM.h"
#include <string>

namespace irwhy::fuzz {

constexpr unsigned FirstWithOpaquePointers = 15;

/// Drops from \p M the flags and attributes that \p Release lacks, and the
/// functions that it could not read even then. Returns the text for it.
std::string printForRelease(Module &M, unsigned Release);

} // namespace irwhy::fuzz

#endif
