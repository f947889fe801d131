// LLVM's options are global, and cannot be unset. So each command is checked in
// a child, and the one that is reported in full is checked again here.

#include "cli/RunLines.h"
#include "cli/Diagnose.h"
#include "cli/Inputs.h"
#include "cli/Usage.h"
#include "finding/Archive.h"
#include "pipeline/OptProgram.h"
#include "pipeline/RefusedFlags.h"
#include "support/Progress.h"
#include "support/Text.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace irwhy {

static void listFields(CheckedRunLine &Checked, Archive &Field) {
  Field("verdict", Checked.Answer);
  Field("proved", Checked.IsProved);
  Field("message", Checked.Message);
}

} // namespace irwhy

namespace irwhy::cli {

static Diagnosis notChecked(const Twine &Why, const Twine &Help = "") {
  return Diagnosis::inconclusive(Reason::RunLineNotChecked,
                                 {{.Kind = Code::NotCompared,
                                   .Message = Why.str(),
                                   .Level = Severity::Warning,
                                   .Help = Help.str()}});
}

static bool loadsPlugin(StringRef Word) {
  return is_contained({"load", "load-pass-plugin"}, optionIn(Word));
}

/// Adds the flags of \p Command to the user's, which are in Invocation::Rest.
static Error addFlags(const ToolCommand &Command, StringRef File,
                      Invocation &Args) {
  bool HasPlugin = any_of(Args.Rest, loadsPlugin);
  if (Command.IsLlc)
    erase_if(Args.Rest, loadsPlugin);
  std::string Folder = sys::path::parent_path(File).str();
  for (ArrayRef Rest = Command.Flags; !Rest.empty();) {
    std::string Word = Rest.consume_front();
    if (loadsPlugin(Word) && !StringRef(Word).contains('=') && !Rest.empty())
      Word += "=" + Rest.consume_front();
    // A test is someone else's text, and a plugin has the user's rights.
    if (loadsPlugin(Word) || StringRef(Word).starts_with("%load")) {
      if (HasPlugin)
        continue;
      return badUsage("it loads a plugin, which irwhy does only if you name it",
                      "add `-load-pass-plugin=PATH`");
    }
    for (StringRef Name : {"%S", "%p"})
      Word = join(split(Word, Name), Folder.empty() ? "." : Folder);
    if (StringRef(Word).contains('%') && !onlyPrints(optionIn(Word), false))
      return badUsage("only lit knows what `" + Word + "` stands for",
                      "run the test under lit, with `irwhy wrap` as its opt");
    Args.Rest.push_back(std::move(Word));
  }
  return Error::success();
}

static Expected<Diagnosis> tryCommand(const ToolCommand &Command,
                                      StringRef File, Invocation &Args) {
  if (!Command.ReadsTest)
    return badUsage("its input is what another command has written",
                    "run the test under lit, with `irwhy wrap` as its opt");
  // With `wrap` the words are the user's own, and lit has filled them in.
  if (Args.takes(Group::Wrap))
    Args.Rest = Command.Flags;
  else if (Error Failure = addFlags(Command, File, Args))
    return Failure;
  Args.Command = &*find_if(allCommands(), [&](const CommandInfo &Each) {
    return Each.Name == (Command.IsLlc ? "codegen" : "explain");
  });
  if (Command.IsLlc && !Args.OptPath.empty())
    Args.LlcPath = toolBeside("llc", "opt", std::exchange(Args.OptPath, ""));
  // With none, opt only reads and writes. An old one names passes as flags.
  if (!Command.IsLlc && Args.OptPath.empty() &&
      none_of(Args.Rest, namesPipeline))
    Args.Rest.emplace_back("-passes=no-op-module");
  std::vector<std::string> Words = Args.Rest;
  Args.Rest.push_back(File.starts_with('-') ? ("./" + File).str() : File.str());

  if (Args.Options.Functions.empty())
    Args.Options.Functions = {"*"};
  Args.Options.AsksOnlyAboutPasses = true;
  Args.Options.ChecksCodeGen = Args.Options.ChecksCodeGen.value_or(false);
  Expected<OptFlags> Flags = prepareOptions(Args);
  if (!Flags)
    return Flags.takeError();
  Expected<InputFile> Input = loadProgram(*Flags, Args);
  if (!Input)
    return Input.takeError();
  Expected<Diagnosis> Result = diagnoseInput(*Input, *Flags, Args, [&] {
    return explain(*Input, *Flags, Args.Options);
  });
  if (Result && canBeReduced(*Result)) {
    Result->ToReduce = {Args.Program, "reduce", Args.Rest.back(),
                        "--function=*"};
    if (Command.IsLlc)
      Result->ToReduce.push_back("--llc=" +
                                 Args.Options.OnlyCodeGen->Program.name());
    else if (!Args.OptPath.empty())
      Result->ToReduce.push_back("--opt=" + Args.OptPath);
    append_range(Result->ToReduce, Words);
  }
  return Result;
}

static Diagnosis diagnoseCommand(const ToolCommand &Command, StringRef File,
                                 Invocation Args) {
  Expected<Diagnosis> Result = tryCommand(Command, File, Args);
  if (Result)
    return std::move(*Result);
  Finding Problem = findingOf(Result.takeError());
  return notChecked(Problem.Message, Problem.Help);
}

static CheckedRunLine verdictOf(const Diagnosis &Result) {
  return {.Answer = Result.verdict(),
          .IsProved =
              Result.is(Verdict::Ok) && Result.evidence() == Evidence::Proved,
          .Message = Result.is(Verdict::Ok) || Result.Findings.empty()
                         ? ""
                         : Result.Findings.front().Message};
}

void sendVerdictOf(const ToolCommand &Command, StringRef File,
                   const Invocation &Args, raw_ostream &Output) {
  Invocation Quiet = Args;
  Quiet.Options.SoFar = std::make_shared<Settled>();
  Quiet.Options.SaveDirectory.clear();
  Quiet.Options.TriesCommands = false;
  send(verdictOf(diagnoseCommand(Command, File, std::move(Quiet))), Output);
}

CheckedRunLine receiveVerdict(const ChildResult &Ended) {
  return receive<CheckedRunLine>(Ended.Output)
      .value_or(CheckedRunLine{.Message = "the process for it " +
                                          Ended.describeEnd()});
}

Error checkUsageOfRunLines(const OptFlags &Given, const Invocation &Args) {
  if (Given.Files.empty())
    return badUsage("no file was given",
                    "name a lit test, or a folder of them");
  auto Named = find_if(Args.Rest, namesPipeline);
  StringRef Word = Named != Args.Rest.end()  ? StringRef(*Named)
                   : !Given.Printing.empty() ? StringRef(Given.Printing.front())
                   : !Args.Html.empty()      ? "--html"
                   : !Args.Options.Test.empty()     ? "--test"
                   : !Args.Options.TestFile.empty() ? "--emit-test"
                                                    : "";
  if (!Word.empty())
    return badUsage("`" + Word +
                        "` is for one pipeline, and `--run-lines` takes "
                        "one from each line",
                    "leave out one of the two");
  return checkNothingIsForProgram(
      Args, "with `--run-lines` no program is run as a whole");
}

Expected<Diagnosis> checkRunLines(StringRef File, const OptFlags &Given,
                                  const Invocation &Typed) {
  if (File == "-")
    return badUsage("`--run-lines` reads its file once for each line",
                    "save the test, and name it");
  Expected<SavedFile> Test = readSavedFile(File);
  if (!Test)
    return Test.takeError();
  std::vector<ToolCommand> Commands = listToolCommands(Test->Contents);
  if (Commands.empty())
    return notChecked(File + " has no `RUN:` line that calls opt or llc, and "
                             "is meant to succeed");
  Invocation Args = Typed;
  Args.Rest = Given.Others;

  std::vector<CheckedRunLine> All;
  std::optional<Diagnosis> Result;
  auto Rank = [](const CheckedRunLine &Each) {
    return std::pair(find(allVerdicts(), Each.Answer), Each.IsProved);
  };
  for (const ToolCommand &Each : Commands) {
    progress::show("checking line " + Twine(Each.Line));
    // If it is the only one, it is sure to be the one that is reported.
    if (Commands.size() == 1) {
      All.push_back(
          verdictOf(Result.emplace(diagnoseCommand(Each, File, Args))));
    } else {
      Expected<ChildResult> Ended =
          runInChild({UINT64_MAX, 0}, [&](raw_ostream &Output) {
            sendVerdictOf(Each, File, Args, Output);
          });
      if (!Ended)
        return Ended.takeError();
      All.push_back(receiveVerdict(*Ended));
    }
    All.back().Line = Each.Line;
    All.back().Command =
        (Each.IsLlc ? "llc " : "opt ") + shellCommand(Each.Flags);
  }

  auto Worst = std::ranges::min_element(All, {}, Rank);
  if (!Result)
    Result = diagnoseCommand(Commands[Worst - All.begin()], File, Args);
  if (Result->is(Verdict::Ok) && Worst->Answer != Verdict::Ok)
    Result = notChecked(Worst->Message);
  std::rotate(All.begin(), Worst, Worst + 1);
  Result->RunLines = std::move(All);
  return std::move(*Result);
}

} // namespace irwhy::cli
