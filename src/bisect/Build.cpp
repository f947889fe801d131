#include "bisect/Build.h"
#include "support/Text.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace irwhy::bisection {

std::string Setting::key() const {
  return formatv("{0} [{1}] [{2}] {3}", IsOptimized, shellCommand(Flags),
                 shellCommand(OptNone), PassLimit.value_or(INT_MIN));
}

std::vector<unsigned> Build::withNeeded(unsigned Root) const {
  SetVector<unsigned, std::vector<unsigned>> All;
  All.insert(Root);
  for (size_t Next = 0; Next != All.size(); ++Next)
    All.insert_range(Products[All[Next]].Needs);
  return All.takeVector();
}

std::string Build::pathFor(const Twine &Key, StringRef Extension) const {
  return attemptsIn(Work) + "/" + hashOf(Key.str()) + Extension.str();
}

Expected<ChildResult> Build::runCompiler(const RecordedCommand &Like,
                                         ArrayRef<std::string> Arguments) {
  // The list of passes is in the log.
  constexpr ChildLimits Limits{
      .MemoryBytes = UINT64_MAX, .CpuSeconds = 0, .LogBytes = 1 << 30};
  Words Command = {"env"};
  append_range(Command, Like.Environment);
  append_range(Command, Like.Compiler);
  append_range(Command, Arguments);
  return runProgram(Limits, Command, "", Like.Folder);
}

static Error explainFailedJob(StringRef Subject, StringRef Log) {
  Finding Problem{.Kind = Code::UnusableTest,
                  .Message = ("irwhy cannot build " + Subject + " again").str(),
                  .Level = Severity::Warning,
                  .Help = "the project must also build without optimization, "
                          "and leave its sources in place"};
  constexpr size_t MaxLines = 5;
  for (StringRef Line : split(Log, '\n'))
    if ((Line.contains("error") || Line.contains("undefined ")) &&
        Problem.Notes.size() < MaxLines)
      Problem.Notes.push_back({Line.take_front(300).str()});
  return make_error<InputError>(std::move(Problem));
}

Error Build::run(ArrayRef<Job> Jobs) {
  StringSet<> Seen;
  SmallVector<const Job *> Due;
  for (const Job &Each : Jobs)
    if (Seen.insert(Each.Output).second && !sys::fs::exists(Each.Output))
      Due.push_back(&Each);
  size_t Started = 0, Ended = 0;
  std::optional<std::string> Failed;
  auto Compile = [&](raw_ostream &Complaint) {
    const Job &Own = *Due[Started - 1];
    Expected<ChildResult> Ran = runCompiler(*Own.Like, Own.Arguments);
    if (!Ran)
      Complaint << "error: " << toString(Ran.takeError());
    else if (!Ran->succeeded() ||
             sys::fs::rename(Own.Output + ".new", Own.Output))
      Complaint << Ran->Log << "\nerror: the compiler " << Ran->describeEnd();
  };
  auto Take = [&](const ChildResult &Child) {
    if (!sys::fs::exists(Due[Ended]->Output))
      Failed = Child.Output;
    Ended += !Failed;
    return !Failed;
  };
  if (Error Failure = runInOrder(
          {UINT64_MAX, 0}, {.Jobs = countCores()},
          [&] { return Started++ != Due.size(); }, Compile, Take))
    return Failure;
  return Failed ? explainFailedJob(Due[Ended]->Subject, *Failed)
                : Error::success();
}

} // namespace irwhy::bisection
