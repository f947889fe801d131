// The `opt` of another release or of a fork, and the IR that it reads and
// writes.
//
// It is always given the user's own text, or its own. LLVM 22 reads that text
// where it can, and otherwise the bitcode that this opt makes of it.

#ifndef IRWHY_PIPELINE_EXTERNALOPT_H
#define IRWHY_PIPELINE_EXTERNALOPT_H

#include "ir/Load.h"
#include "support/Child.h"
#include "llvm/ADT/StringSet.h"

namespace irwhy {

class ExternalOpt {
public:
  /// Asks the program what it is.
  static Expected<std::shared_ptr<ExternalOpt>> find(StringRef Path);

  const std::string &path() const { return Path; }
  unsigned release() const { return Release; }
  /// Such as "14.0.6".
  const std::string &version() const { return Version; }
  /// The flags that each name a pass, with the pass's description.
  const llvm::StringMap<std::string> &legacyPasses() const {
    return LegacyPasses;
  }

  /// The names that its `-passes=` takes, without parameters.
  const llvm::StringSet<> &passNames() const;

  /// Its output is text, unless \p AsBitcode.
  Expected<ChildResult> run(ArrayRef<std::string> Words, StringRef Input,
                            ChildLimits Limits, bool AsBitcode = false) const;

  /// The same as text, for \p Words that take next to no time. Nothing if it
  /// fails.
  std::optional<std::string> print(ArrayRef<std::string> Words,
                                   StringRef Input) const;

  /// Reads a user's file as this opt does with \p Words, which name no pass.
  Expected<InputFile> load(StringRef Contents, StringRef Name,
                           ArrayRef<std::string> Words) const;
  /// Reads text that this opt printed. Null if LLVM 22 cannot make sense of it.
  std::unique_ptr<LoadedModule> read(StringRef Text) const;

private:
  /// \p Printed is \p Given as this opt prints it.
  Expected<InputFile> upgrade(StringRef Given, StringRef Printed,
                              StringRef Name) const;
  Expected<InputFile> explainRefusal(const ChildResult &Refused,
                                     StringRef Contents, StringRef Name) const;

  std::string Path, Version;
  unsigned Release = 0;
  llvm::StringMap<std::string> LegacyPasses;
  mutable std::optional<llvm::StringSet<>> PassNames;
};

} // namespace irwhy

#endif
