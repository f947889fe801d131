#ifndef IRWHY_EXEC_LOWER_LOWER_H
#define IRWHY_EXEC_LOWER_LOWER_H

#include "exec/lower/Code.h"

namespace irwhy::exec {

/// Fills in \p Target from its function. What is not supported lowers too, and
/// stops a run only if it is reached.
void lower(Machine &M, Routine &Target);

} // namespace irwhy::exec

#endif
