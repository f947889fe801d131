// A line diff. LLVM's own runs the system's `diff` on temporary files.

#ifndef IRWHY_SUPPORT_DIFF_H
#define IRWHY_SUPPORT_DIFF_H

#include "support/LLVM.h"
#include <string>
#include <vector>

namespace irwhy {

struct Edit {
  enum class Kind { Keep, Remove, Add };
  Kind What;
  /// Into the new lines for Add, else into the old ones.
  size_t Index;
};

/// The edits that turn \p Old into \p New. They are the fewest possible, except
/// that a stretch which needs thousands is replaced whole.
std::vector<Edit> diffLines(ArrayRef<std::string> Old,
                            ArrayRef<std::string> New);

} // namespace irwhy

#endif
