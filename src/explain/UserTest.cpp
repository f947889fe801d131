// Judges the pipeline by the user's own command. That shows where a program
// starts to fail and not whose fault it is, so no pass is accused.

#include "explain/Case.h"
#include "explain/TimedCommand.h"
#include "support/Files.h"
#include "support/Progress.h"

using namespace llvm;

namespace irwhy {
namespace {

class UserTest {
public:
  UserTest(const Case &Asked, const PipelineRun &Whole)
      : Asked(Asked), Whole(Whole),
        Test(Asked.Options.Test, fileStemOf(Asked.Input.Loaded->name()) + ".ll",
             Asked.Options.TestSeconds) {}

  /// Says what makes the test useless, if anything does.
  std::optional<Finding> validate();
  Report search();

private:
  bool passes(StringRef IR) {
    progress::show("running the test");
    return Test.succeedsOn(IR);
  }
  bool passes(const Snapshot &Taken) {
    return Taken.IR && passes(textFor(Asked.Flags, *Taken.IR));
  }
  bool always(bool Expected, const Snapshot &Taken, unsigned Times) {
    return all_of(seq(Times),
                  [&](unsigned) { return passes(Taken) == Expected; });
  }

  Finding unusable(const Twine &Message, const Twine &Help) const;
  Finding flaky(const Twine &On) const;

  const Case &Asked;
  const PipelineRun &Whole;
  TimedCommand Test;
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
                  "make it repeat, or have it run the program several times "
                  "and fail if any run does");
}

std::optional<Finding> UserTest::validate() {
  constexpr unsigned Repeats = 3;
  std::string Untouched = Asked.inputText();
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
  if (Snapshot Printed = Asked.after(0); !passes(Printed))
    return passes(Printed) || !passes(Untouched)
               ? flaky("the input")
               : unusable(
                     "the test fails on the input as opt prints it, "
                     "before any pass",
                     "its tools must read that release's IR, and it must not "
                     "depend on the file's spelling");
  Snapshot End = takeSnapshot(Asked.Flags, Whole);
  bool EndPasses = passes(End);
  if (!always(EndPasses, End, Repeats - 1))
    return flaky("the optimized output");
  if (EndPasses)
    return unusable(
        "the test passes on the optimized output too, so it does not tell the "
        "two apart",
        "it must exit with another status than 0 where the program goes wrong");
  return std::nullopt;
}

Report UserTest::search() {
  unsigned Steps = bisect(0, Whole.StepsBegun, [&](unsigned At) {
    return !passes(Asked.after(At));
  });
  Snapshot After = Asked.after(Steps);
  Report Result;
  if (!always(true, Asked.after(Steps - 1), 2) || !always(false, After, 2)) {
    Result.Findings = {flaky("the IR at one step of the pipeline")};
    Result.Summary = {"inconclusive, because the test cannot be relied on."};
    return Result;
  }

  Result.Pass = Asked.Passes->identify(After.Last);
  addChange(Asked, After.Last, Result);
  Finding Failure{.Kind = Code::TestFails,
                  .Message = "the test passes before " +
                             Result.Pass->inWords() + ", and fails after it",
                  .Level = Severity::Warning,
                  .Where = Asked.locate(*Result.Pass),
                  .Notes = Test.describeFailure()};
  auto FailsTest = [&](const ChildResult &Opt) {
    return Opt.succeeded() && !passes(Opt.Output);
  };
  Result.Reproduce = reproduce(
      Asked, After.Last, {FailsTest, "prints IR that fails the test", {"-S"}});

  std::optional<Finding> Suspects = findSuspects(
      Asked, [](const Claim &) { return true; },
      [&](const LoadedModule &IR) { return passes(textFor(Asked.Flags, IR)); });
  append_range(Result.Findings,
               Suspects ? ArrayRef(*Suspects) : ArrayRef<Finding>());
  Result.Findings.push_back(Failure);
  Result.Summary = {
      "inconclusive, because a test cannot say whose fault it is.",
      Result.Pass->Pass +
          (Suspects ? " may only be exploiting a false promise in the input."
                    : " may be wrong, or may exploit a mistake such as an "
                      "uninitialized read: "
                      "no few promises were found to be the cause.")};
  return Result;
}

} // namespace

Report judgeByTest(const Case &Asked, const PipelineRun &Whole,
                   function_ref<Report()> Interpret) {
  UserTest Test(Asked, Whole);
  std::optional<Finding> Useless = Test.validate();
  Report Witnessed = Interpret();
  if (Witnessed.Answer == Verdict::InputBug ||
      Witnessed.Answer == Verdict::Miscompile) {
    if (Useless)
      Witnessed.Findings.push_back(*Useless);
    return Witnessed;
  }
  if (!Useless)
    return Test.search();
  return {.Findings = {*Useless},
          .Summary = {"inconclusive, because the test cannot guide a search."}};
}

} // namespace irwhy
