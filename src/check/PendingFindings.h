// What the rules have found, before it is put into words.
//
// A loop is walked until nothing changes, and a function once more for each
// call. So the same thing is often reported many times, or retracted.

#ifndef IRWHY_CHECK_PENDINGFINDINGS_H
#define IRWHY_CHECK_PENDINGFINDINGS_H

#include "ir/LoadedModule.h"
#include <functional>

namespace irwhy::check {

struct PendingFinding {
  Code Kind;
  const Instruction *At;
  Severity Level;
  /// Every call of the function that is being analyzed comes here.
  bool IsInevitable;
  /// The calls that led here, outermost first.
  SmallVector<const CallBase *, 2> Calls;
  /// Is given a finding that has its code and its place.
  std::function<void(Finding &)> Describe;

  Finding describe(const LoadedModule &IR) const;
};

class PendingFindings {
public:
  void add(PendingFinding New) { All.push_back(std::move(New)); }
  size_t size() const { return All.size(); }
  /// Takes back those from \p First on, which a loop's later rounds may undo.
  /// One that was inevitable has happened before those.
  void retract(size_t First);
  /// For each code and instruction, the most severe, and of those the one
  /// through the fewest calls.
  std::vector<PendingFinding> distinct() const;

private:
  std::vector<PendingFinding> All;
};

} // namespace irwhy::check

#endif
