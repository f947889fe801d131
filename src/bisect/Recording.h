// What a build has compiled and linked.
//
// irwhy stands in for the compilers. Each stand-in runs the real one, and then
// writes a record of the command to the work folder. Builds move, archive and
// delete their objects, so it keeps a copy of each, named by its contents.

#ifndef IRWHY_BISECT_RECORDING_H
#define IRWHY_BISECT_RECORDING_H

#include "support/LLVM.h"
#include <string>
#include <vector>

namespace irwhy::bisection {

using Words = std::vector<std::string>;

struct RecordedFile {
  /// Which of the arguments names it. For an output: which source it is from.
  unsigned Argument = 0;
  std::string Path, Hash;
};

struct RecordedCommand {
  bool IsRustc = false;
  /// The real compiler, with any words that `CC` has after it.
  Words Compiler;
  /// With response files expanded.
  Words Arguments;
  std::string Folder;
  /// Those variables that the build has set itself, as `NAME=VALUE`.
  Words Environment;
  /// The objects, archives and shared libraries that a link has read.
  std::vector<RecordedFile> Inputs;
  /// The objects that were made, or else the one file that was linked.
  std::vector<RecordedFile> Outputs;
  bool Links = false;
};

/// Sixteen or more hex digits.
std::string hashOf(StringRef Bytes);
/// Empty if it cannot be read.
std::string hashOfFile(const Twine &Path);

/// Where the copy of a recorded file is.
std::string storedFile(StringRef Work, StringRef Hash);

/// The first argument of irwhy when it stands in for a compiler.
constexpr llvm::StringLiteral StandInFlag = "--stand-in";

/// irwhy's `main` in that case. \p Arguments follow that flag.
int standIn(ArrayRef<const char *> Arguments);

struct Recording {
  /// In the order in which they ended. An incremental build leaves much as it
  /// is, so those of earlier builds are among them, as far as they still hold.
  std::vector<RecordedCommand> Commands;
  /// The C compiler, for messages.
  std::string Compiler;
  /// Its major version.
  unsigned Release = 0;
  /// Whether the build ran a stand-in at all this time.
  bool UsedStandIns = false;
};

/// Runs the shell command \p Build, with \p Irwhy standing in.
Expected<Recording> recordBuild(StringRef Build, StringRef Work,
                                StringRef Irwhy);

} // namespace irwhy::bisection

#endif
