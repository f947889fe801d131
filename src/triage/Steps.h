// The steps of a build. Whatever says that a step has failed becomes a failure
// of its own, unless the step also shows why.

#ifndef IRWHY_TRIAGE_STEPS_H
#define IRWHY_TRIAGE_STEPS_H

#include "triage/Log.h"
#include "triage/Marker.h"

namespace irwhy::triage {

class Steps {
public:
  /// \p Number is the reader's current line number.
  Steps(Log &Into, const uint64_t &Number) : Into(Into), Number(Number) {}

  void start(const Marker &Found, StringRef Line);
  void end();
  void addProgress();
  /// Each takes a number of tests, if the log gives one.
  void startTests(StringRef Count);
  void endTests(StringRef Count);
  /// \p Count is `3 of 9`.
  void addResult(StringRef Count);
  void addFailure(Failure Failed);
  /// From lit's summary, where most are repeats.
  void addListed(Failure Test);
  void addTotal(uint64_t Tests) {
    Counted = llvm::SaturatingAdd(Counted, Tests);
  }
  void addConsequence(StringRef What, StringRef Line, Runner By = Runner::None);

  bool lacksTests() const { return Counted > Seen; }
  bool hasMachineJustFailed() const;
  bool isCheckingOut() const { return IsCheckingOut; }
  /// Whether no step and no build has started yet.
  bool isAtStart() const { return !HasBuilt && !HasStarted; }

private:
  void checkTestsEnded();
  void addChecksIn(StringRef Text);

  Log &Into;
  const uint64_t &Number;
  std::string Name;
  /// The `check-` targets that have failed in it.
  std::vector<std::string> Checks;
  /// For a run of lit that has not ended: how many tests it has announced, and
  /// how many it has finished.
  uint64_t Announced = 0, Finished = 0;
  bool HasStarted = false, HasBuilt = false, IsCheckingOut = false;
  /// What says that this step has failed, and whether anything says why.
  std::optional<Failure> Consequence;
  bool IsExplained = false;
  /// A message that stops no command explains only what comes right after it.
  std::optional<uint64_t> MachineFailedAt;
  /// What the step's own header gives as the cause.
  std::optional<Kind> EndedBy;
  /// How many failed tests the summaries count, and how many were found and
  /// listed again.
  uint64_t Counted = 0, Seen = 0, Listed = 0;
};

} // namespace irwhy::triage

#endif
