// Says whether a version of the program still does what its source did.
//
// An oracle holds one source and one input. It may be wrong to reject a
// version, since the source may violate an annotation that the run does not
// check. So it gives no verdict, and answers the further questions of
// Confirmation.h.

#ifndef IRWHY_VERDICT_REFINEMENTORACLE_H
#define IRWHY_VERDICT_REFINEMENTORACLE_H

#include "ir/Annotations.h"
#include "refine/Behaviour.h"
#include "verdict/Version.h"

namespace irwhy {

struct OracleResult {
  Refinement Is = Refinement::Unknown;
  /// What the target does instead, such as "returns 1 in place of 0".
  std::string Change = {};
  /// The target's undefined behaviour, or what stopped it.
  std::optional<Finding> Problem = {};
  /// Nothing outside the module could see the difference.
  bool IsInternal = false;

  bool holds() const { return Is == Refinement::Holds; }
  bool fails() const { return Is == Refinement::Fails; }
};

/// What is wrong with a version, whoever is to blame.
struct Symptom {
  /// The verdict, should it be confirmed.
  Verdict Fault;
  std::vector<Finding> Findings;
  std::optional<CounterexampleText> Shown = {};
};

/// The IR on the two sides of a diff, with each value named as it is there.
struct DiffSides {
  std::shared_ptr<const LoadedModule> Before, After;
};

using AnnotationFilter = std::function<bool(const Annotation &)>;

class RefinementOracle {
public:
  virtual ~RefinementOracle() = default;

  virtual OracleResult check(const Version &Tgt) = 0;
  /// Runs a version that check() accepted with other nondeterministic choices.
  /// If it then fails, check() uses those choices from now on.
  virtual bool failsWithOtherChoices(const Version &) { return false; }
  /// Whether a version that failed does so without the interpreter's compiled
  /// code, which exec/jit/JIT.h does not trust with a verdict.
  virtual bool failsWhenInterpreted(const Version &) { return true; }

  /// A diagnosis, unless the source is known to be well defined on this input.
  virtual std::optional<Diagnosis> checkSource() = 0;
  /// True of each annotation of \p Src that the run may have broken unseen, so
  /// that \p Failure came of it. It outlives the modules of \p Src.
  virtual AnnotationFilter findUnchecked(const Version &Src,
                                         const OracleResult &Failure) = 0;
  /// \p Result is that of \p Tgt, and does not hold. \p Pass made that version.
  virtual Symptom describe(const Version &Tgt, const OracleResult &Result,
                           const std::optional<Culprit> &Pass) = 0;

  /// The same for a \p Result that fails, in a report that shows the diff of
  /// \p Pass. The notes are about the values in that diff.
  virtual Symptom describeInDiff(const DiffSides &, const Version &Tgt,
                                 const OracleResult &Result,
                                 const Culprit &Pass) {
    return describe(Tgt, Result, Pass);
  }
};

/// Whether a run that found nothing has checked an annotation of this kind, as
/// far as it could matter to \p Failure.
inline bool isCheckedByRun(Checking How, const OracleResult &Failure,
                           bool HadUntrackedPointers) {
  if (How == Checking::AtOnePoint)
    return !Failure.Problem ||
           !llvm::is_contained({Code::UseAfterFree, Code::UseAfterReturn,
                                Code::UseOutsideLifetime},
                               Failure.Problem->Kind);
  return How == Checking::OfPointers ? !HadUntrackedPointers
                                     : How < Checking::Partial;
}

} // namespace irwhy

#endif
