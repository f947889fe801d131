#include "refine/smt/Memory.h"

using namespace llvm;

namespace irwhy::refine::smt {

using Moment = Memory::Moment;

static Chunk select(const Term &Condition, const Chunk &IfTrue,
                    const Chunk &IfFalse) {
  return {select(Condition, IfTrue.Value, IfFalse.Value),
          Condition.select(IfTrue.IsGiven, IfFalse.IsGiven),
          Condition.select(IfTrue.HasPointer, IfFalse.HasPointer),
          Condition.select(IfTrue.IsTorn, IfFalse.IsTorn)};
}

Moment Memory::write(Moment Before, const Span &To, const Symbol &Value) {
  return add({.What = Change::Kind::Write,
              .Before = Before,
              .To = To.Start,
              .Value = Value,
              .Length = To.Start.Bits.like(To.Size),
              .IsAligned = To.IsAligned});
}

Moment Memory::fill(Moment Before, const Symbol &To, const Term &Length,
                    const Symbol &Byte) {
  return add({Change::Kind::Fill, Before, To, Byte, Length});
}

Moment Memory::copy(Moment Before, const Symbol &To, const Symbol &From,
                    const Term &Length) {
  return add({Change::Kind::Copy, Before, To, From, Length});
}

Moment Memory::setLife(Moment Before, const Term &Object, Life State) {
  return add({.What = Change::Kind::SetLife,
              .Before = Before,
              .To = {{}, {}, Object},
              .State = State});
}

Moment Memory::zeroed(const Term &Object) {
  return add({.What = Change::Kind::SetLife,
              .Before = nullptr,
              .To = {{}, {}, Object},
              .Value = Symbol::of(Z.number(8, 0))});
}

Moment Memory::callOutside(Moment Before, const Term &Call, Reach Allowed) {
  return add({.What = Change::Kind::Call,
              .Before = Before,
              .Which = Call,
              .Allowed = std::move(Allowed)});
}

Moment Memory::merge(const Term &Condition, Moment IfTrue, Moment IfFalse) {
  return IfTrue == IfFalse ? IfTrue
                           : add({.What = Change::Kind::Merge,
                                  .Before = IfTrue,
                                  .Which = Condition,
                                  .Otherwise = IfFalse});
}

Chunk Memory::stored(const Symbol &Value) const {
  return {Value, Z.truth(false), Value.Object.ne(Shared.object(object::None)),
          Z.truth(false)};
}

Chunk Memory::provided(const Given &Byte) {
  Shared.IsTame &= !Byte.IsUndef && !Byte.Value.Poison;
  return {Byte.sampled(Open), Z.truth(true), Z.truth(false), Z.truth(false)};
}

/// Whether \p Made is done to the object of \p From. False if it plainly leaves
/// those bytes alone.
Term Memory::mayTouch(const Change &Made, const Span &From) {
  const Term &Object = From.Start.Object;
  if (Made.What == Change::Kind::Merge)
    return Z.truth(true);
  if (Made.What == Change::Kind::Call) {
    Term IsReached = Made.Allowed.WritesAll
                         ? Object.less(Shared.object(object::FirstPrivate))
                         : Z.truth(false);
    for (const Term &Each : Made.Allowed.Objects)
      IsReached |= Shared.isSame(Each, Object);
    return IsReached && Shared.extentOf(Object).IsWritable;
  }
  if (Made.What == Change::Kind::SetLife)
    return Z.truth(Made.State != Life::Gone) &&
           Shared.isSame(Made.To.Object, Object);
  std::optional<APInt> Offset = From.Start.Bits.distanceFrom(Made.To.Bits),
                       Length = Made.Length.constant();
  if (Offset && Length && Offset->uge(*Length) && (-*Offset).uge(From.Size))
    return Z.truth(false);
  return Shared.isSame(Made.To.Object, Object);
}

Chunk Memory::readBytes(Moment When, const Span &From) {
  Chunk First = read(When, {From.Start, 1}), All = First;
  for (unsigned Index : seq(1U, From.Size)) {
    Chunk Next = read(When, {From.Start.offsetBy(Index), 1});
    All.Value.Bits = IsLittleEndian ? Next.Value.Bits.concat(All.Value.Bits)
                                    : All.Value.Bits.concat(Next.Value.Bits);
    All.Value.Poison |= Next.Value.Poison;
    All.IsGiven &= Next.IsGiven;
    All.HasPointer |= Next.HasPointer;
    All.IsTorn |= !(First.IsGiven && Next.IsGiven) &&
                  First.Value.Object.ne(Next.Value.Object);
  }
  return All;
}

Chunk Memory::readInitial(const Span &From) {
  const Term &Object = From.Start.Object;
  if (std::optional<APInt> Number = Object.constant())
    if (auto [Contents, IsConstant] = Initial.lookup(Number->getZExtValue());
        IsConstant)
      return read(Contents, From);
  Chunk Found = From.Size == 1 ? provided(Shared.byte(From.Start.Bits))
                               : readBytes(nullptr, From);
  for (uint64_t Number : Shared.knownIn(Object)) {
    auto [Contents, IsConstant] = Initial.lookup(Number);
    if (!Contents || From.Size != 1)
      continue;
    Symbol Start = From.Start;
    Start.Object = Shared.object(Number);
    Term IsThat = Object.eq(Start.Object);
    Chunk Own = read(Contents, {Start, 1});
    if (IsConstant)
      Found = select(IsThat, Own, Found);
    else
      Shared.IsTame &= IsThat.implies(
          Open.settled(Found.Value.Bits).eq(Open.settled(Own.Value.Bits)));
  }
  return Found;
}

/// For a write, a fill or a copy.
Chunk Memory::readOverlap(const Change &Made, const Span &From,
                          const Term &Touches) {
  Term Offset = From.Start.Bits - Made.To.Bits, Size = Offset.like(From.Size);
  Term IsCovered =
      Size.atMost(Made.Length) && Offset.atMost(Made.Length - Size);
  // Two aligned scalars of one size are the same, or apart.
  if (Made.IsAligned && From.IsAligned && Made.Length.is(Size))
    IsCovered = From.Start.Bits.eq(Made.To.Bits);
  else if (From.Size != 1 &&
           (Made.What == Change::Kind::Fill || !IsCovered.isTrue()))
    return readBytes(&Made, From);

  Chunk Own;
  if (Made.What == Change::Kind::Copy) {
    Symbol Source = Made.Value;
    Source.Bits = Source.Bits + Offset;
    Own = read(Made.Before, {Source, From.Size});
  } else {
    Own = stored(Made.Value);
    Term &Bits = Own.Value.Bits;
    if (Bits.width() != 8 * From.Size) {
      Term Below = IsLittleEndian ? Offset : Made.Length - Size - Offset;
      std::optional<APInt> Known = Below.constant();
      Bits =
          Known && IsCovered.isTrue()
              ? Bits.extract(8 * Known->getZExtValue(), 8 * From.Size)
              : Bits.lshr(Below.resize(Bits.width()) * Bits.like(8)).resize(8);
    }
  }
  Term Applies = Touches && IsCovered;
  return Applies.isTrue() ? Own : select(Applies, Own, read(Made.Before, From));
}

Chunk Memory::readChange(const Change &Made, const Span &From,
                         const Term &Touches) {
  switch (Made.What) {
  case Change::Kind::Merge: {
    Chunk First = read(Made.Before, From);
    return select(Made.Which, First, read(Made.Otherwise, From));
  }
  case Change::Kind::SetLife: {
    if (!Made.Value.Bits.isNull())
      return stored(Symbol::of(Z.number(8 * From.Size, 0)));
    Chunk Fresh = stored(Symbol::of(Open.undef(
        "uninitialized " + Twine(From.Start.Bits.id()), 8 * From.Size)));
    return Touches.isTrue() ? Fresh
                            : select(Touches, Fresh, read(Made.Before, From));
  }
  case Change::Kind::Call: {
    if (From.Size != 1)
      return readBytes(&Made, From);
    Chunk Written = provided(Shared.byte(From.Start.Bits, Made.Which));
    Term Writes = Touches && Shared.writes(Made.Which, From.Start.Bits);
    Shared.IsTame &= !Writes;
    return select(Writes, Written, read(Made.Before, From));
  }
  default:
    return readOverlap(Made, From, Touches);
  }
}

Chunk Memory::read(Moment When, const Span &From) {
  if (hasOverflowed())
    return stored(Symbol::of(Z.number(8 * From.Size, 0)));
  Term Touches;
  while (When && (Touches = mayTouch(*When, From)).isFalse())
    When = When->Before;
  std::tuple Key(When, From.Start.Object.id(), From.Start.Bits.id(),
                 (2 * From.Size) + From.IsAligned);
  if (auto Known = Reads.find(Key); Known != Reads.end())
    return Known->second;
  Chunk Found = When ? readChange(*When, From, Touches) : readInitial(From);
  return Reads[Key] = Found;
}

static Term termOf(Context Z, Life State) {
  return Z.number(2, to_underlying(State));
}

Term Memory::lifeOf(Moment When, const Term &Object) {
  while (When && When->What != Change::Kind::SetLife &&
         When->What != Change::Kind::Merge && !When->Allowed.MayFree)
    When = When->Before;
  if (!When)
    return Shared.extentOf(Object).IsAlive.select(termOf(Z, Life::Alive),
                                                  termOf(Z, Life::Gone));
  if (auto Known = Lives.find({When, Object.id()}); Known != Lives.end())
    return Known->second;
  Term Applies, Own;
  if (When->What == Change::Kind::Merge) {
    Applies = !When->Which;
    Own = lifeOf(When->Otherwise, Object);
  } else if (When->What == Change::Kind::SetLife) {
    Applies = Shared.isSame(When->To.Object, Object);
    Own = termOf(Z, When->State);
  } else {
    // Neither a global nor a local can be freed.
    Applies =
        Object.constant() ? Z.truth(false) : Shared.frees(When->Which, Object);
    for (uint64_t Number : Shared.knownIn(Object))
      Applies &= Object.ne(Shared.object(Number));
    Own = termOf(Z, Life::Gone);
  }
  Term Found = Applies.isTrue()
                   ? Own
                   : Applies.select(Own, lifeOf(When->Before, Object));
  return Lives[{When, Object.id()}] = Found;
}

Term Memory::is(Life State, Moment When, const Term &Object) {
  return lifeOf(When, Object).eq(termOf(Z, State));
}

} // namespace irwhy::refine::smt
