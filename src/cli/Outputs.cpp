#include "cli/Outputs.h"
#include "ir/Compile.h"
#include "project/Shard.h"
#include "support/Files.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace irwhy::cli {

std::string shardPath(const Invocation &Args) {
  SmallString<128> Path(Args.Options.SaveDirectory);
  sys::path::append(Path, formatv("{0}-{1}-of-{2}{3}", Args.Command->Name,
                                  Args.ShardIndex.value_or(1), Args.ShardCount,
                                  project::ShardExtension));
  return std::string(Path);
}

/// It errs toward more: any value of a flag of opt's may name a file.
static std::vector<std::string> listInputs(const Invocation &Args) {
  std::vector<std::string> Paths = {Args.Reducing.Script, Args.OptPath,
                                    databaseAt(Args.Database)};
  if (sys::fs::is_regular_file("/dev/stdin"))
    Paths.emplace_back("/dev/stdin");
  append_range(Paths, Args.NamedFiles);
  for (StringRef Word : Args.Rest)
    Paths.emplace_back(optionIn(Word).empty() ? Word : Word.split('=').second);
  return Paths;
}

static const std::string *findSameFile(StringRef Path,
                                       ArrayRef<std::string> Among) {
  const auto *Found = find_if(Among, [&](StringRef Other) {
    return !Other.empty() && (sys::fs::equivalent(Path, Other) ||
                              absolutePath(Path) == absolutePath(Other));
  });
  return Found == Among.end() ? nullptr : Found;
}

static Error checkDestination(StringRef Option, StringRef Path,
                              ArrayRef<std::string> Taken) {
  if (Path == "-" || (sys::fs::exists(Path) && !sys::fs::is_regular_file(Path)))
    return badUsage("`" + Option + "` takes a regular file, which " + Path +
                    " is not");
  if (Option != "--html" && Path.ends_with(".bc"))
    return badUsage("`" + Option + "` writes text, and not bitcode",
                    "name a .ll file");
  if (const std::string *Other = findSameFile(Path, Taken))
    return badUsage("`" + Option + "` would overwrite " + *Other,
                    "name another file");
  // Catch `--html prog.ll`, where the user forgot to name the page.
  if (Option == "--html" &&
      (Path.starts_with('-') || isSourceFile(Path) || isIRFile(Path) ||
       Path.ends_with(".json") || Path.ends_with(".fields")))
    return badUsage("`--html` takes the name of a page, which `" + Path +
                        "` is not",
                    "write `--html why.html`");
  return Error::success();
}

Error checkOutputs(const Invocation &Args) {
  bool Prints = Args.takes(Group::Flatten) && Args.Output == "-";
  const std::pair<StringRef, StringRef> Outputs[] = {
      {"--emit-test", Args.Options.TestFile},
      {"-o", Prints ? StringRef() : Args.Output},
      {"--report", Args.BugReport},
      {"--html", Args.Html}};
  std::vector<std::string> Taken = listInputs(Args);
  for (auto [Option, Path] : Outputs) {
    if (Path.empty())
      continue;
    if (Error Failure = checkDestination(Option, Path, Taken))
      return Failure;
    Taken.emplace_back(Path);
  }
  return Error::success();
}

void removeOldReports(const Invocation &Args) {
  // The command may be mistyped, and name a file of the user's own. So a file
  // is removed only if it contains text that irwhy always writes in such a
  // report.
  const std::pair<std::string, StringRef> Reports[] = {
      {Args.Html, "</code><span>irwhy "},
      {Args.BugReport, "\n## Why it is wrong\n"},
      {Args.Options.TestFile, "define void @irwhy.report("},
      {Args.ShardIndex && Args.takes(Group::Shards) ? shardPath(Args) : "",
       ""}};
  for (const auto &[Path, Signature] : Reports)
    if (sys::fs::is_regular_file(Path) && !findSameFile(Path, listInputs(Args)))
      if (auto Old = MemoryBuffer::getFile(Path);
          Old && (*Old)->getBuffer().contains(Signature))
        removeUntilWritten(Path);
}

} // namespace irwhy::cli
