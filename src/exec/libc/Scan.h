// Reading numbers and scanf's formats, from a string or from a file.

#ifndef IRWHY_EXEC_LIBC_SCAN_H
#define IRWHY_EXEC_LIBC_SCAN_H

#include "exec/libc/Model.h"

namespace irwhy::exec::libc {

/// The byte at an offset in some text, or nothing at its end. No byte is asked
/// for before those in front of it.
using Lookahead = function_ref<std::optional<uint8_t>(uint64_t)>;

inline auto lookIntoString(const Call &C, const Scalar &Text) {
  return [&C, &Text](uint64_t Offset) {
    uint8_t Byte = C.byteAt(Text, Offset);
    return Byte ? std::optional(Byte) : std::nullopt;
  };
}

struct ParsedNumber {
  APInt Bits;
  /// Zero if there was no number.
  uint64_t Length = 0;
  bool IsOutOfRange = false;
};

// Number.cpp: these two do as strtol and strtod. Only since C23 may an integer
// start with `0b`.
ParsedNumber parseInteger(Lookahead Text, uint64_t Base, unsigned Width,
                          bool Signed, bool AllowsBinary);
ParsedNumber parseFloat(Lookahead Text, Type *Ty);

struct Scanned {
  /// What scanf returns.
  int Assigned;
  uint64_t Consumed;
};

/// Follows the format that is argument \p Index of \p C. The pointers are in
/// the va_list that follows it, if there is one, and else in the call.
Scanned scan(const Call &C, size_t Index, Lookahead Text);

} // namespace irwhy::exec::libc

#endif
