// What `--verbose` prints on standard error.
//
// Until enable() is called it prints nothing. Nor does it in a forked child,
// whose standard error is a log that its parent interprets.

#ifndef IRWHY_SUPPORT_LOG_H
#define IRWHY_SUPPORT_LOG_H

#include "support/LLVM.h"
#include <chrono>
#include <optional>
#include <string>

namespace irwhy::verbose {

void enable();
bool isEnabled();

/// Prints one line, indented by the questions that are open.
void say(const Twine &Line);

/// Prints its text, its answer and the seconds that it took, once: when it is
/// answered, or else when it is destroyed. So the questions that were asked on
/// the way come before it, and are indented further.
class Question {
public:
  explicit Question(const Twine &Text);
  Question(const Question &) = delete;
  Question &operator=(const Question &) = delete;
  ~Question();

  void answer(const Twine &Text);

private:
  /// Empty once it is printed, or if it is not to be.
  std::optional<std::string> Pending;
  std::chrono::steady_clock::time_point Start;
};

} // namespace irwhy::verbose

#endif
