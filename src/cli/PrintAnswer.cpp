#include "cli/PrintAnswer.h"
#include "cli/Diagnose.h"
#include "report/FieldsReport.h"
#include "report/JsonReport.h"
#include "report/ProjectReport.h"
#include "report/SarifReport.h"
#include "report/TextReport.h"
#include "report/TriageReport.h"
#include "support/Files.h"
#include "support/Stop.h"
#include "support/Text.h"
#include <unistd.h>

using namespace llvm;

namespace irwhy::cli {

int reportError(Error Failure, const Invocation &Args) {
  Finding Problem = findingOf(std::move(Failure));
  if (Problem.Kind == Code::Unsupported && Args.takes(Group::Interpreter))
    return printAnswer({diagnoseUnchecked(std::move(Problem))}, Args);
  writeText(errs(), Problem);
  if (Args.WantsJson)
    writeJsonError(outs(), Problem);
  if (Args.WantsSarif)
    writeSarif(outs(), Problem, /*IsComplete=*/false);
  return BadInput;
}

/// Under `run`, standard output and a clean end are the program's own.
static void reportRun(const Diagnosis &Result) {
  outs().flush();
  if (Result.verdict() == Verdict::Ok) {
    for (const Finding &Warning : Result.Findings)
      writeText(errs(), Warning);
    return;
  }
  if (const std::optional<ProgramResult> &Ran = Result.Program;
      Ran && !Ran->Stdout.empty() && !Ran->Stdout.ends_with('\n') &&
      outs().is_displayed())
    errs() << '\n';
  writeText(errs(), Result);
}

static int reportAnswer(const TraceResult &Traced, const Invocation &Args) {
  Args.WantsJson ? writeJson(outs(), Traced) : writeText(outs(), Traced);
  return Traced.Stopped ? Inconclusive : NothingFound;
}

/// From a command that has no report, and was stopped.
static int reportAnswer(const Finding &Stopped, const Invocation &) {
  writeText(errs(), Stopped);
  return Inconclusive;
}

static int reportAnswer(const FlattenAnswer &Result, const Invocation &) {
  outs() << Result.Text;
  outs().flush();
  for (const Note &Each : Result.Kept)
    writeKeptConstant(errs(), Each);
  return NothingFound;
}

static int reportAnswer(const fields::Usage &Used, const Invocation &Args) {
  if (Args.WantsJson)
    writeJson(outs(), Used);
  else if (Args.WantsCsv)
    writeCsv(outs(), Used, Args.Fields.Summing.ListsLines);
  else
    writeText(outs(), Used, /*ShowsAll=*/!Args.Fields.Structs.empty());
  outs().flush();
  for (const Finding &Each : Used.Errors)
    writeText(errs(), Each);
  if (Used.Stopped)
    writeText(errs(), *Used.Stopped);
  return !Used.Errors.empty() ? BadInput
         : Used.Stopped       ? Inconclusive
                              : NothingFound;
}

static int reportAnswer(const triage::Triage &Failed, const Invocation &Args) {
  if (Args.WantsJson)
    writeJson(outs(), Failed);
  else if (Args.WantsMarkdown)
    writeMarkdown(outs(), Failed);
  else
    writeText(outs(), Failed);
  constexpr ExitStatus ByRelevance[] = {NothingFound, Inconclusive, Found};
  return ByRelevance[to_underlying(Failed.worst())];
}

static int statusOf(Verdict Answer) {
  return Answer == Verdict::Ok             ? NothingFound
         : Answer == Verdict::Inconclusive ? Inconclusive
                                           : Found;
}

static int reportAnswer(const project::Project &Whole, const Invocation &Args) {
  if (Args.WantsSarif)
    writeSarif(outs(), Whole);
  else if (Args.WantsJson)
    writeJson(outs(), Whole);
  else
    writeText(outs(), Whole);
  return std::ranges::all_of(Whole.Files, &project::FileResult::wasRead)
             ? statusOf(Whole.verdict())
             : BadInput;
}

static int reportAnswer(const Diagnosis &Result, const Invocation &Args) {
  if (Args.WantsSarif)
    writeSarif(outs(), Result.allFindings(),
               /*IsComplete=*/!Result.has(Code::StoppedEarly));
  else if (Args.WantsJson)
    writeJson(outs(), Result);
  else
    writeText(outs(), Result, Args.AlreadyShown);
  return statusOf(Result.verdict());
}

static int reportAnswer(const RunAnswer &Run, const Invocation &Args) {
  const Diagnosis &Result = Run.Result;
  Args.WantsJson ? writeJson(outs(), Result) : reportRun(Result);
  return Result.is(Verdict::Ok) && Result.Program
             ? Result.Program->Status.value_or(0)
             : statusOf(Result.verdict());
}

static int reportAnswer(const ReduceAnswer &Reduce, const Invocation &Args) {
  reportAnswer(Reduce.Result, Args);
  return Reduce.Result.Reduced ? NothingFound : Inconclusive;
}

static int reportAnswer(const std::string &Line, const Invocation &) {
  outs() << Line << '\n';
  return NothingFound;
}

int printAnswer(const Answer &Given, const Invocation &Args) {
  const Attachment &Saved = Given.File;
  Error Unsaved = Saved.Path.empty() ? Error::success()
                                     : writeFile(Saved.Path, Saved.Contents);
  int Status = std::visit(
      [&](const auto &Each) { return reportAnswer(Each, Args); }, Given.Result);
  outs().flush();
  if (Unsaved) {
    writeText(errs(), findingOf(std::move(Unsaved)));
    return BadInput;
  }
  if (!Saved.Path.empty())
    errs() << Saved.Role << " is in " << printable(Saved.Path) << '\n';
  return Status;
}

void finish(int Status) {
  outs().flush();
  if (outs().has_error()) {
    errs() << "error: cannot write to standard output: "
           << outs().error().message() << '\n';
    Status = BadInput;
  }
  if (int Signal = stop::requestedBy())
    stop::endBySignal(Signal);
  // Tearing down LLVM's options takes longer than many a run.
  _exit(Status);
}

} // namespace irwhy::cli
