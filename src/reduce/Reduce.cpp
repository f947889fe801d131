// The order of a reduction. `explain` says what the fault is, an oracle for it
// guides the edits, and `explain` must then say the same of the result. If it
// does not, the oracle was fooled: the reduction goes back to the last test
// case that both agree on, and from there asks both.

#include "reduce/Reduce.h"
#include "explain/codegen/CodeGen.h"
#include "reduce/Reducer.h"
#include "reduce/RegressionTest.h"
#include "reduce/Start.h"
#include "reduce/text/Outline.h"
#include "support/Files.h"
#include "support/Progress.h"
#include "support/Stop.h"
#include "support/Text.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Config/llvm-config.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace llvm;
using namespace irwhy::reduce;

namespace irwhy {
namespace {

/// With nothing saved, and no command tried.
ExplainOptions quietly(ExplainOptions Options) {
  Options.SaveDirectory = Options.TestFile = "";
  Options.TriesCommands = Options.ShowsWarnings = false;
  // What is settled of a test case says nothing of the user's file.
  Options.SoFar = std::make_shared<Settled>();
  return Options;
}

/// For a test case that `explain` cannot even take.
Diagnosis notRepeated() {
  return Diagnosis::inconclusive(Reason::NotRepeatable, {});
}

class Job {
public:
  Job(const InputFile &Input, const OptFlags &Flags,
      const ExplainOptions &Given, const ReduceOptions &Options)
      : Flags(Flags), Given(Given), Options(Options), Quiet(quietly(Given)),
        Context{Input, Flags, Quiet}, Output(Options.Output) {}

  Expected<Diagnosis> run();

private:
  /// Leaves it null if there is nothing to reduce.
  Error chooseOracle();
  Expected<Diagnosis> reduceAfterPasses();
  std::string fileFor(const TestCase &Shown) const;
  Expected<Reduction> write(const TestCase &Shown, uint64_t Instructions,
                            uint64_t Attempts);
  Diagnosis explainTestCase(const InputFile &IR, const TestCase &Shown,
                            ExplainOptions Chosen) const;
  Diagnosis explainAsFile(const TestCase &Shown,
                          const ExplainOptions &Chosen) const;
  Diagnosis explainResult(const TestCase &Shown) const;
  bool agrees(const Diagnosis &Explained) const;
  std::optional<TestCase> lastAgreedOn(ArrayRef<TestCase> Milestones) const;
  Expected<Diagnosis> conclude(const Reducer &Done, TestCase Best,
                               Diagnosis Explained);

