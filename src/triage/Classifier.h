// Whether a failure is the change's. `unrelated` needs positive evidence and
// none against it, since that is the verdict that lets a breakage through.

#ifndef IRWHY_TRIAGE_CLASSIFIER_H
#define IRWHY_TRIAGE_CLASSIFIER_H

#include "triage/Change.h"
#include "triage/Log.h"
#include "triage/Subject.h"

namespace irwhy::triage {

/// The failures of other changes.
class Precedents {
public:
  void add(const Log &Other, StringRef Path);
  /// The log in which the same has failed, or nothing.
  StringRef find(const Failure &Failed) const;

private:
  llvm::StringMap<std::string> ByKey;
};

class Classifier {
public:
  Classifier(const Change &Suspect, const Tree &Known, const Precedents &Past);

  /// Sets the verdict and its evidence.
  void rule(Classified &Failed, const Subject &Where) const;

private:
  using Evidence = std::vector<std::string>;
  /// A rule of the tree, as it applies to one changed file.
  struct Applied {
    StringRef Changed;
    std::optional<llvm::Regex> Failed, Command, Pass;
  };

  void findFiles(const Failure &Failed, const Subject &Where,
                 Evidence &For) const;
  void findNames(const Failure &Failed, Evidence &For) const;
  void findTested(const Failure &Failed, const Subject &Where,
                  Evidence &For) const;
  Evidence findAlibi(const Failure &Failed, const Subject &Where) const;
  bool isWithinRuntime(const Failure &Failed, const Subject &Where) const;

  const Change &Suspect;
  const Tree &Known;
  const Precedents &Past;
  std::vector<Applied> Tested;
  /// What the change can break, unless that is anything.
  std::optional<std::vector<llvm::Regex>> Reach;
  /// The frames, and the files, of each runtime that it leaves alone.
  std::vector<std::pair<llvm::Regex, llvm::Regex>> Runtimes;
  StringRef CMakeFile;
};

} // namespace irwhy::triage

#endif
