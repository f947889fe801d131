// Editing IR as text, for the releases and forks whose IR only they can print.

#ifndef IRWHY_IR_WORDS_H
#define IRWHY_IR_WORDS_H

#include "support/LLVM.h"
#include <optional>
#include <string>

namespace irwhy {

/// A keyword, a string attribute, an attachment such as `!tbaa`, or a global.
struct Word {
  /// Without quotes, and with its `!` or `@`.
  StringRef Name;
  /// With what belongs to it: `(8)`, `="true"`, or `, ` and ` !3` around
  /// `!tbaa`.
  StringRef Whole;
  StringRef Line;
};

/// Replaces each word for which \p Replace gives something. Comments, labels
/// and the definitions of metadata are left alone, and each line stays one
/// line.
std::string
rewriteWords(StringRef Text,
             function_ref<std::optional<std::string>(const Word &)> Replace);

bool isUnknownKeyword(StringRef Name);

/// The value of the string attribute that an unknown attribute becomes.
constexpr llvm::StringLiteral OpaqueAttribute = "irwhy.opaque";
/// \p Text with each calling convention and attribute that LLVM 22 does not
/// know spelt as one that means nothing to it.
std::string withOpaqueWords(StringRef Text);

} // namespace irwhy

#endif
