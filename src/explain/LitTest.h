// The commands of opt and llc in the `RUN:` lines of a lit test.

#ifndef IRWHY_EXPLAIN_LITTEST_H
#define IRWHY_EXPLAIN_LITTEST_H

#include "support/LLVM.h"
#include <string>
#include <vector>

namespace irwhy {

struct ToolCommand {
  /// Of the `RUN:` that it starts in, from 1.
  unsigned Line = 0;
  bool IsLlc = false;
  /// Without its input and its output. lit's substitutions are still in them.
  std::vector<std::string> Flags = {};
  /// Whether its input is the test's own file, as it is.
  bool ReadsTest = false;
};

/// Leaves out those behind a `not`, which are meant to fail.
std::vector<ToolCommand> listToolCommands(StringRef Test);

} // namespace irwhy

#endif
