// What the readers of XML and JSON result files share.

#ifndef IRWHY_TRIAGE_FORMATS_RESULTS_H
#define IRWHY_TRIAGE_FORMATS_RESULTS_H

#include "triage/Digest.h"
#include "triage/Log.h"

namespace irwhy::triage {

/// The limit for a test's name, a key or a result code.
constexpr size_t MaxFieldBytes = 4096;
/// Real files nest a few levels deep. A parser needs memory for each level.
constexpr int MaxNesting = 256;

/// Takes a test's output in pieces of any size, and digests it line by line.
class TestOutput {
public:
  void add(StringRef Piece);
  Failure finish(Failure Header) &&;

private:
  void extendLine(StringRef Piece);

  Digest Digested;
  std::string Line, Scratch;
  bool EndedInReturn = false;
};

// A test in the part that was not read may have failed. So each of these adds a
// failure, whose verdict is `unknown`.

/// The file ends before its last element or brace is closed.
void reportCutOff(Log &Into);
/// The parser could not go on, for the reason \p Why.
void reportUnreadable(Log &Into, const Twine &Why);

} // namespace irwhy::triage

#endif
