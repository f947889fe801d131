// Finds an instruction again after a pass.
//
// The linked LLVM says what has become of it. Otherwise this goes by text: by
// the instruction's name, then by its place among the lines that stayed, and
// then by what its users use now.

#ifndef IRWHY_EXPLAIN_FOLLOW_H
#define IRWHY_EXPLAIN_FOLLOW_H

#include "explain/Listing.h"
#include "finding/TraceResult.h"
#include "pipeline/Pipeline.h"

namespace irwhy {

struct FollowedValue {
  /// The line to follow from now on, if there is one.
  std::optional<size_t> Line;
  /// Nothing if it is as it was. The pass is not filled in.
  std::optional<TraceResult::Event> Happened;
};

/// \p KeepsNumbers is whether `%1` is a name like any other.
FollowedValue followLine(const Listing &Old, size_t Line, const Listing &New,
                         ArrayRef<History::Counterpart> Counterparts,
                         bool KeepsNumbers);

/// The line at which each instruction starts.
std::vector<size_t> instructionLines(const Listing &Of);

} // namespace irwhy

#endif
