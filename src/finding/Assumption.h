// What each kind of mistake lets the optimizer assume.

#ifndef IRWHY_FINDING_ASSUMPTION_H
#define IRWHY_FINDING_ASSUMPTION_H

#include "finding/Finding.h"

namespace irwhy {

/// What a pass may take to be true, though a mistake of this \p Kind makes it
/// false. It follows "assumes that". \p Annotation is as in Finding.
std::string describeAssumption(Code Kind, StringRef Annotation);

} // namespace irwhy

#endif
