#include "bisect/ProgramRuns.h"
#include "support/Background.h"
#include "support/Files.h"
#include "support/Progress.h"
#include "support/Stop.h"
#include "llvm/ADT/ScopeExit.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"

using namespace llvm;

namespace irwhy::bisection {

ProgramRuns::ProgramRuns(Tester &Test, StringRef Work)
    : Test(Test), Probe(attemptsIn(Work) + "/probe.o"),
      Records(attemptsIn(Work) + "/runs") {}

Error ProgramRuns::compileProbe() const {
  static constexpr StringLiteral Source =
#include "Probe.c.inc"
      ;
  std::string Path = "-DIRWHY_RUNS=\"";
  for (uint8_t Byte : Records)
    Path += "\\x" + utohexstr(Byte);
  Expected<ChildResult> Ran =
      runProgram({UINT64_MAX, 60},
                 {(IRWHY_TOOLS "/clang"), "-xc", "-", "-fPIC", Path + '"', "-c",
                  "-o", Probe},
                 Source);
  if (!Ran)
    return Ran.takeError();
  return Ran->succeeded() ? Error::success()
                          : createStringError("clang cannot compile the probe");
}

std::vector<ProgramRuns::Record> ProgramRuns::readRecords() const {
  auto Bytes = MemoryBuffer::getFileAsStream(Records);
  std::vector<Record> All(Bytes ? (*Bytes)->getBufferSize() / sizeof(Record)
                                : 0);
  if (!All.empty())
    memcpy(All.data(), (*Bytes)->getBufferStart(), All.size() * sizeof(Record));
  return All;
}

Expected<std::vector<ProgramRuns::Record>> ProgramRuns::observe(Attempt How) {
  How.Probe = Probe;
  if (Error Failure = writeFile(Records, ""))
    return Failure;
  if (Expected<TestResult> Ran = Test.runNow(How); !Ran)
    return Ran.takeError();
  return readRecords();
}

Expected<std::vector<size_t>> ProgramRuns::rank(Attempt Failing,
                                                Attempt Passing) {
  progress::show("watching what the test runs");
  if (Error Failure = compileProbe())
    return Failure;
  if (Error Failure = observe(std::move(Failing)).moveInto(Bad))
    return Failure;
  if (Bad.size() > 1)
    if (Error Failure = observe(std::move(Passing)).moveInto(Good))
      return Failure;
  // A test that compares outputs mostly stops soon after the wrong one.
  std::vector<size_t> Order;
  auto Differs = [&](size_t Run) { return endedDifferently(Run); };
  copy_if(seq(Bad.size()), std::back_inserter(Order), Differs);
  copy_if(reverse(seq(Bad.size())), std::back_inserter(Order),
          std::not_fn(Differs));
  return Order;
}

static Words readStrings(const Twine &Path) {
  auto Bytes = MemoryBuffer::getFileAsStream(Path);
  Words All;
  for (StringRef Rest = Bytes ? (*Bytes)->getBuffer() : ""; !Rest.empty();
       Rest = Rest.split('\0').second)
    All.emplace_back(Rest.split('\0').first);
  return All;
}

void ProgramRuns::hold(Attempt Failing, size_t Run,
                       function_ref<void(const ProgramRun &)> Examine) {
  constexpr std::chrono::milliseconds Moment(5);
  constexpr double Week = 7 * 24 * 3600;
  std::string Pause = Records + "." + utostr(Run);
  auto Release = [&] { std::ignore = sys::fs::remove(Pause); };
  stop::Cleanup AtStop(Release);
  if (errorToBool(writeFile(Records, "")) || errorToBool(writeFile(Pause, "")))
    return;
  Failing.Probe = Probe;
  std::chrono::duration<double> Limit(Test.Seconds);
  auto Child = expectedToOptional(
      BackgroundChild::start({UINT64_MAX, 0}, [&](raw_ostream &) {
        Test.Seconds = Week;
        consumeError(Test.runNow(Failing).takeError());
      }));
  ++Test.Runs;
  // The test may have cleaning up of its own to do.
  scope_exit AtEnd([&] {
    Release();
    if (Child)
      (*Child)->endsWithin(std::chrono::ceil<std::chrono::seconds>(Limit));
  });
  std::vector<Record> Seen;
  for (auto End = stop::Clock::now() + (2 * Limit);
       (Seen = readRecords()).size() <= Run;)
    if (!Child || (*Child)->endsWithin(Moment) || stop::Clock::now() > End)
      return;

  std::string Process = "/proc/" + itostr(Seen[Run].Process);
  SmallString<128> Folder;
  if (std::optional<unsigned> Product = Test.productAt(Process + "/exe");
      Product && !sys::fs::real_path(Process + "/cwd", Folder))
    Examine({*Product, readStrings(Process + "/cmdline"),
             readStrings(Process + "/environ"), std::string(Folder),
             Process + "/fd/0"});
}

} // namespace irwhy::bisection
