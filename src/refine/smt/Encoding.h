// All that one version of a function may do, as terms over a
// SymbolicEnvironment.
//
// An encoding is exact wherever none of its limits applies. Past a limit it is
// a guess, which may lead to an input but never to a proof.

#ifndef IRWHY_REFINE_SMT_ENCODING_H
#define IRWHY_REFINE_SMT_ENCODING_H

#include "exec/Rules.h"
#include "refine/smt/Memory.h"
#include <set>

namespace irwhy::refine::smt {

struct Approximation {
  Term When;
  /// To follow "the solver does not cover".
  std::string What;
  /// It applies to every run that gets there.
  bool IsCertain = false;
};

/// The LangRef does not say what becomes of provenance then.
constexpr llvm::StringLiteral Punning =
    "a pointer in memory that is taken for an integer, or the reverse";

/// A call to a function that has no body.
struct Call {
  Term Happens;
  const CallBase *At;
  std::string Callee;
  /// The lanes of its arguments, and for each its type.
  SymValue Values = {};
  SmallVector<Type *> Types = {};
  /// What its attributes promise that the terms do not express.
  std::set<std::string> UncheckedAttrs = {};
  /// How many events come first. Null for a question, which has no effects.
  Term Ordinal = {};
  unsigned Least = 0, Most = 0;
  Memory::StateRef Before = nullptr;
  CallBehaviour Does = {};
  SmallVector<SymInput, 1> Result = {};
};

/// A read or a write by the function itself.
struct MemoryAccess {
  Term Happens;
  SymScalar Start;
  Term Size;
  bool Writes;
  const llvm::MDNode *Tag;
  /// For a load of scalars or of a vector.
  std::optional<bool> LoadsPointer = {};

  Term covers(SymbolicEnvironment &Shared, const SymScalar &Byte) const {
    return Happens && Shared.isSame(Start.Object, Byte.Object) &&
           (Byte.Bits - Start.Bits).less(Size);
  }
};

/// A way off the path that is being followed.
struct SideExit {
  Term IsTaken;
  const BasicBlock *To;
};

struct Encoding {
  Encoding(SymbolicEnvironment &Shared, Choices Initial);

  Choices Nondet;
  Memory History;

  Term Undefined;
  /// The same in parts: a path, and what is undefined on it.
  std::vector<std::pair<Term, Term>> UBConditions;
  /// It is undefined before any limit applies.
  Term SurelyUndefined;
  std::vector<Approximation> Approximations;
  /// Whether any of them applies, and whether one has ended the path.
  Term IsInexact, IsCut;
  /// It came to more than EncodingRequest::MaxOperations.
  bool IsTooLarge = false;
  /// The interpreter would do the same, if it made the same choices.
  Term MatchesInterpreter;

  /// The bits of each lane.
  std::vector<Term> Arguments;
  Term Returns;
  SymValue Result;
  Memory::StateRef AtEnd = nullptr;
  std::vector<Call> Events, PureCalls;
  std::vector<MemoryAccess> Accesses;
  /// It changes something that is not private.
  bool ChangesShared = false;
  std::vector<SideExit> SideExits;
};

/// What is to be encoded.
struct EncodingRequest {
  const Function &F;
  /// The earlier version, which may be F. Its attributes speak for the caller.
  const Function &Original;
  exec::Rules Follows;
  /// How many scalar operations it may come to.
  uint64_t MaxOperations;
  /// If not empty, the blocks of the only path that is followed.
  ArrayRef<const BasicBlock *> Path = {};
};

/// A loop is followed for this many trips that depend on the input.
constexpr unsigned MaxTrips = 8;

void encode(SymbolicEnvironment &Shared, const EncodingRequest &Request,
            Encoding &Result);

} // namespace irwhy::refine::smt

#endif
