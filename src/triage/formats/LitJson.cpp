// Reads the results that `lit -o` writes, with RapidJSON's SAX parser:
//
//   {"tests": [{"code": "FAIL", "name": "LLVM :: a.ll", "output": "..."}]}
//
// A parser normally collects each string in memory, and a test's output can be
// of any size. In its "in situ" mode, RapidJSON instead writes a decoded string
// back to the input stream, byte by byte. JsonStream passes those bytes on in
// pieces, so a string needs no more memory than any other input, and one that
// is cut off is read as far as it goes.

#include "triage/formats/Readers.h"
#include "triage/formats/Results.h"
#include <rapidjson/error/en.h>
#include <rapidjson/reader.h>

using namespace llvm;

namespace irwhy::triage {
namespace {

// RapidJSON calls these methods by name.
// NOLINTBEGIN(readability-identifier-naming,bugprone-derived-method-shadowing-*)

/// Turns the parser's events into failures.
class LitResults
    : public rapidjson::BaseReaderHandler<rapidjson::UTF8<>, LitResults> {
public:
  explicit LitResults(Log &Into) : Into(Into) {}

  bool StartObject() { return enter(); }
  bool StartArray() { return enter(); }
  bool EndObject(rapidjson::SizeType) { return leave(); }
  bool EndArray(rapidjson::SizeType) { return leave(); }
  /// The text of a key or a string has already come through addText().
  bool Key(const char *, rapidjson::SizeType, bool);
  /// Any value but an object or an array.
  bool Default() {
    Reading = Part::Key;
    KeyText.clear();
    return true;
  }

  void addText(StringRef Piece);
  void finishTest(bool IsCut);

private:
  /// What the next string is. One in an array passes for a key, and is dropped.
  enum class Part : uint8_t { Key, Code, Name, Output, Other };
  static constexpr int DepthOfTest = 3;

  bool enter() { return Default() && ++Depth <= MaxNesting; }
  bool leave() {
    if (Depth-- == DepthOfTest)
      finishTest(/*IsCut=*/false);
    return true;
  }

  Log &Into;
  int Depth = 0;
  Part Reading = Part::Key;
  std::string KeyText, Code, Name;
  std::optional<TestOutput> Output;
};

/// A Stream, as RapidJSON reads from it and writes decoded strings to it.
class JsonStream {
public:
  using Ch = char;

  JsonStream(Stream &In, LitResults &Results) : In(In), Results(Results) {}

  char Peek() {
    if (atEnd())
      return '\0';
    // JSON forbids a raw control character in a string, but a test's output may
    // have one. The parser checks what Peek() gives, and copies what Take()
    // does.
    return uint8_t(*Next) < ' ' && IsInString ? ' ' : *Next;
  }
  char Take() { return atEnd() ? '\0' : *Next++; }
  size_t Tell() const { return BytesRead - (End - Next); }

  char *PutBegin() {
    IsInString = true;
    return Decoded.data();
  }
  void Put(char Byte) {
    if (DecodedSize == Decoded.size())
      Flush();
    Decoded[DecodedSize++] = Byte;
  }
  void Flush() {
    Results.addText({Decoded.data(), std::exchange(DecodedSize, 0)});
  }
  /// The parser is told that the string is empty but for its final NUL.
  size_t PutEnd(char *) {
    IsInString = false;
    --DecodedSize;
    Flush();
    return 1;
  }

  bool atEnd() { return Next == End && !refill(); }

private:
  LLVM_ATTRIBUTE_NOINLINE bool refill() {
    StringRef Chunk = In.peek();
    In.skip(Chunk.size());
    BytesRead += Chunk.size();
    Next = Chunk.begin();
    End = Chunk.end();
    return !Chunk.empty();
  }

  Stream &In;
  LitResults &Results;
  const char *Next = nullptr, *End = nullptr;
  size_t BytesRead = 0, DecodedSize = 0;
  bool IsInString = false;
  std::array<char, 4096> Decoded = {};
};

// NOLINTEND(readability-identifier-naming,bugprone-derived-method-shadowing-*)

} // namespace

bool LitResults::Key(const char *, rapidjson::SizeType, bool) {
  StringRef Text = KeyText;
  Into.IsRecognized |= Text == "__version__";
  Reading = Part::Other;
  if (Depth != DepthOfTest)
    return true;
  if (Text == "code") {
    Reading = Part::Code;
  } else if (Text == "name") {
    Reading = Part::Name;
  } else if (Text == "output" && (Code.empty() || kindOfResult(Code))) {
    // lit writes the code first, so the output of a pass is never digested.
    Reading = Part::Output;
    Output.emplace();
  }
  return true;
}

void LitResults::addText(StringRef Piece) {
  auto AppendTo = [&](std::string &Field) {
    Field += Piece.take_front(MaxFieldBytes - Field.size());
  };
  switch (Reading) {
  case Part::Key:
    return AppendTo(KeyText);
  case Part::Code:
    return AppendTo(Code);
  case Part::Name:
    return AppendTo(Name);
  case Part::Output:
    return Output->add(Piece);
  case Part::Other:
    return;
  }
}

void LitResults::finishTest(bool IsCut) {
  Into.IsRecognized |= !Code.empty();
  if (std::optional<Kind> Is = kindOfResult(Code))
    Into.add(
        std::move(Output)
            .value_or(TestOutput())
            .finish(
                {.Name = Name, .Is = *Is, .By = Runner::Lit, .IsCut = IsCut}));
  else
    Into.addOutcome(Name, Code == "PASS" || Code == "FLAKYPASS");
  Output.reset();
  Code.clear();
  Name.clear();
}

void readLitJson(Stream &In, Log &Into) {
  constexpr unsigned Flags =
      rapidjson::kParseInsituFlag | rapidjson::kParseStopWhenDoneFlag |
      rapidjson::kParseNanAndInfFlag | rapidjson::kParseTrailingCommasFlag;
  LitResults Results(Into);
  JsonStream Input(In, Results);
  rapidjson::Reader Parser;
  // Several files may have been joined, with or without text between them.
  while (!Input.atEnd() && !Parser.HasParseError())
    if (Input.Peek() == '{')
      Parser.Parse<Flags>(Input, Results);
    else
      Input.Take();
  if (!Parser.HasParseError())
    return;

  Input.Flush();
  Results.finishTest(/*IsCut=*/true);
  if (Input.atEnd())
    return reportCutOff(Into);
  rapidjson::ParseErrorCode Why = Parser.GetParseErrorCode();
  reportUnreadable(Into, "reading the JSON stopped at byte " +
                             Twine(Parser.GetErrorOffset()) + ": " +
                             (Why == rapidjson::kParseErrorTermination
                                  ? "it is nested too deeply"
                                  : rapidjson::GetParseError_En(Why)));
}

} // namespace irwhy::triage
