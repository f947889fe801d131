// What a `clang` command compiles, and how.
//
// clang's driver turns a command into one `clang -cc1` job for each source. A
// crash reproducer is such a job already. That script may be a stranger's, and
// cc1 has flags that load code and write files. So flags are kept by list.

#ifndef IRWHY_IR_CLANGJOBS_H
#define IRWHY_IR_CLANGJOBS_H

#include "ir/CompileCommands.h"

namespace irwhy {

struct ClangJobs {
  /// The flags of each start with `-cc1`.
  std::vector<CompileCommand> Sources;
  /// Those of opt that give the same pipeline. The level comes first.
  std::vector<std::string> OptFlags;
  /// Its plugins and what it has after `-mllvm`, as opt takes them.
  std::vector<std::string> LLVMOptions;
  /// The rest of those of a script, which only the user may ask for.
  std::vector<std::string> Untrusted;
  /// The flags that were left out, and may bear on the IR.
  std::vector<std::string> Ignored;
  bool UsesLTO = false;
};

/// Asks the driver what it would run for \p Words, whose first names a clang,
/// in the folder \p In, or in this one if that is empty.
Expected<ClangJobs> askDriver(ArrayRef<std::string> Words, StringRef In);

/// Reads the script that clang leaves after a crash, and runs nothing.
Expected<ClangJobs> readCrashScript(StringRef Path);

} // namespace irwhy

#endif
