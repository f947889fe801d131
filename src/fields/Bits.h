// IR cannot access a bit-field by itself: the whole word is loaded, masked and
// stored again. So the member is found by following the bits. This writes only
// bits 4 to 7, and reads nothing:
//
//   %old = load i8, ptr %p
//   %low = and i8 %old, 15
//   %new = or i8 %low, 48
//   store i8 %new, ptr %p

#ifndef IRWHY_FIELDS_BITS_H
#define IRWHY_FIELDS_BITS_H

#include "support/LLVM.h"
#include "llvm/ADT/APInt.h"
#include <optional>

namespace irwhy::fields {

/// The bits that a store may change, or that a load does more with than put
/// back, in the order of memory. Nothing if that may be all of them.
std::optional<APInt> bitsThatMatter(const Instruction &LoadOrStore);

} // namespace irwhy::fields

#endif
