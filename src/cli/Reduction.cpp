#include "cli/Reduction.h"
#include "cli/Inputs.h"
#include "report/BugReport.h"
#include "support/Files.h"
#include "support/Text.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace irwhy::cli {

Expected<Diagnosis> reduceToFiles(const InputFile &Input, const OptFlags &Flags,
                                  const Invocation &Asked) {
  ReduceOptions Options = Asked.Reducing;
  Options.Output = Asked.Output;
  if (!Options.Script.empty() &&
      (!Asked.Options.Test.empty() || Asked.Rest.size() != Flags.Files.size()))
    return badUsage("with `--interesting`, the script alone decides",
                    "leave out `--test` and the flags for the optimizer");
  if (Options.Output.empty())
    Options.Output = unusedPath(Asked.Options.SaveDirectory,
                                fileStemOf(Input.Loaded->name()) + ".reduced");

  std::vector<std::string> Taken = {"/dev/stdin", Options.Script, Asked.OptPath,
                                    Asked.Options.TestFile};
  append_range(Taken, concat<const std::string>(Flags.Files, Asked.NamedFiles));
  for (StringRef Flag : Flags.Others)
    Taken.push_back(Flag.split('=').second.str());
  if (Error Failure = checkDestination("-o", Options.Output, Taken))
    return Failure;
  Taken.push_back(Options.Output);
  if (!Asked.BugReport.empty())
    if (Error Failure = checkDestination("--report", Asked.BugReport, Taken))
      return Failure;

  Expected<Diagnosis> Result =
      reduceInput(Input, Flags, Asked.Options, Options);
  if (!Result || !Result->Reduced || Asked.BugReport.empty())
    return Result;
  std::string Markdown;
  raw_string_ostream OS(Markdown);
  writeBugReport(OS, *Result);
  if (Error Failure = writeFile(Asked.BugReport, Markdown))
    return badUsage("cannot write the report: " + toString(std::move(Failure)),
                    "the reduced IR is in " + Options.Output);
  Result->Reduced->BugReport = Asked.BugReport;
  return Result;
}

} // namespace irwhy::cli
