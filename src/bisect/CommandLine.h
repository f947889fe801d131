// The little that irwhy must understand of the arguments of clang and of rustc.

#ifndef IRWHY_BISECT_COMMANDLINE_H
#define IRWHY_BISECT_COMMANDLINE_H

#include "bisect/Recording.h"

namespace irwhy::bisection {

struct ClangCommand {
  explicit ClangCommand(ArrayRef<std::string> Arguments);

  enum class Mode : uint8_t { Link, Compile, Other };

  Mode Does = Mode::Link;
  std::string Output;
  /// The positions of the C and C++ files, and of all other files and `-l`s.
  SmallVector<unsigned> Sources, Inputs;
  /// The positions of the words that name or ask for an output.
  SmallVector<unsigned> AboutOutputs;
  Words LibraryFolders;
  /// As after `-O`.
  std::string Level = "0";
  bool UsesLTO = false, IsShared = false, IsStatic = false;
};

/// \p Arguments, with each flag and its value as one word, as in `--extern=a=b`
/// and `-Copt-level=3`.
Words joinRustcValues(ArrayRef<std::string> Arguments);
/// What follows \p Prefix in the last of those that has it, or \p Default.
StringRef lastValue(ArrayRef<std::string> Joined, StringRef Prefix,
                    StringRef Default = "");
/// The executable or library that rustc writes with these. Empty for none.
std::string outputOfRustc(ArrayRef<std::string> Joined);

} // namespace irwhy::bisection

#endif
