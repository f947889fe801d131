// The top level of `irwhy bisect`: record the build, check the test, find the
// files, find whose fault it is, and try a way round it.

#include "bisect/Blame.h"
#include "bisect/Substitution.h"
#include "support/Files.h"
#include "support/Text.h"
#include "llvm/ADT/ScopeExit.h"
#include "llvm/Support/FileSystem.h"
#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

using namespace llvm;

namespace irwhy {

using namespace bisection;

static Error explainEmptyRecording(const Recording &Recorded) {
  if (Recorded.UsedStandIns)
    return badUsage(
        "the build left nothing that it had linked through CC, CXX or Cargo",
        "it must link the program that the test runs, with the compiler and "
        "not with `ld`, and leave it where it was linked");
  return badUsage(
      "the build compiled nothing through CC, CXX or Cargo: it has nothing to "
      "rebuild, or it ignores CC",
      "start it with a clean, as in `make clean && make`, or with a new folder "
      "for CMake. If a Makefile names its compiler, write `make CC=\"$CC\"`, "
      "in "
      "single quotes");
}

static Diagnosis searchBuild(Build &Project, const Recording &Recorded,
                             StringRef Work, const BisectOptions &Commands,
                             const ExplainOptions &Options) {
  Tester Test(Project, Commands.Test, Work);
  Search Found(Project, Test);
  auto WithSummary = [&](Diagnosis Result) {
    Result.InBuild = Found.summary();
    return Result;
  };
  Found.validate(Options.TestSeconds, Recorded.Compiler);
  if (!Found.Obstacle)
    Found.findFiles();
  if (Found.Obstacle)
    return WithSummary(
        Diagnosis::inconclusive(Reason::UnusableTest, {*Found.Obstacle}));
  Options.SoFar->noteVerdict(
      WithSummary(Diagnosis::inconclusive(Reason::StoppedEarly, {})));

  ProgramRuns Runs(Test, Work);
  // A rustc may have patches of its own, but has the same passes.
  Diagnosis Result = WithSummary(
      Blame(Project, Found, Commands, Options,
            Project.isRust() || Recorded.Release == LLVM_VERSION_MAJOR)
          .assign(Runs));
  if (Result.Pass && !is_contained(Result.InBuild->Files, Result.Pass->File))
    Result.Pass->File = Result.InBuild->Files.front();
  Options.SoFar->noteVerdict(Result);
  Result.Avoided = Found.findWorkaround(listWorkarounds(Result, Project));
  return WithSummary(std::move(Result));
}

Expected<Diagnosis> bisectBuild(const BisectOptions &Commands,
                                const ExplainOptions &Options) {
  std::string Work = absolutePath(Options.SaveDirectory + "/bisect");
  auto MakeFolders = [&]() -> Error {
    if (std::error_code Failure = sys::fs::create_directories(attemptsIn(Work)))
      return badUsage("cannot make " + Work + ": " + Failure.message(),
                      "choose another place with `--save-dir`");
    return Error::success();
  };
  if (Error Failure = MakeFolders())
    return Failure;
  // The process that cleans up after a kill inherits the lock.
  int Lock = open(Work.c_str(), O_RDONLY | O_CLOEXEC);
  scope_exit Unlock([&] { close(Lock); });
  for (unsigned Tries = 0;
       flock(Lock, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK;
       usleep(100'000))
    if (++Tries == 20)
      return badUsage("another `irwhy bisect` is at work in " +
                          nearbyPath(Work),
                      "wait for it to end");
  restoreSubstituted(Work);

  Expected<Recording> Recorded =
      recordBuild(Commands.Build, Work, Commands.Irwhy);
  if (!Recorded)
    return Recorded.takeError();
  // The build may have begun by deleting them.
  if (Error Failure = MakeFolders())
    return Failure;
  // The C of a Cargo project is in build scripts, which may link probes.
  std::unique_ptr<Build> Project = makeCargoBuild(*Recorded, Work);
  if (Project->Products.empty())
    Project = makeClangBuild(*Recorded, Work);
  if (Project->Products.empty())
    return explainEmptyRecording(*Recorded);

  Diagnosis Result = searchBuild(*Project, *Recorded, Work, Commands, Options);
  std::ignore = sys::fs::remove_directories(attemptsIn(Work));
  return Result;
}

} // namespace irwhy
