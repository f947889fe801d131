// An executable that irwhy has linked, running on the host or under an
// emulator while irwhy talks to it.

#ifndef IRWHY_SUPPORT_SUBPROCESS_H
#define IRWHY_SUPPORT_SUBPROCESS_H

#include "support/Child.h"
#include <optional>

namespace irwhy {

struct RunningChild;

class Subprocess {
public:
  struct Command {
    StringRef Executable;
    /// The emulator's path and flags. Empty to run on the host.
    std::vector<std::string> Emulator = {};
    std::vector<std::string> Arguments = {"program"}, Environment = {};
    /// Where it starts, if not here.
    std::string Folder = {};
    /// Without this, its standard input is a socket for send() and receive().
    std::optional<StringRef> Input = {};
    uint64_t MemoryBytes = uint64_t(8) << 30;
    /// If confined, it is ended if it writes more to one of its standard
    /// streams.
    uint64_t OutputBytes = uint64_t(64) << 20;
    /// Only code that the user has named may go without. See Confine.h.
    bool IsConfined = true;
  };

  static Expected<std::unique_ptr<Subprocess>> start(const Command &What);
  /// Ends the program, if it is still there.
  ~Subprocess();

  /// A fork of the parent inherits this object, but not the program.
  bool isOwn() const;
  int id() const;

  /// These two return false if the program has ended. It is ended if it takes
  /// more than \p CpuSeconds to answer.
  bool send(StringRef Bytes);
  bool receive(llvm::MutableArrayRef<char> Bytes, double CpuSeconds);

  /// Waits for its end, or until it has taken \p CpuSeconds more.
  const ChildResult &wait(double CpuSeconds);

  /// What it has written there since the last call.
  std::string takeStdout() { return Stdout.take(); }
  std::string takeStderr() { return Stderr.take(); }

private:
  struct Stream {
    int FD = -1;
    uint64_t Taken = 0;

    std::string take();
  };

  Subprocess();
  /// Returns whether \p FD became ready in time.
  bool await(int FD, short Events, double CpuSeconds);
  void end();

  std::unique_ptr<RunningChild> Child;
  std::optional<ChildResult> Ended;
  int Parent, Socket = -1;
  std::string Received;
  Stream Stdout, Stderr;
};

} // namespace irwhy

#endif
