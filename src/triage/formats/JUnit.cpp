// Reads the JUnit XML that lit and GoogleTest write, with libxml2's SAX parser:
//
//   <testsuite>
//     <testcase classname="LLVM.Other" name="a.ll">
//       <failure><![CDATA[...]]></failure>

#include "triage/formats/Readers.h"
#include "triage/formats/Results.h"
#include "triage/formats/XmlInput.h"
#include <libxml/parser.h>

using namespace llvm;

namespace irwhy::triage {
namespace {

/// libxml2 gives five pointers for each attribute: its name, prefix and URI,
/// and the start and end of its value.
using XmlAttributes = ArrayRef<const xmlChar *>;
constexpr size_t PointersPerAttribute = 5;

/// Turns the parser's events into failures.
class JUnitReader {
public:
  explicit JUnitReader(Log &Into);
  JUnitReader(const JUnitReader &) = delete;
  ~JUnitReader() { xmlFreeParserCtxt(Parser); }

  void read(Stream &In);

private:
  void startElement(StringRef Element, XmlAttributes Attributes);
  void endElement(StringRef Element);
  void finishTest(bool IsCut);
  void setProblem(int Line, StringRef Why);

  Log &Into;
  xmlParserCtxt *Parser;
  /// Why the parser has stopped, if it has.
  std::string Problem;
  int Depth = 0, OpenSuites = 0;
  /// The attributes of the last <testcase>.
  std::string ClassName, TestName;
  bool IsSkipped = false;
  /// Set from a <failure> or an <error> to the end of its test.
  std::optional<TestOutput> Output;
};

} // namespace

static const char *asChars(const xmlChar *Text) {
  return reinterpret_cast<const char *>(Text);
}

JUnitReader::JUnitReader(Log &Into) : Into(Into) {
  xmlSAXHandler On = {};
  On.initialized = XML_SAX2_MAGIC;
  On.startElementNs = [](void *Self, const xmlChar *Element, const xmlChar *,
                         const xmlChar *, int, const xmlChar **, int Count, int,
                         const xmlChar **Attributes) {
    static_cast<JUnitReader *>(Self)->startElement(
        asChars(Element), {Attributes, Count * PointersPerAttribute});
  };
  On.endElementNs = [](void *Self, const xmlChar *Element, const xmlChar *,
                       const xmlChar *) {
    static_cast<JUnitReader *>(Self)->endElement(asChars(Element));
  };
  On.characters = On.ignorableWhitespace =
      On.cdataBlock = [](void *Self, const xmlChar *Text, int Size) {
        if (auto &Output = static_cast<JUnitReader *>(Self)->Output)
          Output->add(XmlInput::unescape(StringRef(asChars(Text), Size)));
      };
  // Later releases make the error const.
  On.serror = [](void *Self, auto *Reported) {
    if (Reported->level == XML_ERR_FATAL)
      static_cast<JUnitReader *>(Self)->setProblem(Reported->line,
                                                   Reported->message);
  };
  Parser = xmlCreatePushParserCtxt(&On, this, nullptr, 0, nullptr);
  // NOENT decodes `&amp;` in attributes. XmlInput rules out other entities.
  xmlCtxtUseOptions(Parser, XML_PARSE_NOENT | XML_PARSE_NONET);
}

static StringRef attribute(XmlAttributes Attributes, StringRef Name) {
  for (; !Attributes.empty();
       Attributes = Attributes.drop_front(PointersPerAttribute))
    if (Name == asChars(Attributes[0]))
      return StringRef(asChars(Attributes[3]), Attributes[4] - Attributes[3]);
  return "";
}

void JUnitReader::setProblem(int Line, StringRef Why) {
  if (Problem.empty())
    Problem = ("reading the XML stopped at line " + Twine(Line) + ": " +
               Why.split('\n').first.take_front(MaxNameBytes))
                  .str();
}

void JUnitReader::startElement(StringRef Element, XmlAttributes Attributes) {
  if (++Depth > MaxNesting)
    setProblem(Parser->input->line, "it is nested too deeply");
  if (Element == "testcase") {
    ClassName = attribute(Attributes, "classname").take_front(MaxFieldBytes);
    TestName = attribute(Attributes, "name").take_front(MaxFieldBytes);
    IsSkipped = attribute(Attributes, "status") == "notrun";
  } else if (Element == "skipped") {
    IsSkipped = true;
  } else if (Element.starts_with("testsuite")) {
    Into.IsRecognized = true;
    ++OpenSuites;
  } else if ((Element == "failure" || Element == "error") && !Output) {
    Output.emplace().add(XmlInput::unescape(attribute(Attributes, "message")) +
                         "\n");
  }
}

void JUnitReader::endElement(StringRef Element) {
  --Depth;
  if (Element == "testcase")
    finishTest(/*IsCut=*/false);
  else if (Element.starts_with("testsuite"))
    --OpenSuites;
}

void JUnitReader::finishTest(bool IsCut) {
  if (!Output && (IsCut || Into.Outcomes.empty()))
    return;
  std::string Class = XmlInput::unescape(ClassName),
              Name = XmlInput::unescape(TestName);
  // lit's class name is a suite and a folder, with a dot between them.
  bool IsLit = StringRef(Class).contains('.');
  std::string Whole = IsLit           ? litNameOf(Class + "/" + Name)
                      : Class.empty() ? Name
                                      : Class + "." + Name;
  if (!Output)
    return Into.addOutcome(Whole, !IsSkipped);
  Into.add(
      std::move(*Output).finish({.Name = Whole,
                                 .Is = Kind::Test,
                                 .By = IsLit ? Runner::Lit : Runner::GoogleTest,
                                 .IsCut = IsCut,
                                 .HasJUnitName = IsLit}));
  Output.reset();
}

void JUnitReader::read(Stream &In) {
  XmlInput Xml(In);
  for (StringRef Chunk; Problem.empty() && !(Chunk = Xml.nextChunk()).empty();)
    xmlParseChunk(Parser, Chunk.data(), int(Chunk.size()), /*terminate=*/0);
  bool HasReadAll = Problem.empty();
  // This flushes the last text. It always fails, as the outer element is open.
  if (HasReadAll)
    xmlParseChunk(Parser, nullptr, 0, /*terminate=*/1);
  finishTest(/*IsCut=*/true);
  if (!HasReadAll)
    reportUnreadable(Into, Problem);
  else if (OpenSuites != 0)
    reportCutOff(Into);
}

void readJUnit(Stream &In, Log &Into) { JUnitReader(Into).read(In); }

} // namespace irwhy::triage
