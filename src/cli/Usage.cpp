#include "cli/Usage.h"

using namespace llvm;

namespace irwhy::cli {

static Error refuse(const Twine &Word, const Twine &Because) {
  return badUsage("`" + Word + "` would do nothing, since " + Because,
                  "leave it out");
}

static Error refuseAnyOf(const Invocation &Args, ArrayRef<StringRef> Options,
                         const Twine &Because) {
  for (StringRef Given : Args.Given)
    if (is_contained(Options, Given))
      return refuse("--" + Given, Because);
  return Error::success();
}

/// For an option that prints something and ends.
static Error refuseAllBut(const Invocation &Args, ArrayRef<StringRef> Options) {
  for (ArrayRef<std::string> Phrase : Args.Phrases) {
    StringRef Word = Phrase.front(), Name = optionIn(Word);
    if (!is_contained(Options, Name) && Name != "verbose")
      return refuse(Word, "`--" + Options.front() + "` only prints");
  }
  return Error::success();
}

Error checkNothingIsForProgram(const Invocation &Args, const Twine &Because) {
  if (!Args.ProgramArguments.empty())
    return refuse("-- " + Args.ProgramArguments.front(), Because);
  if (!Args.Libraries.empty())
    return refuse(Args.Libraries.front(), Because);
  return refuseAnyOf(Args, {"entry", "file", "env", "schedule"}, Because);
}

Error checkCombination(const Invocation &Args) {
  if (Args.WantsPluginPath)
    return refuseAllBut(Args, {"plugin-path"});
  if (Args.Triaging.PrintsTree)
    return refuseAllBut(Args, {"print-tree"});
  if (Args.Fields.WantsFlags)
    return refuseAllBut(Args, {"cflags", "optimized"});

  if (!Args.Output.empty())
    if (Error Failure = refuseAnyOf(Args, {"save-dir"},
                                    "`-o` names the one file that is saved"))
      return Failure;
  if (!Args.Reducing.Script.empty()) {
    constexpr StringLiteral Because =
        "with `--interesting` the script alone decides";
    if (Error Failure = checkNothingIsForProgram(Args, Because))
      return Failure;
    return refuseAnyOf(Args,
                       {"test", "function", "each", "emit-test", "inputs",
                        "solver-effort", "no-check", "max-steps", "max-depth",
                        "max-memory", "max-output", "max-pass-time",
                        "max-pass-memory", "codegen", "no-codegen"},
                       Because);
  }
  if (!Args.LlcPath.empty())
    if (Error Failure = refuseAnyOf(
            Args,
            {"opt", "test", "each", "emit-test", "solver-effort", "codegen",
             "no-codegen", "entry", "file", "schedule", "interesting"},
            "with `--llc` only the code generator is run"))
      return Failure;
  if (!Args.Options.Test.empty())
    if (Error Failure = refuseAnyOf(
            Args, {"codegen", "no-codegen"},
            "with `--test` your own command makes the machine code"))
      return Failure;
  if (Args.Options.Test.empty())
    if (Error Failure =
            refuseAnyOf(Args, {"max-test-time"}, "there is no `--test`"))
      return Failure;
  if (!Args.takes(Group::Program | Group::CodeGen))
    return checkNothingIsForProgram(Args, "this command runs no program");
  if (!Args.Options.Functions.empty())
    return checkNothingIsForProgram(
        Args, "with `--function` the program is not run as a whole");
  return Error::success();
}

} // namespace irwhy::cli
