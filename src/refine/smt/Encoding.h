// One version of a function as SMT terms over a SymbolicEnvironment.
//
// Each scalar is a bit-vector with a Boolean that says whether it is poison.
// All paths are encoded at once, with loops unrolled and calls inlined, and
// undefined behaviour is collected in one more Boolean:
//
//   %s = add nsw i8 %x, 1     ; bits x + 1, poison if x is, or if x == 127
//   %q = udiv i8 100, %s      ; Undefined |= poison(s) || s == 0
//   ret i8 %q                 ; Result = 100 / (x + 1)
//
// That is the LangRef's rule ("Poison Values"): most instructions hand poison
// on, and it becomes undefined behaviour only in an operand for which some
// value would be, such as a divisor, an address or a branch condition. For
// undef see Choices.h, for loads and stores Memory.h, and for how two encodings
// are compared Refinement.h.
//
// Whatever cannot be encoded exactly is recorded as an Approximation, with the
// condition under which it is reached. There the terms are a guess, which may
// lead to a counterexample to try, but never to a proof.

#ifndef IRWHY_REFINE_SMT_ENCODING_H
#define IRWHY_REFINE_SMT_ENCODING_H

#include "exec/Rules.h"
#include "refine/smt/Memory.h"
#include <set>

namespace irwhy::refine::smt {

/// Something that is not encoded exactly, and when a run gets to it.
struct Approximation {
  Term When;
  /// A noun phrase, for SolverOutcome::Kind::NotCovered.
  std::string What;
  /// It applies to every run that gets there.
  bool IsCertain = false;
};

/// The LangRef does not say what becomes of provenance then.
constexpr llvm::StringLiteral Punning =
    "a pointer in memory that is loaded as an integer, or the reverse";

/// A call to a function that has no body.
struct Call {
  Term Happens;
  const CallBase *At;
  std::string Callee;
  /// The lanes of its arguments, and for each its type.
  SymValue Values = {};
  SmallVector<Type *> Types = {};
  /// Its attributes that the terms do not express. The target's call may have
  /// only those that the source's has.
  std::set<std::string> UncheckedAttrs = {};
  /// How many events come before it. Null for a pure call.
  Term Ordinal = {};
  /// Bounds on Ordinal, which rule out most pairs of calls with no query.
  unsigned Least = 0, Most = 0;
  Memory::StateRef Before = nullptr;
  /// The objects that it can see only through its arguments.
  SmallVector<Term, 0> Uncaptured = {};
  CallBehaviour Does = {};
  SmallVector<SymInput, 1> Result = {};
  /// If it only reads memory: the terms that decide what it does, by their ids.
  SmallVector<unsigned, 0> Inputs = {};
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
  /// The width of its type, if that does not fill whole bytes.
  uint64_t OddWidth = 0;

  Term covers(SymbolicEnvironment &Shared, const SymScalar &Byte) const {
    return Happens && Shared.isSame(Start.Object, Byte.Object) &&
           (Byte.Bits - Start.Bits).less(Size);
  }
};

/// An edge that leaves the one path which is being encoded.
struct SideExit {
  Term IsTaken;
  const BasicBlock *To;
};

struct Encoding {
  Encoding(SymbolicEnvironment &Shared, Choices Initial);

  Choices Nondet;
  Memory History;

  Term Undefined;
  /// The same in parts: a path condition, and when that path has undefined
  /// behaviour.
  std::vector<std::pair<Term, Term>> UBConditions;
  /// It is undefined before it reaches any approximation.
  Term SurelyUndefined;
  std::vector<Approximation> Approximations;
  /// Whether the run reaches any of them, and whether the encoding stops there.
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
  /// The calls with effects, whose order matters, and those that at most read.
  std::vector<Call> Events, PureCalls;
  std::vector<MemoryAccess> Accesses;
  /// It changes something that is not private.
  bool ChangesShared = false;
  std::vector<SideExit> SideExits;
};

/// What is to be encoded.
struct EncodingRequest {
  const Function &F;
  /// The source, which may be F. Its attributes speak for the caller.
  const Function &Original;
  exec::Rules Semantics;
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
