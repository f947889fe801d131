// Each command is tried with the real `opt`, on its standard input. Only then
// is anything saved, so an interrupted search leaves no file.

#include "explain/ExplainContext.h"
#include "ir/Print.h"
#include "pipeline/OptProgram.h"
#include "pipeline/PassText.h"
#include "support/Files.h"
#include "support/Log.h"
#include "support/Progress.h"
#include "support/Text.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace irwhy {
namespace {

class CommandSearch {
public:
  CommandSearch(const ExplainContext &Context, PassExecutions &Passes,
                unsigned NumPasses, const CommandCheck &Check)
      : Context(Context), Passes(Passes), Before(Passes.at(NumPasses - 1)),
        Which(Passes.at(NumPasses).Made.Last),
        OfFile(Passes.pipeline(Which.File)), Check(Check) {}

  Reproducer run();

private:
  std::vector<std::string> find(const std::string &Opt,
                                ArrayRef<std::vector<std::string>> Pipelines,
                                StringRef IR, double TimeFactor) const;
  Expected<std::string> save(StringRef Role, StringRef Text) const;

  const ExplainContext &Context;
  PassExecutions &Passes;
  const Version &Before;
  const PassId &Which;
  Pipeline &OfFile;
  const CommandCheck &Check;
};

/// The first of \p Pipelines that shows the fault on \p IR, with no input
/// named.
std::vector<std::string>
CommandSearch::find(const std::string &Opt,
                    ArrayRef<std::vector<std::string>> Pipelines, StringRef IR,
                    double TimeFactor) const {
  ChildLimits Limits = OfFile.limits();
  Limits.CpuSeconds *= TimeFactor;
  for (const std::vector<std::string> &Words : Pipelines) {
    std::vector<std::string> Command = {Opt};
    append_range(Command, concat<const std::string>(Context.Flags.Others, Words,
                                                    Check.Flags));
    // What a pass prints must not mix with the IR.
    std::vector<std::string> Tried = Command;
    if (is_contained(Check.Flags, "-S"))
      Tried.push_back(("-o=" + ProgramOutputPath).str());
    auto Result = expectedToOptional(runProgram(Limits, Tried, IR));
    if (Result && Check.IsShownBy(*Result))
      return Command;
  }
  return {};
}

Expected<std::string> CommandSearch::save(StringRef Role,
                                          StringRef Text) const {
  return saveIR(Context.Options, Passes.file(Which.File).name(), Role, Text);
}

Reproducer CommandSearch::run() {
  using enum Reproducer::Kind;
  progress::show("trying a command that reproduces it");
  const OptFlags &Flags = Context.Flags;
  std::unique_ptr<LoadedModule> IR = Before.loadFile(Which.File);
  if (!IR)
    return {PassNotReached};
  std::string Text = textFor(Flags, *IR),
              Input = textAsGiven(Passes.file(Which.File)),
              Pass = Passes.identify(Which).Pass;

  Reproducer Result{
      .What = NoOptInstalled, .Effect = Check.Effect, .Pass = Pass};
  bool FailsAlone = false;
  if (std::optional<std::string> Opt =
          Flags.Opt ? Flags.Opt->path() : findOwnTool("opt")) {
    std::vector<std::vector<std::string>> Alone;
    for (const std::string &Way : OfFile.waysToRunAlone(Which))
      Alone.push_back(pipelineWords(Way));
    Result.Command = find(*Opt, Alone, Text, 1);
    FailsAlone = !Result.Command.empty();

    std::vector<std::string> All = pipelineWords(Passes.text()), Limited = All;
    Limited.push_back("-opt-bisect-limit=" + utostr(Which.BisectLimit));
    if (!Flags.Opt)
      Limited.emplace_back("-opt-bisect-verbose=false");
    if (!FailsAlone)
      Result.Command = find(*Opt, {Limited, All}, Input, 2);
    Result.What = FailsAlone               ? PassAlone
                  : Result.Command.empty() ? NotFound
                                           : WholePipeline;
  }

  if (Context.Options.SaveDirectory.empty())
    return Result;
  Error Failure = save("before-" + Pass, Text).moveInto(Result.SavedFile);
  std::string File = FailsAlone ? Result.SavedFile
                     : Passes.hasUsersFiles()
                         ? Context.Input.PathForOpt.value_or("")
                         : "";
  if (!Failure && File.empty() && !Result.Command.empty())
    Failure = save("input", Input).moveInto(File);
  if (Failure) {
    Result.Command.clear();
    Result.What = NotSaved;
    Result.SaveError = toString(std::move(Failure));
  } else if (!Result.Command.empty()) {
    Result.Command.push_back(File.starts_with('-') ? "./" + File : File);
  }
  return Result;
}

} // namespace

Expected<std::string> saveIR(const ExplainOptions &Options, StringRef Stem,
                             StringRef Role, StringRef Text) {
  std::string Name = fileStemOf(Stem) + "." + safeFileName(Role);
  if (std::optional<std::string> Same =
          findFileWith(Options.SaveDirectory, Name, Text))
    return *Same;
  return writeNewFile(Options.SaveDirectory, Name, Text);
}

Reproducer reproduce(const ExplainContext &Context, PassExecutions &Passes,
                     unsigned NumPasses, const CommandCheck &Check) {
  Reproducer Result;
  if (Context.Options.TriesCommands) {
    verbose::Question Logged("does a plain opt command show it?");
    Result = CommandSearch(Context, Passes, NumPasses, Check).run();
    Logged.answer(Result.Command.empty() ? "no" : "yes");
  }
  Result.Of = Passes.at(NumPasses).Made.Last;
  return Result;
}

Reproducer reproduceOutput(const ExplainContext &Context,
                           PassExecutions &Passes, unsigned NumPasses,
                           RefinementOracle &Oracle, CommandEffect Effect) {
  auto IsRejected = [&](const ChildResult &Opt) {
    std::unique_ptr<LoadedModule> IR =
        Opt.succeeded() ? readOutput(Context.Flags, Opt.Output) : nullptr;
    if (!IR)
      return false;
    // Several files are linked as bitcode.
    return Oracle
        .check(Passes.at(NumPasses - 1)
                   .with(Passes.at(NumPasses).Made.Last.File,
                         Context.Flags.Opt ? Opt.Output
                                           : moduleBitcode(IR->module())))
        .fails();
  };
  return reproduce(Context, Passes, NumPasses, {IsRejected, Effect, {"-S"}});
}

} // namespace irwhy
