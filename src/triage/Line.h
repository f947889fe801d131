// One line of a log, as its program printed it, and the kind of failure that it
// shows.

#ifndef IRWHY_TRIAGE_LINE_H
#define IRWHY_TRIAGE_LINE_H

#include "support/LLVM.h"
#include "llvm/ADT/StringExtras.h"

namespace irwhy::triage {

/// The result lies in \p Scratch.
StringRef withoutEscapes(StringRef Line, std::string &Scratch);

/// Takes off colours, quoting, timestamps and blanks. The result may lie in
/// \p Scratch.
StringRef clean(StringRef Line, std::string &Scratch);

/// In rising order of how much each says about the cause.
enum class Symptom : uint8_t {
  None,
  Error,
  /// A check of a test has failed.
  Mismatch,
  Configure,
  Link,
  Timeout,
  Crash,
  OutOfMemory,
  Sanitizer,
  Assertion,
  Fetch,
  LostWorker,
  DiskFull,
};

/// None for prose or quoted source code that merely contains an error's words.
Symptom symptomOf(StringRef Line);

/// The words of \p Text that may be paths, with `/` and without line numbers.
SmallVector<std::string> pathsIn(StringRef Text);

/// Without what differs from run to run: folders, numbers and addresses.
std::string masked(StringRef Text);

/// As `StringRef::find`, which takes longer to prepare than to search a line.
inline size_t positionOf(StringRef Line, StringRef Text) {
  return std::string_view(Line).find(Text);
}
inline bool has(StringRef Line, StringRef Text) {
  return positionOf(Line, Text) != StringRef::npos;
}

inline StringRef withoutSpaces(StringRef Text) {
  return Text.drop_while([](char Each) { return Each == ' ' || Each == '\t'; });
}

/// Takes a number, if one is there.
inline bool consumeDigits(StringRef &Text) {
  size_t Size = Text.size();
  while (!Text.empty() && llvm::isDigit(Text.front()))
    Text = Text.drop_front();
  return Text.size() != Size;
}

} // namespace irwhy::triage

#endif
