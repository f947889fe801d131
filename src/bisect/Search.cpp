#include "bisect/Search.h"
#include "support/Log.h"
#include "support/Progress.h"
#include "support/Text.h"
#include "verdict/Bisection.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace irwhy::bisection {

/// Of files, or of functions, that fail only together.
constexpr size_t MaxTogether = 8;

std::vector<unsigned> Search::candidates() const {
  SetVector<unsigned, std::vector<unsigned>> All;
  for (unsigned Product : Test.used())
    for (unsigned Unit : Project.Products[Product].Units)
      if (Project.Units[Unit].Level != "0")
        All.insert(Unit);
  return All.takeVector();
}

Attempt Search::optimizingOnly(ArrayRef<unsigned> Chosen) const {
  Attempt How;
  for (unsigned Unit : candidates())
    How.Units[Unit].IsOptimized = is_contained(Chosen, Unit);
  return How;
}

BuildSearch Search::summary() const {
  BuildSearch Found{
      {}, candidates().size(), Functions, Test.Runs, Test.SecondsTaken};
  for (unsigned Unit : Files)
    Found.Files.push_back(Project.Units[Unit].Name);
  return Found;
}

void Search::begin(StringRef What, unsigned Attempts) {
  Activity = What;
  AttemptsLeft = Attempts;
}

void Search::stop(const Twine &Message, const Twine &Help) {
  if (!Obstacle)
    Obstacle = {.Kind = Code::UnusableTest,
                .Message = Message.str(),
                .Level = Severity::Warning,
                .Notes = Failure,
                .Help = Help.str()};
}

TestResult Search::run(const Attempt &How, unsigned Repeat) {
  if (Obstacle)
    return {};
  progress::show(Activity + ": about " + countOf(AttemptsLeft, "attempt") +
                 " left");
  AttemptsLeft -= AttemptsLeft > 1;
  verbose::Question Logged(Activity + ": does the test pass?");
  Expected<TestResult> Result = Test.test(How, Repeat);
  if (!Result) {
    Obstacle = findingOf(Result.takeError());
    return {};
  }
  Logged.answer(Result->Passes ? "yes" : "no");
  if (!Result->Passes)
    Failure = Result->Failure;
  return std::move(*Result);
}

bool Search::repeats(const Attempt &How, bool Passes, StringRef When) {
  for (unsigned Repeat : seq_inclusive(1U, Repeats))
    if (run(How, Repeat).Passes != Passes)
      stop("the test is flaky: it both passes and fails " + When,
           "make it deterministic, or have it run the program several times "
           "and fail if any run does");
  return !Obstacle;
}

//===----------------------------------------------------------------------===//
// The test
//===----------------------------------------------------------------------===//

/// A test that gets further may open further products, which were still as
/// built. It also shows how long the test should take.
TestResult Search::runUnoptimized(double MaxSeconds) {
  Test.Seconds = MaxSeconds;
  TestResult Result;
  for (size_t Used = SIZE_MAX;
       std::exchange(Used, Test.used().size()) != Test.used().size();)
    Result = run(unoptimized());
  double Seconds = double(Result.Milliseconds) / 1000;
  Test.Seconds = std::min(MaxSeconds, 1 + (4 * Seconds));
  constexpr double LongTest = 10;
  if (Seconds > LongTest)
    Repeats = 1;
  return Result;
}

