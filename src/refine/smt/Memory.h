// One version's memory, as the history of the updates to it.
//
// No SMT array is used. A state is the latest update, which points to the state
// before it, and a load becomes a chain of if-then-else terms:
//
//   store i8 1, ptr %p
//   store i8 2, ptr %q
//   %v = load i8, ptr %p      ; q is p ? 2 : 1
//
// A pointer is an address and the number of an object. By the LangRef, it may
// access only the object that it is based on ("Pointer Aliasing Rules"), so a
// load skips every update that is plainly to another object or offset. It reads
// a scalar in one piece where it can, and otherwise byte by byte. At the start
// of the history are the bytes of the SymbolicEnvironment, which both versions
// share.
//
// The history also tracks which objects are alive ("Object Lifetime"). An
// access to a dead one is undefined behaviour, except that a load from an
// `alloca` outside its lifetime markers gives poison.

#ifndef IRWHY_REFINE_SMT_MEMORY_H
#define IRWHY_REFINE_SMT_MEMORY_H

#include "refine/smt/SymbolicEnvironment.h"
#include <deque>

namespace irwhy::refine::smt {

/// Some bytes, as one integer.
struct Chunk {
  /// Its object is that of its first byte.
  SymScalar Value;
  /// All of them come from the environment, and not from a store of this
  /// function.
  Term IsFromHarness;
  /// Some were stored as part of a pointer.
  Term HasPointer;
  /// They are not all of one pointer's object.
  Term IsTorn;
};

struct Span {
  /// It is well defined.
  SymScalar Start;
  unsigned Size;
  /// To its own size, which is a power of two.
  bool IsAligned = false;
};

enum class Life : uint8_t {
  Alive,
  /// A local outside its lifetime markers.
  Dormant,
  Gone
};

class Memory {
  struct Change;

public:
  /// A point in the history. Null is the state on entry.
  using StateRef = const Change *;

  Memory(SymbolicEnvironment &Shared, Choices &Nondet, bool IsLittleEndian)
      : Shared(Shared), Z(Shared.Z), Nondet(Nondet),
        IsLittleEndian(IsLittleEndian) {}

  StateRef write(StateRef Before, const Span &To, const SymScalar &Value);
  StateRef fill(StateRef Before, const SymScalar &To, const Term &Length,
                const SymScalar &Byte);
  StateRef copy(StateRef Before, const SymScalar &To, const SymScalar &From,
                const Term &Length);
  /// The start of a global's contents.
  StateRef zeroed(const Term &Object);
  /// An object that comes alive is uninitialized.
  StateRef setLife(StateRef Before, const Term &Object, Life State);
  /// The memory that a callee may write, or read.
  struct Reach {
    /// All that is not private, or else only these objects.
    bool HasAll;
    SmallVector<Term, 2> Objects;
    bool MayFree = false;
    /// What it can reach only if that is among Objects.
    SmallVector<Term, 0> Uncaptured = {};
  };
  StateRef callUnknown(StateRef Before, const Term &Call, Reach Allowed);
  StateRef merge(const Term &Condition, StateRef IfTrue, StateRef IfFalse);

  /// Says what the global with this number holds at first. If others may have
  /// changed it, that holds of replayable environments only.
  void initialize(uint64_t Object, StateRef Contents, bool IsConstant) {
    Initial[Object] = {Contents, IsConstant};
  }

  Chunk read(StateRef When, const Span &From);
  Term is(Life State, StateRef When, const Term &Object);
  /// A digest of the updates to \p Seen. Where two are equal, so is that
  /// memory, even between versions. Null if there was a copy into it.
  Term versionOf(StateRef When, const Reach &Seen);
  /// Reads have gone back through too much, and have begun to give zeros. Each
  /// copy may double the ways back.
  bool hasOverflowed() const { return Reads.size() > MaxReads; }
  size_t MaxReads = SIZE_MAX;

private:
  struct Change {
    enum class Kind : uint8_t { Write, Fill, Copy, SetLife, Call, Merge };

    Kind What;
    StateRef Before;
    SymScalar To = {};
    /// What is written, or where a copy comes from.
    SymScalar Value = {};
    Term Length = {};
    bool IsAligned = false;
    Life State = Life::Alive;
    /// A call's number, or when a merge takes Before and not Otherwise.
    Term Which = {};
    StateRef Otherwise = nullptr;
    Reach Allowed = {};
  };

  StateRef add(Change Update) {
    return &Changes.emplace_back(std::move(Update));
  }
  Chunk stored(const SymScalar &Value) const;
  Chunk provided(const SymInput &Byte);
  Term reaches(const Reach &Within, const Term &Object);
  Term mayFree(const Reach &Within, const Term &Object);
  Term mayTouch(const Change &Update, const Span &From);
  Chunk readInitial(const Span &From);
  Chunk readBytes(StateRef When, const Span &From);
  Chunk readOverlap(const Change &Update, const Span &From,
                    const Term &Touches);
  Chunk readChange(const Change &Update, const Span &From, const Term &Touches);
  Term lifeOf(StateRef When, const Term &Object);
  Term versionAfter(const Change &Update, const Term &Before,
                    const Reach &Seen);

  SymbolicEnvironment &Shared;
  Context Z;
  Choices &Nondet;
  bool IsLittleEndian;
  std::deque<Change> Changes;
  llvm::DenseMap<uint64_t, std::pair<StateRef, bool>> Initial;
  /// By the object, the address, and the size with its alignment.
  llvm::DenseMap<std::tuple<StateRef, unsigned, unsigned, unsigned>, Chunk>
      Reads;
  llvm::DenseMap<std::pair<StateRef, unsigned>, Term> Lives;
};

} // namespace irwhy::refine::smt

#endif
