// The change under test: the files, names and functions that it edits.

#ifndef IRWHY_TRIAGE_CHANGE_H
#define IRWHY_TRIAGE_CHANGE_H

#include "triage/Tree.h"
#include "llvm/ADT/StringSet.h"

namespace irwhy::triage {

bool isCMakeFile(StringRef Path);

class Change {
public:
  explicit Change(const Tree &Project) : Project(Project) {}

  /// Absolute, or from the root of the tree. One that ends in `/` is a folder.
  void addPath(StringRef Path);
  /// A unified diff, also of git and of several commits.
  Error addDiff(StringRef Text, StringRef Name);
  /// A commit, or a range of them, in the repository here.
  Error addRevision(StringRef Revision);

  ArrayRef<std::string> paths() const { return Paths; }
  /// The changed file that \p InLog is, under whatever root; or nothing.
  StringRef find(StringRef InLog) const;
  /// The changed source file of this name without its extension; or nothing.
  StringRef findStem(StringRef Stem) const { return ByStem.lookup(Stem); }
  /// Whether the diff adds, removes or redeclares \p Name. Short, common names
  /// such as `size` never match.
  bool altersName(StringRef Name) const;
  /// Whether it edits the body of this function, whose name has its scopes.
  bool editsFunction(StringRef Name) const;

private:
  std::string fromRoot(StringRef Absolute) const;
  void addLine(char Mark, StringRef Text);
  void enter(StringRef Heading);

  const Tree &Project;
  std::vector<std::string> Paths;
  llvm::StringMap<SmallVector<size_t, 1>> ByFileName;
  SmallVector<size_t, 0> Folders;
  llvm::StringMap<StringRef> ByStem;
  llvm::StringSet<> Known, Added, Removed, Declared, Edited;
  /// The function in which the diff's next line is.
  std::string Within;
};

} // namespace irwhy::triage

#endif
