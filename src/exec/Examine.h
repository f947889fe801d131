#ifndef IRWHY_EXEC_EXAMINE_H
#define IRWHY_EXEC_EXAMINE_H

#include "exec/Interpreter.h"

namespace irwhy::exec {

/// Runs a program, and where it has undefined behaviour, replays it to learn
/// where the bad value comes from. The ending is never PossiblyUndef, and every
/// ending but a normal one has a Problem.
Outcome examine(Interpreter &Program, const RunOptions &Options);

/// The same, for whatever \p Run runs.
using Runner = function_ref<Outcome(const RunOptions &)>;
Outcome examine(Runner Run, const RunOptions &Options);

} // namespace irwhy::exec

#endif
