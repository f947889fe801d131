// The streams of <stdio.h>. None holds back what is written to it. An operation
// that fails sets errno.

#ifndef IRWHY_EXEC_LIBC_FILES_H
#define IRWHY_EXEC_LIBC_FILES_H

#include "exec/libc/Model.h"
#include "exec/libc/State.h"
#include "exec/threads/VectorClock.h"
#include <deque>

namespace irwhy::exec::libc {

/// What is beneath a stream: a descriptor, or the program's memory. These give
/// what read, write, lseek and close would.
class StreamTarget {
public:
  virtual ~StreamTarget() = default;
  virtual std::optional<std::string> read(const Call &C, uint64_t MaxSize) = 0;
  virtual Scalar write(const Call &C, StringRef Bytes) = 0;
  virtual Scalar seek(const Call &C, int64_t Offset, int Whence) = 0;
  virtual void flush(const Call &) {}
  virtual Scalar close(const Call &C) = 0;
  virtual std::optional<int64_t> descriptor() const { return std::nullopt; }
};

std::shared_ptr<StreamTarget> targetForDescriptor(int64_t Number);

struct FileStream {
  /// Null once it is closed.
  std::shared_ptr<StreamTarget> Target = nullptr;
  bool CanRead = false, CanWrite = false;
  /// The FILE, or null for a standard stream that the module never names.
  Provenance Object = 0;
  /// What was read from the target or given to ungetc, and is not yet consumed.
  std::string Unread = {};
  bool LastWrote = false;
  /// How often flockfile has locked it, and for which thread.
  unsigned Locks = 0, Holder = 0;
  VectorClock Released = {};
  /// As fwide gives it: positive for wide characters, and negative for bytes.
  int Orientation = 0;
};

/// They are kept in the FILE, where the inline functions of glibc's headers
/// look for them.
enum class StreamFlag : uint8_t { AtEnd = 0x10, HasError = 0x20 };
bool hasFlag(Machine &M, const FileStream &File, StreamFlag Which);
void setFlag(Machine &M, FileStream &File, StreamFlag Which, bool Value = true);

/// Returns the FILE.
Scalar makeStream(const Call &C, FileStream New);
/// Reports it if \p Pointer is no open FILE. Waits while another thread has
/// locked it, unless the call is to ftrylockfile.
FileStream &streamAt(const Call &C, const Scalar &Pointer);
/// Follows the variable, such as `stdout`, since a program may assign to it.
FileStream &standardStream(const Call &C, StandardDescriptor Which);
/// Every stream of the run, open or not.
std::deque<FileStream> &allStreams(Machine &M);

/// The flags of `open` for a mode of fopen's, if it is valid.
std::optional<int> flagsOfMode(const Call &C, const Scalar &Mode);
FileStream streamWithFlags(std::shared_ptr<StreamTarget> Target, int Flags);

/// Returns the number of bytes, or -1.
Scalar writeFile(const Call &C, FileStream &To, StringRef Bytes);
/// Reads \p MaxSize bytes, unless the file ends or fails first.
std::string readFile(const Call &C, FileStream &From, uint64_t MaxSize);
/// The byte that is \p Ahead of the next one to be read, if there is one.
std::optional<uint8_t> peekFile(const Call &C, FileStream &From,
                                uint64_t Ahead);
/// Consumes bytes that were peeked at.
void skipFile(const Call &C, FileStream &From, uint64_t Count);
/// Makes \p Bytes the next to be read.
void unreadFile(const Call &C, FileStream &File, StringRef Bytes);
/// Moves the target back over what is unread, if it can seek.
void dropUnread(const Call &C, FileStream &File);

} // namespace irwhy::exec::libc

#endif
