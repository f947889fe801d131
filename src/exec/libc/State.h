// What libc remembers during one run.

#ifndef IRWHY_EXEC_LIBC_STATE_H
#define IRWHY_EXEC_LIBC_STATE_H

#include "exec/Frame.h"
#include "exec/Run.h"
#include "llvm/ADT/StringMap.h"
#include <array>
#include <cstdlib>
#include <functional>
#include <map>

namespace irwhy::exec::libc {

enum StandardDescriptor : uint8_t { Stdin, Stdout, Stderr };

struct OpenFile {
  /// Null for a device.
  std::shared_ptr<std::string> Bytes = nullptr;
  /// Where a device's output goes, if anywhere.
  std::optional<Stream> Sink = {};
  bool IsStdin = false;
  uint64_t Position = 0;
  /// What ungetc gave back, the next byte last.
  std::string PushedBack = {};
  bool IsOpen = true;
  bool CanRead = false, CanWrite = false, Appends = false;
  bool AtEnd = false, HasError = false;
};

/// Where a call to setjmp can return again.
struct JumpPoint {
  uint64_t Buffer;
  const Op *Call;
  /// These two tell its frame from any other, past or present.
  uint64_t DepthLeft, Serial;
  size_t StackHeight;
  std::vector<Slot> Registers;
  /// The bytes of each object that the frame has on the stack.
  std::vector<std::string> Locals;
};

struct Exception {
  Scalar Thrown, TypeInfo, Destructor;
  /// What the handler that was chosen for it is given.
  Scalar Adjusted = {APInt()};
  /// It lives while a handler or an exception_ptr has it, or it is in flight.
  unsigned Holders = 0, InFlight = 0;
};

struct State {
  /// Null until it is first needed.
  Scalar Errno = {APInt()};
  /// Tables, strings and buffers that libc hands out, by name.
  llvm::StringMap<Scalar> Statics;
  /// Where strtok goes on.
  Scalar RestOfTokens = {APInt()};
  using HandlerList =
      SmallVector<std::pair<const Function *, SmallVector<Lanes, 1>>, 0>;
  HandlerList ExitHandlers, ThreadExitHandlers;
  /// What signal was last given, by the number of the signal.
  std::map<int64_t, Scalar> SignalHandlers;

  struct Generator {
    random_data Data = {};
    std::array<char, 128> Words = {};
  };
  std::unique_ptr<Generator> Random;
  uint64_t Microseconds = 0;

  std::vector<OpenFile> Descriptors = {{.IsStdin = true, .CanRead = true},
                                       {.Sink = Stream::Out, .CanWrite = true},
                                       {.Sink = Stream::Err, .CanWrite = true}};
  /// The addresses of the variables for them, where the module names those.
  std::array<std::optional<Scalar>, 3> StandardStreams;
  uint64_t InputCharged = 0;
  /// From the address of each FILE to its descriptor, or nothing once closed.
  llvm::DenseMap<uint64_t, std::optional<unsigned>> Streams;
  /// The files that have been made or opened. One that was removed is null.
  std::map<std::string, std::shared_ptr<std::string>> Files;

  unsigned Temporaries = 0;

  /// By the number that is kept in the jmp_buf. Outer frames come first.
  std::map<uint64_t, JumpPoint> JumpPoints;
  uint64_t NextSerial = 1;

  /// By address.
  std::map<uint64_t, Exception> Exceptions;
  /// The addresses of those that are being handled, the innermost last.
  SmallVector<uint64_t, 0> Caught;
  /// What the landingpad that is about to run yields.
  Lanes Landing;
  /// A type's selector is its place in this list, from 1.
  SmallVector<uint64_t, 0> Selectors;
};

} // namespace irwhy::exec::libc

#endif
