// `irwhy run`.

#include "cli/Commands.h"
#include "cli/Diagnose.h"
#include "cli/Inputs.h"
#include "support/Progress.h"
#include "llvm/Support/Process.h"

using namespace llvm;

namespace irwhy::cli {

static void echo(exec::Stream To, StringRef Bytes) {
  static const bool OutIsShown = sys::Process::StandardOutIsDisplayed();
  if (To == exec::Stream::Out && !OutIsShown) {
    outs() << Bytes;
    return;
  }
  // The status line would draw over a line that the program has not ended.
  progress::hide();
  outs().flush();
  (To == exec::Stream::Out ? outs() : errs()) << Bytes;
  if (Bytes.ends_with("\n"))
    progress::show("running");
}

Expected<Answer> runCommand(Invocation &Args) {
  Expected<OptFlags> Flags = prepareOptions(Args);
  if (!Flags)
    return Flags.takeError();
  Expected<InputFile> Input = loadProgram(*Flags, Args);
  if (!Input)
    return Input.takeError();
  if (!Args.WantsJson)
    Args.Options.Run.Echo = echo;
  Expected<Diagnosis> Result = diagnoseInput(*Input, *Flags, Args, [&] {
    return Input->isValid() ? runInput(*Input, Args.Options)
                            : diagnoseInvalid(*Input);
  });
  if (!Result)
    return Result.takeError();
  return Answer{RunAnswer{std::move(*Result)}};
}

} // namespace irwhy::cli
