// Reading the file that a user names.

#ifndef IRWHY_IR_LOAD_H
#define IRWHY_IR_LOAD_H

#include "ir/Incomplete.h"
#include "ir/LoadedModule.h"
#include "support/Child.h"
#include "llvm/Support/MemoryBuffer.h"

namespace irwhy {

class Libraries;

struct InputFile {
  std::unique_ptr<LoadedModule> Loaded;
  /// What the verifier found.
  std::vector<Finding> Findings;
  /// The path, if `opt` can read the same module from it.
  std::optional<std::string> PathForOpt;
  std::shared_ptr<const Libraries> LinkedWith;
  Assumptions Assumed = {};
  /// Whether the module is the whole file, as it stands.
  bool IsWholeFile = true;

  bool isValid() const {
    return Findings.empty() || Findings.front().Level == Severity::Warning;
  }
};

/// Some files of any project have no function and no global.
enum class Empty : uint8_t { Refused, Allowed };

inline Error unreadable(const Twine &Message, const Twine &Help = "") {
  return inputError(Code::UnreadableInput, Message, Help);
}

/// For a child in which LLVM's reader is given \p Contents.
ChildLimits limitsToRead(StringRef Contents);

/// Parses and verifies text in UTF-8, or bitcode.
Expected<InputFile> loadContents(StringRef Contents, StringRef Name,
                                 const TargetOverrides &Target,
                                 Empty IfEmpty = Empty::Refused);
/// The same for a child, which a damaged file may crash, and which it limits.
Expected<InputFile> loadInChild(StringRef Contents, StringRef Name,
                                const TargetOverrides &Target,
                                Empty IfEmpty = Empty::Refused);
/// The same for IR that LLVM itself has just written.
Expected<InputFile> parseAndVerify(StringRef Contents, StringRef Name,
                                   const TargetOverrides &Target,
                                   Empty IfEmpty = Empty::Refused);

/// Goes by the extension.
inline bool isIRFile(StringRef Path) {
  return Path.ends_with(".ll") || Path.ends_with(".bc");
}

struct SavedFile {
  std::string Name;
  std::unique_ptr<llvm::MemoryBuffer> Bytes;
  /// Bitcode, or text in UTF-8 with no byte-order mark.
  StringRef Contents;
  bool IsUnchanged = true;
};

/// \p Path is "-" for standard input.
Expected<SavedFile> readSavedFile(StringRef Path);

using Parser =
    function_ref<Expected<InputFile>(StringRef Contents, StringRef Name)>;

/// Finds the IR in a file, in whichever form it was saved, and has \p Parse
/// read it.
Expected<InputFile> parseSavedFile(const SavedFile &Saved, Parser Parse);

/// The same for text that is only IR, though it may be incomplete.
Expected<InputFile> parseText(StringRef Text, StringRef Name, Parser Parse);

/// Reads \p Path, which is "-" for standard input, and has \p Parse do the
/// rest. No file can crash it: one that cannot be read gives an InputError.
Expected<InputFile> loadInput(StringRef Path, Parser Parse);

} // namespace irwhy

#endif
