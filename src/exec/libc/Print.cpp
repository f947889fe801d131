// The half of <stdio.h> that writes.

#include "exec/kernel/Descriptors.h"
#include "exec/libc/Files.h"
#include "exec/libc/Format.h"
#include "llvm/IR/InstrTypes.h"
#include <cstring>

using namespace llvm;

namespace irwhy::exec::libc {

static Scalar putByte(const Call &C, FileStream &To, const Scalar &Value) {
  uint8_t Byte = Value.low();
  Scalar Written = writeFile(C, To, std::string(1, char(Byte)));
  return Written.Bits.isNegative() ? Written : number(Byte);
}

/// What glibc's inline putc calls when the buffer is full, as ours always is.
static Scalar overflow(const Call &C) {
  FileStream &To = streamAt(C, C[0]);
  return C.signedAt(1) == EOF ? number(0) : putByte(C, To, C[1]);
}

static Scalar putItems(const Call &C) {
  FileStream &To = streamAt(C, C[3]);
  Scalar Written = writeFile(
      C, To,
      kernel::bytesToWrite(C, C[0], SaturatingMultiply(C.size(1), C.size(2))));
  return Written.Bits.isStrictlyPositive() ? C[2] : number(0);
}

static Scalar putLine(const Call &C, FileStream &To, StringRef End) {
  return writeFile(C, To, C.stringAt(C[0]) + End.str());
}

/// C asks only for a number that is not negative, and glibc gives this one.
static Scalar putText(const Call &C) {
  return number(putLine(C, streamAt(C, C[1]), "").Bits.isNegative() ? EOF : 1);
}

static Scalar printToStdout(const Call &C) {
  return writeFile(C, standardStream(C, Stdout), expandFormat(C, 0));
}

static Scalar printToFile(const Call &C) {
  FileStream &To = streamAt(C, C[0]);
  return writeFile(C, To, expandFormat(C, 1));
}

static Scalar printToDescriptor(const Call &C) {
  return kernel::writeDescriptor(C, C.signedAt(0), expandFormat(C, 1));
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
    return putByte(C, streamAt(C, C[1]), C[0]);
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
      {"__dprintf_chk", "i:i_p.", printToDescriptor},
      {"__vdprintf_chk", "i:i_pp", printToDescriptor},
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
      {"__asprintf_chk", "i:p_p.", printToHeap},
      {"__vasprintf_chk", "i:p_pp", printToHeap},
      {"puts", "i:p",
       [](In C) { return putLine(C, standardStream(C, Stdout), "\n"); }},
      {"fputs", "i:pp", putText},
      {"putchar", "i:c",
       [](In C) { return putByte(C, standardStream(C, Stdout), C[0]); }},
      {"putc", "i:cp", PutByteToFile},
      {"fputc", "i:cp", PutByteToFile},
      {"fwrite", "z:pzzp", putItems},
      {"__overflow", "i:pi", overflow},
      {"perror", "v:p", printError},
  };
  return Table;
}

} // namespace irwhy::exec::libc
