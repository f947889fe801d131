#include "triage/formats/XmlInput.h"
#include "triage/Line.h"
#include "llvm/Support/ConvertUTF.h"

using namespace llvm;

namespace irwhy::triage {

static constexpr StringLiteral OpenCData = "<![CDATA[", CloseCData = "]]>";

/// Byte B is escaped as U+10FE00 + B, whose UTF-8 starts with these two bytes.
static constexpr StringLiteral EscapePrefix = "\xF4\x8F";

static void appendEscaped(std::string &Xml, uint8_t Byte) {
  Xml += EscapePrefix;
  Xml += char(0xB8 | (Byte >> 6));
  Xml += char(0x80 | (Byte & 0x3F));
}

std::string XmlInput::unescape(StringRef Parsed) {
  std::string Bytes;
  for (size_t At; (At = positionOf(Parsed, EscapePrefix)) != StringRef::npos &&
                  At + 4 <= Parsed.size();
       Parsed = Parsed.drop_front(At + 4)) {
    Bytes += Parsed.take_front(At);
    Bytes += char(((Parsed[At + 2] & 3) << 6) | (Parsed[At + 3] & 0x3F));
  }
  return Bytes += Parsed;
}

static constexpr bool isForbiddenControl(unsigned Char) {
  return Char < ' ' && Char != '\t' && Char != '\n' && Char != '\r';
}

/// The bytes that scan() must look at.
static constexpr auto IsSpecial = [] {
  std::array<bool, 256> Table = {};
  for (unsigned Byte = 0; Byte != Table.size(); ++Byte)
    Table[Byte] = isForbiddenControl(Byte) || Byte >= 0x80 || Byte == '<' ||
                  Byte == '&' || Byte == ']';
  return Table;
}();

XmlInput::Token XmlInput::scan(StringRef Text) {
  uint8_t First = Text.front();
  switch (First) {
  case '<':
    if (Text.starts_with(OpenCData)) {
      IsInCData = true;
      return {OpenCData.size()};
    }
    if (Text.starts_with("<?xml") || Text.starts_with("<!DOCTYPE"))
      return {1, First};
    return {};
  case ']':
    if (!Text.starts_with(CloseCData))
      return {};
    // Outside a section, XML forbids this too.
    return std::exchange(IsInCData, false) ? Token{CloseCData.size()}
                                           : Token{1, First};
  case '&': {
    // A control character is forbidden even as a reference, such as `&#27;`.
    StringRef Rest = Text;
    unsigned Char = 0;
    if (!IsInCData && Rest.consume_front("&#") &&
        !Rest.consumeInteger(Rest.consume_front("x") ? 16 : 10, Char) &&
        Rest.consume_front(";") && isForbiddenControl(Char))
      return {Text.size() - Rest.size(), uint8_t(Char)};
    return {};
  }
  default:
    // U+FFFE and U+FFFF are not XML, and nothing may pass for an escape.
    if (First >= 0x80 &&
        isLegalUTF8Sequence(Text.bytes_begin(), Text.bytes_end()) &&
        !Text.starts_with("\xEF\xBF\xBE") &&
        !Text.starts_with("\xEF\xBF\xBF") && !Text.starts_with(EscapePrefix))
      return {getNumBytesForUTF8(First)};
    return {1, First};
  }
}

StringRef XmlInput::nextChunk() {
  if (!std::exchange(HasStarted, true))
    return "<results>";
  // No token is longer, so the last bytes wait for the next chunk, if any.
  constexpr size_t Lookahead = 16;
  StringRef Text = In.peek(Lookahead + 1);
  if (Text.empty())
    return "";
  size_t End = Text.size() - (Text.size() > Lookahead ? Lookahead : 0);
  const uint8_t *Bytes = Text.bytes_begin();
  size_t At = 0, Copied = 0;
  Chunk = IsInCData ? OpenCData.str() : "";
  while (At < End) {
    if (!IsSpecial[Bytes[At]]) {
      ++At;
      continue;
    }
    auto [Length, Escaped] = scan(Text.substr(At, Lookahead));
    if (Escaped) {
      Chunk += Text.slice(Copied, At);
      appendEscaped(Chunk, *Escaped);
      Copied = At + Length;
    }
    At += Length;
  }
  Chunk += Text.slice(Copied, At);
  if (IsInCData)
    Chunk += CloseCData;
  In.skip(At);
  return Chunk;
}

} // namespace irwhy::triage
