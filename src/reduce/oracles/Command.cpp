// The user's own command decides: a test that the passes make fail, or a script
// that knows the fault.

#include "explain/ExplainContext.h"
#include "explain/TimedCommand.h"
#include "reduce/Oracle.h"
#include "support/Shell.h"
#include "support/Text.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Program.h"

using namespace llvm;

namespace irwhy::reduce {
namespace {

class CommandOracle : public Oracle {
public:
  CommandOracle(const OptFlags &Flags, const ExplainOptions &Options,
                std::string Command)
      : Oracle(Flags, Options),
        Command(std::move(Command), "reduced.ll", Options.TestSeconds) {}

  bool runsCommand() const override { return true; }

  TimedCommand Command;
};

class TestOracle final : public CommandOracle {
public:
  using CommandOracle::CommandOracle;

  bool shows(const InputFile &IR, TestCase &Tried) override;
  Observations observe(const InputFile &IR, const TestCase &Shown) override {
    return observeProgram(IR, Shown);
  }
  std::vector<std::string> commandFor(const TestCase &Shown) const override {
    return optCommand(Shown.Passes, {"-S"});
  }

private:
  bool hasMistake(const InputFile &IR, LastFailure &Last) const;
};

/// A test cannot tell a miscompile from a mistake that an edit has made. The
/// interpreter can, as far as it gets.
bool TestOracle::hasMistake(const InputFile &IR, LastFailure &Last) const {
  exec::Outcome Run =
      examineAsGiven(*IR.Loaded, Options, limitedRun(Last.Steps));
  Last.Steps = Run.Steps + 1;
  return Run.How == exec::Outcome::Ending::Undefined;
}

bool TestOracle::shows(const InputFile &IR, TestCase &Tried) {
  if (hasMistake(IR, Tried.Last))
    return false;
  std::unique_ptr<LoadedModule> Tgt = optimize(IR, Tried.Passes);
  if (!Tgt || !Command.succeedsOn(Tried.Text) ||
      Command.succeedsOn(textFor(Flags, *Tgt)) || !Command.couldRun())
    return false;
  Tried.Last.Remarks = {
      "this test passes on the file, and fails on what the command prints:",
      "  " + printable(Options.Test)};
  return true;
}

class ScriptOracle final : public CommandOracle {
public:
  ScriptOracle(const OptFlags &Flags, const ExplainOptions &Options,
               const std::string &Script)
      : CommandOracle(Flags, Options,
                      shellCommand({Script}) + " " + FilePlaceholder.str()),
        Script(Script) {}

  bool shows(const InputFile &, TestCase &Tried) override {
    return Command.succeedsOn(Tried.Text);
  }
  std::vector<std::string> commandFor(const TestCase &) const override {
    return {Script, FileInCommand.str()};
  }

private:
  std::string Script;
};

} // namespace

std::unique_ptr<Oracle> makeTestOracle(const OptFlags &Flags,
                                       const ExplainOptions &Options) {
  return std::make_unique<TestOracle>(Flags, Options, Options.Test);
}

Expected<std::unique_ptr<Oracle>>
makeScriptOracle(const OptFlags &Flags, const ExplainOptions &Options,
                 StringRef Script, StringRef Untouched) {
  // The shell would look for a bare name along the PATH only.
  std::string Path =
      (!Script.contains('/') && sys::fs::exists(Script) ? "./" + Script
                                                        : Script)
          .str();
  ErrorOr<std::string> Found = sys::findProgramByName(Path);
  if (!Found || !sys::fs::can_execute(*Found))
    return badUsage("`--interesting` names " + Script +
                        ", which is no program that can be run",
                    sys::fs::is_regular_file(Script)
                        ? "allow it with `chmod +x`"
                        : "give the path of a script, with no arguments");
  auto Scripted = std::make_unique<ScriptOracle>(Flags, Options, Path);
  bool First = Scripted->Command.succeedsOn(Untouched);
  if (First && Scripted->Command.succeedsOn(Untouched))
    return Scripted;
  Finding Problem{
      .Kind = Code::UnusableTest,
      .Message = First ? "the script is flaky: it both succeeds and fails on "
                         "the untouched input"
                       : "the script fails on the untouched input",
      .Notes = Scripted->Command.describeFailure(),
      .Help = "it gets the path of a .ll file as its argument, and must exit 0 "
              "if that file has the fault"};
  return make_error<InputError>(Problem);
}

} // namespace irwhy::reduce
