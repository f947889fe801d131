#include "report/JsonWriter.h"
#include "finding/Assumption.h"
#include "support/Text.h"

using namespace llvm;

namespace irwhy {

JsonWriter::JsonWriter(raw_ostream &OS) : OS(OS), J(OS, 2) {
  constexpr int Schema = 1;
  J.objectBegin();
  J.attribute("schema", Schema);
}

JsonWriter::~JsonWriter() {
  J.objectEnd();
  OS << '\n';
}

void JsonWriter::text(StringRef Key, StringRef Text) {
  J.attribute(Key, asUTF8(Text));
}

void JsonWriter::texts(StringRef Key, ArrayRef<std::string> All) {
  J.attributeArray(Key, [&] {
    for (const std::string &Each : All)
      J.value(asUTF8(Each));
  });
}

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

void JsonWriter::culprit(const Culprit &Pass) {
  text("pass", Pass.Pass);
  J.attribute("instance", Pass.Instance);
  textIfAny("function", Pass.Function);
  textIfAny("file", Pass.File);
}

void JsonWriter::finding(const Finding &Problem) {
  text("code", nameOf(Problem.Kind));
  text("severity", nameOf(Problem.Level));
  text("message", Problem.Message);
  text("help", Problem.Help);
  location(Problem.Where);
  if (Problem.Count)
    J.attribute("count", Problem.Count);
  if (const std::optional<Exploitation> &How = Problem.Exploited) {
    text("exploited", How->isCause()                          ? "yes"
                      : How->What == Exploitation::Kind::None ? "no"
                                                              : "unknown");
    if (How->Pass)
      J.attributeObject("exploited_by", [&] {
        culprit(*How->Pass);
        text("assumes", describeAssumption(Problem.Kind, Problem.Annotation));
      });
  }
  J.attributeArray("notes", [&] {
    for (const Note &Each : Problem.Notes)
      J.object([&] {
        text("message", Each.Message);
        location(Each.Where);
      });
  });
}

} // namespace irwhy
