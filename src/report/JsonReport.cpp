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
  void life(const Life &Traced);
  void error(const Finding &Problem) {
    J.attributeObject("error", [&] { finding(Problem); });
  }

private:
  static std::string valid(StringRef Text) {
    return json::isUTF8(Text) ? Text.str() : json::fixUTF8(Text);
  }
  void text(StringRef Key, StringRef Text) { J.attribute(Key, valid(Text)); }
  void textIfAny(StringRef Key, StringRef Text) {
    if (!Text.empty())
      text(Key, Text);
  }
  void location(const std::optional<Location> &Where);
  void finding(const Finding &Problem);
  void program(const ProgramResult &Ran);
  void culprit(const Culprit &Pass);
  void evidence(bool IsProved) {
    text("evidence", IsProved ? "proved" : "tested");
  }
  void checked(const CheckedFunction &Each);
  void checked(const CheckedExecution &Each);
  void texts(StringRef Key, ArrayRef<std::string> All) {
    J.attributeArray(Key, [&] {
      for (const std::string &Each : All)
        J.value(valid(Each));
    });
  }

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

void JsonWriter::culprit(const Culprit &Pass) {
  text("pass", Pass.Pass);
  J.attribute("instance", Pass.Instance);
  textIfAny("function", Pass.Function);
}

void JsonWriter::checked(const CheckedFunction &Each) {
  text("name", Each.Name);
  text("verdict", nameOf(Each.Answer));
  if (Each.Answer == Verdict::Ok)
    evidence(Each.IsProved);
  J.attribute("inputs", Each.Inputs);
  texts("unreached", Each.Unreached);
  textIfAny("message", Each.Reason);
  textIfAny("solver", Each.SolverRemark);
}

void JsonWriter::checked(const CheckedExecution &Each) {
  culprit(Each.Pass);
  text("verdict", nameOf(Each.Answer));
  if (Each.Answer == Verdict::Ok)
    evidence(Each.IsProved);
  textIfAny("message", Each.Reason);
}

void JsonWriter::life(const Life &Traced) {
  static constexpr StringLiteral Changes[] = {"changed", "rewrote", "moved",
                                              "replaced", "deleted"};
  text("function", Traced.Function);
  location(Traced.Instruction);
  text("summary", Traced.Summary);
  J.attributeArray("events", [&] {
    for (const Life::Event &Each : Traced.Events)
      J.object([&] {
        culprit(Each.Pass);
        text("change", Changes[to_underlying(Each.What)]);
        text("message", Each.Message);
        textIfAny("replacement", Each.Replacement);
        textIfAny("diff", join(Each.Diff, "\n"));
      });
  });
  J.attributeArray("findings", [&] {
    if (Traced.Stopped)
      J.object([&] { finding(*Traced.Stopped); });
  });
}

void JsonWriter::report(const Report &Result) {
  text("verdict", nameOf(Result.Answer));
  if (Result.Answer == Verdict::Ok && !Result.IsStatic)
    evidence(Result.IsProved);
  text("summary", join(Result.Summary, "\n"));
  J.attributeArray("findings", [&] {
    for (const Finding &Problem : Result.Findings)
      J.object([&] { finding(Problem); });
  });
  if (const std::optional<Culprit> &Pass = Result.Pass)
    J.attributeObject("culprit", [&] { culprit(*Pass); });
  if (const std::optional<Witness> &Shown = Result.Shown)
    J.attributeObject("witness", [&] {
      text("function", Shown->Function);
      texts("input", Shown->Lines);
      textIfAny("test", Shown->TestFile);
    });
  if (!Result.Functions.empty())
    J.attributeArray("functions", [&] {
      for (const CheckedFunction &Each : Result.Functions)
        J.object([&] { checked(Each); });
    });
  if (!Result.Executions.empty())
    J.attributeArray("executions", [&] {
      for (const CheckedExecution &Each : Result.Executions)
        J.object([&] { checked(Each); });
    });
  textIfAny("diff", join(Result.Diff, "\n"));
  if (const std::optional<Reproducer> &Reproduce = Result.Reproduce)
    J.attributeObject("reproducer", [&] {
      textIfAny("file", Reproduce->SavedFile);
      textIfAny("command", shellCommand(Reproduce->Command));
      text("message", Reproduce->Remark);
    });
  textIfAny("reduce", shellCommand(Result.ToReduce));
  if (const std::optional<Reduction> &Reduced = Result.Reduced)
    J.attributeObject("reduction", [&] {
      text("file", Reduced->File);
      textIfAny("report", Reduced->BugReport);
      J.attribute("before", Reduced->InstructionsBefore);
      J.attribute("after", Reduced->Instructions);
      J.attribute("attempts", Reduced->Attempts);
      J.attribute("complete", Reduced->IsComplete);
    });
  if (Result.Program)
    program(*Result.Program);
}

} // namespace

void writeJson(raw_ostream &OS, const Report &Result) {
  JsonWriter(OS).report(Result);
}

void writeJson(raw_ostream &OS, const Life &Traced) {
  JsonWriter(OS).life(Traced);
}

void writeJsonError(raw_ostream &OS, const Finding &Problem) {
  JsonWriter(OS).error(Problem);
}

} // namespace irwhy
