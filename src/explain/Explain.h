#ifndef IRWHY_EXPLAIN_EXPLAIN_H
#define IRWHY_EXPLAIN_EXPLAIN_H

#include "exec/Run.h"
#include "ir/Load.h"
#include "pipeline/Pipeline.h"

namespace irwhy {

struct ExplainOptions {
  exec::RunOptions Run;
  PassLimits Passes;
  /// Where the IR for a reproducing command goes.
  std::string SaveDirectory = "irwhy-out";
};

/// Says whose fault it is if the pipeline in \p Flags breaks \p Input, which
/// has passed the verifier. An error means that the pipeline cannot be built.
Expected<Report> explain(const InputFile &Input, const OptFlags &Flags,
                         const ExplainOptions &Options);

} // namespace irwhy

#endif
