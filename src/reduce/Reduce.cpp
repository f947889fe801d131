// The order of a reduction. `explain` says what the fault is, an oracle for it
// guides the edits, and `explain` must then say the same of the result. If it
// does not, the oracle was fooled: the reduction goes back to the last specimen
// that both agree on, and from there asks both.

#include "reduce/Reduce.h"
#include "reduce/Reducer.h"
#include "reduce/Start.h"
#include "reduce/text/Outline.h"
#include "support/Files.h"
#include "support/Progress.h"
#include "support/Text.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Config/llvm-config.h"

using namespace llvm;
using namespace irwhy::reduce;

namespace irwhy {
namespace {

/// With nothing saved, and no command tried.
ExplainOptions quietly(ExplainOptions Options) {
  Options.SaveDirectory = Options.TestFile = "";
  Options.TriesCommands = false;
  return Options;
}

bool has(const Report &Judged, Code Kind) {
  return any_of(Judged.Findings,
                [&](const Finding &Each) { return Each.Kind == Kind; });
}

class Job {
public:
  Job(const InputFile &Input, const OptFlags &Flags,
      const ExplainOptions &Given, const ReduceOptions &Options)
      : Flags(Flags), Given(Given), Options(Options), Quiet(quietly(Given)),
        Asked{Input, Flags, Quiet, nullptr}, Output(Options.Output) {}

  Expected<Report> run();

private:
  /// Leaves it null if there is nothing to reduce.
  Error chooseOracle();
  std::string fileFor(const Specimen &Shown) const;
  Error write(const Specimen &Shown);
  Report judge(const InputFile &IR, const Specimen &Shown,
               ExplainOptions Chosen) const;
  Report judgeFile(const Specimen &Shown, const ExplainOptions &Chosen) const;
  Report judgeResult(const Specimen &Shown) const;
  bool agrees(const Report &Judged) const;
  std::optional<Specimen> lastAgreedOn(ArrayRef<Specimen> Milestones) const;
  Expected<Report> conclude(const Reducer &Done, Specimen Best, Report Judged);

