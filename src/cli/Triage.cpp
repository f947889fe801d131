// `irwhy triage`: reads the log, the change and the other builds that are
// named.

#include "triage/Triage.h"
#include "cli/Commands.h"
#include "cli/Stopped.h"
#include "support/Files.h"
#include "support/Log.h"
#include "support/Progress.h"
#include "llvm/Support/FileSystem.h"

using namespace llvm;
using namespace irwhy::triage;

namespace irwhy::cli {

static Expected<Change> readChange(const TriageOptions &Named,
                                   const Tree &Project) {
  Change Changes(Project);
  for (const std::string &Path : Named.Changed)
    Changes.addPath(sys::fs::is_directory(Path) ? Path + "/" : Path);
  for (const std::string &Path : Named.Diffs) {
    Expected<SavedFile> Diff = readSavedFile(Path);
    if (!Diff)
      return Diff.takeError();
    if (Error Failure = Changes.addDiff(Diff->Contents, Diff->Name))
      return Failure;
  }
  for (const std::string &Revision : Named.Revisions)
    if (Error Failure = Changes.addRevision(Revision))
      return Failure;
  return Changes;
}

static Expected<Tree> readTree(StringRef Path) {
  if (Path.empty())
    return Tree::parse(Tree::builtInText(), "the built-in tree");
  Expected<SavedFile> Text = readSavedFile(Path);
  if (!Text)
    return Text.takeError();
  return Tree::parse(Text->Contents, Text->Name);
}

/// Logs of builds that include the change are left out, since its own failures
/// would then look unrelated.
static Error readHistory(StringRef Folder, const Log &Own, OtherBuilds &Into) {
  if (Folder.empty())
    return Error::success();
  Expected<std::vector<std::string>> Paths = listFolder(Folder);
  if (!Paths)
    return inputError(Code::UnreadableInput, toString(Paths.takeError()));
  for (const std::string &Path : *Paths) {
    progress::show("reading " + Path);
    // The folder may hold other things than logs.
    if (std::optional<Log> Other = expectedToOptional(readLog(Path));
        Other && !Other->isOfSameChange(Own))
      Into.addEarlier(*Other, Path);
  }
  return Error::success();
}

static Error readOtherBuilds(const TriageOptions &Named, const Log &Own,
                             OtherBuilds &Into) {
  for (const std::string &Path : Named.Passed) {
    progress::show("reading " + Path);
    if (Error Failure = Into.addLater(Path))
      return Failure;
  }
  for (const std::string &Path : Named.Flaky) {
    Expected<SavedFile> List = readSavedFile(Path);
    if (!List)
      return List.takeError();
    if (Error Failure = Into.addFlaky(List->Contents, List->Name))
      return Failure;
  }
  return readHistory(Named.History, Own, Into);
}

Expected<Answer> triageCommand(Invocation &Args) {
  const TriageOptions &Named = Args.Triaging;
  if (Named.PrintsTree)
    return Answer{Tree::builtInText().rtrim().str()};
  if (Args.Rest.size() != 1)
    return badUsage(Args.Rest.empty() ? "no log was given"
                                      : "`triage` takes one log",
                    "write `irwhy triage LOG --diff PATCH`, with LOG first, "
                    "or `-` for standard input");
  if (Args.Rest.front() == "-" && is_contained(Named.Diffs, "-"))
    return badUsage("the log and the diff cannot both be standard input");
  Log Read;
  IfStopped Partly(Args, [&](const Finding &Why) {
    return Answer{listUnclassified(Read, Why.Message)};
  });
  Expected<Tree> Project = readTree(Named.Tree);
  if (!Project)
    return Project.takeError();
  Expected<Change> Changes = readChange(Named, *Project);
  if (!Changes)
    return Changes.takeError();
  std::optional<BuildFolder> Built;
  if (!Named.BuildFolder.empty()) {
    progress::show("reading " + Named.BuildFolder);
    Expected<BuildFolder> Opened =
        BuildFolder::open(Named.BuildFolder, *Changes);
    if (!Opened)
      return Opened.takeError();
    Built.emplace(std::move(*Opened));
  }
  progress::show("reading " + Args.Rest.front());
  verbose::Question Logged("read and triage " + Args.Rest.front());
  if (Error Failure = readLog(Args.Rest.front(), Read))
    return Failure;
  OtherBuilds Others(Read);
  if (Error Failure = readOtherBuilds(Named, Read, Others))
    return Failure;
  progress::show("classifying the failures");
  return Answer{triage::triage(
      Read, *Changes, *Project, Others,
      {.Bootstraps = Named.Bootstraps, .Folder = Built ? &*Built : nullptr})};
}

} // namespace irwhy::cli
