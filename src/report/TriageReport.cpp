#include "report/TriageReport.h"
#include "report/JsonWriter.h"
#include "report/Markdown.h"
#include "report/Paint.h"
#include "triage/Stack.h"
#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Path.h"

using namespace llvm;
using namespace irwhy::triage;

namespace irwhy {
namespace {

/// JSON has them all. A comment on GitHub may have 65,536 characters.
constexpr size_t ShownLines = 8, ShownFrames = 8, ShownAlike = 5,
                 MarkdownBytes = 50000;

class TriageWriter : JsonWriter {
public:
  using JsonWriter::JsonWriter;

  void all(const Triage &Found);

private:
  void failure(const Classified &Failed);
};

} // namespace

static StringRef verdictOf(const Classified &Failed) {
  return RelevanceNames[to_underlying(Failed.Verdict)];
}

static std::string summaryOf(const Triage &Found) {
  if (Found.Failures.empty())
    return "Nothing failed in this log.";
  SmallVector<std::string> Parts;
  for (Relevance Each :
       {Relevance::Related, Relevance::Unknown, Relevance::Unrelated})
    if (size_t Count =
            std::ranges::count(Found.Failures, Each, &Classified::Verdict))
      Parts.push_back(utostr(Count) + " " +
                      RelevanceNames[to_underlying(Each)].str());
  return countOf(Found.Failures.size(), "failure") + ": " + join(Parts, ", ") +
         ".";
}

static std::string summaryAndCaveatOf(const Triage &Found) {
  return summaryOf(Found) +
         (Found.IsCut ? " The log is an excerpt, so more may have failed."
                      : "");
}

/// A builder's folders are of no use to the reader.
static std::string withShortPaths(StringRef Text) {
  constexpr size_t Kept = 3;
  SmallVector<std::string> Words;
  for (StringRef Word : split(Text, ' ')) {
    SmallVector<StringRef> Parts(split(Word, '/'));
    Words.push_back(Word.starts_with("/") && Parts.size() > Kept + 2
                        ? ".../" + join(ArrayRef(Parts).take_back(Kept), "/")
                        : Word.str());
  }
  std::string Short = join(Words, " ");
  return Short.size() > 2 * MaxLineBytes
             ? Short.substr(0, 2 * MaxLineBytes) + "..."
             : Short;
}

static std::string describe(const Frame &Called) {
  std::string Place =
      Called.File.empty()
          ? Called.Module
          : sys::path::filename(Called.File, sys::path::Style::windows).str();
  if (Called.Line)
    Place += ":" + utostr(Called.Line);
  if (Called.Function.empty())
    return "in " + (Place.empty() ? "unknown code" : Place);
  return bareName(Called.Function) + (Place.empty() ? "" : " (" + Place + ")");
}

/// The command, the lines that matter and the stack.
static std::vector<std::string> excerptOf(const Failure &Failed) {
  std::vector<std::string> Lines;
  if (!Failed.Command.empty())
    Lines.push_back("$ " + withShortPaths(Failed.Command));
  for (const std::string &Each : ArrayRef(Failed.Lines).take_front(ShownLines))
    Lines.push_back(withShortPaths(Each));
  if (Failed.Lines.size() > ShownLines)
    Lines.emplace_back("...");
  for (auto [Index, Each] :
       enumerate(ArrayRef(Failed.Stack).take_front(ShownFrames)))
    Lines.push_back(formatv("  #{0} {1}", Index, describe(Each)));
  if (Failed.Stack.size() > ShownFrames)
    Lines.emplace_back("  ...");
  return Lines;
}

static std::string alikeOf(const Classified &Failed,
                           function_ref<std::string(StringRef)> Show) {
  ArrayRef<std::string> Shown = ArrayRef(Failed.Alike).take_front(ShownAlike);
  return formatv("{0} more in the same way: {1}{2}", Failed.Alike.size(),
                 join(map_to_vector(Shown, Show), ", "),
                 Shown.size() == Failed.Alike.size() ? "" : ", ...");
}

void writeText(raw_ostream &OS, const Triage &Found) {
  static constexpr Colour Colours[] = {Colour::GREEN, Colour::YELLOW,
                                       Colour::RED};
  auto Remark = [&](StringRef Label, StringRef Text) {
    if (!Text.empty())
      OS << "  = " << Label << ": " << printable(Text) << '\n';
  };
  for (const Classified &Failed : Found.Failures) {
    paint(OS, Colours[to_underlying(Failed.Verdict)],
          (verdictOf(Failed) + "[" + Failed.kindName() + "]").str());
    paint(OS, Colour::SAVEDCOLOR, ": " + Failed.Name);
    OS << (Failed.LogLine
               ? ", at line " + utostr(Failed.LogLine) + " of the log"
               : "")
       << '\n';
    for (const std::string &Each : excerptOf(Failed))
      OS << "  | " << printable(Each) << '\n';
    if (!Failed.Alike.empty())
      Remark("note", alikeOf(Failed, std::mem_fn(&StringRef::str)));
    Remark("note",
           Failed.IsCut ? "the log does not have all of its output" : "");
    for (const std::string &Each : Failed.Evidence)
      Remark("why", Each);
    Remark("help", Failed.NextStep);
    Remark("rerun", shellCommand(Failed.Rerun));
    Remark("look closer", shellCommand(Failed.Investigate));
    OS << '\n';
  }
  OS << summaryAndCaveatOf(Found) << '\n';
}

static void writeMarkdown(raw_ostream &OS, const Classified &Failed) {
  OS << "**" << verdictOf(Failed) << "**: " << span(Failed.Name) << " ("
     << Failed.kindName() << ")\n\n";
  // These quote names from the log.
  writeBlock(OS, "text", join(Failed.Evidence, "\n"));
  if (!Failed.Alike.empty())
    OS << alikeOf(Failed, span) << "\n\n";
  if (!Failed.NextStep.empty())
    OS << "To find out, " << Failed.NextStep << ".\n\n";
  std::vector<std::string> Lines = excerptOf(Failed);
  if (Lines.empty() && Failed.Rerun.empty())
    return;
  OS << "<details><summary>"
     << (Failed.IsCut ? "From the log (incomplete)" : "From the log")
     << ", and how to rerun it</summary>\n\n";
  if (!Lines.empty())
    writeBlock(OS, "text", join(Lines, "\n"));
  if (!Failed.Rerun.empty())
    writeBlock(OS, "sh",
               shellCommand(Failed.Rerun) + "\n" +
                   shellCommand(Failed.Investigate));
  OS << "</details>\n\n";
}

void writeMarkdown(raw_ostream &OS, const Triage &Found) {
  OS << summaryAndCaveatOf(Found) << "\n\n";
  uint64_t Start = OS.tell();
  for (auto [Index, Each] : enumerate(Found.Failures)) {
    if (OS.tell() - Start > MarkdownBytes) {
      OS << "There is no room for " << Found.Failures.size() - Index
         << " more.\n";
      return;
    }
    writeMarkdown(OS, Each);
  }
}

void TriageWriter::failure(const Classified &Failed) {
  text("name", Failed.Name);
  text("kind", Failed.kindName());
  text("verdict", verdictOf(Failed));
  texts("evidence", Failed.Evidence);
  textIfAny("help", Failed.NextStep);
  texts("alike", Failed.Alike);
  if (Failed.LogLine)
    J.attribute("line", Failed.LogLine);
  J.attribute("cut", Failed.IsCut);
  textIfAny("command", Failed.Command);
  texts("lines", Failed.Lines);
  objects("stack", Failed.Stack, [&](const Frame &Each) {
    textIfAny("function", Each.Function);
    textIfAny("file", Each.File);
    if (Each.Line)
      J.attribute("line", Each.Line);
    textIfAny("module", Each.Module);
  });
  textIfAny("rerun", shellCommand(Failed.Rerun));
  textIfAny("irwhy", shellCommand(Failed.Investigate));
}

void TriageWriter::all(const Triage &Found) {
  text("summary", summaryOf(Found));
  J.attribute("cut", Found.IsCut);
  objects("failures", Found.Failures,
          [&](const Classified &Each) { failure(Each); });
}

void writeJson(raw_ostream &OS, const Triage &Found) {
  TriageWriter(OS).all(Found);
}

} // namespace irwhy
