// `--test`: bisects the pipeline with the user's own command. That shows where
// a program starts to fail and not whose fault it is, so no pass is accused.

#include "explain/ExplainContext.h"
#include "explain/TimedCommand.h"
#include "support/Files.h"
#include "support/Log.h"
#include "support/Progress.h"
#include "verdict/RunOracle.h"
#include "verdict/Suspects.h"
#include "verdict/Withhold.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace llvm;

namespace irwhy {
namespace {

/// A version ends with status 0 if the test passes on it, and otherwise with 1.
class TestExecutor final : public Executor {
public:
  explicit TestExecutor(const ExplainContext &Context)
      : Command(Context.Options.Test,
                fileStemOf(Context.source().name()) + ".ll",
                Context.Options.TestSeconds),
        Flags(Context.Flags) {}

  bool passes(StringRef IR) {
    progress::show("running the test");
    verbose::Question Logged("does the test pass?");
    bool Passes = Command.succeedsOn(IR);
    Logged.answer(Passes ? "yes" : "no");
    return Passes;
  }
  exec::Outcome run(const LoadedModule &IR, const RunRequest &) override {
    exec::Outcome Ended;
    Ended.Status = !passes(textFor(Flags, IR));
    return Ended;
  }
  bool checksProgram() const override { return false; }

  TimedCommand Command;

private:
  const OptFlags &Flags;
};

class UserTest {
public:
  explicit UserTest(const ExplainContext &Context)
      : Context(Context), Runner(Context),
        Oracle(Runner, Context.source(), exec::Outcome()) {}

  /// Says what makes the test useless, if anything does.
  std::optional<Finding> validate();
  Diagnosis search();
  std::optional<Workaround> findWorkaround(const Diagnosis &Found);
  bool passes(const Version &Tgt) { return Oracle.check(Tgt).holds(); }

private:
  bool passes(StringRef IR) { return Runner.passes(IR); }
  bool always(bool Expected, const Version &Tgt, unsigned Times) {
    return all_of(seq(Times),
                  [&](unsigned) { return passes(Tgt) == Expected; });
  }
  Finding unusable(const Twine &Message, const Twine &Help) const;
  Finding flaky(const Twine &On) const;

  const ExplainContext &Context;
  TestExecutor Runner;
  const TimedCommand &Test = Runner.Command;
  RunOracle Oracle;
};

Finding UserTest::unusable(const Twine &Message, const Twine &Help) const {
  return {.Kind = Code::UnusableTest,
          .Message = Message.str(),
          .Level = Severity::Warning,
          .Notes = Test.describeFailure(),
          .Help = Help.str()};
}

Finding UserTest::flaky(const Twine &On) const {
  return unusable("the test is flaky: it both passes and fails on " + On,
                  "make it deterministic, or have it run the program several "
                  "times and fail if any run does");
}

std::optional<Finding> UserTest::validate() {
  constexpr unsigned Repeats = 3;
  std::string Untouched = textAsGiven(Context.source());
  if (!passes(Untouched)) {
    if (!Test.couldRun())
      return unusable("the test could not be run",
                      "`{}` is made in the folder that TMPDIR names");
    if (Test.timedOut())
      return unusable("the test does not end on the untouched input",
                      "if it is only slow, raise `--max-test-time`");
    if (any_of(seq(Repeats), [&](unsigned) { return passes(Untouched); }))
      return flaky("the untouched input");
    return unusable("the test fails on the untouched input",
                    "it must exit 0 on IR that works. `{}` is a .ll file, "
                    "which the command should not optimize");
  }
  if (!all_of(seq(Repeats - 1), [&](unsigned) { return passes(Untouched); }))
    return flaky("the untouched input");
  if (const Version &Printed = Context.Passes->at(0); !passes(Printed))
    return passes(Printed) || !passes(Untouched)
               ? flaky("the input")
               : unusable("the test fails on the input as opt prints it, "
                          "before any pass",
                          "its tools must read that release's IR, and it must "
                          "not depend on how the file is formatted");
  const Version &End = Context.Passes->end();
  bool EndPasses = passes(End);
  if (!always(EndPasses, End, Repeats - 1))
    return flaky("the optimized output");
  if (EndPasses)
    return unusable(
        "the test passes on the optimized output too, so it does not tell the "
        "two apart",
        "it must exit with a nonzero status when the program goes wrong");
  return std::nullopt;
}

Diagnosis UserTest::search() {
  PassExecutions &Passes = *Context.Passes;
  Context.Options.SoFar->noteDifference("program", "fails the test");
  Boundary Found = findFirstRejected(Passes, Oracle, {Refinement::Fails});
  if (!always(true, Passes.at(Found.Steps - 1), 2) ||
      !always(false, Passes.at(Found.Steps), 2))
    return Diagnosis::inconclusive(Reason::UnusableTest,
                                   {flaky("the IR after one of the passes")});

  Diagnosis Result = confirmExecution(Context, Passes, Oracle, Found);
  Result.Diff =
      findChangeBy(Passes, Passes.at(Found.Steps).Made.Last, *Result.Pass);
  // The oracle knows only that the status differs.
  Result.Findings = {{.Kind = Code::TestFails,
                      .Message = "the test passes before " +
                                 Result.Pass->inWords() +
                                 ", and fails after it",
                      .Level = Severity::Warning,
                      .Where = locateCulprit(Context.source(), *Result.Pass),
                      .Notes = Test.describeFailure()}};
  Context.Options.SoFar->noteVerdict(Result);
  Result.Reproduce = reproduceOutput(Context, Passes, Found.Steps, Oracle,
                                     CommandEffect::FailsUserTest);
  if (std::optional<Suspects> Suspected =
          findSuspects(Passes, Context.source(), mayBeFalse,
                       [&](const Version &Tgt) { return passes(Tgt); }))
    Result.Findings.insert(Result.Findings.begin(),
                           std::move(Suspected->Problem));
  return Result;
}

std::optional<Workaround> UserTest::findWorkaround(const Diagnosis &Found) {
  if (!Found.Pass || Found.Pass->Function.empty() || Context.Flags.Opt)
    return std::nullopt;
  PassExecutions &Passes = *Context.Passes;
  std::vector Names = {Found.Pass->Function};
  if (!passes(withOptNone(Passes.input(), Names)
                  .optimized(Passes.text(), Passes.limits())))
    return std::nullopt;
  return Workaround{.OptNone = Names};
}

} // namespace

Diagnosis checkWithTest(ExplainContext &Context,
                        function_ref<Diagnosis()> Interpret) {
  UserTest Test(Context);
  std::optional<Finding> Useless = Test.validate();
  SaveAndRestore Restore(Context.PassesTest);
  if (!Useless)
    Context.PassesTest = [&](const Version &Tgt) { return Test.passes(Tgt); };
  Diagnosis Interpreted = Interpret();
  if (Useless && !Interpreted.findsFault())
    return Diagnosis::inconclusive(Reason::UnusableTest, {*Useless});
  if (Useless) {
    Interpreted.Findings.push_back(*Useless);
    return Interpreted;
  }
  Diagnosis Result =
      Interpreted.findsFault() ? std::move(Interpreted) : Test.search();
  Result.Avoided = Test.findWorkaround(Result);
  return Result;
}

} // namespace irwhy
