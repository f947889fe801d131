// What a comparison of functions did and did not check.
//
// It is `ok` only if each changed function ran on some input that could be
// compared, and no input was left undecided.

#ifndef IRWHY_REFINE_COMPARISONSUMMARY_H
#define IRWHY_REFINE_COMPARISONSUMMARY_H

#include "finding/Diagnosis.h"

namespace irwhy::refine {

struct ComparisonSummary {
  static constexpr size_t MaxShown = 3;

  struct About {
    /// Empty if it is about no function.
    std::string Function;
    Diagnosis Found;
  };

  /// Each that changed. Its verdict is filled in last, from the two below.
  std::vector<CheckedFunction> Functions;
  /// The most informative comes first.
  std::vector<About> Inconclusives;
  /// The undefined behaviour of each function that is ok only because of it.
  std::vector<Finding> AlwaysUndefined;
  std::optional<About> Accusation;
  std::vector<About> LaterAccusations;
  CoverageSummary::InputCounts Counts = {};
  /// Those that ran only through their callers, and most of whose blocks did
  /// not.
  std::vector<std::string> BarelyReached;
  std::string WithAtomics;
  bool HasUnprovedChanges = false;

  void addInconclusive(std::string Function, Diagnosis Why);
  /// Whether the next that is added may be shown with its finding.
  bool showsNext() const { return Inconclusives.size() < MaxShown; }
  const Diagnosis *findInconclusive(StringRef Function) const;

  /// The functions that no input to their callers led to, or barely into.
  std::vector<std::string> notReached() const;
  /// Replaces the entries for those functions with the ones in \p Again, a
  /// second comparison in which they were external.
  void adopt(ComparisonSummary Again);

  Diagnosis diagnose() &&;
};

} // namespace irwhy::refine

#endif
