// What `-print-before`, `-print-after` and `-print-changed` write: the IR
// around each pass, as the whole module or as just the function that it ran on.
//
// The dump is replayed in order, keeping the latest text of each function and
// global. Each time that one changes, there are two small modules to compare.
// The numbers of metadata and attribute groups mean something else in each part
// of a dump, so those modules lack them; see Incomplete.h.
//
// A pass may also change what the dump does not show after it. argpromotion
// shows the callee, and rewrites its callers too. The text that was kept of
// those is then outdated, and a difference that rests on it blames nobody.

#ifndef IRWHY_IR_DUMP_H
#define IRWHY_IR_DUMP_H

#include "finding/Finding.h"

namespace irwhy {

/// Lines that follow each other in the dump.
struct DumpPiece {
  /// From 0.
  size_t Line;
  std::string Text;
};

struct DumpedModule {
  std::vector<const DumpPiece *> Pieces;
  /// What those define or declare. Empty if it is a whole module.
  std::vector<StringRef> Symbols = {};

  /// With \p KeepsLines each line has its number in the dump. That takes time
  /// in proportion to the dump.
  std::string text(bool KeepsLines) const;
};

struct DumpedChange {
  DumpedModule Src = {}, Tgt = {};
  /// The executions between the two, by their classes. There are several if
  /// the dump does not show the whole function after each, and none if it does
  /// not name them.
  std::vector<Culprit> Passes = {};
  /// Those whose text differs, without the `@`.
  std::vector<std::string> Functions = {};
  /// Whether passes that see one function at a time are known to have made it.
  bool IsByFunctionPasses = false;
  /// The dump may be of chosen passes, so that others ran unseen before these.
  bool MayLackPasses = false;
  /// Whether the dump has said what the data layout is.
  bool HasLayout;
  /// A symbol of which the two modules may have an outdated text, if any.
  std::string Outdated = {};
};

/// What a dump has that could not be compared.
struct DumpGaps {
  /// The first pass for which there is no earlier IR.
  std::optional<Culprit> FirstPass;
  /// A pass after which the function is never shown whole.
  std::optional<Culprit> LastPass;
  bool HasMachineIR = false;
  /// Whether it is of `-print-changed=diff`, which shows no whole function.
  bool HasDiffs = false;
};

/// How many times \p Text shows IR before or after a pass.
size_t countDumps(StringRef Text);

/// \p Text with all but the IR blanked, if it has exactly one dump.
std::string onlyDumpIn(StringRef Text);

/// Calls \p Visit with each change in order, until that returns false.
DumpGaps replayDump(StringRef Text,
                    function_ref<bool(const DumpedChange &)> Visit);

} // namespace irwhy

#endif
