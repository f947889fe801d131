// All that a program can learn of the host's file system.
//
// It may read the files and folders that the user gave it. Of any other path it
// learns only whether something is there, and whether that is a folder.
//
// The host is asked each question once, when a run first needs the answer. All
// later runs get the same answer, even those in another child process.

#ifndef IRWHY_EXEC_KERNEL_HOSTFILES_H
#define IRWHY_EXEC_KERNEL_HOSTFILES_H

#include "support/LLVM.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/ADT/StringSet.h"
#include <ctime>

namespace irwhy::exec {

class HostFiles {
public:
  struct Status {
    /// As in `struct stat`. Zero if nothing is there.
    uint32_t Mode = 0;
    uint64_t Size = 0;
    timespec Modified = {};
  };

  HostFiles();
  HostFiles(const HostFiles &) = delete;
  HostFiles &operator=(const HostFiles &) = delete;
  ~HostFiles();

  /// Gives the program what \p Path leads to, and the links on the way there.
  /// A link inside a folder does not give what it points to.
  void give(StringRef Path);
  /// Gives what \p Argument names, as in `FILE` or `--option=FILE`.
  void giveNamedIn(StringRef Argument);

  // These take an absolute path with no link, `.` or `..` before its last part.

  bool isGiven(StringRef Path) const;
  /// Whether something in the folder \p Path is given.
  bool leadsToGiven(StringRef Path) const;
  /// Does not follow a link.
  Status status(StringRef Path);
  /// A file's bytes, a link's target, or the names in a folder, each followed
  /// by a null byte. Nothing if it was not given, or cannot be read.
  std::optional<StringRef> contents(StringRef Path);
  /// Whether any run in this process has asked for contents().
  bool wasRead() const { return WasRead; }

  /// What a command needs `--file` for, to run the same program from another
  /// file, whose name is then no longer the first of its \p Arguments.
  std::vector<std::string> namedBesides(ArrayRef<std::string> Arguments) const;

private:
  void giveWithLinks(StringRef Path);
  void giveLinksIn(StringRef Path);
  StringRef answer(const Twine &Question, function_ref<std::string()> AskHost);
  void readJournal();

  std::vector<std::string> Named;
  llvm::StringSet<> Given;
  llvm::StringMap<std::string> Answers;
  /// A file in memory, in which forked processes share their answers.
  int Journal;
  uint64_t JournalRead = 0;
  bool WasRead = false;
};

} // namespace irwhy::exec

#endif
