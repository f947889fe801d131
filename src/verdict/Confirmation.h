// The one place where a pass is accused.
//
// An oracle has rejected what a transformation made. That alone proves little:
//
//   define i32 @f(ptr noalias %a, ptr %b) {   ; called with %a == %b
//     store i32 1, ptr %a
//     store i32 2, ptr %b
//     %r = load i32, ptr %a                   ; 2 before gvn, and 1 after
//
// Here gvn is right, and the `noalias` is false. So these questions are asked,
// in this order, and only a yes to each ends in an accusation:
//
//   1. Is the source well defined on this input, and of a kind that the pass
//      is written for?
//   2. Is the difference beyond every choice that the IR leaves open?
//   3. Does it survive when each unchecked annotation is withheld?
//   4. Does the pass do it alone, from the saved IR, with fresh analyses? If
//      not, which earlier pass left an analysis stale?

#ifndef IRWHY_VERDICT_CONFIRMATION_H
#define IRWHY_VERDICT_CONFIRMATION_H

#include "verdict/RefinementOracle.h"

namespace irwhy {

/// Annotations without which a difference goes away, or may.
struct Suspects {
  Finding Problem;
  /// "`noalias` and `!tbaa`".
  std::string Words;
};

/// An earlier pass that is to blame for what a later one did.
struct StaleCause {
  Culprit Pass;
  std::vector<std::string> Diff;
  std::vector<std::string> Analyses;
};

/// What lies between two versions: a pass execution, or whatever made the
/// second file of `compare`.
class Transformation {
public:
  enum class Scope : uint8_t {
    /// On the IR that it was given, with nothing cached.
    PassAlone,
    WholePipeline,
  };

  virtual ~Transformation() = default;

  virtual const Version &source() = 0;
  virtual const Version &target() = 0;
  /// Nothing if it is no pass.
  virtual std::optional<Culprit> pass() = 0;
  virtual std::vector<std::string> diff() = 0;
  /// What it takes for granted of its input, if that is not so.
  virtual std::optional<Finding> findUnmetPrecondition() = 0;
  /// It sees all of the module, and may change what only the module can.
  virtual bool mayChangeInternals() = 0;
  /// Even if it does not fail alone, nothing else ran between the two versions.
  virtual bool isExact() = 0;

  virtual bool hasAnnotation(const AnnotationFilter &Spec) = 0;
  /// Whether \p Oracle rejects it when it is done again without the annotations
  /// that \p Withheld is true of, if any. False if that cannot be tried.
  virtual bool failsAgain(Scope How, const AnnotationFilter &Withheld,
                          RefinementOracle &Oracle) = 0;
  /// The fewest of those that it can find to matter. There is at least one.
  virtual Suspects findSuspects(const AnnotationFilter &Among,
                                RefinementOracle &Oracle) = 0;
  virtual std::optional<StaleCause> findStaleCause(RefinementOracle &) = 0;
};

/// \p Before and \p After are what \p Oracle says of the two versions, and the
/// second does not hold.
Diagnosis confirm(Transformation &Suspect, RefinementOracle &Oracle,
                  const OracleResult &Before, const OracleResult &After);

} // namespace irwhy

#endif
