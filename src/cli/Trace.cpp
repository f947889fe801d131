// `irwhy trace`.

#include "cli/Commands.h"
#include "cli/Html.h"
#include "cli/Inputs.h"
#include "cli/Stopped.h"
#include "pipeline/Requirements.h"
#include "support/Log.h"

using namespace llvm;

namespace irwhy::cli {

Expected<Answer> traceCommand(Invocation &Args) {
  IfStopped Partly(Args, [&](Finding Why) {
    TraceResult Nothing{.Function = "", .Stopped = std::move(Why)};
    Attachment Page = pageOfTrace(Nothing, nullptr, Args);
    return Answer{std::move(Nothing), std::move(Page)};
  });
  Expected<OptFlags> Flags = prepareOptions(Args);
  if (!Flags)
    return Flags.takeError();
  Expected<InputFile> Input = loadValid(*Flags, Args);
  if (!Input)
    return Input.takeError();
  if (Error Failure = checkRequirements(Input->Loaded->module(), *Flags))
    return Failure;
  verbose::Question Logged("run the passes");
  Expected<TraceResult> Traced =
      trace(*Input, *Flags, Args.Options, Args.Traced);
  if (!Traced)
    return Traced.takeError();
  Attachment Page = pageOfTrace(*Traced, &*Input, Args);
  return Answer{std::move(*Traced), std::move(Page)};
}

} // namespace irwhy::cli