void Search::validate(double MaxSeconds, StringRef Compiler) {
  auto StopAsPassing = [&] {
    if (!repeats({}, /*Passes=*/true, "as it was built"))
      return;
    Failure.clear();
    stop("the test passes as it was built, so there is nothing to find",
         "it must exit with a nonzero status when the program goes wrong. The "
         "compiler was " +
             (Project.isRust() ? "rustc" : Compiler));
  };
  // It may hang, and nothing says yet how long it should take.
  constexpr double FirstSeconds = 2;
  begin("checking the test", 2 + (2 * Repeats));
  Test.Seconds = std::min(MaxSeconds, FirstSeconds);
  TestResult AsBuilt = run({});
  if (AsBuilt.TimedOut && Test.used().empty()) {
    Test.Seconds = MaxSeconds;
    AsBuilt = run({}, /*Repeat=*/UINT_MAX);
  }
  if (AsBuilt.Passes)
    return StopAsPassing();
  auto StopAsEndless = [&](const Twine &When) {
    stop("the test does not end in time " + When,
         "raise `--max-test-time`, or give a shorter test");
  };
  if (Test.used().empty() && AsBuilt.TimedOut)
    return StopAsEndless("to start anything that the build has linked");
  if (Test.used().empty())
    return stop("the test runs nothing that the build has linked",
                "it must run the build's own files, or exact copies of them "
                "under this folder");
  if (candidates().empty())
    return stop("the build optimizes none of the files that the test uses",
                "build it as a release, as with `-DCMAKE_BUILD_TYPE=Release`, "
                "`CFLAGS=-O2` or `--release`");

  TestResult Unoptimized = runUnoptimized(MaxSeconds);
  if (Unoptimized.TimedOut)
    return StopAsEndless("without optimization either");
  if (!Unoptimized.Passes) {
    unsigned Unrecorded = sum_of(map_range(Test.used(), [&](unsigned Product) {
      return Project.Products[Product].Unrecorded;
    }));
    if (!repeats(unoptimized(), /*Passes=*/false, "without optimization"))
      return;
    return stop("the test fails without optimization too",
                Unrecorded
                    ? "this build did not compile " +
                          countOf(Unrecorded, "object") +
                          " that it linked; if those are the project's own, "
                          "start the build with a clean"
                    : "so the optimizer is not the cause; `irwhy run` or a "
                      "sanitizer may find what is");
  }
  if (AsBuilt.TimedOut && run({}, /*Repeat=*/1).Passes)
    return StopAsPassing();
  if (repeats(unoptimized(), /*Passes=*/true, "without optimization"))
    repeats({}, /*Passes=*/false, "as it was built");
}

//===----------------------------------------------------------------------===//
// Files and functions
//===----------------------------------------------------------------------===//

/// The fewest of \p All that \p Fail, as all of them do. Empty if that is many.
template <typename T>
static std::vector<T> findFailing(const std::vector<T> &All,
                                  function_ref<bool(ArrayRef<T>)> Fail) {
  auto Pick = [&](ArrayRef<size_t> Indices) {
    std::vector<T> Picked;
    for (size_t Index : Indices)
      Picked.push_back(All[Index]);
    return Picked;
  };
  return Pick(findNeeded(
      to_vector(seq(All.size())), MaxTogether, [&](ArrayRef<size_t> Indices) {
        return Indices.size() == All.size() || Fail(Pick(Indices));
      }));
}

void Search::findFiles() {
  std::vector<unsigned> All = candidates();
  begin("searching the files", Log2_64_Ceil(All.size()) + 1 + Repeats);
  std::vector<unsigned> Found =
      findFailing<unsigned>(All, [&](ArrayRef<unsigned> Chosen) {
        return fails(optimizingOnly(Chosen));
      });
  if (Found.empty())
    Found = All;
  Narrowest = optimizingOnly(Found);
  if (repeats(Narrowest, /*Passes=*/false, "with the same files optimized"))
    Files = std::move(Found);
}

void Search::findFunctions() {
  using Named = std::pair<unsigned, std::string>;
  std::vector<Named> All;
  for (unsigned Unit : Files)
    for (std::string &Name : Project.listFunctions(Unit))
      All.emplace_back(Unit, std::move(Name));
  auto OptimizingOnly = [&](ArrayRef<Named> Chosen) {
    std::set<Named> Kept(Chosen.begin(), Chosen.end());
    Attempt How = failing();
    for (const Named &Each : All)
      if (!Kept.contains(Each))
        How.Units[Each.first].OptNone.push_back(Each.second);
    return How;
  };
  begin("searching the functions", Log2_64_Ceil(All.size() + 1) + 3);
  // Passes on the whole module run all the same.
  if (All.empty() || Files.size() > MaxTogether || fails(OptimizingOnly({})))
    return;
  std::vector<Named> Found =
      findFailing<Named>(All, [&](ArrayRef<Named> Chosen) {
        return fails(OptimizingOnly(Chosen));
      });
  if (Found.empty() || run(OptimizingOnly(Found), /*Repeat=*/1).Passes ||
      Obstacle)
    return;
  Narrowest = OptimizingOnly(Found);
  append_range(Functions, make_second_range(Found));
}

