#ifndef IRWHY_EXPLAIN_EXPLAIN_H
#define IRWHY_EXPLAIN_EXPLAIN_H

#include "exec/Run.h"
#include "ir/Load.h"
#include "pipeline/Pipeline.h"

namespace irwhy {

struct ExplainOptions {
  exec::RunOptions Run;
  /// Some of optionalChecks().
  CodeSet Unchecked;
  PassLimits Passes;
  /// A shell command that exits 0 on IR that works, if the user has one.
  std::string Test;
  double TestSeconds = 600;
  /// Where the IR for a reproducing command goes.
  std::string SaveDirectory = "irwhy-out";
};

/// Says whether \p Input, which has passed the verifier, is at fault when run.
Report runInput(const InputFile &Input, const ExplainOptions &Options);

/// Says whose fault it is if the pipeline in \p Flags breaks \p Input, which
/// has passed the verifier. An error means that the pipeline cannot be built.
Expected<Report> explain(const InputFile &Input, const OptFlags &Flags,
                         const ExplainOptions &Options);

} // namespace irwhy

#endif
