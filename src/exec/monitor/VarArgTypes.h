// Checks that a variadic argument is read with the type that it was passed as.
//
// Clang compiles va_arg to a plain load from the memory that holds the
// arguments (see semantics/VarArgs.cpp). So the pointer to that memory has an
// id of its own, and each load through it is compared with what the call put
// at that offset:
//
//   call void (i32, ...) @sum(i32 1, i32 -40)
//   %next = load i64, ptr %vaarg.addr         ; reported: an i32 lies there
//
// IR has no signedness and one pointer type, so what C allows needs no rule.
// A struct is passed as one type and copied out as another, and is not checked.

#ifndef IRWHY_EXEC_MONITOR_VARARGTYPES_H
#define IRWHY_EXEC_MONITOR_VARARGTYPES_H

#include "exec/monitor/MonitoredAccess.h"

namespace irwhy::exec {

class VarArgTypes {
public:
  struct Passed {
    /// Among the call's arguments.
    unsigned Index;
    /// What the bytes hold, which may be the argument once it is extended.
    Type *Ty;
    ByteRange Bytes;
    bool WasRead = false;
  };

  /// Follows the call that is \p Area's site.
  void record(const Object &Area, SmallVector<Passed, 4> Arguments) {
    ByEntry[entryOf(Area.Id)] = std::move(Arguments);
  }
  /// For an access through a pointer that has VarArgsBase.
  std::optional<Violation> admit(const MonitoredAccess &Access);
  /// For a read that says what type it wants. libc's may be narrower than the
  /// argument, as for `%c`.
  std::optional<Violation> admit(const MonitoredAccess &Access, Type *Wanted);

private:
  llvm::DenseMap<Provenance, SmallVector<Passed, 4>> ByEntry;
};

} // namespace irwhy::exec

#endif
