// The changes that a page shows beside a verdict. No verdict rests on them.

#ifndef IRWHY_EXPLAIN_TIMELINE_H
#define IRWHY_EXPLAIN_TIMELINE_H

#include "explain/Explain.h"
#include "finding/Timeline.h"

namespace irwhy {

/// Runs the pipeline again, for which explain() has given \p Diagnosed.
Expected<Timeline> listPassChanges(const InputFile &Input,
                                   const OptFlags &Flags,
                                   const ExplainOptions &Options,
                                   const Diagnosis &Diagnosed);

/// The two are as for compareInputs().
Timeline listDifferences(const Module &Src, const Module &Tgt,
                         const Diagnosis &Diagnosed);

/// The change and the assembly of a fault in the code generator.
Timeline listMachineCode(const Diagnosis &Diagnosed);

} // namespace irwhy

#endif
