// The IR of any release as lines, blocks and names.
//
// It knows only what every printer has always done: an instruction starts a
// line, a label ends in a colon, and a name starts with its sigil.

#ifndef IRWHY_REDUCE_TEXT_OUTLINE_H
#define IRWHY_REDUCE_TEXT_OUTLINE_H

#include "support/LLVM.h"
#include <optional>
#include <string>
#include <vector>

namespace irwhy::reduce {

/// It keeps OriginMark.
std::string withoutComments(StringRef Text);

/// Replaces each name, such as `%x`, `@"a b"`, `!3` or `#0`, for which
/// \p Replace gives something. It is given a part of \p Text.
std::string
rewriteNames(StringRef Text,
             function_ref<std::optional<std::string>(StringRef)> Replace);
/// Parts of \p Text, in order.
SmallVector<StringRef> namesIn(StringRef Text);
/// The name in the module, without its sigil, quotes and escapes.
std::string plainName(StringRef Name);

/// The parts of \p Text between commas, up to the bracket that closes it.
SmallVector<StringRef> splitList(StringRef Text);

struct Outline {
  struct Statement {
    /// Without its indent. Empty once it is deleted.
    std::string Text;
    /// It is under OriginMark.
    bool IsOrigin = false;

    /// The name that it defines, or nothing.
    StringRef result() const;
    /// What follows that.
    StringRef operation() const;
  };
  struct Block {
    /// As an operand. Empty for an entry block with no label.
    std::string Name;
    std::vector<Statement> Statements;
  };
  /// A function, or one line outside any.
  struct Item {
    /// Empty once it is deleted.
    std::string Head;
    std::vector<Block> Blocks = {};

    /// The name that it defines or declares, or nothing.
    StringRef name() const;
    std::string print() const;
  };

  explicit Outline(StringRef Text);
  std::string print() const;

  std::vector<Item> Items;
};

} // namespace irwhy::reduce

#endif
