#include "report/JsonReport.h"
#include "report/CoverageWords.h"
#include "report/JsonWriter.h"
#include "report/Summary.h"
#include "support/Text.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace irwhy {
namespace {

class ReportWriter : JsonWriter {
public:
  using JsonWriter::JsonWriter;

  void report(const Diagnosis &Result);
  void trace(const TraceResult &Traced);

private:
  void program(const ProgramResult &Ran);
  void checked(const CheckedFunction &Each);
  void checked(const CheckedExecution &Each);
  void checked(const CheckedRunLine &Each);
  void fuzzing(const FuzzSummary &Done);
};

void ReportWriter::program(const ProgramResult &Ran) {
  text("stdout", Ran.Stdout);
  text("stderr", Ran.Stderr);
  if (Ran.Status)
    J.attribute("status", *Ran.Status);
}

void ReportWriter::checked(const CheckedFunction &Each) {
  text("name", Each.Name);
  text("verdict", nameOf(Each.Answer));
  if (Each.Answer == Verdict::Ok)
    evidence(Each.IsProved);
  if (Each.Why)
    text("reason", nameOf(*Each.Why));
  static constexpr StringLiteral Callers[] = {"inputs", "callers", "program",
                                              "external-copy"};
  text("tested_by", Callers[to_underlying(Each.CalledBy)]);
  J.attribute("inputs", Each.Inputs);
  texts("unreached", Each.Unreached);
  textIfAny("message", Each.Message);
  textIfAny("solver", describeSolver(Each.WhyNotProved));
}

void ReportWriter::checked(const CheckedExecution &Each) {
  culprit(Each.Pass);
  text("verdict", nameOf(Each.Answer));
  if (Each.Answer == Verdict::Ok)
    evidence(Each.IsProved);
  textIfAny("message", Each.Message);
}

void ReportWriter::checked(const CheckedRunLine &Each) {
  J.attribute("line", Each.Line);
  text("command", Each.Command);
  text("verdict", nameOf(Each.Answer));
  if (Each.Answer == Verdict::Ok)
    evidence(Each.IsProved);
  textIfAny("message", Each.Message);
}

void ReportWriter::fuzzing(const FuzzSummary &Done) {
  const FuzzCounts &Counts = Done.Counts;
  const std::pair<StringRef, uint64_t> All[] = {
      {"files", Counts.Files},         {"unread_files", Counts.UnreadFiles},
      {"seeds", Counts.Seeds},         {"made", Counts.Made},
      {"changed", Counts.Changed},     {"compiled", Counts.Compiled},
      {"checked", Counts.Checked},     {"not_run", Counts.NotRun},
      {"undecided", Counts.Undecided}, {"refused", Counts.Refused},
      {"lost", Counts.LostBatches},    {"unconfirmed", Done.Unconfirmed},
      {"unexamined", Done.Unexamined}};
  for (auto [Name, Count] : All)
    J.attribute(Name, Count);
  J.attribute("seconds", Done.Seconds);
}

StringRef nameOfChange(TraceResult::Event::Kind What) {
  using enum TraceResult::Event::Kind;
  switch (What) {
  case Changed:
    return "changed";
  case Rewrote:
    return "rewrote";
  case Moved:
  case RewroteAndMoved:
    return "moved";
  case Replaced:
    return "replaced";
  case Deleted:
  case DeletedWithUses:
  case DeletedOrLost:
  case DeletedFunction:
    return "deleted";
  }
  llvm_unreachable("every event has a name");
}

void ReportWriter::trace(const TraceResult &Traced) {
  text("function", Traced.Function);
  location(Traced.Instruction);
  text("summary", summarize(Traced));
  J.attributeArray("events", [&] {
    for (const TraceResult::Event &Each : Traced.Events)
      J.object([&] {
        culprit(Each.Pass);
        text("change", nameOfChange(Each.What));
        text("message", describeEvent(Traced, Each));
        textIfAny("replacement", Each.Replacement);
        textIfAny("diff", join(Each.Diff, "\n"));
      });
  });
  J.attributeArray("findings", [&] {
    if (Traced.Stopped)
      J.object([&] { finding(*Traced.Stopped); });
  });
}

void ReportWriter::report(const Diagnosis &Result) {
  text("verdict", nameOf(Result.verdict()));
  if (Result.is(Verdict::Ok) && Result.evidence() != Evidence::Static)
    evidence(Result.evidence() == Evidence::Proved);
  if (Result.is(Verdict::Ok) && Result.Covered.HasChecksOff)
    J.attribute("checks_off", true);
  if (std::optional<Reason> Why = Result.reason())
    text("reason", nameOf(*Why));
  text("summary", join(summarize(Result), "\n"));
  J.attributeArray("findings", [&] {
    for (const Finding &Problem : Result.allFindings())
      J.object([&] { finding(Problem); });
  });
  if (const std::optional<Culprit> &Pass = Result.Pass)
    J.attributeObject("culprit", [&] { culprit(*Pass); });
  if (Result.Optimized) {
    static constexpr StringLiteral Names[] = {"same", "explained",
                                              "unexplained", "not-compared"};
    text("optimized", Names[to_underlying(*Result.Optimized)]);
  }
  if (Result.Covered.MayHideMistakes)
    J.attribute("cut_short", true);
  if (const std::optional<StaleAnalyses> &Stale = Result.Stale)
    J.attributeObject("stale", [&] {
      texts("analyses", Stale->Names);
      J.attributeObject("used_by", [&] { culprit(Stale->UsedBy); });
    });
  if (const std::optional<CodeGenCoverage> &Covered = Result.Covered.CodeGen)
    J.attributeObject("codegen", [&] {
      J.attribute("checked", Covered->Obstacle.empty());
      text("message", describeCodeGen(*Covered));
    });
  if (const std::optional<CodeGenFault> &Fault = Result.InCodeGen)
    J.attributeObject("codegen", [&] {
      static constexpr StringLiteral Stages[] = {
          "ir-pass", "selector", "machine-pass", "required-pass"};
      text("stage", Stages[to_underlying(Fault->In)]);
      text("selector", Fault->Selector);
      textIfAny("avoided_by", shellCommand(Fault->AvoidedBy));
      textIfAny("assembly", join(Fault->Assembly, "\n"));
    });
  if (const std::optional<BuildSearch> &Search = Result.InBuild)
    J.attributeObject("build", [&] {
      texts("files", Search->Files);
      texts("functions", Search->Functions);
      J.attribute("test_runs", Search->TestRuns);
      J.attribute("test_seconds", Search->TestSeconds);
    });
  if (const std::optional<Workaround> &Avoided = Result.Avoided)
    J.attributeObject("workaround", [&] {
      texts("files", Avoided->Files);
      texts("flags", Avoided->Flags);
      texts("optnone", Avoided->OptNone);
    });
  if (const std::optional<CounterexampleText> &Shown = Result.Shown)
    J.attributeObject("witness", [&] {
      text("function", Shown->Function);
      texts("input", Shown->Lines);
      if (!Shown->Needs.empty())
        texts("needs", Shown->Needs);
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
      textIfAny("command", Reproduce->commandLine());
      text("message", describeReproducer(Result));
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
  if (Result.OptOutput)
    text("opt_output", *Result.OptOutput);
  if (!Result.RunLines.empty())
    objects("run_lines", Result.RunLines,
            [&](const CheckedRunLine &Each) { checked(Each); });
  if (const std::optional<FuzzedBug> &Bug = Result.Fuzzed) {
    J.attribute("times", Bug->Times);
    texts("variants", Bug->Variants);
  }
  if (Result.Fuzzing)
    J.attributeObject("fuzz", [&] { fuzzing(*Result.Fuzzing); });
  if (!Result.Others.empty())
    objects("others", Result.Others,
            [&](const Diagnosis &Each) { report(Each); });
  if (Result.Program)
    program(*Result.Program);
}

} // namespace

void writeJson(raw_ostream &OS, const Diagnosis &Result) {
  ReportWriter(OS).report(Result);
}

void writeJson(raw_ostream &OS, const TraceResult &Traced) {
  ReportWriter(OS).trace(Traced);
}

void writeJsonError(raw_ostream &OS, const Finding &Problem) {
  JsonWriter(OS).error(Problem);
}

} // namespace irwhy
