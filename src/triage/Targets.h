// Which of the code generator's targets a test can use. It errs toward "can":
// any word that hints at a target counts, and only a triple or a folder's name
// rules the others out.

#ifndef IRWHY_TRIAGE_TARGETS_H
#define IRWHY_TRIAGE_TARGETS_H

#include "triage/FailedFile.h"

namespace irwhy::triage {

class Targets {
public:
  explicit Targets(const Tree &Project);

  /// Whether the test's name, commands or errors hint at the target \p Name.
  /// True for a target that the tree does not list.
  bool isMentioned(StringRef Name, const Failure &Failed) const;
  /// Whether the builder that \p Clues describe may compile for it by default.
  bool mayBeDefault(StringRef Name, StringRef Clues) const;
  /// For a test that does not mention \p Name: what it is for, if that rules
  /// \p Name out. Otherwise nothing.
  std::string findOther(StringRef Name, const Failure &Failed,
                        const FailedFile &File, StringRef Clues) const;

private:
  struct Target {
    const Tree::Target &Listed;
    llvm::Regex Triple, Words;
  };

  const Target *named(StringRef Name) const;
  /// The first that has a triple in \p Text.
  const Target *findIn(StringRef Text) const;
  const Target *findInFlags(const Invocation &Run) const;

  const Tree &Project;
  std::vector<Target> All;
};

} // namespace irwhy::triage

#endif
