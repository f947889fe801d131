// Checks `willreturn` and `mustprogress`, when a program exits, jumps out of a
// call, or is proved to loop forever.

#ifndef IRWHY_EXEC_MONITOR_PROGRESS_H
#define IRWHY_EXEC_MONITOR_PROGRESS_H

#include "support/LLVM.h"
#include "llvm/IR/Attributes.h"

namespace irwhy::exec {

class RunStatus;
struct Frame;

/// Reports it if any call in progress is marked `willreturn`. \p Event says why
/// none will, such as "the program exits". \p JumpTarget, if given, is the
/// frame that a jump goes on in.
void checkWillReturn(RunStatus &M, StringRef Event,
                     const Frame *JumpTarget = nullptr);
/// The same for the current call, which is to libc and so has no frame.
void checkWillReturn(RunStatus &M, StringRef Event, const CallBase &Call);

/// For a cycle through \p Blocks of \p Owner that is proved never to end.
void checkEndlessLoop(RunStatus &M, const Frame &Owner,
                      ArrayRef<const BasicBlock *> Blocks, bool Interacts);

/// The function or the call of \p Active, if either has this attribute.
const Value *findHolder(const Frame &Active, llvm::Attribute::AttrKind Kind);

} // namespace irwhy::exec

#endif
