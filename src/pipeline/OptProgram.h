// LLVM's programs, such as `opt` and `llc`.

#ifndef IRWHY_PIPELINE_OPTPROGRAM_H
#define IRWHY_PIPELINE_OPTPROGRAM_H

#include "support/LLVM.h"
#include <optional>
#include <string>

namespace irwhy {

/// The shortest command that runs the linked LLVM's \p Tool, if it is there.
std::optional<std::string> findOwnTool(StringRef Tool);

/// Whether a shell would run that for \p Program.
bool isOwnTool(StringRef Tool, StringRef Program);

/// Where \p Wanted would be, given the \p Path of \p Known: `llc-14` for
/// `opt-14`.
std::string toolBeside(StringRef Wanted, StringRef Known, StringRef Path);

struct ToolVersion {
  /// Such as "14.0.6".
  std::string Whole;
  unsigned Release = 0;
};

/// Asks the program that the user has named with the option `--TOOL`.
Expected<ToolVersion> askVersion(StringRef Tool, StringRef Path);

} // namespace irwhy

#endif
