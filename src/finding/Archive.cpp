#include "finding/Archive.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace irwhy {

json::Value Archive::save(std::string &Text) {
  if (json::isUTF8(Text))
    return Text;
  return json::Object{{"hex", toHex(Text)}};
}

bool Archive::restore(const Value &From, std::string &Text) {
  if (const json::Object *Bytes = From.getAsObject())
    return tryGetFromHex(Bytes->getString("hex").value_or("none"), Text);
  Text = From.getAsString().value_or("");
  return From.getAsString().has_value();
}

bool Archive::restore(const Value &From, bool &Flag) {
  Flag = From.getAsBoolean() == true;
  return From.getAsBoolean().has_value();
}

/// For an enum of two, as whether it is the \p Second.
template <typename T>
static void choice(Archive &Field, StringLiteral Name, T &Item, T Second) {
  bool IsSecond = Item == Second;
  Field(Name, IsSecond);
  Item = IsSecond ? Second : T{};
}

void listFields(SourcePosition &At, Archive &Field) {
  Field("file", At.File);
  Field("line", At.Line);
  Field("column", At.Column);
  Field("text", At.Text);
}

void listFields(Location &At, Archive &Field) {
  Field("file", At.File);
  Field("function", At.Function);
  Field("line", At.Line);
  Field("column", At.Column);
  Field("text", At.Text);
  Field("length", At.Length);
  Field("source", At.Source);
  Field("compiled", At.Compiled);
}

void listFields(Note &Each, Archive &Field) {
  Field("message", Each.Message);
  Field("location", Each.Where);
  choice(Field, "is-label", Each.Shown, Note::Style::Label);
}

void listFields(Exploitation &How, Archive &Field) {
  Field("kind", How.What);
  Field("pass", How.Pass);
  Field("keyword", How.Keyword);
  Field("replaced", How.Replaced);
}

void listFields(Finding &Problem, Archive &Field) {
  Field("code", Problem.Kind);
  Field("message", Problem.Message);
  choice(Field, "is-warning", Problem.Level, Severity::Warning);
  Field("location", Problem.Where);
  Field("label", Problem.Label);
  Field("notes", Problem.Notes);
  Field("help", Problem.Help);
  Field.added("annotation", Problem.Annotation);
  Field.added("count", Problem.Count);
  Field.added("exploited", Problem.Exploited);
}

void listFields(Culprit &Pass, Archive &Field) {
  Field("pass", Pass.Pass);
  Field("instance", Pass.Instance);
  Field("function", Pass.Function);
}

} // namespace irwhy
