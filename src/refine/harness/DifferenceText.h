// Describes a difference between the two versions, as in "returns 1 in place of
// 2".

#ifndef IRWHY_REFINE_HARNESS_DIFFERENCETEXT_H
#define IRWHY_REFINE_HARNESS_DIFFERENCETEXT_H

#include "refine/harness/Match.h"

namespace irwhy::refine {

/// Where a value lies, for the message if it differs.
struct ValuePosition {
  /// A lane of the snapshot's values, or else a place in a view.
  std::optional<unsigned> Lane;
  const ObjectView *Within = nullptr;
  int64_t Offset = 0;
  const Instruction *Src = nullptr, *Tgt = nullptr;
};

/// "@log", "the assembly" or "a function pointer".
std::string calleeName(const CallBase &Call);
std::string formatPointerTo(const Value &Site, int64_t Offset);
std::string formatValue(const exec::Scalar &Value, Type *Ty,
                        const TargetState &Now);
/// "returns 1 in place of 2", from the two values as they are spelt.
std::string describeChange(const TargetState &Now, const ValuePosition &At,
                           StringRef Src, StringRef Tgt);

/// Which operand \p Lane is in, counting the lanes of each argument in turn,
/// and which lane of it if it has several.
std::pair<unsigned, std::optional<unsigned>>
operandOfLane(exec::Machine &M, const CallBase &Call, unsigned Lane);

} // namespace irwhy::refine

#endif
