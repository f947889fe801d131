// irwhy runs the passes many times, and in part. So the flags that only ask for
// remarks, statistics or dumps go to one more run, of the real opt.

#include "explain/ExplainContext.h"
#include "pipeline/OptProgram.h"
#include "pipeline/PassText.h"
#include "support/Progress.h"

using namespace llvm;

namespace irwhy {

Expected<std::optional<std::string>> collectOptOutput(const InputFile &Input,
                                                      const OptFlags &Flags,
                                                      PassLimits Limits) {
  if (Flags.Printing.empty() || !Input.isValid())
    return std::nullopt;
  std::optional<std::string> Opt =
      Flags.Opt ? Flags.Opt->path() : findOwnTool("opt");
  if (!Opt)
    return badUsage("`" + Flags.Printing.front() +
                        "` needs LLVM 22's opt, which is not installed",
                    "install it, or leave out that flag");
  std::vector<std::string> Command = {*Opt, "-disable-output"};
  append_range(Command,
               concat<const std::string>(Flags.Others, Flags.Printing));
  append_range(Command, pipelineWords(Flags.Passes));

  progress::show("running opt for what it prints");
  constexpr size_t MaxBytes = size_t(64) << 20;
  constexpr unsigned BaseSeconds = 10, InstructionsPerSecond = 500;
  std::string Printed;
  for (const LoadedModule *Part :
       Flags.LinkTimeOptimization
           ? SmallVector<const LoadedModule *, 1>{Input.Loaded.get()}
           : Input.Loaded->parts()) {
    unsigned Seconds = BaseSeconds + (Part->module().getInstructionCount() /
                                      InstructionsPerSecond);
    Expected<ChildResult> Ran =
        runProgram({Limits.MemoryBytes, Limits.Seconds + Seconds, MaxBytes},
                   Command, textAsGiven(*Part));
    if (!Ran)
      return Ran.takeError();
    StringRef Complaint =
        StringRef(Ran->Log).split('\n').first.split(": ").second;
    if (!Ran->succeeded() &&
        (Complaint.starts_with("Unknown command line") ||
         Complaint.starts_with("Invalid regular expression") ||
         Complaint.starts_with("for the -")))
      return badUsage(*Opt + " says: " + Complaint.split(".  Try:").first,
                      Complaint.contains("-debug")
                          ? "`-debug` and `-debug-only` need an opt that was "
                            "built with assertions; name one with `--opt`"
                          : "");
    if (Ran->Log.size() == MaxBytes)
      Printed += "(only the last 64 MiB are shown)\n";
    Printed += Ran->Log;
  }
  return Printed;
}

} // namespace irwhy
