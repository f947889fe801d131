// Each file is read and checked in its own child process, so that a crash on
// one file does not lose the results for the others.

#include "cli/Project.h"
#include "check/Check.h"
#include "cli/Diagnose.h"
#include "cli/Inputs.h"
#include "cli/Outputs.h"
#include "cli/RunLines.h"
#include "cli/Stopped.h"
#include "finding/Archive.h"
#include "finding/UserTerms.h"
#include "ir/Compile.h"
#include "project/Shard.h"
#include "report/Summary.h"
#include "support/Files.h"
#include "support/Log.h"
#include "support/Progress.h"
#include "support/Stop.h"
#include "support/Text.h"
#include "llvm/Support/BuryPointer.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FormatVariadic.h"
#include <unistd.h>

using namespace llvm;
using namespace irwhy::project;

namespace irwhy::cli {
namespace {

class ProjectRunner {
public:
  ProjectRunner(const OptFlags &Flags, Invocation &Args,
                ArrayRef<ProjectFile> All, bool IsStatic)
      : Flags(Flags), Args(Args), All(All), IsStatic(IsStatic) {
    for (auto [Position, File] : enumerate(All))
      if (File.shardAmong(Args.ShardCount) == Args.ShardIndex.value_or(1))
        Results.push_back({.File = File.Command.File,
                           .Position = Position,
                           .Why = Reason::StoppedEarly});
  }

  Error run();
  /// One for each file of this shard, whether or not it has been checked.
  std::vector<FileResult> results() const;

private:
  Expected<Diagnosis> diagnose(const ProjectFile &File) const;
  FileResult examine(size_t Position) const;
  void examineInChild(size_t Position, raw_ostream &Output) const;
  void keep(FileResult Result);
  FileResult describeLostChild(size_t Position, const ChildResult &Child) const;
  FileResult resultOf(size_t Position, Expected<Diagnosis> Found) const;

  const OptFlags &Flags;
  Invocation &Args;
  ArrayRef<ProjectFile> All;
  bool IsStatic;
  std::vector<FileResult> Results;
};

Expected<Diagnosis> ProjectRunner::diagnose(const ProjectFile &File) const {
  if (Args.UsesRunLines)
    return checkRunLines(File.Command.File, Flags, Args);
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
    if (Result.Findings.front().Kind == Code::Unsupported)
      return resultOf(Position, diagnoseUnchecked(Result.Findings.front()));
    return Result;
  }
  Result.Answer = Found->verdict();
  Result.Why = Found->reason();
  Result.Findings = Found->allFindings();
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
      .Help = WasKilled ? "if the machine ran out of memory, lower `--jobs`"
                        : "this is a bug in irwhy"};
  return resultOf(Position, diagnoseUnchecked(Problem));
}

/// A child has no standard input.
bool needsParent(const ProjectFile &File) {
  return File.Command.File == "-" ||
         File.Command.File.starts_with("/dev/fd/") ||
         File.Command.File == "/dev/stdin";
}

/// It writes a line for each fault that is settled on the way, in case it is
/// stopped, and last one for the result.
void ProjectRunner::examineInChild(size_t Position, raw_ostream &Output) const {
  auto Send = [&, Own = getpid()](FileResult Result) {
    if (getpid() != Own)
      return;
    send(std::move(Result), Output);
    Output << '\n';
    Output.flush();
  };
  Args.Options.SoFar->OnFault = [&](Diagnosis Found) {
    putInUserTerms(Found);
    FileResult Unfinished = resultOf(Position, std::move(Found));
    Unfinished.Why = Reason::StoppedEarly;
    Send(std::move(Unfinished));
  };
  Send(examine(Position));
}

std::optional<FileResult> lastResultIn(StringRef Output) {
  StringRef Lines = Output.take_front(Output.rfind('\n'));
  return receive<FileResult>(Lines.substr(Lines.rfind('\n') + 1));
}

void ProjectRunner::keep(FileResult Result) {
  *std::ranges::lower_bound(Results, Result.Position, {},
                            &FileResult::Position) = std::move(Result);
}

std::vector<FileResult> ProjectRunner::results() const {
  std::vector<FileResult> Placed = Results;
  for (FileResult &Each : Placed) {
    if (!Each.Findings.empty() && Each.Findings[0].Kind == Code::BadUsage)
      Each.Findings[0].Kind = Code::UnreadableInput;
    placeFindings(Each);
  }
  return Placed;
}

