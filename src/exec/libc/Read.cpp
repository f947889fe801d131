// The half of <stdio.h> that reads.

#include "exec/libc/Files.h"
#include "exec/libc/Scan.h"
#include "llvm/IR/InstrTypes.h"

using namespace llvm;

namespace irwhy::exec::libc {

/// Reads at most \p MaxSize bytes, and stops after \p Delimiter.
static std::string get(const Call &C, FileStream &From, uint64_t MaxSize,
                       char Delimiter) {
  std::string Bytes;
  while (Bytes.size() < MaxSize && !Bytes.ends_with(Delimiter)) {
    std::string Next = readFile(C, From, 1);
    if (Next.empty() || C.M.stopped())
      break;
    Bytes += Next;
    if (Bytes.size() > C.M.options().Limit.MemoryBytes)
      C.M.reachLimit(Code::MemoryLimit);
  }
  return Bytes;
}

static Scalar getByte(const Call &C, FileStream &From) {
  std::string Byte = readFile(C, From, 1);
  return number(Byte.empty() ? EOF : uint8_t(Byte.front()));
}

static Scalar ungetByte(const Call &C) {
  FileStream &File = streamAt(C, C[1]);
  if (C.signedAt(0) == EOF)
    return number(EOF);
  unreadFile(C, File, std::string(1, char(C[0].low())));
  return number(uint8_t(C[0].low()));
}

static Scalar getLine(const Call &C) {
  int64_t Room = C.signedAt(1) - 1;
  if (Room < 0)
    return C.null();
  std::string Line = get(C, streamAt(C, C[2]), Room, '\n');
  if (Line.empty() && Room != 0)
    return C.null();
  C.putString(C[0], Line);
  return C[0];
}

static Scalar getGrowingLine(const Call &C, char Delimiter,
                             const Scalar &From) {
  std::string Line = get(C, streamAt(C, From), UINT64_MAX, Delimiter);
  Scalar Buffer = C.pointerAt(C[0]);
  unsigned Width = C.M.pointerWidth();
  if (Buffer.Bits.isZero() ||
      uint64_t(C.integerAt(C[1], Width)) <= Line.size()) {
    if (!Buffer.Bits.isZero())
      freeBlock(C.M, Buffer);
    uint64_t Size = NextPowerOf2(Line.size() | 64);
    Buffer = C.allocateBlock(Size);
    C.putPointer(C[0], Buffer);
    C.putInteger(C[1], Width, Size);
  }
  if (!Line.empty())
    C.putString(Buffer, Line);
  return number(Line.empty() ? -1 : std::ssize(Line));
}

static Scalar getItems(const Call &C) {
  std::string Bytes =
      readFile(C, streamAt(C, C[3]), SaturatingMultiply(C.size(1), C.size(2)));
  writeBytes(C.M, C[0], Bytes);
  return number(Bytes.empty() ? 0 : int64_t(Bytes.size() / C.size(1)));
}

static Scalar scanFile(const Call &C, FileStream &From, size_t Format) {
  auto [Assigned, Consumed] =
      scan(C, Format, [&](uint64_t Ahead) { return peekFile(C, From, Ahead); });
  skipFile(C, From, Consumed);
  return number(Assigned);
}

static Scalar scanString(const Call &C) {
  return number(scan(C, 1, lookIntoString(C, C[0])).Assigned);
}

ArrayRef<Model> readModels() {
  using In = const Call &;
  constexpr auto GetByteFromFile = [](In C) {
    return getByte(C, streamAt(C, C[0]));
  };
  constexpr auto ScanStdin = [](In C) {
    return scanFile(C, standardStream(C, Stdin), 0);
  };
  constexpr auto ScanFile = [](In C) {
    return scanFile(C, streamAt(C, C[0]), 1);
  };
  constexpr auto GetDelimited = [](In C) {
    return getGrowingLine(C, char(C[2].low()), C[3]);
  };
  static constexpr Model Table[] = {
      {"getchar",
       "i:", [](In C) { return getByte(C, standardStream(C, Stdin)); }},
      {"getc", "i:p", GetByteFromFile},
      {"fgetc", "i:p", GetByteFromFile},
      {"__uflow", "i:p", GetByteFromFile},
      {"ungetc", "i:ip", ungetByte},
      {"fgets", "p:pip", getLine},
      {"getline", "l:ppp", [](In C) { return getGrowingLine(C, '\n', C[2]); }},
      {"getdelim", "l:ppcp", GetDelimited},
      {"__getdelim", "l:ppcp", GetDelimited},
      {"__fgets_chk", "p:p_ip", getLine},
      {"fread", "z:pzzp", getItems},
      {"__fread_chk", "z:p_zzp", getItems},
      {"scanf", "i:p.", ScanStdin},
      {"vscanf", "i:pp", ScanStdin},
      {"fscanf", "i:pp.", ScanFile},
      {"vfscanf", "i:ppp", ScanFile},
      {"sscanf", "i:pp.", scanString},
      {"vsscanf", "i:ppp", scanString},
  };
  return Table;
}

} // namespace irwhy::exec::libc
