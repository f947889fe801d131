// IR as lines of text that can be compared, whichever release printed it.

#ifndef IRWHY_EXPLAIN_LISTING_H
#define IRWHY_EXPLAIN_LISTING_H

#include "support/LLVM.h"
#include <string>
#include <vector>

namespace irwhy {

/// Its lines point into the text that it was made from.
struct Listing {
  explicit Listing(StringRef Text);

  std::vector<StringRef> Lines;
  /// What is compared. Metadata and attribute groups are renumbered by changes
  /// far away, so their numbers are left out.
  std::vector<std::string> Keys;
  /// The function that each line is in.
  std::vector<StringRef> Functions;
};

struct Change {
  /// The lines of a unified diff.
  std::vector<std::string> Diff;
  /// The function, if just one has changed.
  std::string Only;
};

Change findChange(const Listing &Old, const Listing &New,
                  size_t ContextLines = 3);

/// Moves the changes in \p Function to the top of \p Diff.
void putFirst(StringRef Function, std::vector<std::string> &Diff);

} // namespace irwhy

#endif
