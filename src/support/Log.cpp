#include "support/Log.h"
#include "support/Child.h"
#include "support/Progress.h"
#include "support/Text.h"
#include "llvm/Support/FormatVariadic.h"
#include <unistd.h>

using namespace llvm;

namespace irwhy::verbose {

static bool IsVerbose;
static size_t OpenQuestions;

void enable() { IsVerbose = true; }

bool isEnabled() { return IsVerbose && !isInChild(); }

void say(const Twine &Line) {
  if (!isEnabled())
    return;
  bool WasVisible = progress::hide();
  std::string Text = "irwhy: " + std::string(2 * OpenQuestions, ' ') +
                     printable(Line.str()) + "\n";
  // A line of the log that cannot be written is not worth an error.
  std::ignore = write(STDERR_FILENO, Text.data(), Text.size());
  if (WasVisible)
    progress::resume();
}

Question::Question(const Twine &Text) {
  if (!isEnabled())
    return;
  Pending = Text.str();
  Start = std::chrono::steady_clock::now();
  ++OpenQuestions;
}

Question::~Question() { answer(""); }

void Question::answer(const Twine &Text) {
  if (!Pending)
    return;
  --OpenQuestions;
  std::chrono::duration<double> Taken =
      std::chrono::steady_clock::now() - Start;
  std::string Answer = Text.str();
  StringRef Separator = Answer.empty()            ? ""
                        : Pending->ends_with('?') ? " "
                                                  : ": ";
  say(formatv("{0}{1}{2} ({3:F2} s)", *Pending, Separator, Answer,
              Taken.count()));
  Pending.reset();
}

} // namespace irwhy::verbose
