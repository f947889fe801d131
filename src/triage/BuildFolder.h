// What a program or an object is built from, as ninja reads it from the user's
// own build folder. Nothing is built, and nothing in the folder is changed.

#ifndef IRWHY_TRIAGE_BUILDFOLDER_H
#define IRWHY_TRIAGE_BUILDFOLDER_H

#include "triage/Change.h"

namespace irwhy::triage {

class BuildFolder {
public:
  static Expected<BuildFolder> open(StringRef Path, const Change &Patch);

  /// The target that \p InLog is, in a build folder elsewhere; or nothing.
  StringRef findTarget(StringRef InLog) const;
  /// Nothing if the folder cannot tell: it does not compile \p Changed, or has
  /// not yet recorded which headers \p Target includes.
  std::optional<bool> isBuiltFrom(StringRef Target, StringRef Changed);

private:
  struct Inputs {
    llvm::StringSet<> Changed;
    bool IsRead = false, HasAllHeaders = true;
  };

  BuildFolder(StringRef Path, const Change &Patch) : Path(Path), Patch(Patch) {}
  Error forEachLine(ArrayRef<std::string> Tool, StringRef Wanted,
                    function_ref<void(StringRef)> Take) const;
  Error readHeaders();
  Inputs readInputs(StringRef Target) const;

  std::string Path;
  const Change &Patch;
  llvm::StringSet<> Outputs;
  /// The changed files that some target compiles or includes.
  llvm::StringSet<> Compiled;
  /// For each output whose headers are on record, the changed ones.
  llvm::StringMap<SmallVector<StringRef, 0>> Included;
  llvm::StringMap<Inputs> ByTarget;
};

} // namespace irwhy::triage

#endif
