// The half of <stdio.h> that writes.

#include "exec/libc/Files.h"
#include "exec/libc/Format.h"
#include "llvm/IR/InstrTypes.h"
#include <cstring>

using namespace llvm;

namespace irwhy::exec::libc {

static Scalar putByte(const Call &C, Descriptor To) {
  Scalar Written = writeFile(C, To, std::string(1, char(C[0].low())));
  return Written.Bits.isNegative() ? Written : number(int64_t(C[0].low()));
}

/// Undef bytes, such as padding, may be written out. They can be anything.
static Scalar putBlock(const Call &C, Descriptor To, const Scalar &From,
                       uint64_t Size) {
  std::string Bytes;
  if (Size > C.M.options().Limit.OutputBytes) {
    loadByte(C.M, From, Size - 1);
    C.M.reachLimit(Code::OutputLimit);
  }
  while (Bytes.size() != Size && !C.M.stopped()) {
    Scalar Byte = loadByte(C.M, From, Bytes.size());
    C.M.dependOn(Byte, "the bytes that are written by " + C.Name);
    Bytes += char(Byte.low());
  }
  return writeFile(C, To, Bytes);
}

static Scalar putItems(const Call &C) {
  Scalar Written = putBlock(C, descriptorOf(C, C[3]), C[0],
                            SaturatingMultiply(C.size(1), C.size(2)));
  return Written.Bits.isStrictlyPositive() ? C[2] : number(0);
}

static Scalar putLine(const Call &C, Descriptor To, StringRef End) {
  return writeFile(C, To, C.stringAt(C[0]) + End.str());
}

/// C asks only for a number that is not negative, and glibc gives this one.
static Scalar putText(const Call &C) {
  return number(putLine(C, descriptorOf(C, C[1]), "").Bits.isNegative() ? EOF
                                                                        : 1);
}

static Scalar printToStdout(const Call &C) {
  return writeFile(C, standardStream(C, Stdout), expandFormat(C, 0));
}

static Scalar printToFile(const Call &C) {
  Descriptor To = descriptorOf(C, C[0]);
  return writeFile(C, To, expandFormat(C, 1));
}

static Scalar printToDescriptor(const Call &C) {
  return writeFile(C, C[0].low(), expandFormat(C, 1));
}

static Scalar printToString(const Call &C) {
  std::string Text = expandFormat(C, 1);
  C.putStringApart(C[0], Text);
  return number(std::ssize(Text));
}

static Scalar printToBuffer(const Call &C) {
  std::string Text = expandFormat(C, 2);
  if (C.size(1) != 0)
    C.putStringApart(C[0], StringRef(Text).take_front(C.size(1) - 1));
  return number(std::ssize(Text));
}

static Scalar printToHeap(const Call &C) {
  std::string Text = expandFormat(C, 1);
  Scalar Block = C.allocateBlock(Text.size() + 1);
  C.putString(Block, Text);
  C.putPointer(C[0], Block);
  return number(std::ssize(Text));
}

static Scalar printError(const Call &C) {
  std::string Prefix = C.isNull(0) ? "" : C.stringAt(C[0]);
  return writeFile(C, standardStream(C, Stderr),
                   Prefix + (Prefix.empty() ? "" : ": ") +
                       std::strerror(int(C.integerAt(C.errnoAddress(), 32))) +
                       "\n");
}

ArrayRef<Model> printModels() {
  using In = const Call &;
  constexpr auto PutByteToFile = [](In C) {
    return putByte(C, descriptorOf(C, C[1]));
  };
  static constexpr Model Table[] = {
      {"printf", "i:p.", printToStdout},
      {"vprintf", "i:pp", printToStdout},
      {"__printf_chk", "i:_p.", printToStdout},
      {"__vprintf_chk", "i:_pp", printToStdout},
      {"fprintf", "i:pp.", printToFile},
      {"vfprintf", "i:ppp", printToFile},
      {"__fprintf_chk", "i:p_p.", printToFile},
      {"__vfprintf_chk", "i:p_pp", printToFile},
      {"dprintf", "i:ip.", printToDescriptor},
      {"vdprintf", "i:ipp", printToDescriptor},
      {"sprintf", "i:pp.", printToString},
      {"vsprintf", "i:ppp", printToString},
      {"__sprintf_chk", "i:p__p.", printToString},
      {"__vsprintf_chk", "i:p__pp", printToString},
      {"snprintf", "i:pzp.", printToBuffer},
      {"vsnprintf", "i:pzpp", printToBuffer},
      {"__snprintf_chk", "i:pz__p.", printToBuffer},
      {"__vsnprintf_chk", "i:pz__pp", printToBuffer},
      {"asprintf", "i:pp.", printToHeap},
      {"vasprintf", "i:ppp", printToHeap},
      {"puts", "i:p",
       [](In C) { return putLine(C, standardStream(C, Stdout), "\n"); }},
      {"fputs", "i:pp", putText},
      {"putchar", "i:c",
       [](In C) { return putByte(C, standardStream(C, Stdout)); }},
      {"putc", "i:cp", PutByteToFile},
      {"fputc", "i:cp", PutByteToFile},
      {"fwrite", "z:pzzp", putItems},
      {"write", "l:ipz",
       [](In C) { return putBlock(C, C[0].low(), C[1], C.size(2)); }},
      {"perror", "v:p", printError},
  };
  return Table;
}

} // namespace irwhy::exec::libc
