#include "triage/BuildFolder.h"
#include "finding/Finding.h"
#include "support/Child.h"
#include "support/Files.h"
#include "triage/FailedFile.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Program.h"

using namespace llvm;

namespace irwhy::triage {

/// Runs one of ninja's tools, and takes the lines that have a line of \p Wanted
/// in them. For LLVM, all lines of `-t deps` would fill hundreds of megabytes.
Error BuildFolder::forEachLine(ArrayRef<std::string> Tool, StringRef Wanted,
                               function_ref<void(StringRef)> Take) const {
  // With `-n`, ninja does not compact its logs.
  std::vector<std::string> Command = {
      "/bin/sh", "-c",
      "exec 4<&0; { ninja -n -t \"$@\" || kill $$; } | grep -Ff /dev/fd/4 >&3",
      "sh"};
  append_range(Command, Tool);
  Expected<ChildResult> Ran =
      runProgram({uint64_t(8) << 30, 600}, Command, Wanted, Path);
  if (!Ran)
    return Ran.takeError();
  if (Ran->How != ChildResult::Ending::Exited || Ran->Number > 1)
    return inputError(Code::UnreadableInput,
                      "ninja cannot read " + Path + ": " +
                          StringRef(Ran->Log).split('\n').first);
  for (StringRef Line : split(Ran->Output, '\n'))
    Take(Line);
  return Error::success();
}

Error BuildFolder::readHeaders() {
  std::string Wanted = ": #deps \n";
  for (StringRef Each : Patch.paths())
    Wanted += sys::path::filename(Each).str() + '\n';
  SmallVector<StringRef, 0> *OfOutput = nullptr;
  return forEachLine({"deps"}, Wanted, [&](StringRef Line) {
    if (!Line.starts_with(" ")) {
      OfOutput = Line.ends_with("(VALID)")
                     ? &Included[Line.split(": #deps ").first]
                     : nullptr;
    } else if (StringRef Changed = Patch.find(absolutePath(Line.trim(), Path));
               OfOutput && !Changed.empty()) {
      OfOutput->push_back(Changed);
      Compiled.insert(Changed);
    }
  });
}

Expected<BuildFolder> BuildFolder::open(StringRef Path, const Change &Patch) {
  if (!sys::fs::exists(Path + "/build.ninja"))
    return badUsage(Path + " has no build.ninja",
                    "name the folder that CMake made with `-G Ninja`");
  if (!sys::findProgramByName("ninja"))
    return badUsage("`--build-dir` needs ninja, which is not installed");
  BuildFolder Folder(absolutePath(Path), Patch);
  if (Error Failure =
          Folder.forEachLine({"targets", "all"}, "\n", [&](StringRef Line) {
            Folder.Outputs.insert(Line.rsplit(": ").first);
          }))
    return Failure;
  // With no rule named, this lists the sources.
  if (Error Failure =
          Folder.forEachLine({"targets", "rule"}, "\n", [&](StringRef Line) {
            if (isSource(Line))
              Folder.Compiled.insert(
                  Patch.find(absolutePath(Line, Folder.Path)));
          }))
    return Failure;
  if (Error Failure = Folder.readHeaders())
    return Failure;
  return Folder;
}

StringRef BuildFolder::findTarget(StringRef InLog) const {
  SmallString<128> Plain(InLog);
  sys::path::remove_dots(Plain, /*remove_dot_dot=*/true);
  for (StringRef Rest = Plain; !Rest.empty(); Rest = Rest.split('/').second)
    if (auto Found = Outputs.find(Rest);
        Found != Outputs.end() && !Rest.starts_with("-"))
      return Found->first();
  return "";
}

BuildFolder::Inputs BuildFolder::readInputs(StringRef Target) const {
  Inputs Read;
  auto Add = [&](StringRef Line) {
    // ninja quotes these for the shell.
    StringRef Input = Line.trim('\'');
    Read.Changed.insert(Patch.find(absolutePath(Input, Path)));
    if (auto Headers = Included.find(Input); Headers != Included.end())
      Read.Changed.insert_range(Headers->second);
    else if (Input.ends_with(".o") || Input.ends_with(".obj"))
      Read.HasAllHeaders = false;
  };
  Add(Target);
  // Before ninja 1.11 there is no such tool.
  Read.IsRead = !errorToBool(forEachLine({"inputs", Target.str()}, "\n", Add));
  return Read;
}

std::optional<bool> BuildFolder::isBuiltFrom(StringRef Target,
                                             StringRef Changed) {
  if (!Compiled.contains(Changed))
    return std::nullopt;
  auto [Entry, IsNew] = ByTarget.try_emplace(Target);
  Inputs &Known = Entry->second;
  if (IsNew)
    Known = readInputs(Target);
  if (Known.Changed.contains(Changed))
    return true;
  if (Known.IsRead && (Known.HasAllHeaders || isSource(Changed)))
    return false;
  return std::nullopt;
}

} // namespace irwhy::triage
