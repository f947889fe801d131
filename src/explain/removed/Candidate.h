// A test together with an assumption that may fold it, and the functions that
// the files of this folder share. RemovedChecks.h has the overview.

#ifndef IRWHY_EXPLAIN_REMOVED_CANDIDATE_H
#define IRWHY_EXPLAIN_REMOVED_CANDIDATE_H

#include "explain/Explain.h"
#include "llvm/ADT/DenseMap.h"

namespace irwhy::removed {

/// What the optimizer assumes does not happen.
enum class Hazard : uint8_t {
  SignedOverflow,
  UnsignedWrap,
  PointerOverflow,
  AbsOfMinimum,
  OversizedShift,
  DivisionByZero,
  NullDereference,
  /// The address of a member is computed from null.
  OffsetFromNull,
  /// Null is passed to a callee that forbids it.
  NullArgument,
  /// The function itself is given null, though it forbids that.
  NullParameter,
  NaN,
  Infinity,
};

inline bool isAboutNull(Hazard What) {
  return What >= Hazard::NullDereference && What <= Hazard::NullParameter;
}

/// It points into the user's module. A forked child has that at the same
/// addresses, so it may edit its copy through a candidate, or send one back.
struct Candidate {
  /// A comparison, or a call such as one to `isnan`.
  Instruction *Test;
  Hazard What;
  /// The instruction or the argument that the assumption is about.
  Value *Holder;
  /// For a test such as `x + y < x`, which of its operands is `x`. Passes turn
  /// that into `y < 0`, which is no constant but tests for overflow no longer.
  std::optional<unsigned> Cancelled = {};
};

// Candidates.cpp

/// Those of one test are neighbours, and the likeliest comes first.
std::vector<Candidate> findCandidates(Module &M, ArrayRef<std::string> Names,
                                      const ChildLimits &Limits);

// WrittenByUser.cpp

/// False for a test from a macro, from an inlined function, or from the
/// compiler itself.
bool isWrittenByUser(const Candidate &Which, SourceFiles &Sources);

// Experiment.cpp

/// Leaves in the module only the functions with these tests, and what they may
/// inline, as if any code could call them. Only a child may do this.
void isolate(ArrayRef<Candidate> Kept);

/// Makes what \p Which assumes away well defined. Only a child may do this.
void withhold(const Candidate &Which);

/// What the pipeline has made of a test.
struct Fate {
  enum class Kind : uint8_t {
    Kept,
    /// Its block is gone, or the pipeline failed.
    Unknown,
    False,
    True,
    /// Any other constant, such as poison.
    Folded,
    /// A null test whose result nothing uses any longer.
    Unused,
    /// See Candidate::Cancelled.
    Cancelled,
  };

  Kind Is = Kind::Unknown;
  /// The class of the pass that made it so.
  std::string Class = {};

  bool isRemoved() const { return Is != Kind::Kept && Is != Kind::Unknown; }
};

enum class Assumptions : bool { AsGiven, Withheld };

/// Runs \p Passes once, and gives the fate of each test in \p Tried.
llvm::DenseMap<const Instruction *, Fate>
runExperiment(Pipeline &Passes, ArrayRef<Candidate> Tried, Assumptions How);

/// A probe can change what passes do. It may keep a load from sinking past a
/// null test, which is then folded. This follows the test itself, but loses it
/// wherever a pass builds another in its place, so only true is sure.
bool isKeptWithoutProbe(Pipeline &Passes, const Candidate &Which);

// Witness.cpp

struct Witness {
  /// The solver has shown that no input makes the test fire.
  bool IsImpossible = false;
  /// The parts of an input that does. Empty if none was found.
  std::vector<std::string> Input = {};
};

/// An input on which the test of \p Which, with the assumption withheld, does
/// not give what the pipeline has \p Made of it.
Witness findWitness(const Candidate &Which, Fate::Kind Made,
                    const ExplainOptions &Options);

// Wording.cpp

Finding describe(const LoadedModule &IR, const Candidate &Which,
                 Fate::Kind Made, StringRef Pass, ArrayRef<std::string> Input);

} // namespace irwhy::removed

#endif
