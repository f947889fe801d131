// Open files. Those other than the standard streams live in memory, and nothing
// is buffered. An operation that fails sets errno.

#ifndef IRWHY_EXEC_LIBC_FILES_H
#define IRWHY_EXEC_LIBC_FILES_H

#include "exec/libc/Model.h"
#include "exec/libc/State.h"

namespace irwhy::exec::libc {

/// Any number, as a program may pass one that is not open.
using Descriptor = uint64_t;

constexpr size_t MaxOpenFiles = 1024;

/// A FILE's fields are libc's own, so the object has none.
Scalar makeStream(Machine &M, const Value &Site, unsigned Which);
/// Reports it if \p Stream is no open FILE.
Descriptor descriptorOf(const Call &C, const Scalar &Stream);
/// Follows the variable, such as `stdout`, since a program may assign to it.
Descriptor standardStream(const Call &C, StandardDescriptor Which);
/// Null if it is not open. Valid until another file is opened.
OpenFile *findFile(const Call &C, Descriptor Which);
/// Also null, and in error, if it is not open for that use.
OpenFile *findFile(const Call &C, Descriptor Which, bool OpenFile::*Allowed);

/// Returns the number of bytes, or -1.
Scalar writeFile(const Call &C, Descriptor To, StringRef Bytes);

/// The byte that is \p Ahead of the next one to be read, if there is one.
std::optional<uint8_t> peekFile(const Call &C, Descriptor From, uint64_t Ahead);
/// Consumes bytes that were peeked at.
void skipFile(const Call &C, Descriptor From, uint64_t Count);

} // namespace irwhy::exec::libc

#endif