  const OptFlags &Flags;
  const ExplainOptions &Given;
  const ReduceOptions &Options;
  const ExplainOptions Quiet;
  Case Asked;
  /// If the user has named none, it is empty until the first write().
  std::string Output;
  Pace Allowed;
  Report First;
  std::unique_ptr<Oracle> Fault;
};

Error Job::chooseOracle() {
  if (!Options.Script.empty()) {
    if (!Asked.Input.isValid())
      return make_error<InputError>(Asked.Input.Findings.front());
    First.Summary = {
        "inconclusive, because a script cannot say whose fault it is."};
    return makeScriptOracle(Flags, Quiet, Options.Script, Asked.inputText())
        .moveInto(Fault);
  }
  if (Error Failure = explain(Asked).moveInto(First))
    return Failure;
  if (!canBeReduced(First))
    return Error::success();
  if (First.Answer == Verdict::InputBug)
    Fault = makeMistakeOracle(Flags, Quiet, First);
  else if (First.Answer == Verdict::Miscompile &&
           (Given.Test.empty() || has(First, Code::UnusableTest)))
    Fault = makeMiscompileOracle(Flags, Quiet);
  else if (First.Answer == Verdict::Miscompile || has(First, Code::TestFails))
    Fault = makeTestOracle(Flags, Quiet);
  else
    Fault = makeFailureOracle(Flags, Quiet, First);
  return Error::success();
}

std::string Job::fileFor(const Specimen &Shown) const {
  std::string Text = "; RUN:";
  for (const std::string &Word : Fault->commandFor(Shown)) {
    // To lit, any other percent sign would start a substitution.
    std::string Quoted = printable(shellCommand({Word}));
    Text +=
        " " + (Word == FileInCommand ? Word : join(split(Quoted, '%'), "%%"));
  }
  for (const std::string &Line : Shown.Last.Remarks)
    if (!Line.empty())
      Text += "\n; " + Line;
  return Text + "\n\n" + StringRef(Shown.Text).trim('\n').str() + "\n";
}

Error Job::write(const Specimen &Shown) {
  if (Error Failure =
          Output.empty() ? writeNewFile(Given.SaveDirectory,
                                        fileStemOf(Asked.Input.Loaded->name()) +
                                            ".reduced",
                                        fileFor(Shown))
                               .moveInto(Output)
                         : writeFile(Output, fileFor(Shown)))
    return Failure;
  progress::setFarewell("the smallest file so far is " + Output);
  return Error::success();
}

Report Job::judge(const InputFile &IR, const Specimen &Shown,
                  ExplainOptions Chosen) const {
  if (!Options.Script.empty())
    return First;
  OptFlags Own = Flags;
  if (!Shown.Passes.empty())
    Own.Passes = Shown.Passes;
  if (!Fault->runsCommand()) {
    Chosen.Test.clear();
    Chosen.Functions.clear();
    // What is left of a program may never end, and need not be run.
    if (!Shown.Last.IsProgram)
      Chosen.Functions = {Shown.Last.Function.empty() ? "*"
                                                      : Shown.Last.Function};
  }
  return expectedToOptional(explain(IR, Own, Chosen)).value_or(Report());
}

/// As a user would, so that the findings have the file's own lines.
Report Job::judgeFile(const Specimen &Shown,
                      const ExplainOptions &Chosen) const {
  std::optional<InputFile> IR = Fault->load(fileFor(Shown), Output);
  return IR ? judge(*IR, Shown, Chosen) : Report();
}

Report Job::judgeResult(const Specimen &Shown) const {
  progress::show("checking the result");
  ExplainOptions Chosen = Quiet;
  Chosen.TestFile = Given.TestFile;
  Chosen.TriesCommands = !Allowed.isOver();
  return judgeFile(Shown, Chosen);
}

bool Job::agrees(const Report &Judged) const {
  return Fault->runsCommand() ||
         (Judged.Answer == First.Answer &&
          Judged.Findings.front().Kind == First.Findings.front().Kind &&
          (First.Answer == Verdict::InputBug ||
           Judged.Pass->Pass == First.Pass->Pass));
}

std::optional<Specimen> Job::lastAgreedOn(ArrayRef<Specimen> Milestones) const {
  // The original counts as the first.
  unsigned Count = bisect(0, Milestones.size(), [&](unsigned At) {
    return !agrees(judgeFile(Milestones[At - 1], Quiet));
  });
  return Count == 1 ? std::nullopt : std::optional(Milestones[Count - 2]);
}

Expected<Report> Job::conclude(const Reducer &Done, Specimen Best,
                               Report Judged) {
  if (!Fault->runsCommand() && agrees(Judged)) {
    size_t Lines = Best.Last.Remarks.size();
    Best.Last.Remarks = remarksOn(Judged);
    if (Best.Last.Remarks.size() != Lines)
      Judged = judgeResult(Best);
  }
  if (Error Failure = write(Best))
    return Failure;
  std::optional<InputFile> IR = Fault->read(Best.Text);
  if (!IR || !agrees(Judged))
    return Report{
        .Findings = First.Findings,
        .Summary = {"inconclusive, because the fault does not always show.",
                    Output + " is the last file on which it did."}};

  Reproducer Tried = Judged.Reproduce.value_or(Reproducer());
  Judged.Reproduce = {.SavedFile = "",
                      .Command = Fault->commandFor(Best),
                      .Remark = Tried.Remark.empty() ? "this command shows it"
                                : !Tried.Command.empty()
                                    ? Tried.Remark
                                    : Tried.Remark + "; irwhy ran this"};
  std::ranges::replace(Judged.Reproduce->Command, FileInCommand.str(),
                       (Output.starts_with('-') ? "./" : "") + Output);
  Judged.Reduced = {
      .File = Output,
      .Text = fileFor(Best),
      .InstructionsBefore = Asked.Input.Loaded->module().getInstructionCount(),
      .Instructions = IR->Loaded->module().getInstructionCount(),
      .Attempts = Done.attempts(),
      .IsComplete = Done.isComplete(),
      .Version = Flags.Opt ? Flags.Opt->version() : LLVM_VERSION_STRING};
  if (!Best.Passes.empty() && !Judged.Diff.empty())
    if (std::unique_ptr<LoadedModule> Later = Fault->optimize(*IR, Best.Passes))
      Judged.Reduced->Output = withoutComments(textFor(Flags, *Later));
  return Judged;
}

Expected<Report> Job::run() {
  if (Options.Seconds > 0)
    Allowed.Deadline = Pace::Clock::now() + std::chrono::milliseconds(
                                                int64_t(Options.Seconds * 1e3));
  if (Error Failure = chooseOracle())
    return Failure;
  if (!Fault) {
    First.Reproduce.reset();
    First.Summary.emplace_back(
        "so there is nothing to reduce, and no file was written.");
    return First;
  }
  // Two runs of a command may well use the same file.
  Allowed.Jobs = Options.Jobs           ? Options.Jobs
                 : Fault->runsCommand() ? 1
                                        : countCores();

  const Specimen Original = originalOf(Asked, First);
  std::optional<Specimen> Start = findStart(Asked, First, *Fault);
  if (!Start && Fault->runsCommand())
    return inputError(Code::UnusableTest,
                      "the command does not show the fault a second time",
                      "it must give the same answer each time");
  bool AsksOracle = bool(Start), AsksExplain = !Start;
  auto HasFault = [&](const InputFile &IR, Specimen &Tried) {
    if (AsksOracle && !Fault->shows(IR, Tried))
      return false;
    if (!AsksExplain)
      return true;
    Report Judged = judge(IR, Tried, Quiet);
    if (!agrees(Judged))
      return false;
    Tried.Last.Remarks = remarksOn(Judged);
    return true;
  };
  auto Keep = [&](const Specimen &Best) { return write(Best); };
  Reducer Work(*Fault, Allowed, Keep);
  for (Specimen From = Start.value_or(Original);;) {
    if (Error Failure = Work.run(From, HasFault))
      return Failure;
    Specimen Best = Work.milestones().back();
    Report Judged = judgeResult(Best);
    if (agrees(Judged))
      return conclude(Work, Best, std::move(Judged));
    std::optional<Specimen> Agreed = lastAgreedOn(Work.milestones());
    From = Agreed.value_or(Original);
    AsksOracle &= bool(Agreed);
    if (std::exchange(AsksExplain, true))
      return conclude(Work, From, judgeResult(From));
  }
}

} // namespace

bool canBeReduced(const Report &Explained) {
  return has(Explained, Code::TestFails) ||
         (Explained.Answer != Verdict::Ok &&
          Explained.Answer != Verdict::Inconclusive);
}

Expected<Report> reduceInput(const InputFile &Input, const OptFlags &Flags,
                             const ExplainOptions &Explaining,
                             const ReduceOptions &Options) {
  return Job(Input, Flags, Explaining, Options).run();
}

} // namespace irwhy
