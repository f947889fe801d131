#include "project/ProjectFiles.h"
#include "ir/Compile.h"
#include "support/Files.h"
#include "support/Text.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/xxhash.h"
#include <filesystem>
#include <map>
#include <set>

using namespace llvm;

namespace irwhy::project {

unsigned ProjectFile::shardAmong(unsigned Count) const {
  return (xxh3_64bits(Key) % Count) + 1;
}

bool listsFiles(StringRef Path) {
  return Path.ends_with(".json") || sys::fs::is_directory(Path);
}

static std::string keyOf(StringRef File, StringRef Folder) {
  return std::filesystem::path(absolutePath(File))
      .lexically_relative(absolutePath(Folder));
}

/// Of a file that is there.
static std::optional<sys::fs::UniqueID> identityOf(const ProjectFile &File) {
  sys::fs::UniqueID Identity;
  if (sys::fs::getUniqueID(File.Command.File, Identity))
    return std::nullopt;
  return Identity;
}

/// A build may compile one file in several ways, and each counts.
static void dropRepeats(std::vector<ProjectFile> &All) {
  std::set<std::pair<sys::fs::UniqueID, std::vector<std::string>>> Seen;
  erase_if(All, [&](const ProjectFile &Each) {
    std::optional<sys::fs::UniqueID> Identity = identityOf(Each);
    return Identity && !Seen.emplace(*Identity, Each.Command.Flags).second;
  });
}

static Error addDatabase(const std::string &Path, ProjectFiles &Found) {
  Expected<CompileCommands> Listed = readCompileCommands(Path);
  if (!Listed)
    return Listed.takeError();
  std::vector<ProjectFile> Own;
  for (const CompileCommand &Each : Listed->All)
    Own.push_back({Each, keyOf(Each.File, sys::path::parent_path(Path)), Path});
  dropRepeats(Own);
  std::map<std::optional<sys::fs::UniqueID>, SmallVector<ProjectFile *>> ByFile;
  for (ProjectFile &Each : Own)
    ByFile[identityOf(Each)].push_back(&Each);
  for (const auto &[Identity, Entries] : ByFile)
    if (Identity && Entries.size() > 1)
      for (auto [Index, Each] : enumerate(Entries))
        Each->Entry = Index + 1;
  append_range(Found.All, Own);
  if (!Listed->Others.empty())
    Found.Remarks.push_back("skipped, as neither C nor C++: " +
                            countOf(Listed->Others.size(), "file") +
                            " of the database, such as " +
                            Listed->Others.front() + ".");
  return Error::success();
}

static Error addFolder(StringRef Folder, StringRef Skipped,
                       ProjectFiles &Found) {
  Expected<std::vector<std::string>> Paths =
      listFolder(Folder, [&](StringRef Path) {
        StringRef Name = sys::path::filename(Path);
        return Name.starts_with('.') || Name == "CMakeFiles" ||
               sys::fs::equivalent(Path, Skipped);
      });
  if (!Paths)
    return inputError(Code::UnreadableInput, toString(Paths.takeError()));
  size_t Before = Found.All.size();
  for (const std::string &Path : *Paths)
    if (isSourceFile(Path) || isIRFile(Path))
      Found.All.push_back({{Path}, keyOf(Path, Folder)});
    else if (sys::path::filename(Path) == "compile_commands.json")
      Found.Remarks.push_back("the flags in " + Path +
                              " were not used; name that file to use them.");
  if (Found.All.size() != Before)
    return Error::success();
  return inputError(
      Code::UnreadableInput,
      Folder + " has no compile_commands.json, and no .ll, .bc, C or C++ file");
}

Expected<ProjectFiles> listMembers(ArrayRef<std::string> Paths,
                                   StringRef Skipped) {
  ProjectFiles Found;
  for (const std::string &Path : Paths) {
    if (!listsFiles(Path)) {
      Found.All.push_back(
          {.Command = {Path}, .Key = nearbyPath(Path), .IsNamed = true});
      continue;
    }
    std::string Database = databaseAt(Path);
    if (Error Failure = Database == Path || sys::fs::exists(Database)
                            ? addDatabase(Database, Found)
                            : addFolder(Path, Skipped, Found))
      return Failure;
  }
  dropRepeats(Found.All);
  return Found;
}

Error applyDatabase(std::vector<ProjectFile> &Files, StringRef Database) {
  ProjectFiles Listed;
  if (Error Failure = addDatabase(databaseAt(Database), Listed))
    return Failure;
  std::multimap<std::optional<sys::fs::UniqueID>, const ProjectFile *> Entries;
  for (const ProjectFile &Each : Listed.All)
    Entries.emplace(identityOf(Each), &Each);
  for (const ProjectFile &File : std::exchange(Files, {})) {
    std::optional<sys::fs::UniqueID> Identity = identityOf(File);
    bool Wants =
        Identity && File.Database.empty() && isSourceFile(File.Command.File);
    if (Wants && File.IsNamed && !Entries.contains(Identity))
      return badUsage(databaseAt(Database) + " has no entry for " +
                      File.Command.File);
    if (!Wants || !Entries.contains(Identity)) {
      Files.push_back(File);
      continue;
    }
    for (const ProjectFile *Each :
         make_second_range(make_range(Entries.equal_range(Identity))))
      Files.push_back(
          {Each->Command, File.Key, Each->Database, Each->Entry, File.IsNamed});
  }
  return Error::success();
}

std::string fingerprint(ArrayRef<ProjectFile> All) {
  std::string Keys;
  for (const ProjectFile &Each : All)
    Keys += Each.Key + '\0';
  return utohexstr(xxh3_64bits(Keys), /*LowerCase=*/true);
}

} // namespace irwhy::project
