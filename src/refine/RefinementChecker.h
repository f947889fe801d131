// Holds the later version of a function to the earlier one, on one input.
//
// The later one is wrong only if, in a fixed world, the earlier one is well
// defined and none of its open choices lets it do what the later one did.

#ifndef IRWHY_REFINE_REFINEMENTCHECKER_H
#define IRWHY_REFINE_REFINEMENTCHECKER_H

#include "refine/harness/FunctionHarness.h"
#include "refine/search/Generator.h"

namespace irwhy::refine {

struct RefinementResult {
  /// Whether the target refines the source, and how they differ if not.
  Difference Found;
  /// The later version's undefined behaviour, what stopped it, or the choice
  /// that the earlier one leaves open.
  std::optional<Finding> Cause = {};
  /// The later version's choices.
  unsigned Variant = 0;
  /// The earlier one has undefined behaviour after all, so this proves nothing.
  bool IsDiscarded = false;
};

/// One input, and all that came of it.
struct Experiment {
  /// Just the draws that were needed.
  Input Used;
  Environment In;
  Record Src;
  /// Nothing if the input was dropped.
  std::optional<RefinementResult> Checked = {};
  /// The steps of the runs that the ruling took.
  uint64_t Cost = 0;

  bool is(Refinement Which) const {
    return Checked && Checked->Found.Is == Which;
  }
};

/// What the solver may spend on one question.
struct SolverBudget {
  /// In Z3's units, which count work and not time. Zero for no solver.
  uint64_t Resources = 0;
  /// The most that is encoded of one version.
  uint64_t Operations = 0;
  /// How many tested paths it may follow.
  unsigned Paths = 0;
};

class RefinementChecker {
public:
  /// \p Src and \p Tgt are the stages of \p Pair.
  RefinementChecker(const Pairing &Pair, FunctionHarness &Src,
                    FunctionHarness &Tgt, const Function &Root);

  const Pairing &Pair;
  FunctionHarness &Src, &Tgt;
  const Function &Root, &TgtRoot;
  const Generator Values;
  /// For one run of the earlier version.
  exec::Limits Limit;
  /// If set, the solver is asked about choices that are too many to try.
  std::optional<SolverBudget> NondetBudget;

  /// Finds the world of \p Given, by running the earlier version.
  Experiment discover(const Input &Given, RunListener Hooks = {},
                      bool Describes = false) {
    return discover(Given, Hooks, Describes, std::nullopt);
  }
  /// Fills in the ruling, unless the input is dropped.
  void check(Experiment &Tried, RunListener Hooks = {});
  Experiment tryInput(const Input &Given) {
    Experiment Tried = discover(Given);
    check(Tried);
    return Tried;
  }

  /// An unknown ruling that holds for every input, if the later version has
  /// gained an annotation that no run checks.
  std::optional<RefinementResult> checkAnnotations() const;

  /// The input that takes each pick from \p InputProposer, where that has one.
  Input
  buildInput(function_ref<std::optional<InputValue>(Key, const ValueSpec &)>
                 InputProposer);
  /// The first blocks that each version enters.
  std::array<std::vector<const BasicBlock *>, 2> pathsOf(const Input &Given,
                                                         size_t MaxBlocks);
  /// Runs the later version, only for its trail.
  void follow(Experiment &Tried, ValueTrace &OfTgt);
  /// Runs both again as they were when \p Tried was ruled on.
  void replay(Experiment &Tried, ValueTrace &OfSrc, ValueTrace &OfTgt);

private:
  exec::RunOptions optionsForSrc(bool Records) const;
  exec::RunOptions optionsForTgt(const Record &Expected,
                                 unsigned Variant) const;
  Experiment discover(const Input &Given, RunListener Hooks, bool Describes,
                      std::optional<unsigned> FailingInSource);
  RefinementResult unknown(const Uncertainty &Why) const;
  RefinementResult checkRecorded(Environment &In, const Record &Expected,
                                 unsigned Variant);
  RefinementResult tryOtherChoices(Environment &In, const Record &Natural,
                                   RefinementResult First);
  RefinementResult checkWithChoices(Environment &In, unsigned Variant);
  bool dependsOnGuessedResult(const Environment &In, unsigned Variant);
  bool otherFailureExplains(const Experiment &Tried, unsigned Variant);
  RefinementResult checkRun(Experiment &Tried, const Record &Quick,
                            unsigned Variant);
  RefinementResult checkMetadata(Environment &In,
                                 ArrayRef<Regions::Violation> Found);
  RefinementResult checkNegativeNaNs(Experiment &Tried);

  Convergence Threads;
};

} // namespace irwhy::refine

#endif
