// Words the finding for a program whose threads all wait, with no deadline.

#ifndef IRWHY_EXEC_THREADS_DEADLOCK_H
#define IRWHY_EXEC_THREADS_DEADLOCK_H

#include "exec/threads/Scheduler.h"

namespace irwhy::exec {

struct BlockedThread {
  const Thread &Waiter;
  const Wait &Until;
  Frame *Top;
  const Value *At;
};

/// Stops the run.
void reportDeadlock(Machine &M, ArrayRef<BlockedThread> All);

} // namespace irwhy::exec

#endif
