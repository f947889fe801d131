// Whether a value that is known keeps what attributes or metadata say of it.

#ifndef IRWHY_CHECK_VALUEATTRIBUTES_H
#define IRWHY_CHECK_VALUEATTRIBUTES_H

#include "check/AbstractInterpreter.h"
#include "exec/ValueAttributes.h"

namespace irwhy::check {

/// If \p Given breaks what \p Holder promises of it, makes it poison, or
/// suspects \p At where that is undefined behaviour at once. \p Role is such as
/// "argument 2".
void enforce(AbstractInterpreter &Interp, const exec::ValueAttributes &Attrs,
             AbstractValue &Given, const Instruction &At, const Value &Holder,
             const Twine &Role);

} // namespace irwhy::check

#endif
