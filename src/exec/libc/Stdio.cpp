// <stdio.h>, on the three standard streams. Nothing is buffered.

#include "exec/libc/Format.h"
#include "llvm/ADT/StringSwitch.h"

using namespace llvm;

namespace irwhy::exec::libc {

namespace {
enum Descriptor : uint8_t { Stdin, Stdout, Stderr, None };
} // namespace

std::optional<Scalar> defineVariable(Machine &M, const GlobalVariable &Global) {
  Descriptor Which = StringSwitch<Descriptor>(Global.getName())
                         .Cases({"stdin", "__stdinp"}, Stdin)
                         .Cases({"stdout", "__stdoutp"}, Stdout)
                         .Cases({"stderr", "__stderrp"}, Stderr)
                         .Default(None);
  if (Which == None)
    return std::nullopt;
  constexpr Align Ample = Align::Constant<16>();
  Scalar File = M.allocate({Object::Kind::External, &Global, 0, Ample});
  Scalar Variable = M.allocate(
      {Object::Kind::Variable, &Global, M.Layout.getPointerSize(), Ample});
  store(M, Variable, PointerType::getUnqual(Global.getContext()), {File});
  M.Libc.Files[Which] = File.low();
  return Variable;
}

static uint64_t descriptorOf(const Call &C, const Scalar &File) {
  // Reading through a null pointer reports it.
  if (File.Bits.isZero())
    C.byteAt(File, 0);
  return find(C.M.Libc.Files, File.low()) - C.M.Libc.Files.begin();
}

static Scalar put(const Call &C, uint64_t To, StringRef Bytes) {
  if (To != Stdout && To != Stderr)
    C.M.unsupported("writing to any file but stdout and stderr");
  C.M.print(To == Stdout ? Stream::Out : Stream::Err, Bytes);
  return number(std::ssize(Bytes));
}

static Scalar putByte(const Call &C, uint64_t To) {
  put(C, To, std::string(1, char(C[0].low())));
  return number(int64_t(C[0].low()));
}

/// Undef bytes, such as padding, may be written out. They can be anything.
static Scalar putBlock(const Call &C, uint64_t To, const Scalar &From,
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
  return put(C, To, Bytes);
}

static Scalar putItems(const Call &C) {
  putBlock(C, descriptorOf(C, C[3]), C[0],
           SaturatingMultiply(C.size(1), C.size(2)));
  return C.size(1) ? C[2] : number(0);
}

static Scalar putLine(const Call &C, uint64_t To, StringRef End) {
  return put(C, To, C.stringAt(C[0]) + End.str());
}

static Scalar printToStdout(const Call &C) {
  return put(C, Stdout, expandFormat(C, 0));
}

static Scalar printToFile(const Call &C) {
  uint64_t To = descriptorOf(C, C[0]);
  return put(C, To, expandFormat(C, 1));
}

static Scalar printToDescriptor(const Call &C) {
  return put(C, C[0].low(), expandFormat(C, 1));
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

/// Reads at most \p MaxSize bytes, and stops after a newline if \p OneLine.
static std::string get(const Call &C, uint64_t From, uint64_t MaxSize,
                       bool OneLine) {
  if (From != Stdin)
    C.M.unsupported("reading from any file but stdin");
  std::string Bytes;
  InputTape *Input = C.M.options().Input;
  size_t &Position = C.M.Libc.InputPosition;
  while (Input && !C.M.stopped() && Bytes.size() < MaxSize &&
         !(OneLine && Bytes.ends_with('\n'))) {
    // What was read is kept for replays, so it counts as memory.
    if (!C.M.Objects.charge(1))
      C.M.reachLimit(Code::MemoryLimit);
    std::optional<uint8_t> Byte = Input->at(Position);
    if (!Byte)
      break;
    Bytes += char(*Byte);
    ++Position;
  }
  return Bytes;
}

static Scalar getByte(const Call &C, uint64_t From) {
  std::string Byte = get(C, From, 1, /*OneLine=*/false);
  return number(Byte.empty() ? EOF : uint8_t(Byte.front()));
}

static Scalar getLine(const Call &C) {
  int64_t Room = C[1].Bits.getSExtValue() - 1;
  if (Room < 0)
    return C.null();
  std::string Line = get(C, descriptorOf(C, C[2]), Room, /*OneLine=*/true);
  if (Line.empty() && Room != 0)
    return C.null();
  C.putString(C[0], Line);
  return C[0];
}

static Scalar getBlock(const Call &C) {
  std::string Bytes = get(C, C[0].low(), C.size(2), /*OneLine=*/true);
  writeBytes(C.M, C[1], Bytes);
  return number(std::ssize(Bytes));
}

ArrayRef<Model> stdioModels() {
  using In = const Call &;
  constexpr auto PutByteToFile = [](In C) {
    return putByte(C, descriptorOf(C, C[1]));
  };
  constexpr auto GetByteFromFile = [](In C) {
    return getByte(C, descriptorOf(C, C[0]));
  };
  static constexpr Model Table[] = {
      {"printf", "i:p.", printToStdout},
      {"vprintf", "i:pp", printToStdout},
      {"fprintf", "i:pp.", printToFile},
      {"vfprintf", "i:ppp", printToFile},
      {"dprintf", "i:ip.", printToDescriptor},
      {"vdprintf", "i:ipp", printToDescriptor},
      {"sprintf", "i:pp.", printToString},
      {"vsprintf", "i:ppp", printToString},
      {"snprintf", "i:pzp.", printToBuffer},
      {"vsnprintf", "i:pzpp", printToBuffer},
      {"puts", "i:p", [](In C) { return putLine(C, Stdout, "\n"); }},
      {"fputs", "i:pp",
       [](In C) { return putLine(C, descriptorOf(C, C[1]), ""); }},
      {"putchar", "i:c", [](In C) { return putByte(C, Stdout); }},
      {"putc", "i:cp", PutByteToFile},
      {"fputc", "i:cp", PutByteToFile},
      {"fwrite", "z:pzzp", putItems},
      {"write", "z:ipz",
       [](In C) { return putBlock(C, C[0].low(), C[1], C.size(2)); }},
      {"fflush", "i:p", [](In) { return number(0); }},
      {"getchar", "i:", [](In C) { return getByte(C, Stdin); }},
      {"getc", "i:p", GetByteFromFile},
      {"fgetc", "i:p", GetByteFromFile},
      {"fgets", "p:pip", getLine},
      {"read", "z:ipz", getBlock},
  };
  return Table;
}

} // namespace irwhy::exec::libc
