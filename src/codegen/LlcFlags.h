// The flags of `llc`. They are passed on as they were typed, and irwhy reads
// only the few that it must know of.

#ifndef IRWHY_CODEGEN_LLCFLAGS_H
#define IRWHY_CODEGEN_LLCFLAGS_H

#include "support/LLVM.h"
#include <string>
#include <vector>

namespace irwhy::codegen {

struct LlcFlags {
  /// Each is one word, with its value after `=`.
  std::vector<std::string> Words = {};

  /// Moves the words that are no flags to \p Files. It drops the flags that
  /// only say what to write where, and refuses those that leave no whole
  /// object.
  static Expected<LlcFlags> parse(ArrayRef<std::string> Typed,
                                  std::vector<std::string> &Files);

  /// Joined by commas if there are several. A flag with no value gives "1", and
  /// the level is "O".
  std::string valueOf(StringRef Name) const;
  bool isOn(StringRef Name) const;

  /// With \p Others in place of any flags of their names.
  LlcFlags with(ArrayRef<std::string> Others) const;
  LlcFlags without(function_ref<bool(StringRef Name)> IsDropped) const;
  /// Those that decide how functions are called.
  LlcFlags forABI() const;
};

/// Such as `-enable-no-nans-fp-math`, which gives the IR another meaning.
bool relaxesFloatingPoint(StringRef Name);

} // namespace irwhy::codegen

#endif
