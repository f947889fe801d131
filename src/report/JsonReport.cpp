#include "report/JsonReport.h"
#include "support/Text.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/JSON.h"

using namespace llvm;

namespace irwhy {
namespace {

class JsonWriter {
public:
  explicit JsonWriter(raw_ostream &OS) : OS(OS), J(OS, 2) {
    constexpr int Schema = 1;
    J.objectBegin();
    J.attribute("schema", Schema);
  }
  ~JsonWriter() {
    J.objectEnd();
    OS << '\n';
  }

  void report(const Report &Result);
  void error(const Finding &Problem) {
    J.attributeObject("error", [&] { finding(Problem); });
  }

private:
  void text(StringRef Key, StringRef Text) {
    J.attribute(Key, json::isUTF8(Text) ? Text.str() : json::fixUTF8(Text));
  }
  void textIfAny(StringRef Key, StringRef Text) {
    if (!Text.empty())
      text(Key, Text);
  }
  void location(const std::optional<Location> &Where);
  void finding(const Finding &Problem);
  void program(const ProgramResult &Ran);

  raw_ostream &OS;
  json::OStream J;
};

void JsonWriter::location(const std::optional<Location> &Where) {
  if (!Where)
    return;
  J.attributeObject("location", [&] {
    textIfAny("file", Where->File);
    textIfAny("function", Where->Function);
    if (Where->Line) {
      J.attribute("line", Where->Line);
      J.attribute("column", Where->reportedColumn());
      textIfAny("instruction", Where->Compiled);
    } else {
      textIfAny("instruction", Where->Text);
    }
    if (const std::optional<SourcePosition> &Source = Where->Source)
      J.attributeObject("source", [&] {
        text("file", Source->File);
        J.attribute("line", Source->Line);
        J.attribute("column", Source->Column);
      });
  });
}

void JsonWriter::finding(const Finding &Problem) {
  text("code", nameOf(Problem.Kind));
  text("severity", Problem.Level == Severity::Error ? "error" : "warning");
  text("message", Problem.Message);
  text("help", Problem.Help);
  location(Problem.Where);
  J.attributeArray("notes", [&] {
    for (const Note &Each : Problem.Notes)
      J.object([&] {
        text("message", Each.Message);
        location(Each.Where);
      });
  });
}

void JsonWriter::program(const ProgramResult &Ran) {
  text("stdout", Ran.Stdout);
  text("stderr", Ran.Stderr);
  if (Ran.Status)
    J.attribute("status", *Ran.Status);
}

void JsonWriter::report(const Report &Result) {
  text("verdict", nameOf(Result.Answer));
  if (Result.Answer == Verdict::Ok)
    text("evidence", "tested");
  text("summary", join(Result.Summary, "\n"));
  J.attributeArray("findings", [&] {
    for (const Finding &Problem : Result.Findings)
      J.object([&] { finding(Problem); });
  });
  if (const std::optional<Culprit> &Pass = Result.Pass)
    J.attributeObject("culprit", [&] {
      text("pass", Pass->Pass);
      J.attribute("instance", Pass->Instance);
      textIfAny("function", Pass->Function);
    });
  textIfAny("diff", join(Result.Diff, "\n"));
  if (const std::optional<Reproducer> &Reproduce = Result.Reproduce)
    J.attributeObject("reproducer", [&] {
      textIfAny("file", Reproduce->SavedFile);
      textIfAny("command", shellCommand(Reproduce->Command));
      text("message", Reproduce->Remark);
    });
  if (Result.Program)
    program(*Result.Program);
}

} // namespace

void writeJson(raw_ostream &OS, const Report &Result) {
  JsonWriter(OS).report(Result);
}

void writeJsonError(raw_ostream &OS, const Finding &Problem) {
  JsonWriter(OS).error(Problem);
}

} // namespace irwhy
