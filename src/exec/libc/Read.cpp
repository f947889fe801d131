// The half of <stdio.h> that reads.

#include "exec/libc/Files.h"
#include "exec/libc/Scan.h"
#include "llvm/IR/InstrTypes.h"

using namespace llvm;

namespace irwhy::exec::libc {

/// Reads at most \p MaxSize bytes, and stops after \p Delimiter.
static std::string get(const Call &C, Descriptor From, uint64_t MaxSize,
                       std::optional<char> Delimiter = std::nullopt) {
  std::string Bytes;
  while (Bytes.size() < MaxSize &&
         !(Delimiter && Bytes.ends_with(*Delimiter))) {
    std::optional<uint8_t> Byte = peekFile(C, From, 0);
    if (!Byte)
      break;
    Bytes += char(*Byte);
    skipFile(C, From, 1);
  }
  return Bytes;
}

static Scalar getByte(const Call &C, Descriptor From) {
  std::string Byte = get(C, From, 1);
  return number(Byte.empty() ? EOF : uint8_t(Byte.front()));
}

static Scalar ungetByte(const Call &C) {
  OpenFile *File = findFile(C, descriptorOf(C, C[1]));
  if (!File || C.signedAt(0) == EOF)
    return number(EOF);
  C.interact();
  C.M.charge(1);
  File->PushedBack += char(C[0].low());
  File->AtEnd = false;
  return number(uint8_t(C[0].low()));
}

static Scalar getLine(const Call &C) {
  int64_t Room = C.signedAt(1) - 1;
  if (Room < 0)
    return C.null();
  std::string Line = get(C, descriptorOf(C, C[2]), Room, '\n');
  if (Line.empty() && Room != 0)
    return C.null();
  C.putString(C[0], Line);
  return C[0];
}

static Scalar getGrowingLine(const Call &C, char Delimiter,
                             const Scalar &From) {
  std::string Line = get(C, descriptorOf(C, From), UINT64_MAX, Delimiter);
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
      get(C, descriptorOf(C, C[3]), SaturatingMultiply(C.size(1), C.size(2)));
  writeBytes(C.M, C[0], Bytes);
  return number(Bytes.empty() ? 0 : int64_t(Bytes.size() / C.size(1)));
}

/// Standard input gives a line at a time, as a terminal does.
static Scalar getBlock(const Call &C) {
  const OpenFile *File = findFile(C, C.size(0), &OpenFile::CanRead);
  if (!File)
    return number(-1);
  std::string Bytes = get(C, C.size(0), C.size(2),
                          File->IsStdin ? std::optional('\n') : std::nullopt);
  writeBytes(C.M, C[1], Bytes);
  return number(std::ssize(Bytes));
}

static Scalar scanFile(const Call &C, Descriptor From, size_t Format) {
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
    return getByte(C, descriptorOf(C, C[0]));
  };
  constexpr auto ScanStdin = [](In C) {
    return scanFile(C, standardStream(C, Stdin), 0);
  };
  constexpr auto ScanFile = [](In C) {
    return scanFile(C, descriptorOf(C, C[0]), 1);
  };
  constexpr auto GetDelimited = [](In C) {
    return getGrowingLine(C, char(C[2].low()), C[3]);
  };
  static constexpr Model Table[] = {
      {"getchar",
       "i:", [](In C) { return getByte(C, standardStream(C, Stdin)); }},
      {"getc", "i:p", GetByteFromFile},
      {"fgetc", "i:p", GetByteFromFile},
      {"ungetc", "i:ip", ungetByte},
      {"fgets", "p:pip", getLine},
      {"getline", "l:ppp", [](In C) { return getGrowingLine(C, '\n', C[2]); }},
      {"getdelim", "l:ppcp", GetDelimited},
      {"__getdelim", "l:ppcp", GetDelimited},
      {"__fgets_chk", "p:p_ip", getLine},
      {"fread", "z:pzzp", getItems},
      {"__fread_chk", "z:p_zzp", getItems},
      {"__read_chk", "l:ipz", getBlock},
      {"read", "l:ipz", getBlock},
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
