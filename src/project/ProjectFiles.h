// The files that a command's words stand for, and their split into shards.

#ifndef IRWHY_PROJECT_PROJECTFILES_H
#define IRWHY_PROJECT_PROJECTFILES_H

#include "ir/CompileCommands.h"

namespace irwhy::project {

struct ProjectFile {
  CompileCommand Command;
  /// Its path from the folder or the database that lists it, which is the same
  /// on each machine.
  std::string Key;
  /// The database that lists it, if one does.
  std::string Database = {};
  /// From 1, if that lists the file in several ways.
  unsigned Entry = 0;
  /// Whether the user named this very file.
  bool IsNamed = false;

  /// From 1. It does not depend on the other files, so adding one moves no
  /// other.
  unsigned shardAmong(unsigned Count) const;
};

struct ProjectFiles {
  std::vector<ProjectFile> All;
  /// Sentences on what was passed over.
  std::vector<std::string> Remarks;
};

/// A folder, or a compilation database.
bool listsFiles(StringRef Path);

/// A folder stands for its compile_commands.json, or else for the IR, C and C++
/// under it, but for what is hidden, CMake's own, or under \p Skipped.
Expected<ProjectFiles> listMembers(ArrayRef<std::string> Paths,
                                   StringRef Skipped);

/// Puts in place of each source in \p Files its entries in \p Database.
Error applyDatabase(std::vector<ProjectFile> &Files, StringRef Database);

/// Equal for two lists of the same files.
std::string fingerprint(ArrayRef<ProjectFile> All);

} // namespace irwhy::project

#endif
