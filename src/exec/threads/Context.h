// The parts of the Machine that each thread has its own of.
//
// The running thread keeps them in place, so that handlers find them as they do
// in a program with one thread. The others keep them here.

#ifndef IRWHY_EXEC_THREADS_CONTEXT_H
#define IRWHY_EXEC_THREADS_CONTEXT_H

#include "exec/Globals.h"
#include "exec/LoopAllocas.h"
#include "exec/libc/State.h"
#include "exec/monitor/AttributeMonitor.h"

namespace irwhy::exec {

struct ThreadContext {
  Frame *Top = nullptr;
  const Op *PC = nullptr;
  const Value *Current = nullptr;
  uint64_t DepthLeft = 0;
  unsigned HostCalls = 0;
  Memory::StackEntries Stack;
  LoopAllocas::Allocations StackGrowth;
  AttributeMonitor::CallStack MonitoredCalls;
  Globals::ThreadLocals Variables;
  libc::ThreadState Libc;
};

} // namespace irwhy::exec

#endif
