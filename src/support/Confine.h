// Machine code that is made from the input may be a stranger's. So it can open
// no file, reach no network and start no process.

#ifndef IRWHY_SUPPORT_CONFINE_H
#define IRWHY_SUPPORT_CONFINE_H

#include "support/Child.h"
#include <optional>

namespace irwhy {

struct RunningChild;

/// In a child: from now on it can only manage its memory, write to its standard
/// streams, and end.
Error confineThisProcess();

/// A statically linked executable, running on the host or under an emulator.
///
/// An emulator has to load its own libraries, and the kernel cannot tell its
/// system calls from the program's. So the process starts out able to read
/// files, and the executable's first instructions must give that up, by setting
/// its limit on open files to zero. It has no right to raise the limit again.
class ConfinedProgram {
public:
  struct Command {
    StringRef Executable;
    /// The emulator's path and flags. Empty to run on the host.
    std::vector<std::string> Emulator = {};
    std::vector<std::string> Arguments = {"program"}, Environment = {};
    /// Without this, its standard input is a socket for send() and receive().
    std::optional<StringRef> Input = {};
    uint64_t MemoryBytes = uint64_t(8) << 30;
    /// It is ended if it writes more to one of its standard streams.
    uint64_t OutputBytes = uint64_t(64) << 20;
  };

  static Expected<std::unique_ptr<ConfinedProgram>> start(const Command &What);
  /// Ends the program, if it is still there.
  ~ConfinedProgram();

  /// A fork of the parent inherits this object, but not the program.
  bool isOwn() const;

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

  ConfinedProgram();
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
