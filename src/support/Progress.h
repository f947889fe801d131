// A status line for work that takes more than a second.
//
// A timer signal draws it, since no thread may exist before a fork and LLVM's
// parser cannot be asked to report. Until enable() is called it does nothing.

#ifndef IRWHY_SUPPORT_PROGRESS_H
#define IRWHY_SUPPORT_PROGRESS_H

#include "support/LLVM.h"
#include <functional>

namespace irwhy::progress {

/// Starts the clock. Standard error must be a terminal.
void enable();

/// Says what is being done now, in words that can follow "while".
void show(const Twine &Activity);
/// What was last shown, even if not on a terminal.
StringRef activity();

/// Prints a line that stays, above the status line, when that is next drawn. So
/// it is left out if the work ends first.
void tell(const Twine &Sentence);

/// While one lives, the status line ends in its count, as in "(step 1,000)".
class Counter {
public:
  /// A signal handler calls \p Read.
  Counter(StringRef Unit, std::function<uint64_t()> Read);
  Counter(const Counter &) = delete;
  ~Counter();

  const StringRef Unit;
  const std::function<uint64_t()> Read;

private:
  const Counter *Outer;
};

/// Erases the line, and leaves the terminal alone until the next show() or
/// resume(). Returns whether it was to be shown.
bool hide();
void resume();

} // namespace irwhy::progress

#endif