//===----------------------------------------------------------------------===//
// Pass executions
//===----------------------------------------------------------------------===//

/// From lines such as "BISECT: running pass (46) instcombine on f".
static std::vector<Culprit> readPassLog(StringRef Log, StringRef File) {
  std::vector<Culprit> All;
  std::map<std::pair<StringRef, StringRef>, unsigned> Counts;
  StringRef Function;
  for (StringRef Line : split(Log, '\n')) {
    if (!Line.consume_front("BISECT: running pass ("))
      continue;
    auto [Pass, On] = Line.split(") ").second.rsplit(" on ");
    // The code generator's loop passes do not say whose loop it is.
    if (On.starts_with("[module]") || On.starts_with("module "))
      Function = "";
    else if (On != "loop")
      Function = On.substr(On.rfind(' ') + 1).trim("()");
    All.push_back(
        {Pass.str(), ++Counts[{Pass, Function}], Function.str(), File.str()});
  }
  return All;
}

std::optional<Culprit> Search::findPass() {
  if (Obstacle || Files.size() > MaxTogether)
    return std::nullopt;
  // The executions in each file, and then those at link time.
  std::vector<Culprit> All;
  SmallVector<unsigned> Counts;
  auto Add = [&](Expected<std::string> Log, StringRef File) {
    std::vector<Culprit> Own =
        readPassLog(expectedToOptional(std::move(Log)).value_or(""), File);
    Counts.push_back(Own.size());
    append_range(All, Own);
  };
  progress::show("listing the passes");
  for (unsigned Unit : Files)
    Add(Project.logPasses(Unit, Narrowest.of(Unit)), Project.Units[Unit].Name);
  auto Linked = filter_to_vector(Test.used(), [&](unsigned Product) {
    return Project.Products[Product].UsesLTO;
  });
  // One limit cannot serve several links.
  if (Linked.size() == 1)
    Add(Project.logLinkPasses(Linked.front(), Narrowest),
        Files.size() == 1 ? Project.Units[Files.front()].Name : "");

  auto WithFirst = [&](unsigned Steps) {
    Attempt How = Narrowest;
    for (auto [Index, Count] : enumerate(Counts)) {
      int Own = int(std::min(Steps, Count));
      (Index < Files.size() ? How.Units[Files[Index]].PassLimit
                            : How.LinkPassLimit) = Own;
      Steps -= Own;
    }
    return How;
  };
  begin("searching the passes", Log2_64_Ceil(All.size() + 1) + 4);
  if (All.empty() || !fails(WithFirst(All.size())) || fails(WithFirst(0)))
    return std::nullopt;
  unsigned Steps = bisect(
      0, All.size(), [&](unsigned Each) { return fails(WithFirst(Each)); });
  if (!run(WithFirst(Steps - 1), /*Repeat=*/1).Passes ||
      run(WithFirst(Steps), /*Repeat=*/1).Passes || Obstacle)
    return std::nullopt;
  return All[Steps - 1];
}

std::optional<Workaround>
Search::findWorkaround(ArrayRef<Workaround> Candidates) {
  begin("trying workarounds", Candidates.size() + 1);
  for (Workaround Each : Candidates) {
    // Of files that fail only together, any one will do.
    for (unsigned Unit : ArrayRef(Files).take_front(MaxTogether)) {
      if (Obstacle)
        return std::nullopt;
      if (!Each.OptNone.empty() &&
          !is_contained(Project.listFunctions(Unit), Each.OptNone.front()))
        continue;
      Attempt How{{{Unit, {.Flags = Each.Flags, .OptNone = Each.OptNone}}}};
      bool Cures = !fails(How) && run(How, /*Repeat=*/1).Passes;
      // The compiler may not know such a flag.
      Obstacle.reset();
      if (Cures) {
        Each.Files = {Project.Units[Unit].Name};
        return Each;
      }
    }
  }
  return std::nullopt;
}

} // namespace irwhy::bisection
