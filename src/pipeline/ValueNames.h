// Stable names for unnamed values.
//
// The number of an unnamed value shifts whenever one before it is deleted,
// which would make every later line of a diff differ. So before a pass runs,
// each is named after its number. It then keeps that name, and only the values
// that the pass creates get new ones, such as %new0.
//
// LLVM would print a name that starts with a digit in quotes. So such a name
// has a marker in front, which unmarked() removes from the printed text.

#ifndef IRWHY_PIPELINE_VALUENAMES_H
#define IRWHY_PIPELINE_VALUENAMES_H

#include "support/LLVM.h"
#include <string>

namespace irwhy {

/// Names each unnamed value after its number, behind \p Prefix.
void nameValues(Function &F, StringRef Prefix);
/// The same after \p Executions pass executions. After none, the prefix is the
/// marker.
void nameValues(Function &F, unsigned Executions);

/// \p Printed with the markers removed, so that "%irwhy.slot.7" reads "%7".
std::string unmarked(StringRef Printed);

/// Gives the blocks and instructions of \p M the names that they have in
/// \p Printed, the unmarked text of an equal module. A function that does not
/// match its text is left alone.
void adoptNames(Module &M, StringRef Printed);

/// The same for \p Text that quotes a function by its slot numbers, as the
/// verifier does. \p Definition is that function as a diff has it.
std::string renumbered(StringRef Text, StringRef Definition);

} // namespace irwhy

#endif
