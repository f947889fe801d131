// A stack of the host's, and a place in the code that runs on it.
//
// Each thread of the program has one, so a model of libc can block in the
// middle of its work. irwhy itself still has one thread, as forking needs.

#ifndef IRWHY_EXEC_THREADS_FIBER_H
#define IRWHY_EXEC_THREADS_FIBER_H

#include "llvm/Support/Memory.h"
#include <functional>
#include <memory>
#include <ucontext.h>

namespace irwhy::exec {

class Fiber {
public:
  /// Stands for the stack that is in use now.
  Fiber() = default;
  /// \p Body runs when the fiber is first switched to, and must end by
  /// switching away for good. Null if the host has no room for a stack.
  static std::unique_ptr<Fiber> create(std::function<void()> Body);

  /// This fiber must be running. Returns when another switches back to it.
  void switchTo(Fiber &Next);

private:
  static void enter(unsigned High, unsigned Low);

  ucontext_t Context = {};
  llvm::sys::OwningMemoryBlock Stack;
  std::function<void()> Body;
};

} // namespace irwhy::exec

#endif
