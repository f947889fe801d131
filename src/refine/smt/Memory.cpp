#include "refine/smt/Memory.h"

using namespace llvm;

namespace irwhy::refine::smt {

using StateRef = Memory::StateRef;

static Chunk select(const Term &Condition, const Chunk &IfTrue,
                    const Chunk &IfFalse) {
  return {select(Condition, IfTrue.Value, IfFalse.Value),
          Condition.select(IfTrue.IsFromHarness, IfFalse.IsFromHarness),
          Condition.select(IfTrue.HasPointer, IfFalse.HasPointer),
          Condition.select(IfTrue.IsTorn, IfFalse.IsTorn)};
}

StateRef Memory::write(StateRef Before, const Span &To,
                       const SymScalar &Value) {
  return add({.What = Change::Kind::Write,
              .Before = Before,
              .To = To.Start,
              .Value = Value,
              .Length = To.Start.Bits.like(To.Size),
              .IsAligned = To.IsAligned});
}

StateRef Memory::fill(StateRef Before, const SymScalar &To, const Term &Length,
                      const SymScalar &Byte) {
  return add({Change::Kind::Fill, Before, To, Byte, Length});
}

StateRef Memory::copy(StateRef Before, const SymScalar &To,
                      const SymScalar &From, const Term &Length) {
  return add({Change::Kind::Copy, Before, To, From, Length});
}

StateRef Memory::setLife(StateRef Before, const Term &Object, Life State) {
  return add({.What = Change::Kind::SetLife,
              .Before = Before,
              .To = {{}, {}, Object},
              .State = State});
}

StateRef Memory::zeroed(const Term &Object) {
  return add({.What = Change::Kind::SetLife,
              .Before = nullptr,
              .To = {{}, {}, Object},
              .Value = SymScalar::of(Z.number(8, 0))});
}

StateRef Memory::callUnknown(StateRef Before, const Term &Call, Reach Allowed) {
  return add({.What = Change::Kind::Call,
              .Before = Before,
              .Which = Call,
              .Allowed = std::move(Allowed)});
}

StateRef Memory::merge(const Term &Condition, StateRef IfTrue,
                       StateRef IfFalse) {
  return IfTrue == IfFalse ? IfTrue
                           : add({.What = Change::Kind::Merge,
                                  .Before = IfTrue,
                                  .Which = Condition,
                                  .Otherwise = IfFalse});
}

Chunk Memory::stored(const SymScalar &Value) const {
  return {Value, Z.truth(false), Value.Object.ne(Shared.object(object::None)),
          Z.truth(false)};
}

Chunk Memory::provided(const SymInput &Byte) {
  Shared.IsReplayable &= !Byte.IsUndef && !Byte.Value.Poison;
  return {Byte.sampled(Nondet), Z.truth(true), Z.truth(false), Z.truth(false)};
}

Term Memory::reaches(const Reach &Within, const Term &Object) {
  return (Z.truth(Within.HasAll) &&
          Object.less(Shared.object(object::FirstPrivate)) &&
          !Shared.isAmong(Object, Within.Uncaptured)) ||
         Shared.isAmong(Object, Within.Objects);
}

Term Memory::mayFree(const Reach &Within, const Term &Object) {
  return Z.truth(Within.MayFree) && Shared.mayBeFreed(Object) &&
         (!Shared.isAmong(Object, Within.Uncaptured) ||
          Shared.isAmong(Object, Within.Objects));
}

/// Whether \p Update is done to the object of \p From. False if it plainly
/// leaves those bytes alone.
Term Memory::mayTouch(const Change &Update, const Span &From) {
  const Term &Object = From.Start.Object;
  if (Update.What == Change::Kind::Merge)
    return Z.truth(true);
  if (Update.What == Change::Kind::Call)
    return reaches(Update.Allowed, Object) &&
           Shared.extentOf(Object).IsWritable;
  if (Update.What == Change::Kind::SetLife)
    return Z.truth(Update.State != Life::Gone) &&
           Shared.isSame(Update.To.Object, Object);
  std::optional<APInt> Offset = From.Start.Bits.distanceFrom(Update.To.Bits),
                       Length = Update.Length.constant();
  if (Offset && Length && Offset->uge(*Length) && (-*Offset).uge(From.Size))
    return Z.truth(false);
  return Shared.isSame(Update.To.Object, Object);
}

Chunk Memory::readBytes(StateRef When, const Span &From) {
  Chunk First = read(When, {From.Start, 1}), All = First;
  for (unsigned Index : seq(1U, From.Size)) {
    Chunk Next = read(When, {From.Start.offsetBy(Index), 1});
    All.Value.Bits = IsLittleEndian ? Next.Value.Bits.concat(All.Value.Bits)
                                    : All.Value.Bits.concat(Next.Value.Bits);
    All.Value.Poison |= Next.Value.Poison;
    All.IsFromHarness &= Next.IsFromHarness;
    All.HasPointer |= Next.HasPointer;
    All.IsTorn |= !(First.IsFromHarness && Next.IsFromHarness) &&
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
    SymScalar Start = From.Start;
    Start.Object = Shared.object(Number);
    Term IsThat = Object.eq(Start.Object);
    Chunk Own = read(Contents, {Start, 1});
    if (IsConstant)
      Found = select(IsThat, Own, Found);
    else
      Shared.IsReplayable &=
          IsThat.implies(Nondet.withUndefAsZero(Found.Value.Bits)
                             .eq(Nondet.withUndefAsZero(Own.Value.Bits)));
  }
  return Found;
}

/// For a write, a fill or a copy.
Chunk Memory::readOverlap(const Change &Update, const Span &From,
                          const Term &Touches) {
  Term Offset = From.Start.Bits - Update.To.Bits, Size = Offset.like(From.Size);
  Term IsCovered =
      Size.atMost(Update.Length) && Offset.atMost(Update.Length - Size);
  // Two aligned scalars of one size are the same, or apart.
  if (Update.IsAligned && From.IsAligned && Update.Length.is(Size))
    IsCovered = From.Start.Bits.eq(Update.To.Bits);
  else if (From.Size != 1 &&
           (Update.What == Change::Kind::Fill || !IsCovered.isTrue()))
    return readBytes(&Update, From);

  Chunk Own;
  if (Update.What == Change::Kind::Copy) {
    SymScalar Source = Update.Value;
    Source.Bits = Source.Bits + Offset;
    Own = read(Update.Before, {Source, From.Size});
  } else {
    Own = stored(Update.Value);
    Term &Bits = Own.Value.Bits;
    if (Bits.width() != 8 * From.Size) {
      Term Below = IsLittleEndian ? Offset : Update.Length - Size - Offset;
      std::optional<APInt> Known = Below.constant();
      Bits =
          Known && IsCovered.isTrue()
              ? Bits.extract(8 * Known->getZExtValue(), 8 * From.Size)
              : Bits.lshr(Below.resize(Bits.width()) * Bits.like(8)).resize(8);
    }
  }
  Term Applies = Touches && IsCovered;
  return Applies.isTrue() ? Own
                          : select(Applies, Own, read(Update.Before, From));
}

Chunk Memory::readChange(const Change &Update, const Span &From,
                         const Term &Touches) {
  switch (Update.What) {
  case Change::Kind::Merge: {
    Chunk First = read(Update.Before, From);
    return select(Update.Which, First, read(Update.Otherwise, From));
  }
  case Change::Kind::SetLife: {
    if (!Update.Value.Bits.isNull())
      return stored(SymScalar::of(Z.number(8 * From.Size, 0)));
    Chunk Fresh = stored(SymScalar::of(Nondet.undef(
        "uninitialized " + Twine(From.Start.Bits.id()), 8 * From.Size)));
    return Touches.isTrue() ? Fresh
                            : select(Touches, Fresh, read(Update.Before, From));
  }
  case Change::Kind::Call: {
    if (From.Size != 1)
      return readBytes(&Update, From);
    Chunk Written = provided(Shared.byte(From.Start.Bits, Update.Which));
    Term Writes = Touches && Shared.writes(Update.Which, From.Start.Bits);
    Shared.IsReplayable &= !Writes;
    return select(Writes, Written, read(Update.Before, From));
  }
  default:
    return readOverlap(Update, From, Touches);
  }
}

Chunk Memory::read(StateRef When, const Span &From) {
  if (hasOverflowed())
    return stored(SymScalar::of(Z.number(8 * From.Size, 0)));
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

Term Memory::lifeOf(StateRef When, const Term &Object) {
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
    Applies = mayFree(When->Allowed, Object);
    if (!Applies.isFalse())
      Applies &= Shared.frees(When->Which, Object);
    Own = termOf(Z, Life::Gone);
  }
  Term Found = Applies.isTrue()
                   ? Own
                   : Applies.select(Own, lifeOf(When->Before, Object));
  return Lives[{When, Object.id()}] = Found;
}

Term Memory::is(Life State, StateRef When, const Term &Object) {
  return lifeOf(When, Object).eq(termOf(Z, State));
}

/// Each update applies an unknown function, which may well be one to one.
Term Memory::versionAfter(const Change &Update, const Term &Before,
                          const Reach &Seen) {
  Term IsSeen = Z.truth(Seen.HasAll);
  SmallVector<Term> Parts = {Before};
  if (Update.What == Change::Kind::Call) {
    for (const Term &Each : Seen.Objects)
      IsSeen |= reaches(Update.Allowed, Each) || mayFree(Update.Allowed, Each);
    Parts.push_back(Update.Which);
  } else {
    IsSeen = reaches(Seen, Update.To.Object);
    Parts.append({Update.To.Object, termOf(Z, Update.State)});
  }
  if (IsSeen.isFalse())
    return Before;
  if (Update.What == Change::Kind::Copy)
    return {};
  if (const SymScalar &Value = Update.Value; !Update.Length.isNull())
    Parts.append({Update.To.Bits, Update.Length, Value.Bits,
                  Value.Poison.asBit(), Value.Object});
  return IsSeen.select(
      Z.apply("version " + Twine(int(Update.What)), Parts, Before.width()),
      Before);
}

Term Memory::versionOf(StateRef When, const Reach &Seen) {
  DenseMap<StateRef, Term> Known = {{nullptr, Z.number(64, 0)}};
  auto Find = [&](auto &Self, StateRef At) -> Term {
    if (Known.contains(At))
      return Known.at(At);
    Term Found = Self(Self, At->Before);
    if (!Found.isNull() && At->What != Change::Kind::Merge) {
      Found = versionAfter(*At, Found, Seen);
    } else if (!Found.isNull()) {
      Term Other = Self(Self, At->Otherwise);
      Found = Other.isNull() ? Other : At->Which.select(Found, Other);
    }
    return Known[At] = Found;
  };
  return Find(Find, When);
}

} // namespace irwhy::refine::smt
