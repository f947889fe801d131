// A status line for work that takes more than a second.
//
// A timer signal draws it, since no thread may exist before a fork and LLVM's
// parser cannot be asked to report. Until enable() is called it does nothing.

#ifndef IRWHY_SUPPORT_PROGRESS_H
#define IRWHY_SUPPORT_PROGRESS_H

#include "support/LLVM.h"

namespace irwhy::progress {

/// Starts the clock. Standard error must be a terminal.
void enable();

/// Says what is being done now.
void show(const Twine &Activity);

/// The first that is set is printed if the user interrupts the program.
void setInterruptMessage(const Twine &Line);

/// Erases the line, and leaves the terminal alone until the next show().
void hide();

} // namespace irwhy::progress

#endif
