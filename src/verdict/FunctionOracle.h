// The oracle for one function on one input, which generated inputs or the
// solver have found to be a counterexample.

#ifndef IRWHY_VERDICT_FUNCTIONORACLE_H
#define IRWHY_VERDICT_FUNCTIONORACLE_H

#include "refine/CounterexampleReplay.h"
#include "verdict/RefinementOracle.h"

namespace irwhy {

class FunctionOracle final : public RefinementOracle {
public:
  FunctionOracle(refine::Counterexample &Found, refine::HarnessOptions Options)
      : Found(Found), Options(std::move(Options)) {}

  /// What it says of the target on which the input was found.
  OracleResult firstResult() const;

  OracleResult check(const Version &Tgt) override;
  std::optional<Diagnosis> checkSource() override;
  AnnotationFilter findUnchecked(const Version &Src,
                                 const OracleResult &Failure) override;
  Symptom describe(const Version &Tgt, const OracleResult &Result,
                   const std::optional<Culprit> &Pass) override;
  Symptom describeInDiff(const DiffSides &Sides, const Version &Tgt,
                         const OracleResult &Result,
                         const Culprit &Pass) override;

  /// A program that runs the source and \p Tgt, which fails, on this input.
  Expected<std::string> writeTest(const Version &Tgt);

private:
  refine::HarnessOptions optionsFor(const Version &Tgt) const;

  refine::Counterexample &Found;
  refine::HarnessOptions Options;
};

} // namespace irwhy

#endif
