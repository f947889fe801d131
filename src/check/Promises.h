// Whether a value that is known keeps what attributes or metadata say of it.

#ifndef IRWHY_CHECK_PROMISES_H
#define IRWHY_CHECK_PROMISES_H

#include "check/Walker.h"
#include "exec/Promises.h"

namespace irwhy::check {

/// If \p Given breaks what \p Holder promises of it, makes it poison, or
/// suspects \p At where that is undefined behaviour at once. \p Role is such as
/// "argument 2".
void enforce(Walker &Walk, const exec::Promises &Kept, Fact &Given,
             const Instruction &At, const Value &Holder, const Twine &Role);

} // namespace irwhy::check

#endif
