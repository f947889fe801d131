// Stack traces, as LLVM and the sanitizers print them.

#ifndef IRWHY_TRIAGE_STACK_H
#define IRWHY_TRIAGE_STACK_H

#include "triage/Failure.h"
#include <optional>

namespace irwhy::triage {

/// The frame on \p Line, if there is one, and whether it starts a new stack.
std::optional<std::pair<bool, Frame>> parseFrame(StringRef Line);

/// Whether it is in libc, the loader or the kernel.
bool isSystemFrame(const Frame &Called);

/// Removes the top frames that only report the crash, such as signal handlers.
void dropHandlers(std::vector<Frame> &Stack);

/// Without parameters or template arguments: `llvm::Value::getName`.
std::string bareName(StringRef Function);

/// `getName` for `llvm::Value::getName`.
inline StringRef unqualified(StringRef Name) {
  return Name.substr(Name.rfind(':') + 1);
}

} // namespace irwhy::triage

#endif
