#include "bisect/RecordFile.h"
#include "support/Files.h"
#include "support/Log.h"
#include "support/Progress.h"
#include "support/Shell.h"
#include "support/Text.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Process.h"
#include "llvm/Support/Program.h"
#include "llvm/Support/StringSaver.h"
#include "llvm/Support/xxhash.h"
#include <unistd.h>

using namespace llvm;

namespace irwhy::bisection {

std::string hashOf(StringRef Bytes) {
  return formatv("{0:x-16}", xxh3_64bits(Bytes));
}

std::string hashOfFile(const Twine &Path) {
  auto Bytes = MemoryBuffer::getFile(Path, /*IsText=*/false,
                                     /*RequiresNullTerminator=*/false);
  return Bytes ? hashOf((*Bytes)->getBuffer()) : "";
}

std::string storedFile(StringRef Work, StringRef Hash) {
  return (Work + "/objects/" + Hash).str();
}

/// What \p Variable names, or else \p Default. Sets \p Release.
static Expected<Words> findClang(StringRef Variable, StringRef Default,
                                 unsigned &Release) {
  std::string Value = sys::Process::GetEnv(Variable).value_or("");
  BumpPtrAllocator Memory;
  StringSaver Saver(Memory);
  SmallVector<const char *> Split;
  cl::TokenizeGNUCommandLine(Value, Saver, Split);
  Words Compiler(Split.begin(), Split.end());
  if (Compiler.empty())
    Compiler = {Default.str()};
  ErrorOr<std::string> Path = sys::findProgramByName(Compiler.front());
  if (!Path || !sys::fs::can_execute(*Path))
    return badUsage("the compiler `" + Compiler.front() + "` is not installed",
                    "set " + Variable + " to the clang that you build with");
  Compiler.front() = absolutePath(*Path);

  Words Asked = Compiler;
  Asked.emplace_back("--version");
  Expected<ChildResult> Ran = runProgram({UINT64_MAX, 60}, Asked, "");
  if (!Ran)
    return Ran.takeError();
  if (StringRef(Ran->Log)
          .split("clang version ")
          .second.consumeInteger(10, Release))
    return badUsage(Variable + " is `" + Value + "`, which is not clang",
                    "irwhy bisects LLVM's passes; set " + Variable +
                        " to a clang, or unset it to use clang " +
                        Twine(LLVM_VERSION_MAJOR));
  return Compiler;
}

/// The clang++ beside \p Clang.
static std::string cxxDriverOf(StringRef Clang) {
  auto [Folder, Suffix] = Clang.rsplit("clang");
  std::string Path = (Folder + "clang++" + Suffix).str();
  return sys::fs::can_execute(Path) ? Path : IRWHY_TOOLS "/clang++";
}

/// CMake and configure remember the compiler's path. So a stand-in is kept in
/// the user's cache, and outside `bisect` it only runs the real compiler.
static Expected<std::string> writeStandIn(StringRef Name, const Words &Compiler,
                                          StringRef Work) {
  std::string Real = shellCommand(Compiler);
  SmallString<128> Path;
  if (sys::path::cache_directory(Path))
    sys::path::append(Path, "irwhy");
  else
    Path = Work;
  sys::path::append(Path, "compilers", hashOf(Real), Name);
  std::string Script =
      formatv("#!/bin/sh\n"
              "[ -z \"${0}\" ] || exec \"$IRWHY_PROGRAM\" {1} {2} {3} \"$@\"\n"
              "exec {3} \"$@\"\n",
              WorkVariable, StandInFlag, Compiler.size(), Real);
  // A build takes a newer compiler as a reason to start again.
  if (hashOfFile(Path) != hashOf(Script))
    if (Error Failure = writeFile(Path, Script))
      return Failure;
  std::ignore = sys::fs::setPermissions(Path, sys::fs::owner_all);
  return std::string(Path);
}

using Variables = SmallVector<std::pair<const char *, std::string>>;

static Expected<Variables> prepareStandIns(StringRef Work, StringRef Irwhy,
                                           Recording &Result) {
  Words C, Cxx;
  unsigned CxxRelease = 0;
  if (Error Failure =
          findClang("CC", IRWHY_TOOLS "/clang", Result.Release).moveInto(C))
    return Failure;
  if (Error Failure =
          findClang("CXX", cxxDriverOf(C.front()), CxxRelease).moveInto(Cxx))
    return Failure;
  Result.Compiler = shellCommand(C);
  if (CxxRelease != LLVM_VERSION_MAJOR)
    Result.Release = CxxRelease;

  std::string Inherited;
  for (char **Each = environ; *Each; ++Each)
    Inherited += hashOf(*Each) + ",";
  Variables All = {{WorkVariable, Work.str()},
                   {InheritedVariable, Inherited},
                   {"IRWHY_PROGRAM", Irwhy.str()}};
  for (const auto &[Variable, Name, Compiler] :
       {std::tuple("CC", "clang", C), std::tuple("CXX", "clang++", Cxx),
        std::tuple("RUSTC_WRAPPER", "rustc-wrapper", Words())})
    if (Error Failure = writeStandIn(Name, Compiler, Work)
                            .moveInto(All.emplace_back(Variable, "").second))
      return Failure;
  return All;
}

static Error explainFailedBuild(const ChildResult &Ran) {
  constexpr size_t MaxLines = 8;
  Finding Problem{.Kind = Code::BadUsage,
                  .Message = "the build fails, with " + Ran.describeStatus(),
                  .Help = "irwhy sets CC and CXX to clang; try the command "
                          "yourself with those"};
  SmallVector<StringRef> Lines;
  StringRef(Ran.Log).split(Lines, '\n', -1, /*KeepEmpty=*/false);
  for (StringRef Line : ArrayRef(Lines).take_back(MaxLines))
    Problem.Notes.push_back({Line.take_front(300).str()});
  return make_error<InputError>(std::move(Problem));
}

/// Whether what an earlier build linked is still as it was.
static bool stillHolds(const RecordedCommand &Command) {
  return (!Command.Links && !Command.IsRustc) ||
         hashOfFile(Command.Outputs.front().Path) ==
             Command.Outputs.front().Hash;
}

/// Reads the records, and deletes those that no longer hold, with their files.
static void readRecords(StringRef Work, const StringSet<> &Old,
                        Recording &Result) {
  Words Paths =
      expectedToOptional(listFolder(recordsIn(Work))).value_or(Words());
  StringSet<> Written, Stored;
  for (const std::string &Path : reverse(Paths)) {
    auto Text = MemoryBuffer::getFile(Path);
    std::optional<RecordedCommand> Command =
        Text ? receive<RecordedCommand>((*Text)->getBuffer()) : std::nullopt;
    bool IsOld = Old.contains(Path);
    Result.UsedStandIns |= !IsOld;
    // One build may use a name for several objects, one after another.
    if (!Command || Command->Outputs.empty() ||
        (!Written.insert(Command->Outputs.front().Path).second &&
         (IsOld || Command->Links)) ||
        (IsOld && !stillHolds(*Command))) {
      std::ignore = sys::fs::remove(Path);
      continue;
    }
    for (const RecordedFile &Each :
         concat<RecordedFile>(Command->Inputs, Command->Outputs))
      Stored.insert(storedFile(Work, Each.Hash));
    Result.Commands.push_back(std::move(*Command));
  }
  std::ranges::reverse(Result.Commands);
  for (const std::string &Path :
       expectedToOptional(listFolder(Work.str() + "/objects"))
           .value_or(Words()))
    if (!Stored.contains(Path))
      std::ignore = sys::fs::remove(Path);
}

Expected<Recording> recordBuild(StringRef Build, StringRef Work,
                                StringRef Irwhy) {
  Recording Result;
  Expected<Variables> Environment = prepareStandIns(Work, Irwhy, Result);
  if (!Environment)
    return Environment.takeError();
  StringSet<> Old(
      from_range,
      expectedToOptional(listFolder(recordsIn(Work))).value_or(Words()));

  progress::show("running the build");
  verbose::Question Logged("run the build");
  auto SetVariables = [&] {
    for (const auto &[Name, Value] : *Environment)
      setenv(Name, Value.c_str(), /*replace=*/1);
    return Error::success();
  };
  constexpr double Week = 7 * 24 * 3600;
  Expected<ChildResult> Ran = runShell({Build.str(), Week, SetVariables});
  if (!Ran)
    return Ran.takeError();
  if (!Ran->succeeded())
    return explainFailedBuild(*Ran);
  readRecords(Work, Old, Result);
  return Result;
}

} // namespace irwhy::bisection
