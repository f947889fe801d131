// Each file is read and checked in its own child process, so that a crash on
// one file does not lose the results for the others.

#include "cli/Project.h"
#include "check/Check.h"
#include "cli/Diagnose.h"
#include "cli/Inputs.h"
#include "cli/Outputs.h"
#include "finding/Archive.h"
#include "finding/UserTerms.h"
#include "ir/Compile.h"
#include "project/Shard.h"
#include "report/Summary.h"
#include "support/Files.h"
#include "support/Log.h"
#include "support/Progress.h"
#include "support/Text.h"
#include "llvm/Support/BuryPointer.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;
using namespace irwhy::project;

namespace irwhy::cli {
namespace {

class ProjectRunner {
public:
  ProjectRunner(const OptFlags &Flags, Invocation &Args,
                ArrayRef<ProjectFile> All, bool IsStatic)
      : Flags(Flags), Args(Args), All(All), IsStatic(IsStatic) {}

  Expected<std::vector<FileResult>> run();

private:
  Expected<Diagnosis> diagnose(const ProjectFile &File) const;
  FileResult examine(size_t Position) const;
  FileResult describeLostChild(size_t Position, const ChildResult &Child) const;
  FileResult resultOf(size_t Position, Expected<Diagnosis> Found) const;

  const OptFlags &Flags;
  Invocation &Args;
  ArrayRef<ProjectFile> All;
  bool IsStatic;
};

Expected<Diagnosis> ProjectRunner::diagnose(const ProjectFile &File) const {
  // The limits for reading in this child would hold for the passes too.
  Expected<InputFile> Input = loadFile(
      File, Flags, Args, IsStatic && isInChild() ? loadInChild : loadContents);
  if (!Input)
    return Input.takeError();
  if (!IsStatic)
    return diagnoseInput(*Input, Flags, Args,
                         [&] { return explain(*Input, Flags, Args.Options); });

  std::vector<Finding> Findings =
      checkInput(*Input, {Args.Options.Unchecked, Args.Errors});
  for (Finding &Each : Findings)
    putInUserTerms(Each);
  // A child is about to end, and taking a module apart is slow.
  if (isInChild())
    BuryPointer(std::move(Input->Loaded));
  return diagnoseFindings(std::move(Findings), 1);
}

FileResult ProjectRunner::resultOf(size_t Position,
                                   Expected<Diagnosis> Found) const {
  const ProjectFile &File = All[Position];
  FileResult Result{File.Command.File, Position};
  if (!Found) {
    Result.Findings = {findingOf(Found.takeError())};
    return Result;
  }
  Result.Answer = Found->verdict();
  Result.Why = Found->reason();
  Result.Findings = Found->Findings;
  if (IsStatic)
    return Result;
  Result.IsProved = Found->evidence() == Evidence::Proved;
  Result.Summary = summarize(*Found);
  Result.Pass = std::move(Found->Pass);
  std::vector<std::string> First = {"explain", Result.File.starts_with('-')
                                                   ? "./" + Result.File
                                                   : Result.File};
  if (!File.Database.empty() && databaseAt(Args.Database) != File.Database)
    First.push_back("--compile-commands=" + File.Database);
  if (File.Entry && !Args.DatabaseEntry)
    First.push_back("--compile-entry=" + std::to_string(File.Entry));
  Result.ToExplain = retype(Args, First, Flags.Files,
                            /*WithCompilerFlags=*/isSourceFile(Result.File));
  return Result;
}

FileResult ProjectRunner::examine(size_t Position) const {
  return resultOf(Position, diagnose(All[Position]));
}

FileResult ProjectRunner::describeLostChild(size_t Position,
                                            const ChildResult &Child) const {
  const ProjectFile &File = All[Position];
  bool WasKilled = Child.How == ChildResult::Ending::Killed;
  // If it was LLVM's reader that crashed, loading the file gives a better
  // message.
  if (IsStatic && !WasKilled)
    if (Expected<InputFile> Input = loadFile(File, Flags, Args); !Input)
      return resultOf(Position, Input.takeError());
  Finding Problem{
      .Kind = Code::Unsupported,
      .Message =
          "the process for " + File.Command.File + " " + Child.describeEnd(),
      .Level = Severity::Warning,
      .Help = WasKilled ? "if the machine ran out of memory, lower `--jobs`"
                        : "this is a bug in irwhy"};
  return resultOf(Position,
                  Diagnosis::inconclusive(Reason::FileNotChecked, {Problem}));
}

/// A child has no standard input.
bool needsParent(const ProjectFile &File) {
  return File.Command.File == "-" ||
         File.Command.File.starts_with("/dev/fd/") ||
         File.Command.File == "/dev/stdin";
}

Expected<std::vector<FileResult>> ProjectRunner::run() {
  std::vector<size_t> Own;
  for (auto [Position, File] : enumerate(All))
    if (File.shardAmong(Args.ShardCount) == Args.ShardIndex.value_or(1))
      Own.push_back(Position);

  // A bad flag fails on every file, so stop after the first few.
  constexpr size_t EnoughRefusals = 4;
  std::vector<FileResult> Results;
  size_t Started = 0, Refusals = 0;
  auto IsRefused = [&] {
    return Refusals != 0 && Refusals == std::min(EnoughRefusals, Own.size());
  };
  auto Prepare = [&] {
    progress::show(formatv("file {0:N} of {1:N}",
                           std::min(Started + 1, Own.size()), Own.size()));
    return Started++ != Own.size();
  };
  auto Work = [&](raw_ostream &Output) {
    if (!needsParent(All[Own[Started - 1]]))
      send(examine(Own[Started - 1]), Output);
  };
  auto Take = [&](const ChildResult &Child) {
    size_t Position = Own[Results.size()];
    std::optional<FileResult> Sent = receive<FileResult>(Child.Output);
    Results.push_back(needsParent(All[Position]) ? examine(Position)
                      : Sent ? std::move(*Sent)
                             : describeLostChild(Position, Child));
    verbose::say(Results.back().File + ": " +
                 (Results.back().wasRead() ? nameOf(Results.back().Answer)
                                           : "not read"));
    Refusals += Refusals + 1 == Results.size() &&
                !Results.back().Findings.empty() &&
                Results.back().Findings.front().Kind == Code::BadUsage;
    return !IsRefused();
  };
  // Two runs of the user's command may not be safe side by side.
  JobLimits Allowed{.Jobs = Args.Jobs                   ? Args.Jobs
                            : Args.Options.Test.empty() ? countCores()
                                                        : 1,
                    .WaitingPerJob = 256};
  if (Error Failure = runInOrder({UINT64_MAX, 0}, Allowed, Prepare, Work, Take))
    return Failure;
  if (IsRefused() || (All.size() == 1 && All.front().IsNamed &&
                      !Args.ShardIndex && !Results.front().wasRead()))
    return make_error<InputError>(Results.front().Findings.front());
  for (FileResult &Each : Results) {
    if (!Each.Findings.empty() && Each.Findings[0].Kind == Code::BadUsage)
      Each.Findings[0].Kind = Code::UnreadableInput;
    placeFindings(Each);
  }
  return Results;
}

} // namespace

bool namesProject(ArrayRef<std::string> Files, const Invocation &Args) {
  return Args.ShardIndex || any_of(Files, listsFiles) ||
         (Files.size() > 1 && all_of(Files, isIRFile));
}

static Error checkUsage(const OptFlags &Flags, const Invocation &Args,
                        bool IsStatic) {
  if (Flags.Files.empty())
    return badUsage("no file was given",
                    "name a file, a folder or a compile_commands.json");
  StringRef ForOne = !Args.Html.empty()               ? "--html"
                     : !Args.Options.TestFile.empty() ? "--emit-test"
                     : any_of(Args.Options.Functions,
                              [](StringRef Name) { return Name != "*"; })
                         ? "--function"
                         : "";
  if (!ForOne.empty())
    return badUsage("`" + ForOne +
                        "` works on one file, but several were given",
                    "leave it out; the report gives the command for each file");
  // A folder is read without what is saved in it.
  if (is_contained(Args.Given, "save-dir") && !Args.ShardIndex &&
      none_of(Flags.Files,
              [](StringRef Path) { return sys::fs::is_directory(Path); }))
    return badUsage(
        "`--save-dir` would do nothing, since here only `--shard` saves a file",
        "leave it out");
  if (!IsStatic && count_if(Flags.Files, isSourceFile) > 1)
    return badUsage("C and C++ files that are named are linked into one "
                    "program, which cannot be split or mixed with a folder",
                    "name their folder, or its compile_commands.json");
  return Error::success();
}

/// What the shards of one run have in common.
static std::string commandOfShards(const OptFlags &Flags,
                                   const Invocation &Args) {
  std::vector<std::string> First = {Args.Command->Name.str()};
  append_range(First, map_range(Flags.Files, nearbyPath));
  return shellCommand(ArrayRef(retype(Args, First, Flags.Files)).drop_front());
}

Expected<Answer> examineProject(const OptFlags &Flags, Invocation &Args,
                                bool IsStatic) {
  if (Error Failure = checkUsage(Flags, Args, IsStatic))
    return Failure;
  std::string Path = shardPath(Args);
  Expected<ProjectFiles> Found = listFiles(
      Flags.Files, Args, std::exchange(Args.Options.SaveDirectory, ""));
  if (!Found)
    return Found.takeError();
  Args.Options.TriesCommands = false;
  Project Whole{.IsStatic = IsStatic, .Remarks = Found->Remarks};
  if (Error Failure = ProjectRunner(Flags, Args, Found->All, IsStatic)
                          .run()
                          .moveInto(Whole.Files))
    return Failure;
  Attachment ToSave;
  if (Args.ShardIndex) {
    ToSave = {"the shard's report", Path,
              writeShard({*Args.ShardIndex, Args.ShardCount,
                          commandOfShards(Flags, Args), fingerprint(Found->All),
                          Whole})};
    Whole.Remarks.push_back(formatv("this covers only shard {0} of {1}.",
                                    *Args.ShardIndex, Args.ShardCount));
  }
  return Answer{std::move(Whole), std::move(ToSave)};
}

Expected<Answer> checkCommand(Invocation &Args) {
  Expected<OptFlags> Flags = prepareOptions(Args);
  if (!Flags)
    return Flags.takeError();
  return examineProject(*Flags, Args, /*IsStatic=*/true);
}

Expected<Answer> mergeCommand(Invocation &Args) {
  std::vector<std::string> Paths;
  for (const std::string &Named : Args.Rest) {
    Expected<std::vector<std::string>> Found =
        sys::fs::is_directory(Named) ? listFolder(Named) : std::vector{Named};
    if (!Found)
      return inputError(Code::UnreadableInput, toString(Found.takeError()));
    copy_if(*Found, std::back_inserter(Paths), [&](StringRef Path) {
      return Path == Named || Path.ends_with(ShardExtension);
    });
  }
  if (Paths.empty())
    return badUsage("no shard's report was given",
                    "name the .shard files that `--shard I/N` wrote, or a "
                    "folder that has them");
  std::vector<std::pair<std::string, Shard>> Shards;
  for (const std::string &Path : Paths) {
    verbose::Question Logged("read " + Path);
    Expected<SavedFile> Saved = readSavedFile(Path);
    if (!Saved)
      return Saved.takeError();
    Expected<Shard> Read = readShard(Saved->Contents, Saved->Name);
    if (!Read)
      return Read.takeError();
    Shards.emplace_back(Saved->Name, std::move(*Read));
  }
  Expected<Project> Whole = merge(std::move(Shards));
  if (!Whole)
    return Whole.takeError();
  return Answer{std::move(*Whole)};
}

} // namespace irwhy::cli
