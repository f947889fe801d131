// Finds the annotations that a change in behaviour depends on.

#ifndef IRWHY_VERDICT_SUSPECTS_H
#define IRWHY_VERDICT_SUSPECTS_H

#include "verdict/Confirmation.h"
#include "verdict/PassExecutions.h"
#include "verdict/Withhold.h"

namespace irwhy {

using VersionTest = function_ref<bool(const Version &)>;

/// A few annotations of \p Start without which \p Optimize makes a good version
/// of it. None of them can be spared. \p Listed has those of \p Start.
std::optional<Suspects>
findSuspects(const Version &Start, const AnnotatedProgram &Listed,
             function_ref<Version(const Version &)> Optimize,
             const AnnotationFilter &IsCandidate, VersionTest IsGood);

/// The same for the whole of \p Passes, whose files make up \p Input.
std::optional<Suspects> findSuspects(const PassExecutions &Passes,
                                     const LoadedModule &Input,
                                     const AnnotationFilter &IsCandidate,
                                     VersionTest IsGood);

/// Where no experiment can choose among them: the first of each spelling.
Suspects listSuspects(const AnnotatedProgram &Listed,
                      const AnnotationFilter &IsCandidate);

/// Whether \p Each states something that may be false, unlike the name of a
/// function whose meaning is known.
bool mayBeFalse(const Annotation &Each);

} // namespace irwhy

#endif