  const OptFlags &Flags;
  const ExplainOptions &Given;
  const ReduceOptions &Options;
  ExplainOptions Quiet;
  ExplainContext Context;
  /// If the user has named none, it is empty until the first write().
  std::string Output;
  JobLimits Allowed;
  /// The verdict on the user's file. A script gives none.
  Diagnosis First = Diagnosis::inconclusive(Reason::OnlyScriptDecides, {});
  std::unique_ptr<Oracle> Fault;
  /// What opt or llc makes of the result, where that is what is wrong.
  std::string WrongOutput;
};

Error Job::chooseOracle() {
  if (!Options.Script.empty()) {
    if (!Context.Input.isValid())
      return make_error<InputError>(Context.Input.Findings.front());
    return makeScriptOracle(Flags, Quiet, Options.Script,
                            textAsGiven(Context.source()))
        .moveInto(Fault);
  }
  if (SaveAndRestore OfUsersFile(Quiet.SoFar, Given.SoFar);
      Error Failure = explain(Context).moveInto(First))
    return Failure;
  Diagnosis WithoutCommand = First;
  WithoutCommand.Reproduce.reset();
  Given.SoFar->noteAnswer(WithoutCommand);
  if (!canBeReduced(First) || First.FollowsPasses)
    return Error::success();
  Quiet.ChecksCodeGen = false;
  if (First.InCodeGen)
    return makeCodeGenOracle(Flags, Quiet, First, Context.source().module())
        .moveInto(Fault);
  if (First.is(Verdict::InputBug))
    Fault = makeMistakeOracle(Flags, Quiet, First);
  else if (First.is(Verdict::Miscompile) &&
           (Given.Test.empty() || First.has(Code::UnusableTest)))
    Fault = makeMiscompileOracle(Flags, Quiet);
  else if (First.is(Verdict::Miscompile) || First.has(Code::TestFails))
    Fault = makeTestOracle(Flags, Quiet);
  else
    Fault = makeFailureOracle(Flags, Quiet, First);
  return Error::success();
}

/// The fault is in the code generator, so the passes have done their part.
Expected<Diagnosis> Job::reduceAfterPasses() {
  Expected<ExplainOptions> ForLlc = optionsAfterPasses(Context);
  if (!ForLlc)
    return ForLlc.takeError();
  std::optional<InputFile> Optimized =
      loadAfterPasses(Context, Context.source().name());
  if (!Optimized)
    return notRepeated();
  ExplainOptions Chosen = Given;
  Chosen.OnlyCodeGen = std::move(ForLlc->OnlyCodeGen);
  Chosen.Functions = std::move(ForLlc->Functions);
  return Job(*Optimized, Flags, Chosen, Options).run();
}

std::string Job::fileFor(const TestCase &Shown) const {
  std::string Text = runLine(Fault->commandFor(Shown), !WrongOutput.empty());
  for (const std::string &Line : Shown.Last.Remarks)
    if (!Line.empty())
      Text += "\n; " + Line;
  return Text + "\n\n" + StringRef(Shown.Text).trim('\n').str() + "\n" +
         (WrongOutput.empty() ? "" : "\n" + wrongLines(WrongOutput));
}

Expected<Reduction> Job::write(const TestCase &Shown, uint64_t Instructions,
                               uint64_t Attempts) {
  // A stop must describe the file as it is.
  stop::Deferred UntilNoted;
  std::string Text = fileFor(Shown);
  if (Error Failure =
          Output.empty()
              ? writeNewFile(
                    Given.SaveDirectory,
                    fileStemOf(Context.Input.Loaded->name()) + ".reduced", Text)
                    .moveInto(Output)
              : writeFile(Output, Text))
    return Failure;
  Reduction Written = {
      .File = Output,
      .Text = std::move(Text),
      .InstructionsBefore =
          Context.Input.Loaded->module().getInstructionCount(),
      .Instructions = Instructions,
      .Attempts = Attempts,
      .IsComplete = false,
      .Version = Given.OnlyCodeGen ? Given.OnlyCodeGen->Program.version().Whole
                 : Flags.Opt       ? Flags.Opt->version()
                                   : LLVM_VERSION_STRING};
  Given.SoFar->noteReduction(Written);
  return Written;
}

Diagnosis Job::explainTestCase(const InputFile &IR, const TestCase &Shown,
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
  return expectedToOptional(explain(IR, Own, Chosen)).value_or(notRepeated());
}

/// As a user would, so that the findings have the file's own lines.
Diagnosis Job::explainAsFile(const TestCase &Shown,
                             const ExplainOptions &Chosen) const {
  std::optional<InputFile> IR = Fault->load(fileFor(Shown), Output);
  return IR ? explainTestCase(*IR, Shown, Chosen) : notRepeated();
}

Diagnosis Job::explainResult(const TestCase &Shown) const {
  progress::show("checking the result");
  ExplainOptions Chosen = Quiet;
  Chosen.TestFile = Given.TestFile;
  Chosen.TriesCommands = !Allowed.isOver();
  return explainAsFile(Shown, Chosen);
}

bool Job::agrees(const Diagnosis &Explained) const {
  return Fault->runsCommand() ||
         (Explained.verdict() == First.verdict() &&
          Explained.Findings.front().Kind == First.Findings.front().Kind &&
          (First.is(Verdict::InputBug) ||
           Explained.Pass->Pass == First.Pass->Pass));
}

std::optional<TestCase> Job::lastAgreedOn(ArrayRef<TestCase> Milestones) const {
  // The original counts as the first.
  unsigned Count = bisect(0, Milestones.size(), [&](unsigned At) {
    return !agrees(explainAsFile(Milestones[At - 1], Quiet));
  });
  return Count == 1 ? std::nullopt : std::optional(Milestones[Count - 2]);
}

Expected<Diagnosis> Job::conclude(const Reducer &Done, TestCase Best,
                                  Diagnosis Explained) {
  if (!Fault->runsCommand() && agrees(Explained)) {
    size_t Lines = Best.Last.Remarks.size();
    Best.Last.Remarks = remarksOn(Explained);
    if (Best.Last.Remarks.size() != Lines)
      Explained = explainResult(Best);
  }
  std::optional<InputFile> IR = Fault->read(Best.Text);
  if (IR && !Best.Passes.empty() && !Explained.Diff.empty())
    if (std::unique_ptr<LoadedModule> Tgt = Fault->optimize(*IR, Best.Passes))
      WrongOutput = withoutComments(textFor(Flags, *Tgt));
  std::string Optimized = WrongOutput;
  if (Explained.InCodeGen && Explained.is(Verdict::Miscompile))
    WrongOutput = Given.OnlyCodeGen->Program
                      .run(Given.OnlyCodeGen->Flags, Best.Text,
                           {Given.Passes.MemoryBytes, 0})
                      .Output;
  Expected<Reduction> Written =
      write(Best, IR ? IR->Loaded->module().getInstructionCount() : 0,
            Done.attempts());
  if (!Written)
    return Written.takeError();
  if (!IR || !agrees(Explained))
    return Diagnosis::inconclusive(Reason::NotRepeatable, First.Findings,
                                   Output);

  // A pass must not crash on any valid IR, so edits are free to add undefined
  // behaviour. That is no mistake of the user's.
  if (Explained.accuses())
    Explained.Findings.erase(
        remove_if(drop_begin(Explained.Findings),
                  [&](const Finding &Each) { return !First.has(Each.Kind); }),
        Explained.Findings.end());
  if (!Explained.Reproduce)
    Explained.Reproduce.emplace();
  Explained.Reproduce->SavedFile.clear();
  if (Explained.InCodeGen && Explained.is(Verdict::Miscompile))
    Explained.Reproduce = {.What = Reproducer::Kind::PassAlone,
                           .Effect = CommandEffect::WrongAssembly};
  Explained.Reproduce->Command = Fault->commandFor(Best);
  std::ranges::replace(Explained.Reproduce->Command, FileInCommand.str(),
                       (Output.starts_with('-') ? "./" : "") + Output);
  Explained.Reduced = std::move(*Written);
  Explained.Reduced->IsComplete = Done.isComplete();
  Explained.Reduced->Output = std::move(Optimized);
  OptFlags Own = Flags;
  if (!Best.Passes.empty())
    Own.Passes = Best.Passes;
  if (Error Failure = collectOptOutput(*IR, Own, Given.Passes)
                          .moveInto(Explained.OptOutput))
    return Failure;
  return Explained;
}

Expected<Diagnosis> Job::run() {
  // At `--max-time` nothing more can be checked, so the edits end before that.
  if (auto End = stop::deadline(); End != stop::Clock::time_point::max())
    Allowed.Deadline = End - ((End - stop::Clock::now()) / 10);
  if (Error Failure = chooseOracle())
    return Failure;
  if (First.FollowsPasses && First.accuses())
    return reduceAfterPasses();
  if (!Fault) {
    First.Reproduce.reset();
    First.HasNothingToReduce = true;
    return First;
  }
  // Two runs of a command may well use the same file.
  Allowed.Jobs = Options.Jobs           ? Options.Jobs
                 : Fault->runsCommand() ? 1
                                        : countCores();

  const TestCase Original = originalOf(Context, First);
  std::optional<TestCase> Start = findStart(Context, First, *Fault);
  if (!Start && Fault->runsCommand())
    return inputError(Code::UnusableTest,
                      "the command does not show the fault a second time",
                      "it must give the same answer each time");
  bool AsksOracle = bool(Start), AsksExplain = !Start;
  auto HasFault = [&](const InputFile &IR, TestCase &Tried) {
    if (AsksOracle && !Fault->shows(IR, Tried))
      return false;
    if (!AsksExplain)
      return true;
    Diagnosis Explained = explainTestCase(IR, Tried, Quiet);
    if (!agrees(Explained))
      return false;
    Tried.Last.Remarks = remarksOn(Explained);
    return true;
  };
  auto Keep = [&](const Reducer &Work) {
    return write(Work.milestones().back(), Work.instructions(), Work.attempts())
        .takeError();
  };
  Reducer Work(*Fault, Allowed, Keep);
  for (TestCase From = Start.value_or(Original);;) {
    if (Error Failure = Work.run(From, HasFault))
      return Failure;
    TestCase Best = Work.milestones().back();
    Diagnosis Explained = explainResult(Best);
    if (agrees(Explained))
      return conclude(Work, Best, std::move(Explained));
    std::optional<TestCase> Agreed = lastAgreedOn(Work.milestones());
    From = Agreed.value_or(Original);
    AsksOracle &= bool(Agreed);
    if (std::exchange(AsksExplain, true))
      return conclude(Work, From, explainResult(From));
  }
}

} // namespace

bool canBeReduced(const Diagnosis &Explained) {
  return Explained.has(Code::TestFails) || Explained.findsFault();
}

Expected<Diagnosis> reduceInput(const InputFile &Input, const OptFlags &Flags,
                                const ExplainOptions &Explaining,
                                const ReduceOptions &Options) {
  return Job(Input, Flags, Explaining, Options).run();
}

} // namespace irwhy
