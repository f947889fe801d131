// The oracle for a whole program: a version must print the same, leave the same
// files and end in the same way as one run of the source did.

#ifndef IRWHY_VERDICT_RUNORACLE_H
#define IRWHY_VERDICT_RUNORACLE_H

#include "verdict/Executor.h"
#include "verdict/RefinementOracle.h"

namespace irwhy {

class RunOracle final : public RefinementOracle {
public:
  /// \p Reference is the run of \p Src, which must have come to its end.
  RunOracle(Executor &Runner, const LoadedModule &Src, exec::Outcome Reference);

  /// A run is cut off once it is much longer than the source's.
  OracleResult check(const Version &Tgt) override;
  /// The same, up to the user's own limit.
  OracleResult checkToFullLimit(const Version &Tgt);
  bool failsWithOtherChoices(const Version &Tgt) override;
  bool failsWhenInterpreted(const Version &Tgt) override;

  std::optional<Diagnosis> checkSource() override;
  AnnotationFilter findUnchecked(const Version &,
                                 const OracleResult &Failure) override;
  Symptom describe(const Version &Tgt, const OracleResult &Result,
                   const std::optional<Culprit> &Pass) override;
  Symptom describeInDiff(const DiffSides &Sides, const Version &Tgt,
                         const OracleResult &Result,
                         const Culprit &Pass) override;

  /// The source has undefined behaviour under other choices than the usual.
  struct UndefinedRun {
    exec::Outcome Run;
    unsigned Variant;
  };
  const std::optional<UndefinedRun> &undefinedRun() const { return Unlucky; }

private:
  uint64_t stepsForTarget() const;
  OracleResult compareRun(const Version &Tgt, unsigned Variant,
                          uint64_t MaxSteps, bool &Froze);
  OracleResult check(const Version &Tgt, uint64_t MaxSteps, bool TriesAll);
  bool isRepeatable();
  const exec::Outcome &recorded();

  Executor &Runner;
  const LoadedModule &Src;
  const exec::Outcome Reference;
  /// The one under which a version has last failed.
  unsigned Chosen = 0;
  std::optional<exec::Outcome> Recorded;
  std::optional<UndefinedRun> Unlucky;
};

/// Where \p Src defines the function that \p Pass ran on, if it does.
std::optional<Location> locateCulprit(const LoadedModule &Src,
                                      const Culprit &Pass);

} // namespace irwhy

#endif
