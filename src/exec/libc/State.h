// What libc remembers during one run.

#ifndef IRWHY_EXEC_LIBC_STATE_H
#define IRWHY_EXEC_LIBC_STATE_H

#include "exec/Frame.h"
#include "exec/Run.h"
#include "exec/libc/ThreadLibraryState.h"
#include "exec/libc/TimeZone.h"
#include "llvm/ADT/FloatingPointMode.h"
#include "llvm/ADT/StringMap.h"
#include <array>
#include <cstdlib>
#include <functional>
#include <map>

namespace irwhy::exec::kernel {
struct State;
} // namespace irwhy::exec::kernel

namespace irwhy::exec::libc {

enum StandardDescriptor : uint8_t { Stdin, Stdout, Stderr };

/// Where the clock starts: 2023-11-14 22:13:20 UTC.
constexpr int64_t StartSeconds = 1'700'000'000;

struct StreamTable;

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
  /// If the jump is to bring them back.
  std::optional<uint64_t> BlockedSignals = {};
};

struct Exception {
  Scalar Thrown, TypeInfo, Destructor;
  /// What the handler that was chosen for it is given.
  Scalar Adjusted = {APInt()};
  /// It lives while a handler or an exception_ptr has it, or it is in flight.
  unsigned Holders = 0, InFlight = 0;
  /// It came from _Unwind_RaiseException, as Rust's do.
  bool IsPanic = false;
  /// It came from pthread_exit, and leaves every frame.
  bool EndsThread = false;
  /// The thread that last threw it.
  unsigned Thrower = 0;
};

/// For each category, such as LC_CTYPE: its locale's name, or nothing for "C".
using Locale = std::array<StringRef, 13>;

struct FloatEnvironment {
  llvm::RoundingMode Rounding = llvm::RoundingMode::NearestTiesToEven;
  /// The exceptions whose flags are set, as bits of APFloat::opStatus.
  unsigned Raised = 0;
};

using HandlerList =
    SmallVector<std::pair<const Function *, SmallVector<Lanes, 1>>, 0>;

/// What each thread has its own of.
struct ThreadState {
  /// Null until it is first needed.
  Scalar Errno = {APInt()};
  /// What uselocale was last given, unless the global locale is in use.
  std::optional<Scalar> ThreadLocale;
  FloatEnvironment FloatEnv;
  HandlerList ThreadExitHandlers;
  /// By pthread_key_t.
  SmallVector<Scalar, 0> KeyValues;
  /// What pthread_exit was given.
  std::optional<Scalar> ExitValue;
  /// The jmp_buf of each pthread_cleanup_push in C.
  SmallVector<Scalar, 0> CleanupBuffers;
  /// The state and the type.
  std::array<uint8_t, 2> CancelModes = {};
  /// The OpenMP regions that it is in, after one that stands for the program.
  SmallVector<TeamMember, 1> Teams = {TeamMember()};

  /// By the number that is kept in the jmp_buf. Outer frames come first.
  std::map<uint64_t, JumpPoint> JumpPoints;
  /// The addresses of the exceptions that it is handling, the innermost last.
  SmallVector<uint64_t, 0> Caught;
  /// What the landingpad that is about to run yields.
  Lanes Landing;
};

/// Its ThreadState is that of the running thread.
struct State : ThreadState {
  ThreadLibraryState Threading;
  /// Tables, strings and buffers that libc hands out, by name.
  llvm::StringMap<Scalar> Statics;
  /// Where strtok goes on.
  Scalar RestOfTokens = {APInt()};
  HandlerList ExitHandlers;

  struct Generator {
    random_data Data = {};
    std::array<char, 128> Words = {};
  };
  std::unique_ptr<Generator> Random;
  uint64_t Microseconds = 0;
  /// When SIGALRM is due. Only a call that waits for a signal can take it.
  std::optional<uint64_t> Alarm;

  Locale GlobalLocale;
  /// What newlocale has made, by address.
  std::map<uint64_t, Locale> Locales;
  /// What TZ said when it was last read.
  std::optional<TimeZone> Zone;
  /// How far ahead of UTC the last time was that mktime converted.
  int64_t LastZoneOffset = 0;

  /// These two are null until they are first needed.
  std::shared_ptr<kernel::State> Kernel;
  std::shared_ptr<StreamTable> Streams;
  /// The addresses of `stdin` and its kin, where the module names those.
  std::array<std::optional<Scalar>, 3> StandardStreams;
  unsigned Temporaries = 0;

  /// For a JumpPoint, or its frame.
  uint64_t NextSerial = 1;

  /// By address.
  std::map<uint64_t, Exception> Exceptions;
  /// A type's selector is its place in this list, from 1.
  SmallVector<uint64_t, 0> Selectors;
};

} // namespace irwhy::exec::libc

#endif
