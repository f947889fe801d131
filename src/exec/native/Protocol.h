// What the interpreter and the libraries' process say to each other.
//
// They take turns. Each side, while it waits for the Answer to its request,
// serves the other's, so calls nest in both directions.

#ifndef IRWHY_EXEC_NATIVE_PROTOCOL_H
#define IRWHY_EXEC_NATIVE_PROTOCOL_H

#include <array>
#include <cstdint>

namespace irwhy::exec::native {

/// Where the interpreter's objects start. The process has them at the same
/// addresses.
constexpr uint64_t FirstSharedAddress = 0x550010000000;
/// The room that a function of the program needs for libffi's closure.
constexpr uint64_t ClosureBytes = 64;
constexpr unsigned MaxSlots = 128, MaxNameBytes = 4096;

/// Where the x86-64 System V ABI puts a part of a value.
enum class Class : uint8_t { None, Integer, SSE, X87, Memory };

/// One part of an argument or of a result.
struct Slot {
  /// With Class::Memory, the first is the address of the bytes.
  std::array<uint64_t, 2> Words;
  Class In;
  /// With Class::Memory.
  uint32_t Size, Alignment;
};

/// The functions that the libraries share with the program: the heap, and
/// standard input.
enum class SharedFunction : uint8_t {
  Calloc,
  Realloc,
  Memalign,
  Free,
  UsableSize,
  Read
};

enum class Request : uint8_t {
  Answer,

  // From the interpreter.

  /// Calls Address. The answer has the result.
  Call,
  /// Gives the Address of a symbol that some library defines, or zero.
  LookUp,
  /// Makes Address a function, of the slots' signature, that sends Callback.
  /// If it has a name, it calls libc's function of that name instead.
  MakeClosure,
  /// Maps the interpreter's addresses up to Address, and gives how far they
  /// are.
  Map,
  /// Runs the destructors, which can no longer reach the interpreter.
  Exit,

  // From the process.

  /// The slots have its stdin, stdout and stderr.
  Started,
  Callback,
  /// Address is a SharedFunction.
  CallShared,
  /// These two end the run.
  Threw,
  CalledBackFromThread,
};

/// It is followed by its slots, and then by its name.
struct Header {
  Request What;
  /// In a Call: whether to see if it writes to a variable of a library. In the
  /// answer: whether it did.
  bool WritesVariables = false;
  std::array<Class, 2> Result = {};
  uint16_t Slots = 0, NameBytes = 0;
  int32_t Errno = 0;
  uint64_t Address = 0;
};

} // namespace irwhy::exec::native

#endif
