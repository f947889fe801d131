#include "bisect/Tester.h"
#include "bisect/Substitution.h"
#include "explain/TimedCommand.h"
#include "finding/Archive.h"
#include "support/Files.h"
#include "support/Shell.h"
#include "llvm/ADT/ScopeExit.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include <sys/inotify.h>
#include <unistd.h>

using namespace llvm;

namespace irwhy::bisection {

static void listFields(TestResult &Result, Archive &Field) {
  Field("passes", Result.Passes);
  Field("timed_out", Result.TimedOut);
  Field("milliseconds", Result.Milliseconds);
  Field("failure", Result.Failure);
  Field("opened", Result.Opened);
}

Tester::Tester(Build &Project, StringRef Command, StringRef Work)
    : Project(Project), Command(Command), Work(Work), Key(Command) {
  for (const Product &Each : Project.Products) {
    Places.push_back({Each.Path});
    Key += hashOfFile(Each.Path);
  }
  findCopies();
}

/// A build may end by installing its products, somewhere under this folder.
void Tester::findCopies() {
  std::multimap<uint64_t, unsigned> BySize;
  for (auto [Index, Each] : enumerate(Project.Products))
    if (uint64_t Size = 0; !sys::fs::file_size(Each.Path, Size))
      BySize.emplace(Size, Index);
  auto IsSkipped = [&](StringRef Path) {
    return Path == Work || sys::path::filename(Path) == ".git";
  };
  for (const std::string &Path :
       expectedToOptional(listFolder(absolutePath("."), IsSkipped))
           .value_or(Words())) {
    uint64_t Size = 0;
    if (sys::fs::file_size(Path, Size) || !BySize.contains(Size) ||
        productAt(Path))
      continue;
    for (unsigned Index :
         make_second_range(make_range(BySize.equal_range(Size))))
      if (hashOfFile(Path) == hashOfFile(Places[Index].front()))
        Places[Index].push_back(Path);
  }
}

std::optional<unsigned> Tester::productAt(const Twine &Path) const {
  for (auto [Index, All] : enumerate(Places))
    if (any_of(All,
               [&](StringRef Each) { return sys::fs::equivalent(Each, Path); }))
      return Index;
  return std::nullopt;
}

Expected<TestResult> Tester::runNow(const Attempt &How) {
  std::vector<unsigned> Wanted = used();
  Expected<Words> Made = Project.make(Wanted, How);
  if (!Made)
    return Made.takeError();
  auto Substitute = [&]() -> Error {
    for (auto [Product, Replacement] : zip_equal(Wanted, *Made))
      for (StringRef Path : Places[Product])
        if (Error Failure = Replacement.empty()
                                ? Error::success()
                                : substitute(Work, Path, Replacement))
          return Failure;
    return Error::success();
  };

  int Watcher = inotify_init1(IN_NONBLOCK | IN_CLOEXEC);
  scope_exit Close([&] { close(Watcher); });
  TestResult Result;
  std::map<int, unsigned> Watched;
  for (auto [Product, All] : enumerate(Places))
    for (const std::string &Path : All)
      if (!Used.contains(Product))
        Watched[inotify_add_watch(Watcher, Path.c_str(),
                                  IN_OPEN | IN_ONESHOT)] = Product;
  // Where they cannot be watched, any of them may be in use.
  if (Watched.contains(-1))
    append_range(Result.Opened, seq<unsigned>(Places.size()));

  auto Start = std::chrono::steady_clock::now();
  Expected<ChildResult> Ran = runShell(
      {Command, Seconds, Substitute, [&] { restoreSubstituted(Work); }});
  if (!Ran)
    return badUsage("cannot run the test: " + toString(Ran.takeError()));
  Result.Milliseconds = std::chrono::duration_cast<std::chrono::milliseconds>(
                            std::chrono::steady_clock::now() - Start)
                            .count();
  ++Runs;
  SecondsTaken += double(Result.Milliseconds) / 1000;
  Result.Passes = Ran->succeeded();
  Result.TimedOut = Ran->How == ChildResult::Ending::OutOfTime;
  if (!Result.Passes)
    Result.Failure = describeFailedRun(*Ran, Seconds);
  // The event of a file has no name after it.
  for (std::array<uint32_t, sizeof(inotify_event) / sizeof(uint32_t)> Event;
       read(Watcher, Event.data(), sizeof(Event)) > 0;)
    if (auto [Watch, Mask, Cookie, Length] = Event; Mask & IN_OPEN)
      Result.Opened.push_back(Watched[int(Watch)]);
  return Result;
}

Expected<TestResult> Tester::test(const Attempt &How, unsigned Repeat) {
  std::string Question = formatv("{0} {1} {2} {3:$[ ]}", Key, Repeat,
                                 How.LinkPassLimit.value_or(INT_MIN),
                                 make_range(Used.begin(), Used.end()));
  for (const auto &[Unit, Own] : How.Units)
    if (Own != Setting())
      Question += Project.Units[Unit].Name + Own.key();
  std::string Path = attemptsIn(Work) + "/" + hashOf(Question) + ".json";

  auto Text = MemoryBuffer::getFile(Path);
  std::optional<TestResult> Result =
      Text ? receive<TestResult>((*Text)->getBuffer()) : std::nullopt;
  if (!Result || any_of(Result->Opened,
                        [&](unsigned Each) { return Each >= Places.size(); })) {
    if (Error Failure = runNow(How).moveInto(Result))
      return Failure;
    if (Error Failure =
            writeFile(Path, formatv("{0}", Archive::save(*Result)).str()))
      return Failure;
  }
  Used.insert(Result->Opened.begin(), Result->Opened.end());
  return std::move(*Result);
}

} // namespace irwhy::bisection
