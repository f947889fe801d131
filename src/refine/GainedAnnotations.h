// Attributes and flags that the target has gained, and that running it does not
// check.
//
// If function-attrs wrongly adds `nofree` to a function that calls `free`, both
// versions still run alike. So each new annotation must be a mere hint, or be
// verified by a simple scan of the body. One that cannot be verified makes the
// comparison inconclusive. ABI attributes are left to Interface.h.

#ifndef IRWHY_REFINE_GAINEDANNOTATIONS_H
#define IRWHY_REFINE_GAINEDANNOTATIONS_H

#include "refine/Pairing.h"
#include <optional>
#include <string>

namespace irwhy::refine {

class GainedAnnotations {
public:
  explicit GainedAnnotations(const Pairing &Pair);

  /// The first that cannot be verified, such as "adds `nofree` to @f". It
  /// covers what \p Target may call too, but for functions that are compared by
  /// themselves.
  std::optional<std::string> find(const Function &Source,
                                  const Function &Target) const;

private:
  const Pairing &Pair;
  /// Only these, of the target, may use something that has gained one.
  UseGraph::GlobalSet Suspects;
  /// What may use a flag that changes rounding, in either version.
  UseGraph::GlobalSet UseRoundingFlags;
};

} // namespace irwhy::refine

#endif
