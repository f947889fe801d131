// Puts an attempt's products where the test looks for the build's, and back.
//
// A file is overwritten in place, so that its hard links change with it, and
// keeps its times, so that a test which runs `make` finds nothing to do. Its
// first contents wait in the work folder until they are back.

#ifndef IRWHY_BISECT_SUBSTITUTION_H
#define IRWHY_BISECT_SUBSTITUTION_H

#include "support/LLVM.h"

namespace irwhy::bisection {

Error substitute(StringRef Work, StringRef Path, StringRef Replacement);

/// Undoes each substitution, also those of an irwhy that had no time to.
void restoreSubstituted(StringRef Work);

} // namespace irwhy::bisection

#endif
