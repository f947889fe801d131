// `irwhy trace`: follows one instruction, or one function, through a pipeline.

#ifndef IRWHY_EXPLAIN_TRACE_H
#define IRWHY_EXPLAIN_TRACE_H

#include "explain/Explain.h"
#include "finding/TraceResult.h"

namespace irwhy {

struct TraceOptions {
  /// With its `%`, or empty.
  std::string Value;
  unsigned Line = 0;
};

Expected<TraceResult> trace(const InputFile &Input, const OptFlags &Flags,
                            const ExplainOptions &Options,
                            const TraceOptions &Request);

} // namespace irwhy

#endif
