// The answer to `trace`, which has no verdict.

#ifndef IRWHY_FINDING_TRACERESULT_H
#define IRWHY_FINDING_TRACERESULT_H

#include "finding/Diagnosis.h"

namespace irwhy {

struct TraceResult {
  struct Event {
    enum class Kind : uint8_t {
      /// Of a function that is followed as a whole.
      Changed,
      Rewrote,
      Moved,
      RewroteAndMoved,
      Replaced,
      Deleted,
      /// It had uses, and nothing took its place in them.
      DeletedWithUses,
      /// It has no name to be found by, so it may only have changed a lot.
      DeletedOrLost,
      DeletedFunction,
    };

    Culprit Pass;
    Kind What;
    /// The lines of a unified diff.
    std::vector<std::string> Diff = {};
    /// The operand that took its place, if one did.
    std::string Replacement = {};
    /// If it moved, its blocks before and after.
    std::string From = {}, To = {};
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
