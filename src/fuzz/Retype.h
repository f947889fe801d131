#ifndef IRWHY_FUZZ_RETYPE_H
#define IRWHY_FUZZ_RETYPE_H

#include "fuzz/MutationContext.h"

namespace irwhy::fuzz {

/// Gives each value of the function the type that \p Map has for its own. A
/// constant at the edge of its type goes to the same edge of the new one.
bool retype(MutationContext &M, function_ref<Type *(Type *)> Map);

} // namespace irwhy::fuzz

#endif
