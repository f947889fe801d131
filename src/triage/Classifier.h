// Whether the change caused a failure. `unrelated` needs positive evidence and
// none against it, since that is the verdict that lets a breakage through.

#ifndef IRWHY_TRIAGE_CLASSIFIER_H
#define IRWHY_TRIAGE_CLASSIFIER_H

#include "triage/Dependencies.h"
#include "triage/OtherBuilds.h"

namespace irwhy::triage {

class Classifier {
public:
  Classifier(const Change &Patch, const Tree &Project,
             const OtherBuilds &Others, BuildInfo Build);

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
  const OtherBuilds &Others;
  Dependencies Depends;
  std::vector<AppliedRule> Tested;
  /// The frames, and the files, of each runtime that the change does not touch.
  std::vector<std::pair<llvm::Regex, llvm::Regex>> Runtimes;
  /// The errors of a builder that this change cannot cause, each with why.
  std::vector<std::pair<llvm::Regex, StringRef>> BuilderErrors;
  StringRef CMakeFile;
};

} // namespace irwhy::triage

#endif
