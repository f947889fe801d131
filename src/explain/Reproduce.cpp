// Each command is tried with the real `opt`, on its standard input. Only then
// is anything saved, so an interrupted search leaves no file.

#include "explain/Case.h"
#include "pipeline/OptProgram.h"
#include "pipeline/PassText.h"
#include "support/Files.h"
#include "support/Progress.h"
#include "support/Text.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace irwhy {
namespace {

/// Saves \p Text under a name that holds nothing else.
Expected<std::string> save(const Case &Asked, StringRef Role, StringRef Text) {
  std::string Path = unusedPath(
      Asked.Options.SaveDirectory,
      fileStemOf(Asked.Input.Loaded->name()) + "." + safeFileName(Role), Text);
  if (!sys::fs::exists(Path))
    if (Error Failure = writeFile(Path, Text))
      return Failure;
  return Path;
}

class CommandSearch {
public:
  CommandSearch(const Case &Asked, const Symptom &Fault, std::string Opt)
      : Asked(Asked), Fault(Fault), Opt(std::move(Opt)) {}

  /// The first of \p Pipelines that shows the fault on \p IR, with no input
  /// named.
  std::vector<std::string> find(ArrayRef<std::vector<std::string>> Pipelines,
                                StringRef IR, double TimeFactor) const {
    ChildLimits Limits = Asked.Passes->limits();
    Limits.CpuSeconds *= TimeFactor;
    for (const std::vector<std::string> &Passes : Pipelines) {
      std::vector<std::string> Command = {Opt};
      append_range(Command, concat<const std::string>(Asked.Flags.Others,
                                                      Passes, Fault.Flags));
      // What a pass prints must not mix with the IR.
      std::vector<std::string> Tried = Command;
      if (is_contained(Fault.Flags, "-S"))
        Tried.push_back(("-o=" + ProgramOutputPath).str());
      auto Result = expectedToOptional(runProgram(Limits, Tried, IR));
      if (Result && Fault.IsShownBy(*Result))
        return Command;
    }
    return {};
  }

private:
  const Case &Asked;
  const Symptom &Fault;
  std::string Opt;
};

} // namespace

static Reproducer findCommand(const Case &Asked, const Step &Which,
                              const Symptom &Fault) {
  progress::show("trying a command that reproduces it");
  Snapshot Before = Asked.after(Which.Index);
  if (!Before.IR)
    return {"", {}, "the pipeline did not reach that pass a second time"};
  std::string Text = textFor(Asked.Flags, *Before.IR);
  std::string Input = Asked.inputText();

  Reproducer Result{
      "", {}, "LLVM 22's opt is not installed, so no command was tried"};
  bool &FailsAlone = Result.FailsAlone;
  if (std::optional<std::string> Opt =
          Asked.Flags.Opt ? Asked.Flags.Opt->path() : findOwnOpt()) {
    CommandSearch Search(Asked, Fault, *Opt);
    std::vector<std::vector<std::string>> Alone;
    for (const std::string &Passes : Asked.Passes->waysToRunAlone(Which))
      Alone.push_back(pipelineWords(Passes));
    Result.Command = Search.find(Alone, Text, 1);
    FailsAlone = !Result.Command.empty();
    std::vector<std::string> All = pipelineWords(Asked.Passes->text()),
                             Limited = All;
    Limited.push_back("-opt-bisect-limit=" + utostr(Which.BisectLimit));
    if (!Asked.Flags.Opt)
      Limited.emplace_back("-opt-bisect-verbose=false");
    if (!FailsAlone)
      Result.Command = Search.find({Limited, All}, Input, 2);
    Result.Remark =
        Result.Command.empty()
            ? "no plain opt command was found that shows it"
            : formatv("{0}this command {1}",
                      FailsAlone ? ""
                                 : "the pass needs the pipeline before it; ",
                      Fault.Effect)
                  .str();
  }

  if (Asked.Options.SaveDirectory.empty())
    return Result;
  std::string Role = "before-" + Asked.Passes->identify(Which).Pass;
  Error Failure = save(Asked, Role, Text).moveInto(Result.SavedFile);
  std::string File =
      FailsAlone ? Result.SavedFile : Asked.Input.PathForOpt.value_or("");
  if (!Failure && File.empty() && !Result.Command.empty())
    Failure = save(Asked, "input", Input).moveInto(File);
  if (Failure) {
    Result.Command.clear();
    Result.Remark = "the IR could not be saved (" +
                    toString(std::move(Failure)) +
                    "); choose another place with `--save-dir`";
  } else if (!Result.Command.empty()) {
    Result.Command.push_back(File.starts_with('-') ? "./" + File : File);
  }
  return Result;
}

Reproducer reproduce(const Case &Asked, const Step &Which,
                     const Symptom &Fault) {
  Reproducer Result;
  if (Asked.Options.TriesCommands || Asked.Passes->mayHideNesting())
    Result = findCommand(Asked, Which, Fault);
  Result.Of = Which;
  return Result;
}

} // namespace irwhy
