// `irwhy reduce`.

#include "cli/Commands.h"
#include "cli/Diagnose.h"
#include "cli/Inputs.h"
#include "cli/Stopped.h"
#include "finding/UserTerms.h"
#include "report/BugReport.h"
#include "support/Files.h"
#include "support/Stop.h"
#include "llvm/Support/FileSystem.h"

using namespace llvm;

namespace irwhy::cli {

/// Writes the reduced file, and the bug report if one is asked for.
static Expected<Diagnosis> reduceToFiles(const InputFile &Input,
                                         const OptFlags &Flags,
                                         const Invocation &Args) {
  ReduceOptions Options = Args.Reducing;
  Options.Output = Args.Output;
  if (!Options.Script.empty() && Args.Rest.size() != Flags.Files.size())
    return badUsage("with `--interesting`, the script alone decides",
                    "leave out the flags for the optimizer");
  // It is the reduced file whose output is shown, but a flag that opt refuses
  // had better be known at once.
  if (Error Failure =
          collectOptOutput(Input, Flags, Args.Options.Passes).takeError())
    return Failure;
  Expected<Diagnosis> Result = reduceInput(Input, Flags, Args.Options, Options);
  stop::disable();
  if (!Result || !Result->Reduced || Args.BugReport.empty())
    return Result;
  const std::string &Reduced = Result->Reduced->File;
  if (sys::fs::equivalent(Args.BugReport, Reduced))
    return badUsage("`--report` would overwrite the reduced IR in " + Reduced,
                    "name another file");
  putInUserTerms(*Result);
  std::string Markdown;
  raw_string_ostream OS(Markdown);
  writeBugReport(OS, *Result);
  if (Error Failure = writeFile(Args.BugReport, Markdown))
    return badUsage("cannot write the report: " + toString(std::move(Failure)),
                    "the reduced IR is in " + Reduced);
  Result->Reduced->BugReport = Args.BugReport;
  return Result;
}

Expected<Answer> reduceCommand(Invocation &Args) {
  IfStopped Partly(Args, [&](Finding Why) {
    return Answer{ReduceAnswer{settledBefore(std::move(Why), Args)}};
  });
  Expected<OptFlags> Flags = prepareOptions(Args);
  if (!Flags)
    return Flags.takeError();
  Expected<InputFile> Input = loadProgram(*Flags, Args);
  if (!Input)
    return Input.takeError();
  Expected<Diagnosis> Result = diagnoseInput(*Input, *Flags, Args, [&] {
    return reduceToFiles(*Input, *Flags, Args);
  });
  if (!Result)
    return Result.takeError();
  return Answer{ReduceAnswer{std::move(*Result)}};
}

} // namespace irwhy::cli
