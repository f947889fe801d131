// `irwhy explain` and `irwhy codegen`.

#include "cli/Commands.h"
#include "cli/Diagnose.h"
#include "cli/Html.h"
#include "cli/Inputs.h"
#include "cli/Project.h"
#include "cli/RunLines.h"
#include "cli/Stopped.h"

using namespace llvm;

namespace irwhy::cli {

static void completeForUser(Diagnosis &Result, const InputFile &Input,
                            const Invocation &Args) {
  if (Args.WantsSarif)
    for (Finding &Each : Result.Findings)
      if (Each.Kind != Code::StoppedEarly)
        placeInFile(Each, Input.Loaded->name());
  if (!canBeReduced(Result))
    return;
  std::vector<std::string> First = {"reduce"};
  if (Args.Options.OnlyCodeGen && Args.LlcPath.empty())
    First.push_back("--llc=" + Args.Options.OnlyCodeGen->Program.name());
  Result.ToReduce = retype(Args, First);
}

static Answer answerOfStopped(Finding Why,
                              const std::optional<InputFile> &Input,
                              const Invocation &Args) {
  Diagnosis Result = settledBefore(std::move(Why), Args);
  if (Input)
    completeForUser(Result, *Input, Args);
  Attachment Page = pageOfStopped(Result, Input ? &*Input : nullptr, Args);
  return {std::move(Result), std::move(Page)};
}

Expected<Answer> explainCommand(Invocation &Args) {
  std::optional<InputFile> Input;
  IfStopped Partly(Args, [&](Finding Why) {
    return answerOfStopped(std::move(Why), Input, Args);
  });
  Expected<OptFlags> Flags = prepareOptions(Args);
  if (!Flags)
    return Flags.takeError();
  if (Args.UsesRunLines)
    if (Error Failure = checkUsageOfRunLines(*Flags, Args))
      return Failure;
  if (!Args.runsOnlyLlc() && namesProject(Flags->Files, Args))
    return examineProject(*Flags, Args, /*IsStatic=*/false);
  setCores(Args.Jobs);
  if (Args.UsesRunLines) {
    Expected<Diagnosis> Result =
        checkRunLines(Flags->Files.front(), *Flags, Args);
    if (!Result)
      return Result.takeError();
    return Answer{std::move(*Result)};
  }
  if (Error Failure = loadProgram(*Flags, Args).moveInto(Input))
    return Failure;
  Expected<std::optional<std::string>> Printed =
      collectOptOutput(*Input, *Flags, Args.Options.Passes);
  if (!Printed)
    return Printed.takeError();
  showAsSettled(Args);
  Expected<Diagnosis> Result = diagnoseInput(*Input, *Flags, Args, [&] {
    return explain(*Input, *Flags, Args.Options);
  });
  if (!Result)
    return Result.takeError();
  Result->OptOutput = std::move(*Printed);
  completeForUser(*Result, *Input, Args);
  Expected<Attachment> Page = pageOfExplain(*Result, *Input, *Flags, Args);
  if (!Page)
    return Page.takeError();
  return Answer{std::move(*Result), std::move(*Page)};
}

} // namespace irwhy::cli
