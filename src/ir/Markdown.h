// IR in a forum post, a bug report or a quoted mail.

#ifndef IRWHY_IR_MARKDOWN_H
#define IRWHY_IR_MARKDOWN_H

#include "support/LLVM.h"
#include <string>
#include <vector>

namespace irwhy {

struct PostedIR {
  /// The post with all else blanked, so that lines and columns are the post's.
  std::string Text;
  /// Where its first code block starts.
  unsigned Line;
};

/// The code blocks that hold IR, as one module. A block that defines a function
/// again starts another, as in "before" and "after". Empty if \p Text is no
/// post, or has no IR.
std::vector<PostedIR> findIRInPost(StringRef Text);

/// The name, with its `@`, if \p Line starts the definition of a function.
StringRef functionDefinedBy(StringRef Line);

/// Takes the next `@name` or `@"name"` off \p Text. Empty if there is none.
StringRef takeGlobalName(StringRef &Text);

} // namespace irwhy

#endif
