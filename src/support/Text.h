// Putting users' text and our numbers into messages and commands.

#ifndef IRWHY_SUPPORT_TEXT_H
#define IRWHY_SUPPORT_TEXT_H

#include "support/LLVM.h"
#include <string>

namespace irwhy {

/// One line of \p Text with nothing that a terminal would act on. Each byte
/// stays one byte, so columns keep their places.
std::string printable(StringRef Text);

/// With U+FFFD for what is not UTF-8.
std::string asUTF8(StringRef Text);

/// The columns that \p Text takes on a terminal.
size_t widthOf(StringRef Text);

SmallVector<StringRef, 0> linesOf(StringRef Text);

/// The last that is not blank.
StringRef lastLineOf(StringRef Text);

/// \p Text in double quotes with C's escapes, cut short after \p MaxBytes.
std::string quote(StringRef Text, size_t MaxBytes = 80);

/// A command line that a POSIX shell splits into exactly these words.
std::string shellCommand(ArrayRef<std::string> Words);

/// A short name of letters, digits, `.`, `_` and `-` that stands for \p Text.
std::string safeFileName(StringRef Text);

/// "1 byte", "1,024 bytes".
std::string countOf(uint64_t Count, StringRef Noun);

/// "a", "a and b", "a, b and c". The end of a long list is only counted.
std::string listOf(ArrayRef<std::string> Items);

/// "1st", "2nd", "11th".
std::string ordinal(unsigned Number);

} // namespace irwhy

#endif
