// The answer to `trace`, which has no verdict.

#ifndef IRWHY_FINDING_TRACERESULT_H
#define IRWHY_FINDING_TRACERESULT_H

#include "finding/Diagnosis.h"

namespace irwhy {

struct TraceResult {
  struct Event {
    enum class Kind : uint8_t { Changed, Rewrote, Moved, Replaced, Deleted };

    Culprit Pass;
    Kind What;
    /// The rest of a sentence that starts with the pass.
    std::string Message;
    /// The lines of a unified diff.
    std::vector<std::string> Diff;
    /// The operand that took its place, if one did.
    std::string Replacement = {};
  };

  std::string Function;
  /// Nothing where a whole function is followed.
  std::optional<Location> Instruction = {};
  std::vector<Event> Events = {};
  /// How many ran in all, whether or not they changed it.
  unsigned PassExecutions = 0;
  /// The instruction at the end of the pipeline, if it is still there.
  std::optional<std::string> FinalText = {};
  /// Why the pipeline did not reach its end, if it did not.
  std::optional<Finding> Stopped = {};
};

} // namespace irwhy

#endif
