// `irwhy run`.

#include "cli/Commands.h"
#include "cli/Diagnose.h"
#include "cli/Inputs.h"
#include "cli/Stopped.h"
#include "support/Progress.h"
#include "support/Stop.h"
#include "llvm/Support/BuryPointer.h"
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
    progress::resume();
}

Expected<Answer> runCommand(Invocation &Args) {
  ProgramResult Printed;
  IfStopped Partly(Args, [&](Finding Why) {
    Diagnosis Result = settledBefore(std::move(Why), Args);
    Result.Program = Printed;
    return Answer{RunAnswer{std::move(Result)}};
  });
  Expected<OptFlags> Flags = prepareOptions(Args);
  if (!Flags)
    return Flags.takeError();
  Expected<InputFile> Input = loadProgram(*Flags, Args);
  if (!Input)
    return Input.takeError();
  Args.Options.Run.Echo = [&](exec::Stream To, StringRef Bytes) {
    stop::Deferred UntilPrinted;
    (To == exec::Stream::Out ? Printed.Stdout : Printed.Stderr) += Bytes;
    if (!Args.WantsJson)
      echo(To, Bytes);
  };
  Expected<Diagnosis> Result = diagnoseInput(*Input, *Flags, Args, [&] {
    return Input->isValid() ? runInput(*Input, Args.Options)
                            : diagnoseInvalid(*Input);
  });
  if (!Result)
    return Result.takeError();
  // To destroy a large module would take a while, and the program ends here.
  BuryPointer(std::move(Input->Loaded));
  return Answer{RunAnswer{std::move(*Result)}};
}

} // namespace irwhy::cli
