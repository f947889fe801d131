// Rust's standard library looks at addresses for reasons of its own: `memchr`
// goes by bytes up to an aligned word, and `io::Error` keeps a tag in the low
// bits of a pointer. The result is the same wherever the objects lie. If these
// counted as nondeterminism, every program that prints would depend on it, and
// no pass could ever be blamed.
//
// The routines are listed, since others hand an address to the program, as
// `{:p}` does. One that is missing makes a verdict `inconclusive`.

#ifndef IRWHY_EXEC_RUSTSTD_H
#define IRWHY_EXEC_RUSTSTD_H

#include "exec/Frame.h"

namespace irwhy::exec {

/// Whether \p Current, in the frame \p Top, runs on behalf of such a routine.
bool isHiddenByRustStd(const Value *Current, const Frame *Top);

} // namespace irwhy::exec

#endif
