// One child, from its fork to its end. Only Child.cpp and Background.cpp need
// this.

#ifndef IRWHY_SUPPORT_RUNNINGCHILD_H
#define IRWHY_SUPPORT_RUNNINGCHILD_H

#include "support/Child.h"
#include <array>
#include <deque>
#include <fcntl.h>
#include <unistd.h>

namespace irwhy {

class Pipe {
public:
  Pipe() { std::ignore = pipe2(Ends.data(), O_CLOEXEC); }
  Pipe(const Pipe &) = delete;
  ~Pipe() {
    closeWriteEnd();
    closeReadEnd();
  }

  bool isOpen() const { return Ends[0] >= 0; }
  int readEnd() const { return Ends[0]; }
  int writeEnd() const { return Ends[1]; }
  void closeReadEnd() { close(std::exchange(Ends[0], -1)); }
  void closeWriteEnd() { close(std::exchange(Ends[1], -1)); }

private:
  std::array<int, 2> Ends = {-1, -1};
};

struct RunningChild {
  Pipe Output, Log;
  pid_t Process = -1;
  ChildResult Result;

  /// \p Body gets the descriptor for its output, and does not return. A program
  /// leads a process group.
  Error start(const ChildLimits &Limits, function_ref<void(int)> Body,
              bool IsProgram = false);
  /// The first step of that. Returns what fork() does.
  pid_t fork(bool IsProgram = false);
  bool isTalking() const { return Output.isOpen() || Log.isOpen(); }
  /// Waits for its end.
  ChildResult finish();
};

/// Waits a moment for something to read from one of \p All, and reads it.
void readFromChildren(std::deque<RunningChild> &All, size_t MaxLogBytes);

[[noreturn]] void workInChild(function_ref<void(raw_ostream &)> Work,
                              int OutputFD);

/// With the reason in `errno`.
Error cannotStartChild();

} // namespace irwhy

#endif
