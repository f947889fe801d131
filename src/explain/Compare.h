// The parts of `compare` that serve for a pipeline too.

#ifndef IRWHY_EXPLAIN_COMPARE_H
#define IRWHY_EXPLAIN_COMPARE_H

#include "explain/Explain.h"
#include "refine/ModuleComparison.h"
#include "verdict/FunctionOracle.h"

namespace irwhy {

refine::ComparisonOptions comparisonOptions(const ExplainOptions &Options);

/// Writes the file of `--emit-test`, if there is one, for the miscompile in
/// \p Result.
void emitTest(const ExplainOptions &Options, FunctionOracle &Oracle,
              const Version &Tgt, Diagnosis &Result);

} // namespace irwhy

#endif
