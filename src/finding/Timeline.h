// What each pass changed, or how each function differs, for a page.

#ifndef IRWHY_FINDING_TIMELINE_H
#define IRWHY_FINDING_TIMELINE_H

#include <cstdint>
#include <string>
#include <vector>

namespace irwhy {

struct Timeline {
  enum class Kind : uint8_t { Nothing, PassExecutions, Functions, MachineCode };

  struct Entry {
    /// The pass, or the function.
    std::string Title;
    std::string Detail;
    /// The lines of a unified diff.
    std::vector<std::string> Diff;
    /// The verdict is about this one.
    bool IsCulprit = false;
  };

  /// What the entries are.
  Kind Lists = Kind::Nothing;
  std::vector<Entry> Entries = {};
  /// How many were looked at, and how many of those have a diff.
  size_t Seen = 0, Changed = 0;
  /// The functions whose changes are listed. Empty for all.
  std::vector<std::string> Only = {};
  /// There were too many changes to list them all.
  bool IsCutOff = false;
};

} // namespace irwhy

#endif
