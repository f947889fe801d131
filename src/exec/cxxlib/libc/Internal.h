// What this folder's sources share, and the models that exist only for them.
//
// These are the functions of glibc that are plain computation on top of the
// models in exec/libc/. They are interpreted, so their accesses are checked. A
// function that LLVM treats as built in must be a model, since a pass may add
// calls to it.

#ifndef IRWHY_EXEC_CXXLIB_LIBC_INTERNAL_H
#define IRWHY_EXEC_CXXLIB_LIBC_INTERNAL_H

#include <stddef.h>

/// Defines \p Name as another name for \p Target.
#define ALIAS(Name, Target) typeof(Target) Name __attribute__((alias(#Target)))

/// Stops the run. \p What completes "the interpreter does not support ...".
[[noreturn]] void __irwhy_unsupported(const char *What);

#endif
