// Whether a value that is known keeps what attributes or metadata say of it.

#ifndef IRWHY_CHECK_VALUEATTRIBUTES_H
#define IRWHY_CHECK_VALUEATTRIBUTES_H

#include "check/AbstractInterpreter.h"
#include "exec/ValueAttributes.h"

namespace irwhy::check {

/// If \p Given violates the attributes or metadata that \p Holder has for it,
/// makes it poison, or reports \p At where that is immediate undefined
/// behaviour. \p Role is such as "argument 2".
void enforce(AbstractInterpreter &Interp, const exec::ValueAttributes &Attrs,
             AbstractValue &Given, const Instruction &At, const Value &Holder,
             const Twine &Role);

} // namespace irwhy::check

#endif