Error ProjectRunner::run() {
  // A bad flag fails on every file, so stop after the first few.
  constexpr size_t EnoughRefusals = 4;
  size_t Started = 0, Done = 0, Refusals = 0;
  auto IsRefused = [&] {
    return Refusals != 0 &&
           Refusals == std::min(EnoughRefusals, Results.size());
  };
  auto ShowProgress = [&] {
    if (Done != Results.size())
      progress::show(formatv("checking file {0:N} of {1:N}, {2}", Done + 1,
                             Results.size(), Results[Done].File));
  };
  auto Prepare = [&] { return Started++ != Results.size(); };
  auto Work = [&](raw_ostream &Output) {
    if (size_t Position = Results[Started - 1].Position;
        !needsParent(All[Position]))
      examineInChild(Position, Output);
  };
  auto Take = [&](const ChildResult &Child) {
    const FileResult &Taken = Results[Done];
    std::optional<FileResult> Sent =
        Child.succeeded() ? lastResultIn(Child.Output) : std::nullopt;
    keep(needsParent(All[Taken.Position]) ? examine(Taken.Position)
         : Sent ? std::move(*Sent)
                : describeLostChild(Taken.Position, Child));
    verbose::say(Taken.File + ": " +
                 (Taken.wasRead() ? nameOf(Taken.Answer) : "not read"));
    // `check` has too many findings for that, and is soon done.
    if (!IsStatic && Taken.Answer != Verdict::Ok &&
        Taken.Answer != Verdict::Inconclusive)
      progress::tell(Taken.File + ": " + nameOf(Taken.Answer) + ": " +
                     Taken.Findings.front().Message);
    Refusals += Refusals == Done++ && !Taken.Findings.empty() &&
                Taken.Findings.front().Kind == Code::BadUsage;
    ShowProgress();
    return !IsRefused();
  };
  auto Salvage = [&](StringRef Output) {
    if (std::optional<FileResult> Sent = lastResultIn(Output))
      keep(std::move(*Sent));
  };
  ShowProgress();
  // Two runs of the user's command may not be safe side by side.
  JobLimits Allowed{.Jobs = Args.Jobs                   ? Args.Jobs
                            : Args.Options.Test.empty() ? countCores()
                                                        : 1,
                    .WaitingPerJob = 256,
                    .Salvage = Salvage};
  if (Error Failure = runInOrder({UINT64_MAX, 0}, Allowed, Prepare, Work, Take))
    return Failure;
  if (IsRefused() || (All.size() == 1 && All.front().IsNamed &&
                      !Args.ShardIndex && !Results.front().wasRead()))
    return make_error<InputError>(Results.front().Findings.front());
  return Error::success();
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
  StringRef ForOne =
      !Args.Html.empty()               ? StringRef("--html")
      : !Args.Libraries.empty()        ? StringRef(Args.Libraries.front())
      : !Flags.Printing.empty()        ? StringRef(Flags.Printing.front())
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
  progress::show("listing the files");
  Expected<ProjectFiles> Found = listFiles(
      Flags.Files, Args, std::exchange(Args.Options.SaveDirectory, ""));
  if (!Found)
    return Found.takeError();
  Args.Options.TriesCommands = false;
  ProjectRunner Runner(Flags, Args, Found->All, IsStatic);
  auto AnswerSoFar = [&](ArrayRef<std::string> Remarks) {
    Project Whole{IsStatic, Runner.results(), Found->Remarks};
    Attachment ToSave;
    if (Args.ShardIndex) {
      ToSave = {"the shard's report", Path,
                writeShard({*Args.ShardIndex, Args.ShardCount,
                            commandOfShards(Flags, Args),
                            fingerprint(Found->All), Whole})};
      Whole.Remarks.push_back(formatv("this covers only shard {0} of {1}.",
                                      *Args.ShardIndex, Args.ShardCount));
    }
    append_range(Whole.Remarks, Remarks);
    return Answer{std::move(Whole), std::move(ToSave)};
  };
  IfStopped Partly(
      Args, [&](const Finding &Why) { return AnswerSoFar(Why.Message + "."); });
  if (Error Failure = Runner.run())
    return Failure;
  stop::disable();
  return AnswerSoFar({});
}

Expected<Answer> checkCommand(Invocation &Args) {
  IfStopped Nothing(Args, [&](Finding Why) {
    return Answer{settledBefore(std::move(Why), Args)};
  });
  Expected<OptFlags> Flags = prepareOptions(Args);
  if (!Flags)
    return Flags.takeError();
  return examineProject(*Flags, Args, /*IsStatic=*/true);
}

Expected<Answer> mergeCommand(Invocation &Args) {
  IfStopped Nothing(Args, [&](Finding Why) {
    return Answer{settledBefore(std::move(Why), Args)};
  });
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
