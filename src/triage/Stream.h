// A file of any size, read once through a buffer of fixed size.

#ifndef IRWHY_TRIAGE_STREAM_H
#define IRWHY_TRIAGE_STREAM_H

#include "support/LLVM.h"
#include "llvm/Support/FileSystem.h"

namespace irwhy::triage {

/// The text that a method returns is valid until the next call.
class Stream {
public:
  /// Of a longer line, the middle is left out.
  static constexpr size_t MaxLineBytes = 1 << 16;

  explicit Stream(llvm::sys::fs::file_t File);

  /// At least \p Least of the bytes ahead, unless the file ends first.
  StringRef peek(size_t Least = 1) {
    while (Ahead.size() < Least && refill())
      ;
    return Ahead;
  }
  void skip(size_t Bytes) { Ahead = Ahead.substr(Bytes); }
  bool consume(StringRef Text) {
    peek(Text.size());
    return Ahead.consume_front(Text);
  }
  std::optional<StringRef> nextLine();

  /// A hash of what has been read, up to the first 16 MiB.
  uint32_t hash() const { return Hash; }
  std::error_code error() const { return Failed; }

private:
  bool refill();

  llvm::sys::fs::file_t File;
  std::string Buffer, LongLine;
  StringRef Ahead;
  /// For UTF-16: its byte-order mark, and any character that is unfinished.
  std::string Wide;
  uint32_t Hash = 0;
  size_t Unhashed = 1 << 24;
  bool HasEnded = false;
  std::error_code Failed;
};

} // namespace irwhy::triage

#endif
