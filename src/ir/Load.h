// Reading the file that a user names.

#ifndef IRWHY_IR_LOAD_H
#define IRWHY_IR_LOAD_H

#include "ir/LoadedModule.h"

namespace irwhy {

struct InputFile {
  std::unique_ptr<LoadedModule> Loaded;
  /// What the verifier found.
  std::vector<Finding> Findings;
  /// The path, if `opt` can read the same module from it.
  std::optional<std::string> PathForOpt;

  bool isValid() const {
    return Findings.empty() || Findings.front().Level == Severity::Warning;
  }
};

/// Parses and verifies text in UTF-8, or bitcode.
Expected<InputFile> loadContents(StringRef Contents, StringRef Name,
                                 const TargetOverrides &Target);

/// The same for a child, which a damaged file may crash, and which it limits.
Expected<InputFile> loadInChild(StringRef Contents, StringRef Name,
                                const TargetOverrides &Target);
/// The same for IR that LLVM itself has just written.
Expected<InputFile> parseAndVerify(StringRef Contents, StringRef Name,
                                   const TargetOverrides &Target);

/// Reads \p Path, which is "-" for standard input, and has \p Parse do the
/// rest. No file can crash it: one that cannot be read gives an InputError.
Expected<InputFile>
loadInput(StringRef Path,
          function_ref<Expected<InputFile>(StringRef Contents, StringRef Name)>
              Parse);

} // namespace irwhy

#endif
