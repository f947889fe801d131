#include "triage/Stream.h"
#include "support/Files.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/CRC.h"
#include "llvm/Support/ConvertUTF.h"

using namespace llvm;

namespace irwhy::triage {

static constexpr size_t ChunkBytes = 1 << 18;

Stream::Stream(sys::fs::file_t File) : File(File) {
  // Windows PowerShell redirects output as UTF-16.
  if (StringRef Start = peek(2);
      hasUTF16ByteOrderMark({Start.data(), Start.size()})) {
    Wide = std::exchange(Ahead, "");
    refill();
  }
  consume("\xEF\xBB\xBF");
}

bool Stream::refill() {
  if (HasEnded)
    return false;
  Buffer.erase(0, Buffer.size() - Ahead.size());
  std::string &Raw = Wide.empty() ? Buffer : Wide;
  size_t Kept = Raw.size();
  Raw.resize(Kept + ChunkBytes);
  ErrorOr<size_t> Read = readInput(File, {&Raw[Kept], ChunkBytes});
  Failed = Read.getError();
  HasEnded = !Read || *Read == 0;
  Raw.resize(Kept + (Read ? *Read : 0));
  StringRef Hashed = StringRef(Raw).substr(Kept, Unhashed);
  Hash = crc32(Hash, arrayRefFromStringRef(Hashed));
  Unhashed -= Hashed.size();
  if (!Wide.empty()) {
    size_t Whole = Wide.size() & ~size_t(1);
    if ((Wide[Whole - 1 - (Wide[0] == '\xFE')] & 0xFC) == 0xD8)
      Whole -= 2;
    std::string Converted;
    if (!convertUTF16ToUTF8String(ArrayRef(Wide.data(), Whole), Converted)) {
      Failed = std::make_error_code(std::errc::illegal_byte_sequence);
      HasEnded = true;
    }
    Buffer += Converted;
    Wide.erase(2, Whole - 2);
  }
  Ahead = Buffer;
  return true;
}

std::optional<StringRef> Stream::nextLine() {
  if (peek().empty())
    return std::nullopt;
  // A progress display ends its lines with a carriage return alone.
  for (size_t Window = 256;; Window = MaxLineBytes) {
    StringRef Line = peek(Window).take_front(Window);
    Line = Line.take_front(Line.find('\n'));
    Line = Line.take_front(Line.find('\r'));
    if (Line.size() == MaxLineBytes)
      break;
    if (Line.size() < Window) {
      skip(Line.size());
      Ahead.consume_front("\r");
      Ahead.consume_front("\n");
      return Line;
    }
  }
  // A compiler's command names its file last.
  constexpr size_t Half = MaxLineBytes / 2;
  LongLine.clear();
  for (bool IsEnded = false; !IsEnded && !peek().empty();) {
    StringRef Piece = Ahead.take_front(Ahead.find('\n'));
    Piece = Piece.take_front(Piece.find('\r'));
    IsEnded = Piece.size() != Ahead.size();
    LongLine += Piece;
    if (LongLine.size() > MaxLineBytes)
      LongLine.erase(Half, LongLine.size() - MaxLineBytes);
    skip(Piece.size());
  }
  consume("\r");
  consume("\n");
  return LongLine;
}

} // namespace irwhy::triage
