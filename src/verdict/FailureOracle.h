// The oracle for a pass that crashes, hangs, eats all memory or leaves invalid
// IR. No pass may do that on valid IR, whatever the program does when it runs.

#ifndef IRWHY_VERDICT_FAILUREORACLE_H
#define IRWHY_VERDICT_FAILUREORACLE_H

#include "verdict/RefinementOracle.h"

namespace irwhy {

class FailureOracle final : public RefinementOracle {
public:
  /// \p Failed is how a pass failed on \p Src, under these \p Limits.
  FailureOracle(const LoadedModule &Src, const PipelineRun &Failed,
                ChildLimits Limits)
      : Src(Src), Failed(Failed), Limits(Limits) {}

  /// A version is wrong if it could not be made, for the same kind of reason.
  OracleResult check(const Version &Tgt) override;
  std::optional<Diagnosis> checkSource() override { return std::nullopt; }
  AnnotationFilter findUnchecked(const Version &,
                                 const OracleResult &) override {
    return nullptr;
  }
  Symptom describe(const Version &, const OracleResult &,
                   const std::optional<Culprit> &Pass) override;

  /// Whether a run of the real `opt` ended in the same way.
  bool isShownBy(const ChildResult &Opt) const;

private:
  void describeCrash(Finding &Problem) const;
  void describeInvalidIR(Finding &Problem) const;

  const LoadedModule &Src;
  const PipelineRun &Failed;
  ChildLimits Limits;
};

/// Whether the pass called `exit`, rather than crashing.
bool endsProcess(const PipelineRun &Failed);

CommandEffect effectOf(const PipelineRun &Failed);

} // namespace irwhy

#endif
