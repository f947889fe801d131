#include "cli/Usage.h"

using namespace llvm;

namespace irwhy::cli {

static Error refuse(const Twine &Word, const Twine &Because) {
  return badUsage("`" + Word + "` would do nothing, since " + Because,
                  "leave it out");
}

static Error refuseAnyOf(const Invocation &Asked, ArrayRef<StringRef> Options,
                         const Twine &Because) {
  for (StringRef Given : Asked.Given)
    if (is_contained(Options, Given))
      return refuse("--" + Given, Because);
  return Error::success();
}

/// For an option that prints something and ends.
static Error refuseAllBut(const Invocation &Asked,
                          ArrayRef<StringRef> Options) {
  for (ArrayRef<std::string> Phrase : Asked.Phrases) {
    StringRef Word = Phrase.front(), Name = optionIn(Word);
    if (!is_contained(Options, Name) && Name != "verbose")
      return refuse(Word, "`--" + Options.front() + "` only prints");
  }
  return Error::success();
}

Error checkNothingIsForProgram(const Invocation &Asked, const Twine &Because) {
  if (!Asked.ProgramArguments.empty())
    return refuse("-- " + Asked.ProgramArguments.front(), Because);
  return refuseAnyOf(Asked, {"entry", "file"}, Because);
}

Error checkCombination(const Invocation &Asked) {
  if (Asked.WantsPluginPath)
    return refuseAllBut(Asked, {"plugin-path"});
  if (Asked.Triaging.PrintsTree)
    return refuseAllBut(Asked, {"print-tree"});
  if (Asked.Fields.WantsFlags)
    return refuseAllBut(Asked, {"cflags", "optimized"});

  if (!Asked.Output.empty())
    if (Error Failure = refuseAnyOf(Asked, {"save-dir"},
                                    "`-o` names the one file that is saved"))
      return Failure;
  if (!Asked.Reducing.Script.empty()) {
    constexpr StringLiteral Because =
        "with `--interesting` the script alone decides";
    if (Error Failure = checkNothingIsForProgram(Asked, Because))
      return Failure;
    return refuseAnyOf(Asked,
                       {"test", "function", "each", "emit-test", "inputs",
                        "solver-effort", "no-check", "max-steps", "max-depth",
                        "max-memory", "max-output", "max-pass-time",
                        "max-pass-memory"},
                       Because);
  }
  if (Asked.Options.Test.empty())
    if (Error Failure =
            refuseAnyOf(Asked, {"max-test-time"}, "there is no `--test`"))
      return Failure;
  if (!is_contained({Command::Explain, Command::Reduce, Command::Run},
                    Asked.Which))
    return checkNothingIsForProgram(Asked, "this command runs no program");
  if (!Asked.Options.Functions.empty())
    return checkNothingIsForProgram(
        Asked, "with `--function` the program is not run as a whole");
  return Error::success();
}

} // namespace irwhy::cli
