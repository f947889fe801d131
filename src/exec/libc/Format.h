#ifndef IRWHY_EXEC_LIBC_FORMAT_H
#define IRWHY_EXEC_LIBC_FORMAT_H

#include "exec/libc/Model.h"

namespace irwhy::exec::libc {

// The parts that the formats of printf and scanf share. Each `take` removes
// what it reads from the front of its argument.

/// The run of bytes that are in \p Set.
StringRef takeAny(StringRef &Format, StringRef Set);
/// The number in `2$`, which counts the arguments from 1. Zero if there is
/// none.
uint64_t takePosition(StringRef &Format);
/// A length such as `hh`, `z` or `w32`. It is empty if there is none.
StringRef takeLength(StringRef &Format);
/// glibc takes `ll` and `q` for `L`.
bool meansLongDouble(StringRef Length);
unsigned integerWidth(const Call &C, StringRef Length);
Type *longDoubleType(const Call &C);

/// Finds the argument of each conversion in turn.
class ArgumentOrder {
public:
  /// \p Position is from takePosition(). Returns an index among the variable
  /// arguments, or nothing if that use of positions is not supported.
  std::optional<size_t> next(const Call &C, uint64_t Position, bool HasList);

private:
  size_t Taken = 0;
  bool SawPosition = false;
};

/// Expands the printf format that is argument \p Index of \p C. The values are
/// in the va_list that follows it, if there is one, and else in the call. For
/// wprintf and its kin, the format is wide and the result is UTF-8.
std::string expandFormat(const Call &C, size_t Index);

} // namespace irwhy::exec::libc

#endif
