#include "report/SarifReport.h"
#include "report/Pages.h"
#include "support/Demangle.h"
#include "support/Text.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/JSON.h"

using namespace llvm;

namespace irwhy {
namespace {

using json::Array;
using json::Object;

/// Section 3.11.5: braces make a placeholder, so a literal one is doubled. That
/// holds for plain text and for Markdown.
std::string escapeBraces(StringRef Text) {
  std::string Escaped;
  for (char C : Text)
    Escaped.append(C == '{' || C == '}' ? 2 : 1, C);
  return asUTF8(Escaped);
}

/// Section 3.11.6: `[text](target)` is a link. Any other bracket is literal,
/// and a viewer would show a backslash before it. Version 2.1.0 has no way to
/// quote text that only looks like a link, such as `table[1](0)`, so there
/// alone the brackets get backslashes, as the draft of 2.2 advises.
std::string escapeLinks(StringRef Text) {
  std::string Escaped;
  for (size_t Close = 0; (Close = Text.find("](")) != StringRef::npos;
       Text = Text.drop_front(Close + 1)) {
    StringRef Before = Text.take_front(Close);
    size_t Open = Before.rfind('[');
    Escaped +=
        Open == StringRef::npos
            ? (Before + "]").str()
            : (Before.take_front(Open) + "\\" + Before.drop_front(Open) + "\\]")
                  .str();
  }
  return Escaped + Text.str();
}

Object message(StringRef Text) {
  return Object{{"text", escapeBraces(escapeLinks(Text))}};
}

std::string uriOf(StringRef Path) {
  std::string Uri = Path.starts_with('/') ? "file://" : "";
  for (char C : Path)
    Uri += isAlnum(C) || StringRef("/-._~").contains(C)
               ? std::string(1, C)
               : "%" + toHex(StringRef(&C, 1));
  return Uri;
}

Object locationOf(const Location &Where) {
  Object Physical{{"artifactLocation", Object{{"uri", uriOf(Where.File)}}}};
  if (Where.Line) {
    // The column is in bytes, and SARIF's in characters.
    auto Continues = [](char C) { return (C & 0xC0) == 0x80; };
    int64_t Column = std::max(Where.reportedColumn(), 1U);
    Column -= count_if(StringRef(Where.Text).take_front(Column - 1), Continues);
    Physical["region"] =
        Object{{"startLine", Where.Line}, {"startColumn", Column}};
  }
  Object Result{{"physicalLocation", std::move(Physical)}};
  if (!Where.Function.empty())
    Result["logicalLocations"] =
        Array{Object{{"name", asUTF8(demangledName(Where.Function))},
                     {"decoratedName", asUTF8(Where.Function)},
                     {"kind", "function"}}};
  return Result;
}

std::string fullMessage(const Finding &Problem) {
  std::string Text = Problem.Message;
  for (const Note &Each : Problem.Notes)
    if (Each.Shown == Note::Style::Remark)
      Text += "\nnote: " + Each.Message;
  return Problem.Help.empty() ? Text : Text + "\nhelp: " + Problem.Help;
}

bool isInFile(const std::optional<Location> &Where) {
  return Where && !Where->File.empty();
}

Object resultOf(const Finding &Problem) {
  Array Related;
  auto Relate = [&](Object Place, StringRef Text) {
    Place["id"] = Related.size();
    Place["message"] = message(Text);
    Related.push_back(std::move(Place));
  };
  for (const Note &Each : Problem.Notes)
    if (isInFile(Each.Where))
      Relate(locationOf(*Each.Where), Each.Message);
  const Location &Where = *Problem.Where;
  Object Primary = locationOf(Where);
  if (const std::optional<SourcePosition> &Source = Where.Source;
      Source && Where.Compiled.empty()) {
    Object Place = locationOf({Source->File, Where.Function, Source->Line,
                               Source->Column, Source->Text});
    // Bitcode has no line of its own.
    if (!Where.Line)
      Primary = Place;
    Relate(std::move(Place), "compiled from here");
  }
  return Object{{"ruleId", nameOf(Problem.Kind)},
                {"level", nameOf(Problem.Level)},
                {"message", message(fullMessage(Problem))},
                {"locations", Array{std::move(Primary)}},
                {"relatedLocations", std::move(Related)}};
}

} // namespace

void writeSarif(raw_ostream &OS, ArrayRef<Finding> Findings, bool IsComplete,
                ArrayRef<std::string> Remarks) {
  Array Rules, Results, Notices;
  for (const std::string &Each : Remarks)
    Notices.push_back(Object{{"message", message(Each)}});
  CodeSet Described;
  for (const Finding &Problem : Findings) {
    // A result needs a location (3.27.12), and GitHub rejects a log in which
    // one has none. What is in no file, such as bad usage, is about the
    // invocation.
    if (!isInFile(Problem.Where)) {
      Notices.push_back(
          Object{{"level", nameOf(Problem.Level)},
                 {"descriptor", Object{{"id", nameOf(Problem.Kind)}}},
                 {"message", message(fullMessage(Problem))}});
      continue;
    }
    Results.push_back(resultOf(Problem));
    if (Described.contains(Problem.Kind))
      continue;
    Described.insert(Problem.Kind);
    Object Help = message(pageOf(Problem.Kind));
    Help["markdown"] = escapeBraces(pageOf(Problem.Kind));
    Rules.push_back(
        Object{{"id", nameOf(Problem.Kind)}, {"help", std::move(Help)}});
  }
  Object Driver{{"name", "irwhy"},
                {"version", IRWHY_VERSION},
                {"rules", std::move(Rules)}};
  json::OStream(OS, 2).value(Object{
      {"version", "2.1.0"},
      {"runs", Array{Object{{"tool", Object{{"driver", std::move(Driver)}}},
                            {"invocations",
                             Array{Object{{"executionSuccessful", IsComplete},
                                          {"toolExecutionNotifications",
                                           std::move(Notices)}}}},
                            {"columnKind", "unicodeCodePoints"},
                            {"results", std::move(Results)}}}}});
  OS << '\n';
}

} // namespace irwhy
