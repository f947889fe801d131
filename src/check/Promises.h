// Whether a value that is known keeps what attributes or metadata say of it.

#ifndef IRWHY_CHECK_PROMISES_H
#define IRWHY_CHECK_PROMISES_H

#include "check/Walker.h"
#include "exec/Promises.h"

namespace irwhy::check {

/// Suspects \p At if \p Given, which \p Holder promises this of, breaks it.
/// \p Role is such as "argument 2".
void enforce(Walker &Walk, const exec::Promises &Kept, const Fact &Given,
             const Instruction &At, const Value &Holder, const Twine &Role);

} // namespace irwhy::check

#endif
