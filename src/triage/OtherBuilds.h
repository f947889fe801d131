// What other builds say about a failure: that it happens without the change,
// that it does not happen with it, or that the test is flaky.

#ifndef IRWHY_TRIAGE_OTHERBUILDS_H
#define IRWHY_TRIAGE_OTHERBUILDS_H

#include "triage/FailedFile.h"
#include "triage/Log.h"
#include "llvm/Support/GlobPattern.h"

namespace irwhy::triage {

class OtherBuilds {
public:
  /// \p Own is the log under study.
  explicit OtherBuilds(const Log &Own) : Own(Own) {}

  /// A log of a build without the change.
  void addEarlier(const Log &Other, StringRef Path);
  /// Reads the log of a later build that has the change.
  llvm::Error addLater(StringRef Path);
  /// A list with one test on each line.
  llvm::Error addFlaky(StringRef Text, StringRef Path);

  /// The reasons to think that the change is not the cause.
  std::vector<std::string> findEvidence(const Failure &Failed,
                                        const FailedFile &File) const;

private:
  struct FlakyTest {
    /// The pattern refers to the text.
    std::unique_ptr<std::string> Text;
    llvm::GlobPattern Pattern;
    std::string List;
  };

  bool hasPassedIn(const Log &Later, const Failure &Failed) const;

  const Log &Own;
  /// The path of a log, for each failure in one.
  llvm::StringMap<std::string> Earlier;
  std::vector<std::pair<std::string, Log>> Later;
  std::vector<FlakyTest> Flaky;
};

} // namespace irwhy::triage

#endif
