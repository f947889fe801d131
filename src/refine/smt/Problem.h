// Both versions of one function, encoded and ready for queries.

#ifndef IRWHY_REFINE_SMT_PROBLEM_H
#define IRWHY_REFINE_SMT_PROBLEM_H

#include "refine/RefinementChecker.h"
#include "refine/smt/Refinement.h"
#include "refine/smt/Solver.h"

namespace irwhy::refine::smt {

class Problem {
public:
  struct Scope {
    uint64_t MaxOperations;
    /// Whether the environment may provide undef.
    bool AllowsUndef = false;
    /// As in Subject.
    ArrayRef<const BasicBlock *> SrcPath = {}, TgtPath = {};
    /// If set, the pointers are as in this environment, the last that was run
    /// in.
    const Environment *Layout = nullptr;
  };

  Problem(Context Z, RefinementChecker &Checker, const Scope &Within);

  SymbolicEnvironment Shared;
  /// The source mirrors the target's choices, as Choices.h explains.
  Encoding Tgt, Src;
  RefinementConditions Conditions;

  /// Finds an environment in which \p Goal holds however the source chooses.
  Solution find(Solver &Engine,
                function_ref<Term(const RefinementConditions &)> Goal,
                bool MustBeReplayable);

  // ModelReader.cpp and FromEnvironment.cpp

  /// The input that is nearest to \p Values, in which \p Run is followed.
  Input inputOf(const Model &Values, const Encoding &Run);
  /// Holds of just those models that stand for \p In. Null if none can.
  Term isEnvironment(const Environment &In);

private:
  EncodingRequest subject(bool IsTgt) const;
  /// Where the first pointer to each region of \p In points.
  llvm::DenseMap<Key, SymScalar> anchorsOf(const Environment &In);
  void concretizePointers(const Environment &In);

  RefinementChecker &Checker;
  Scope Within;
  llvm::DenseMap<Key, SymScalar> ConcreteAnchors;
  /// The source again, with choices of its own. It is encoded only if needed.
  std::optional<Encoding> Free;
  RefinementConditions FreeConditions;
};

} // namespace irwhy::refine::smt

#endif
