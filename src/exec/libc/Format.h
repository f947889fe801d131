#ifndef IRWHY_EXEC_LIBC_FORMAT_H
#define IRWHY_EXEC_LIBC_FORMAT_H

#include "exec/libc/Model.h"

namespace irwhy::exec::libc {

/// For a length in a format, such as `hh` or `z`.
unsigned integerWidth(const Call &C, StringRef Length);
Type *longDoubleType(const Call &C);

/// Expands the printf format that is argument \p Index of \p C. The values are
/// in the va_list that follows it, if there is one, and else in the call.
std::string expandFormat(const Call &C, size_t Index);

} // namespace irwhy::exec::libc

#endif
