// What the passes did to a function, as a set of numbers.
//
// A fuzzer usually learns from the coverage of instrumented code. But neither
// LLVM nor the user's plugin is instrumented, so here it learns from the diff.
// If `%r = mul nsw i8 %x, 8` becomes `shl`, that is of the kinds "a mul by a
// constant goes" and "a shl comes". The same with `nuw`, or with -128, is of
// the same kinds, and differs in a detail.

#ifndef IRWHY_FUZZ_CHANGE_H
#define IRWHY_FUZZ_CHANGE_H

#include "support/LLVM.h"
#include <vector>

namespace irwhy::fuzz {

/// Sorted. That of a reduced file is, as a rule, part of that of each larger
/// file with the same bug.
using Signature = std::vector<uint64_t>;

struct Change {
  /// One for each instruction that went or came.
  std::vector<uint64_t> Kinds, Details;
  Signature Parts;
  /// The instructions that went, as places in listInstructions().
  std::vector<unsigned> Focus;
};

/// Values are paired by their names. With no \p Tgt, every instruction counts
/// as gone, as it is for the code generator.
Change describeChange(Function &Root, const Module *Tgt);

} // namespace irwhy::fuzz

#endif
