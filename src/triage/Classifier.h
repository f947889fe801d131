// Whether the change caused a failure. `unrelated` needs positive evidence and
// none against it, since that is the verdict that lets a breakage through.

#ifndef IRWHY_TRIAGE_CLASSIFIER_H
#define IRWHY_TRIAGE_CLASSIFIER_H

#include "triage/Change.h"
#include "triage/FailedFile.h"
#include "triage/Log.h"

namespace irwhy::triage {

/// The failures in logs of builds without the change, from `--history`.
class FailureHistory {
public:
  void add(const Log &Other, StringRef Path);
  /// The path of a log that has the same failure, or nothing.
  StringRef find(const Failure &Failed) const;

private:
  llvm::StringMap<std::string> ByKey;
};

class Classifier {
public:
  Classifier(const Change &Patch, const Tree &Project,
             const FailureHistory &History);

  /// Sets the verdict and its evidence.
  void classify(Classified &Failed, const FailedFile &File) const;

private:
  using Evidence = std::vector<std::string>;
  /// A rule of the tree, as it applies to one changed file.
  struct AppliedRule {
    StringRef Changed;
    std::optional<llvm::Regex> Failed, Command, Pass;
  };

  void findFiles(const Failure &Failed, const FailedFile &File,
                 Evidence &For) const;
  void findNames(const Failure &Failed, Evidence &For) const;
  void findTested(const Failure &Failed, const FailedFile &File,
                  Evidence &For) const;
  Evidence findEvidenceAgainst(const Failure &Failed,
                               const FailedFile &File) const;
  bool isWithinRuntime(const Failure &Failed, const FailedFile &File) const;

  const Change &Patch;
  const Tree &Project;
  const FailureHistory &History;
  std::vector<AppliedRule> Tested;
  /// Patterns for what the change can break. Unset if it can break anything.
  std::optional<std::vector<llvm::Regex>> Reach;
  /// The frames, and the files, of each runtime that the change does not touch.
  std::vector<std::pair<llvm::Regex, llvm::Regex>> Runtimes;
  StringRef CMakeFile;
};

} // namespace irwhy::triage

#endif
