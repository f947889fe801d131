// How uninitialized bits pass through arithmetic. It errs toward their being
// set, so that what it leaves uninitialized surely is.

#ifndef IRWHY_CHECK_UNDEF_H
#define IRWHY_CHECK_UNDEF_H

#include "check/AbstractValue.h"

namespace irwhy::check {

/// The result of \p I, whose operand \p Index is \p Given. \p Other is its
/// other operand, if that is a known integer.
AbstractValue spreadUndef(const Instruction &I, unsigned Index,
                          AbstractValue Given, const APInt *Other);

} // namespace irwhy::check

#endif
