#include "cli/Diagnose.h"
#include "exec/Interpreter.h"
#include "exec/kernel/HostFiles.h"
#include "exec/native/NativeLibraries.h"
#include "finding/UserTerms.h"
#include "pipeline/Requirements.h"
#include "support/Files.h"
#include "support/Log.h"
#include "support/Progress.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Process.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace llvm;

namespace irwhy::cli {

/// \p IsEchoed is whether the user sees the program's own prompts.
static std::string readStandardInput(bool IsEchoed) {
  constexpr size_t ChunkBytes = 65536;
  progress::hide();
  outs().flush();
  if (!IsEchoed && sys::Process::StandardInIsUserInput())
    errs() << "the program reads its input (Ctrl-D ends it): ";
  std::string Bytes(ChunkBytes, '\0');
  ErrorOr<size_t> Size =
      readInput(sys::fs::getStdinHandle(), {Bytes.data(), Bytes.size()});
  Bytes.resize(Size ? *Size : 0);
  // The status line would draw over what the user types next.
  if (!sys::Process::StandardInIsUserInput() || Bytes.empty())
    progress::resume();
  return Bytes;
}

Diagnosis diagnoseUnchecked(Finding Why) {
  Why.Level = Severity::Warning;
  return Diagnosis::inconclusive(Reason::FileNotChecked, {std::move(Why)});
}

/// A mistake that the whole module may not have had is not held against it.
static void discountAssumed(Diagnosis &Result, const Assumptions &Assumed) {
  if (!Result.is(Verdict::InputBug))
    return;
  std::string Lacking = Assumed.findBehind(Result.Findings.front());
  if (Lacking.empty())
    return;
  for (Finding &Each : Result.Findings)
    Each.Level = Severity::Warning;
  Result = Diagnosis::inconclusive(Reason::IncompleteIR,
                                   std::move(Result.Findings), Lacking);
}

void finishDiagnosis(Diagnosis &Result, const InputFile &Input) {
  discountAssumed(Result, Input.Assumed);
  if (Input.isValid() && !Result.Reduced)
    append_range(Result.Findings, Input.Findings);
  putInUserTerms(Result);
}

Expected<Diagnosis> diagnoseInput(const InputFile &Input, const OptFlags &Flags,
                                  Invocation &Args,
                                  function_ref<Expected<Diagnosis>()> Engine) {
  verbose::Question Logged((Args.runsPasses() || Args.runsOnlyLlc()
                                ? "find the verdict on "
                                : "run ") +
                           Input.Loaded->name());
  exec::RunOptions &Run = Args.Options.Run;
  if (Input.isValid() && Args.runsPasses() && !Args.runsOnlyLlc())
    if (Error Failure = checkRequirements(Input.Loaded->module(), Flags))
      return Failure;
  if ((Input.isValid() || Args.runsPasses()) &&
      is_contained(Args.Given, "entry"))
    if (std::optional<Finding> Problem =
            exec::checkEntry(*Input.Loaded, Run.Entry))
      return badUsage(Problem->Message, Problem->Help);
  if (Input.isValid() && !Args.Libraries.empty())
    if (Error Failure =
            exec::NativeLibraries::link(Input.Loaded->module(), Args.Libraries)
                .moveInto(Run.Libraries))
      return Failure;
  SaveAndRestore Linking(Args.Options.LinkedWith, Input.LinkedWith.get());
  exec::InputTape Stdin(
      [&] { return readStandardInput(Run.Echo && !Args.WantsJson); });
  SaveAndRestore Reading(Run.Input, &Stdin);
  Run.Arguments = {Input.Loaded->name().str()};
  append_range(Run.Arguments, Args.ProgramArguments);
  for (const std::string &Argument : Run.Arguments)
    if (Run.Files)
      Run.Files->giveNamedIn(Argument);
  Expected<Diagnosis> Result = Engine();
  if (Result) {
    Args.Options.SoFar->noteAnswer(*Result);
    finishDiagnosis(*Result, Input);
    Logged.answer(nameOf(Result->verdict()));
  }
  return Result;
}

} // namespace irwhy::cli
