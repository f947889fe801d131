// Decides whether the target version of a function refines the source, on one
// input.
//
// The target refines the source if all that it does is something that the
// source may do. The LangRef gives the target three kinds of freedom. After
// undefined behaviour in the source it may do anything. Poison may be replaced
// by any value ("Poison Values"). And where the source is nondeterministic, as
// in undef or a `freeze` of poison, any one outcome will do:
//
//   define i8 @src(i8 %x) {          define i8 @tgt(i8 %x) {
//     %f = freeze i8 %x                ret i8 7
//     ret i8 %f                      }
//   }
//
// On %x = poison, a run of the source returns 0 and the target returns 7. That
// is no counterexample, since the `freeze` could have given 7. On %x = 1 it is
// one.
//
// So an input goes through these stages:
//
//   1. discover() runs the source, which builds the Environment as it goes. If
//      the source has undefined behaviour, the input is dropped.
//   2. check() runs the target in that environment. Most inputs end here, with
//      no difference.
//   3. After a difference, both run again with recording on, and the source is
//      given other nondeterministic choices (Nondeterminism.cpp).
//
// Only this class returns Refinement::Fails for a function, and it errs toward
// Unknown. The search and the solver merely propose inputs, so a bug in them
// cannot cause a false report.

#ifndef IRWHY_REFINE_REFINEMENTCHECKER_H
#define IRWHY_REFINE_REFINEMENTCHECKER_H

#include "refine/harness/FunctionHarness.h"
#include "refine/search/Generator.h"

namespace irwhy::refine {

struct RefinementResult {
  /// Whether the target refines the source, and how they differ if not.
  Difference Found;
  /// The target's undefined behaviour, what stopped it, or the source's
  /// nondeterministic choice that may explain the difference.
  std::optional<Finding> Cause = {};
  /// Which way the target's own nondeterministic choices were made.
  unsigned Variant = 0;
  /// The input proves nothing and is dropped, for instance because other
  /// choices give the source undefined behaviour.
  bool IsDiscarded = false;
};

/// One input, the source's run on it, and the result of checking the target.
struct Experiment {
  /// Just the draws that were needed.
  Input Used;
  Environment In;
  /// What the source did in that environment.
  Record Src;
  /// Nothing if the input was dropped.
  std::optional<RefinementResult> Checked = {};
  /// How many interpreter steps check() took.
  uint64_t Cost = 0;
  /// Why it was dropped, if it could not be checked as machine code.
  std::string Obstacle = {};

  bool is(Refinement Which) const {
    return Checked && Checked->Found.Is == Which;
  }
};

/// What the solver may spend on one query.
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
  /// \p Src and \p Tgt are the harnesses for the two modules of \p Pair.
  RefinementChecker(const Pairing &Pair, FunctionHarness &Src,
                    FunctionHarness &Tgt, const Function &Root);

  const Pairing &Pair;
  FunctionHarness &Src, &Tgt;
  const Function &Root, &TgtRoot;
  const Generator Values;
  /// For one run of the source.
  exec::Limits Limit;
  /// If set, the solver is asked about choices that are too many to try.
  std::optional<SolverBudget> NondetBudget;
  /// No input then has poison, undef or a signalling NaN.
  bool AvoidsSpecialValues = false;

  /// Runs the source on \p Given, which builds the environment. With
  /// \p Describes, undefined behaviour is reported in full, which is slower.
  Experiment discover(const Input &Given, RunListener Hooks = {},
                      bool Describes = false) {
    return discover(Given, Hooks, Describes, std::nullopt);
  }
  /// Runs the target and sets Experiment::Checked, unless the input is dropped.
  void check(Experiment &Tried, RunListener Hooks = {});
  /// For a source that had too many events: whether the target starts with the
  /// same ones. If not, nothing follows, as the source may yet be undefined.
  bool startsAlike(Experiment &Tried, RunListener Hooks);
  Experiment tryInput(const Input &Given) {
    Experiment Tried = discover(Given);
    check(Tried);
    return Tried;
  }
  /// Checks this pair in the very environment of \p Other, which is from
  /// another pair. Its input alone might give a different one here.
  Experiment tryEnvironment(const Experiment &Other);

  /// The result for every input, if the target has gained an annotation that
  /// no run checks. \p Change is as GainedAnnotations words it.
  RefinementResult cannotCheck(const std::string &Change) const;

  /// Builds an input by running the source and asking \p Provide for each value
  /// that it needs. Where that has none, the simplest value is used.
  Input buildInput(
      function_ref<std::optional<InputValue>(Key, const ValueSpec &)> Provide);
  /// The first blocks that each version enters.
  std::array<std::vector<const BasicBlock *>, 2> pathsOf(const Input &Given,
                                                         size_t MaxBlocks);
  /// Runs the target, only for its trace.
  void follow(Experiment &Tried, ValueTrace &OfTgt);
  /// Repeats both runs of \p Tried, with the same choices, and traces them.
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
  bool dependsOnGuessedResult(const Environment &In, unsigned Variant);
  RefinementResult checkRun(Experiment &Tried, const Record &Quick,
                            unsigned Variant);
  RefinementResult checkMetadata(Environment &In,
                                 ArrayRef<Regions::Violation> Found);

  // MachineCheck.cpp
  void checkMachineCode(Experiment &Tried);

  // Nondeterminism.cpp
  RefinementResult tryOtherChoices(Environment &In, const Record &Natural,
                                   RefinementResult First);
  RefinementResult checkWithChoices(Environment &In, unsigned Variant);
  bool otherFailureExplains(const Experiment &Tried, unsigned Variant);
  RefinementResult checkNegativeNaNs(Experiment &Tried);

  Convergence Threads;
};

} // namespace irwhy::refine

#endif
