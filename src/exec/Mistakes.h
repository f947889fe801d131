#ifndef IRWHY_EXEC_MISTAKES_H
#define IRWHY_EXEC_MISTAKES_H

#include "exec/Interpreter.h"

namespace irwhy::exec {

/// Runs a program on past its undefined behaviour, as far as a machine would
/// get. The outcome ends as that run does, so it may have finished and yet have
/// Mistakes. If it has none, it is what examine() gives. \p OnFirst is given
/// that as soon as it is known to be undefined behaviour.
Outcome listMistakes(Interpreter &Program, const RunOptions &Options,
                     function_ref<void(const Outcome &)> OnFirst = {});

} // namespace irwhy::exec

#endif
