// Assertions that stay on in a release build.
//
// They are for what a verdict rests on. If that is false, it is better to end
// with no verdict than to give a wrong one.

#ifndef IRWHY_SUPPORT_INVARIANT_H
#define IRWHY_SUPPORT_INVARIANT_H

#include "support/LLVM.h"
#include "llvm/Support/ErrorHandling.h"

namespace irwhy {

inline void assertInvariant(bool Holds, const char *Invariant) {
  if (!Holds)
    llvm::reportFatalInternalError(
        Twine("this is a bug in irwhy, which assumes that ") + Invariant);
}

} // namespace irwhy

#endif
