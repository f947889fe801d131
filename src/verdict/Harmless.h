// Versions of a program in which the optimizer cannot exploit a mistake.
//
// Each does what the program did on a machine that went past the mistake. So if
// the optimized program stops differing once a mistake is made harmless, that
// mistake was the cause.

#ifndef IRWHY_VERDICT_HARMLESS_H
#define IRWHY_VERDICT_HARMLESS_H

#include "exec/Origin.h"
#include "verdict/Version.h"

namespace irwhy {

/// Whether makeHarmless() leaves the passes nothing to assume about \p Cause.
/// If not, it hides what it can, and a difference that remains proves nothing.
bool canBeMadeHarmless(const exec::Origin &Cause, const OptFlags &Flags);

/// In the text of another release, only annotations can be withheld. This is
/// the one line that \p Cause has it on, or zero if all that are spelt alike
/// have to go together.
unsigned lineOfAnnotation(const exec::Origin &Cause, const LoadedModule &Whole);

/// \p Causes point into \p Whole, which is linked from the files of \p From.
Version makeHarmless(const Version &From, const LoadedModule &Whole,
                     ArrayRef<exec::Origin> Causes);

} // namespace irwhy

#endif
