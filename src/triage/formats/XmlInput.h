// Turns a result file, as people really have it, into XML that libxml2 accepts
// and can stream.
//
// - A test prints a colour code or invalid UTF-8, and its runner copies that
//   into the file, where XML forbids it. Each such byte is escaped as a
//   private-use character, and unescape() restores it after parsing.
// - Files are joined with `cat`, but XML has one root. So the input becomes the
//   content of an outer element, which is never closed, and the `<` of each
//   `<?xml` and `<!DOCTYPE` is escaped. With no DTD, a file cannot define
//   entities either.
// - libxml2 holds a CDATA section in memory until it ends, and a test's output
//   is one such section. So each chunk closes it, and the next opens it again.

#ifndef IRWHY_TRIAGE_FORMATS_XMLINPUT_H
#define IRWHY_TRIAGE_FORMATS_XMLINPUT_H

#include "triage/Stream.h"

namespace irwhy::triage {

class XmlInput {
public:
  explicit XmlInput(Stream &In) : In(In) {}

  /// Valid until the next call. Empty at the end of the file.
  StringRef nextChunk();

  static std::string unescape(StringRef Parsed);

private:
  /// Some bytes of the input, which are copied unless Escaped is set.
  struct Token {
    size_t Length = 1;
    std::optional<uint8_t> Escaped = {};
  };
  Token scan(StringRef Text);

  Stream &In;
  std::string Chunk;
  bool HasStarted = false, IsInCData = false;
};

} // namespace irwhy::triage

#endif
