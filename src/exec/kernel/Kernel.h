// The model of Linux, as the rest of the interpreter sees it.
//
// Its calls are rows like libc's (see libc/Model.h), under glibc's names for
// them. `syscall` finds the same rows by number. State.h has what they share.

#ifndef IRWHY_EXEC_KERNEL_KERNEL_H
#define IRWHY_EXEC_KERNEL_KERNEL_H

#include "exec/libc/Model.h"

namespace irwhy::exec::kernel {

using libc::Call;
using libc::Model;
using libc::number;

/// The tables of all its models.
ArrayRef<libc::ModelTable *> modelTables();
libc::ModelTable descriptorModels, epollModels, processModels, mappingModels,
    nameModels, pollModels, signalModels, statusModels, systemModels,
    transferModels;

/// Writes what the program has stored in shared mappings to their files.
void saveSharedMappings(Machine &M);
/// What the run has done to the file system.
ChangedFiles takeChangedFiles(Machine &M);

/// The `syscall` instruction. The number is the first of \p Arguments, and an
/// error is a negative result.
Scalar runSystemCall(Machine &M, const CallBase &Site,
                     ArrayRef<libc::LooseArgument> Arguments);

bool hasSignalHandler(Machine &M, int Signal);
/// Runs the handler of SIGABRT, if there is one, even if it is blocked.
void handleAbort(Machine &M);
/// Gives the thread with this number the mask of the running one.
void inheritSignalMask(Machine &M, unsigned NewThread);
/// For sigsetjmp and siglongjmp. Signal N is bit N - 1.
uint64_t blockedSignals(Machine &M);
void setBlockedSignals(Machine &M, uint64_t Mask);

} // namespace irwhy::exec::kernel

#endif
