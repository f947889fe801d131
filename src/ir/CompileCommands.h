// A compilation database, which says how a build compiles each file.

#ifndef IRWHY_IR_COMPILECOMMANDS_H
#define IRWHY_IR_COMPILECOMMANDS_H

#include "support/LLVM.h"
#include <string>
#include <vector>

namespace irwhy {

struct CompileCommand {
  /// From the current folder, and not from the one below.
  std::string File;
  /// Where the compiler runs, if not here.
  std::string Folder = {};
  /// Without those that name, or make, any output.
  std::vector<std::string> Flags = {};
};

/// \p Path, or for a folder, its compile_commands.json.
std::string databaseAt(StringRef Path);

struct CompileCommands {
  /// For C and C++, of which there is at least one.
  std::vector<CompileCommand> All;
  /// The files of the rest.
  std::vector<std::string> Others;
};

Expected<CompileCommands> readCompileCommands(StringRef Path);

} // namespace irwhy

#endif
