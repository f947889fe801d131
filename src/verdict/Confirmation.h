// The only place where a pass is blamed.
//
// An oracle has found that the IR after a pass behaves differently from the IR
// before it. That alone proves little:
//
//   define i32 @f(ptr noalias %a, ptr %b) {   ; called with %a == %b
//     store i32 1, ptr %a
//     store i32 2, ptr %b
//     %r = load i32, ptr %a                   ; 2 before gvn, and 1 after
//
// By the LangRef, memory that is accessed through a `noalias` argument and is
// modified during the call may not be accessed through any other pointer. This
// call does so, which is undefined behaviour: gvn is right, and the attribute
// is false. Bisection often lands on such an innocent pass. So confirm() asks
// these questions in order, and blames the pass only if 1 to 3 all get a yes:
//
//   1. Is the source well defined on this input, and does it meet the pass's
//      preconditions? It is not if passes exploit its own `sin` or `strlen`.
//   2. Is the difference more than nondeterminism in the source allows?
//   3. Does it remain when the pass is run again without the attributes, flags
//      and metadata that this run could not check?
//   4. Does the pass do it alone, from the saved IR, with fresh analyses? If
//      not, which earlier pass left an analysis stale?
//
// A no to the first may be a bug in the input. Any other no to 1 to 3 makes the
// verdict inconclusive. The fourth decides which pass is named.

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

/// What turned the source into the target: a pass execution, or whatever made
/// the second file of `compare`.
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
  /// Nothing if there is no diff, or a side of it cannot be read.
  virtual std::optional<DiffSides> sidesOfDiff() { return std::nullopt; }
  /// A precondition of the pass that the source does not meet, if any.
  virtual std::optional<Finding> findUnmetPrecondition() = 0;
  /// The functions of the program that LLVM takes for the C library's, if they
  /// are the cause. See RedefinedBuiltins.h.
  virtual std::vector<Finding> findExploitedBuiltins(RefinementOracle &) {
    return {};
  }
  /// Says what else may be at fault, if something may, such as an emulator.
  virtual std::optional<Diagnosis> findOtherCause(RefinementOracle &) {
    return std::nullopt;
  }
  /// It sees all of the module, and may change what only the module can.
  virtual bool mayChangeInternals() = 0;
  /// Even if it does not fail alone, nothing else ran between the two versions.
  virtual bool isExact() = 0;

  virtual bool hasAnnotation(const AnnotationFilter &Spec) = 0;
  /// Whether \p Oracle rejects it when it is done again without the annotations
  /// that \p Withheld is true of, if any. False if that cannot be tried.
  virtual bool failsAgain(Scope How, const AnnotationFilter &Withheld,
                          RefinementOracle &Oracle) = 0;
  /// The smallest set it can find, of those annotations, that the difference
  /// depends on. It is never empty.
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
