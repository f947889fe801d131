// One version's memory, as the history of what was done to it.
//
// A read goes back through that history, and passes over what plainly lies
// elsewhere. It takes a scalar whole where it can, and else byte by byte.

#ifndef IRWHY_REFINE_SMT_MEMORY_H
#define IRWHY_REFINE_SMT_MEMORY_H

#include "refine/smt/SymbolicEnvironment.h"
#include <deque>

namespace irwhy::refine::smt {

/// Some bytes, as one integer.
struct Chunk {
  /// Its object is that of its first byte.
  Symbol Value;
  /// All are as the outside left them.
  Term IsGiven;
  /// Some were stored as part of a pointer.
  Term HasPointer;
  /// They are not all of one pointer's object.
  Term IsTorn;
};

struct Span {
  /// It is well defined.
  Symbol Start;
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
  /// Null at first.
  using Moment = const Change *;

  Memory(SymbolicEnvironment &Shared, Choices &Open, bool IsLittleEndian)
      : Shared(Shared), Z(Shared.Z), Open(Open),
        IsLittleEndian(IsLittleEndian) {}

  Moment write(Moment Before, const Span &To, const Symbol &Value);
  Moment fill(Moment Before, const Symbol &To, const Term &Length,
              const Symbol &Byte);
  Moment copy(Moment Before, const Symbol &To, const Symbol &From,
              const Term &Length);
  /// The start of a global's contents.
  Moment zeroed(const Term &Object);
  /// An object that comes alive is uninitialized.
  Moment setLife(Moment Before, const Term &Object, Life State);
  struct Reach {
    /// All that is not private, or else only these objects.
    bool WritesAll;
    SmallVector<Term, 2> Objects;
    bool MayFree;
  };
  Moment callOutside(Moment Before, const Term &Call, Reach Allowed);
  Moment merge(const Term &Condition, Moment IfTrue, Moment IfFalse);

  /// Says what the global with this number holds at first. If others may have
  /// changed it, that holds of tame worlds only.
  void initialize(uint64_t Object, Moment Contents, bool IsConstant) {
    Initial[Object] = {Contents, IsConstant};
  }

  Chunk read(Moment When, const Span &From);
  Term is(Life State, Moment When, const Term &Object);
  /// Reads have gone back through too much, and have begun to give zeros. Each
  /// copy may double the ways back.
  bool hasOverflowed() const { return Reads.size() > MaxReads; }
  size_t MaxReads = SIZE_MAX;

private:
  struct Change {
    enum class Kind : uint8_t { Write, Fill, Copy, SetLife, Call, Merge };

    Kind What;
    Moment Before;
    Symbol To = {};
    /// What is written, or where a copy comes from.
    Symbol Value = {};
    Term Length = {};
    bool IsAligned = false;
    Life State = Life::Alive;
    /// A call's number, or when a merge takes Before and not Otherwise.
    Term Which = {};
    Moment Otherwise = nullptr;
    Reach Allowed = {};
  };

  Moment add(Change Made) { return &Changes.emplace_back(std::move(Made)); }
  Chunk stored(const Symbol &Value) const;
  Chunk provided(const Given &Byte);
  Term mayTouch(const Change &Made, const Span &From);
  Chunk readInitial(const Span &From);
  Chunk readBytes(Moment When, const Span &From);
  Chunk readOverlap(const Change &Made, const Span &From, const Term &Touches);
  Chunk readChange(const Change &Made, const Span &From, const Term &Touches);
  Term lifeOf(Moment When, const Term &Object);

  SymbolicEnvironment &Shared;
  Context Z;
  Choices &Open;
  bool IsLittleEndian;
  std::deque<Change> Changes;
  llvm::DenseMap<uint64_t, std::pair<Moment, bool>> Initial;
  /// By the object, the address, and the size with its alignment.
  llvm::DenseMap<std::tuple<Moment, unsigned, unsigned, unsigned>, Chunk> Reads;
  llvm::DenseMap<std::pair<Moment, unsigned>, Term> Lives;
};

} // namespace irwhy::refine::smt

#endif
