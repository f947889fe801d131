// Attributes a whole module, and lists the result as a unit.

#ifndef IRWHY_FIELDS_UNITBUILDER_H
#define IRWHY_FIELDS_UNITBUILDER_H

#include "fields/Unit.h"

namespace irwhy::fields {

/// \p GroupOf is asked about each instruction that accesses memory, in order.
Unit buildUnit(const Module &M, Basis Counts,
               function_ref<unsigned(const Instruction &)> GroupOf);

/// For the places in the code.
Unit buildUnit(const Module &M);

} // namespace irwhy::fields

#endif
