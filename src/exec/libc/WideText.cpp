// The input and output of <wchar.h>, to streams and to wide strings.

#include "exec/libc/Files.h"
#include "exec/libc/Format.h"
#include "exec/libc/Locale.h"
#include "exec/libc/Scan.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/ConvertUTF.h"
#include "llvm/Support/JSON.h"
#include <cwchar>

using namespace llvm;

namespace irwhy::exec::libc {

std::string encodeUTF8(const Call &C, uint32_t Wide) {
  std::array<char, UNI_MAX_UTF8_BYTES_PER_CODE_POINT> Bytes;
  char *End = Bytes.data();
  if (!ConvertCodePointToUTF8(Wide, End))
    C.M.unsupported("a wide character that is not Unicode's in " + C.Name);
  return {Bytes.data(), End};
}

std::vector<uint32_t> decodeUTF8(StringRef Text) {
  std::vector<uint32_t> Wide(Text.size());
  const UTF8 *From = Text.bytes_begin();
  UTF32 *To = Wide.data();
  ConvertUTF8toUTF32(&From, Text.bytes_end(), &To, To + Wide.size(),
                     lenientConversion);
  Wide.resize(To - Wide.data());
  return Wide;
}

std::string wideStringAt(const Call &C, const Scalar &Start, uint64_t Most,
                         bool CountsBytes) {
  std::string Text;
  for (Scalar Next = Start; Most != 0 && !C.M.stopped();
       Next = offsetBy(Next, C.wideWidth() / 8)) {
    C.M.spendStep();
    std::string One = encodeUTF8(C, C.integerAt(Next, C.wideWidth()) &
                                        maxUIntN(C.wideWidth()));
    uint64_t Size = CountsBytes ? One.size() : 1;
    if (One[0] == '\0' || Size > Most)
      break;
    Most -= Size;
    Text += One;
  }
  return Text;
}

void requireCharacters(const Call &C, StringRef Text) {
  if (!isASCII(Text) && !isUTF8(C))
    C.M.unsupported("characters outside ASCII in " + C.Name +
                    " in the \"C\" locale");
}

static Scalar printToWideBuffer(const Call &C) {
  std::vector<uint32_t> Text = decodeUTF8(expandFormat(C, 2));
  bool Fits = Text.size() < C.size(1);
  // glibc does not end text that is cut short.
  Text.resize(Fits ? Text.size() + 1 : C.size(1) - !C.isNull(1));
  for (auto [Index, Wide] : enumerate(Text))
    C.putInteger(offsetBy(C[0], Index * C.wideWidth() / 8), C.wideWidth(),
                 Wide);
  return number(Fits ? std::ssize(Text) - 1 : -1);
}

/// Returns the number of characters, or -1.
static Scalar writeWide(const Call &C, FileStream &To, StringRef Text) {
  requireCharacters(C, Text);
  Scalar Written = writeFile(C, To, Text);
  return Written.Bits.isNegative() ? Written
                                   : number(std::ssize(decodeUTF8(Text)));
}

static Scalar putWide(const Call &C, FileStream &To) {
  return writeWide(C, To, encodeUTF8(C, C.size(0))).Bits.isNegative()
             ? number(-1)
             : C[0];
}

static Scalar putWideText(const Call &C) {
  FileStream &To = streamAt(C, C[1]);
  return number(writeWide(C, To, wideStringAt(C, C[0])).Bits.isNegative() ? -1
                                                                          : 1);
}

static Scalar printWide(const Call &C) {
  return writeWide(C, standardStream(C, Stdout), expandFormat(C, 0));
}

static Scalar printWideToFile(const Call &C) {
  FileStream &To = streamAt(C, C[0]);
  return writeWide(C, To, expandFormat(C, 1));
}

static std::optional<uint32_t> readWide(const Call &C, FileStream &From) {
  std::optional<uint8_t> First = peekFile(C, From, 0);
  if (!First)
    return std::nullopt;
  std::string Bytes;
  for (unsigned Ahead : seq(getNumBytesForUTF8(*First)))
    Bytes += char(peekFile(C, From, Ahead).value_or(0));
  if (!json::isUTF8(Bytes) || !(isASCII(Bytes) || isUTF8(C))) {
    setFlag(C.M, From, StreamFlag::HasError);
    C.fail(EILSEQ);
    return std::nullopt;
  }
  skipFile(C, From, Bytes.size());
  return decodeUTF8(Bytes).front();
}

static Scalar getWide(const Call &C, FileStream &From) {
  return number(readWide(C, From).value_or(WEOF));
}

static Scalar getWideLine(const Call &C) {
  FileStream &From = streamAt(C, C[2]);
  int64_t Length = 0;
  auto Put = [&](uint32_t Wide) {
    C.putInteger(offsetBy(C[0], Length++ * C.wideWidth() / 8), C.wideWidth(),
                 Wide);
  };
  for (std::optional<uint32_t> Next; Next != '\n' &&
                                     Length + 1 < C.signedAt(1) &&
                                     (Next = readWide(C, From));)
    Put(*Next);
  if (Length == 0 && C.signedAt(1) != 1)
    return C.null();
  Put(0);
  return C[0];
}

static Scalar ungetWide(const Call &C) {
  if (C.size(0) == WEOF)
    return C[0];
  std::string Bytes = encodeUTF8(C, C.size(0));
  requireCharacters(C, Bytes);
  unreadFile(C, streamAt(C, C[1]), Bytes);
  return C[0];
}

/// scanf counts bytes, so it serves only where each character is one.
static Scanned scanWide(const Call &C, size_t Format, Lookahead Text) {
  return scan(C, Format, [&](uint64_t Ahead) {
    std::optional<uint8_t> Byte = Text(Ahead);
    if (Byte && !isASCII(char(*Byte)))
      C.M.unsupported("wide characters outside ASCII in " + C.Name);
    return Byte;
  });
}

static Scalar scanWideFile(const Call &C, FileStream &From, size_t Format) {
  auto [Assigned, Consumed] = scanWide(
      C, Format, [&](uint64_t Ahead) { return peekFile(C, From, Ahead); });
  skipFile(C, From, Consumed);
  return number(Assigned);
}

static Scalar scanWideString(const Call &C) {
  std::string Text = wideStringAt(C, C[0]);
  auto Look = [&](uint64_t Ahead) {
    return Ahead < Text.size() ? std::optional<uint8_t>(Text[Ahead])
                               : std::nullopt;
  };
  return number(scanWide(C, 1, Look).Assigned);
}

static Scalar orientStream(const Call &C) {
  int &Orientation = streamAt(C, C[0]).Orientation;
  if (Orientation == 0 && !C.isNull(1)) {
    C.interact();
    Orientation = C.signedAt(1) < 0 ? -1 : 1;
  }
  return C.fromState(Orientation);
}

ArrayRef<Model> wideTextModels() {
  using In = const Call &;
  constexpr auto PutToFile = [](In C) { return putWide(C, streamAt(C, C[1])); };
  constexpr auto GetFromFile = [](In C) {
    return getWide(C, streamAt(C, C[0]));
  };
  constexpr auto ScanStdin = [](In C) {
    return scanWideFile(C, standardStream(C, Stdin), 0);
  };
  constexpr auto ScanFile = [](In C) {
    return scanWideFile(C, streamAt(C, C[0]), 1);
  };
  static constexpr Model Table[] = {
      {"swprintf", "i:pzp.", printToWideBuffer},
      {"vswprintf", "i:pzpp", printToWideBuffer},
      {"__swprintf_chk", "i:pz__p.", printToWideBuffer},
      {"__vswprintf_chk", "i:pz__pp", printToWideBuffer},
      {"wprintf", "i:p.", printWide},
      {"vwprintf", "i:pp", printWide},
      {"__wprintf_chk", "i:_p.", printWide},
      {"__vwprintf_chk", "i:_pp", printWide},
      {"fwprintf", "i:pp.", printWideToFile},
      {"vfwprintf", "i:ppp", printWideToFile},
      {"__fwprintf_chk", "i:p_p.", printWideToFile},
      {"__vfwprintf_chk", "i:p_pp", printWideToFile},
      {"putwchar", "i:i",
       [](In C) { return putWide(C, standardStream(C, Stdout)); }},
      {"putwc", "i:ip", PutToFile},
      {"fputwc", "i:ip", PutToFile},
      {"fputws", "i:pp", putWideText},
      {"getwchar",
       "i:", [](In C) { return getWide(C, standardStream(C, Stdin)); }},
      {"getwc", "i:p", GetFromFile},
      {"fgetwc", "i:p", GetFromFile},
      {"fgetws", "p:pip", getWideLine},
      {"__fgetws_chk", "p:p_ip", getWideLine},
      {"ungetwc", "i:ip", ungetWide},
      {"wscanf", "i:p.", ScanStdin},
      {"vwscanf", "i:pp", ScanStdin},
      {"fwscanf", "i:pp.", ScanFile},
      {"vfwscanf", "i:ppp", ScanFile},
      {"swscanf", "i:pp.", scanWideString},
      {"vswscanf", "i:ppp", scanWideString},
      {"fwide", "i:pi", orientStream},
  };
  return Table;
}

} // namespace irwhy::exec::libc
