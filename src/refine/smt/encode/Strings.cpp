// <string.h>. Most of its functions *scan* their first operand for the first
// address at which some test holds. A second operand is read in step with it.
//
// A short scan is unrolled. Any other ends at a variable, of which this is
// true:
//
//   stops(end), and for all a with start <= a < end: !stops(a)
//
// The quantifier is left out, and its body is stated only for some a: the first
// few, and the ends of the other scans. So the solver learns that strlen(p) and
// strlen(p + 1) have one end unless p[0] is 0. Fewer instances allow more ends,
// which may cost a proof but cannot make one wrong.

#include "refine/smt/encode/Encoder.h"

using namespace llvm;

namespace irwhy::refine::smt {
namespace {

/// The bytes of the operands at one place, with no samples in them.
struct Column {
  Term Address, First, Second;
  /// One is poison, or where that counts, undef.
  Term IsIllDefined;
};

/// It is copied into the SymbolicEnvironment, and outlives the Encoder.
struct Scanner {
  Encoding *Of;
  Memory::StateRef When;
  std::function<Term(const Column &)> IsSought;
  /// For memcmp, which may compare padding: the name of the unknown function
  /// that gives undef a value at each address. The source mirrors it.
  std::string Padding = {};
  SmallVector<SymScalar, 2> Starts = {};
  /// Where it stops in any case, and a bound on the distance to that.
  Term Limit = {};
  uint64_t Most = 0;

  const Term &start() const { return Starts.front().Bits; }
  SymScalar inStep(const SymScalar &Start, const Term &Address) const {
    return {Start.Bits.is(start()) ? Address : Start.Bits + (Address - start()),
            Start.Poison, Start.Object};
  }
  Column at(const Term &Address) const;
  Term stopsAt(const Column &Here) const {
    return Here.Address.eq(Limit) || Here.IsIllDefined || IsSought(Here);
  }
};

Column Scanner::at(const Term &Address) const {
  Context Z = Address.context();
  Choices &Nondet = Of->Nondet;
  SmallVector<Term, 2> Bits;
  Term IsIllDefined = Z.truth(false);
  for (const SymScalar &Start : Starts) {
    SymScalar Place = inStep(Start, Address),
              Byte = Of->History.read(When, {Place, 1}).Value;
    IsIllDefined |= Nondet.withUndefAsZero(Byte.Poison);
    if (Padding.empty())
      IsIllDefined |= Nondet.plainlyVaries(Byte.Bits);
    Bits.push_back(Nondet.withSamples(
        Byte.Bits,
        Padding.empty() ? Z.number(8, 0) : Z.apply(Padding, Place.Bits, 8)));
  }
  return {Address, Bits.front(), Bits.back(), IsIllDefined};
}

/// As far as is plain to see.
uint64_t upperBoundOf(const Term &Number, unsigned Depth = 4) {
  if (std::optional<APInt> Known = Number.constant())
    return Known->getLimitedValue();
  std::optional<Term::Selection> Parts = Number.asSelection();
  return Parts && Depth != 0 ? std::max(upperBoundOf(Parts->IfTrue, Depth - 1),
                                        upperBoundOf(Parts->IfFalse, Depth - 1))
                             : UINT64_MAX;
}

/// Makes a variable for the end of \p Scan, and states the axioms about it.
Column defineEnd(Encoder &E, const Scanner &Scan, ArrayRef<Column> First) {
  constexpr size_t MaxRelated = 8;
  SymbolicEnvironment &Shared = E.Shared;
  // Scans that start and stop alike share it. The axioms must hold for each way
  // that the source chooses, so it is a function of those choices.
  Term Test = Scan.stopsAt(Scan.at(E.Z.variable("any", Shared.PointerWidth))),
       End =
           E.Z.apply("end " + Twine(Scan.start().id()) + " " + Twine(Test.id()),
                     E.isTgt() ? ArrayRef<Term>() : E.Out.Nondet.madeOnce(),
                     Shared.PointerWidth);
  Column Last = Scan.at(End);
  if (any_of(Shared.Scans, [&](const auto &Each) { return Each.End.is(End); }))
    return Last;
  // Once reads have overflowed, they give zeros.
  auto Assume = [&Shared, &History = E.Out.History](const Term &Fact) {
    if (!History.hasOverflowed())
      Shared.Axioms &= Fact;
  };
  SymbolicEnvironment::Scan Own{
      Scan.Starts.front(), End, [=](const Term &Address) {
        Assume(!(Scan.start().atMost(Address) && Address.less(End) &&
                 Scan.stopsAt(Scan.at(Address))));
      }};
  Assume(Scan.start().atMost(End) && End.atMost(Scan.Limit) &&
         Scan.stopsAt(Last));
  for (const Column &Each : First)
    Own.Instantiate(Each.Address);
  // In another object, the same distance is more likely to matter.
  auto Relate = [](const auto &From, const auto &To) {
    To.Instantiate(From.Start.Object.is(To.Start.Object)
                       ? From.End
                       : To.Start.Bits + (From.End - From.Start.Bits));
  };
  for (const auto &Other : ArrayRef(Shared.Scans).take_back(MaxRelated)) {
    Relate(Other, Own);
    Relate(Own, Other);
  }
  Shared.Scans.push_back(std::move(Own));
  return Last;
}

Column findEnd(Encoder &E, const Scanner &Scan) {
  constexpr uint64_t MaxUnrolled = 32, AlwaysTried = 2;
  SmallVector<Column> First = {Scan.at(Scan.start())};
  // A byte at which it plainly goes on is not counted.
  for (uint64_t Left = Scan.Most <= MaxUnrolled ? Scan.Most : AlwaysTried;
       First.size() <= Scan.Most;
       First.push_back(Scan.at(First.back().Address + 1))) {
    Term Stops = Scan.stopsAt(First.back());
    if (Stops.isTrue())
      break;
    if (!E.spend(1) || (!Stops.isFalse() && Left-- == 0))
      return defineEnd(E, Scan, First);
  }
  Column Last = First.pop_back_val();
  for (const Column &Each : reverse(First))
    for (Term Stops = Scan.stopsAt(Each);
         Term Column::*Part : {&Column::Address, &Column::First,
                               &Column::Second, &Column::IsIllDefined})
      Last.*Part = Stops.select(Each.*Part, Last.*Part);
  return Last;
}

/// What is done to undef here is exact only for a byte that the environment
/// provides. For the source, any way is one that it could have taken.
void checkUndefInTarget(Encoder &E, const Scanner &Scan, const Column &Last) {
  Term Address = E.Z.variable("scanned " + Twine(E.Out.Accesses.size()),
                              E.Shared.PointerWidth),
       Varies = E.Z.truth(false);
  for (const SymScalar &Start : Scan.Starts) {
    Chunk Byte =
        E.Out.History.read(Scan.When, {Scan.inStep(Start, Address), 1});
    Varies |= !Byte.IsFromHarness && (E.Out.Nondet.varies(Byte.Value.Bits) ||
                                      E.Out.Nondet.varies(Byte.Value.Poison));
  }
  E.approximate(Varies && Scan.start().atMost(Address) &&
                    Address.atMost(Last.Address) && Address.ne(Scan.Limit),
                "undef that is read by a function of libc");
}

/// Lets \p Scan go no further than \p Length, nor past the end of an object.
void setLimit(Encoder &E, Scanner &Scan, Term Length) {
  Term Zero = Length.like(0);
  Scan.Limit = Scan.start() + Length;
  Scan.Most = upperBoundOf(Length);
  for (const SymScalar &Start : Scan.Starts) {
    Extent Place = E.Shared.extentOf(Start.Object);
    Term IsInside = E.Shared.isInside(Start, Zero),
         Room = IsInside.select(Place.Base + Place.Size - Start.Bits, Zero),
         IsLess =
             Length.is(Zero.like(-1)) ? E.Z.truth(true) : Room.less(Length);
    Length = IsLess.select(Room, Length);
    Scan.Limit =
        IsLess.select(Start.Bits.is(Scan.start())
                          ? IsInside.select(Place.Base + Place.Size, Start.Bits)
                          : Scan.start() + Room,
                      Scan.Limit);
    Scan.Most = std::min(Scan.Most, upperBoundOf(Place.Size));
  }
}

struct ScanResult {
  Column Last;
  Term Distance;
  /// It stopped before it had seen as many bytes as it may.
  Term HasStopped;
};

/// Scans at most \p Length bytes of \p Pointers for a column that \p IsSought.
ScanResult scan(Encoder &E, LaneOperands Pointers, const Term &Length,
                std::function<Term(const Column &)> IsSought,
                bool IsMemcmp = false) {
  Scanner Scan{&E.Out, E.Now.Mem, std::move(IsSought)};
  if (IsMemcmp)
    Scan.Padding = "padding " + std::to_string(E.Comparisons++);
  // LLVM takes it that memcmp may read all of both.
  Term Least =
      IsMemcmp ? Length : (!Length.isZero()).asBit().resize(Length.width());
  for (const SymScalar &Given : Pointers)
    Scan.Starts.push_back(reachBytes(E, Given, Least));
  setLimit(E, Scan, Length);
  Column Last = findEnd(E, Scan);
  Term Distance = Last.Address - Scan.start(),
       HasStopped = Length.is(Length.like(-1))
                        ? E.Z.truth(true)
                        : Last.Address.ne(Scan.start() + Length);
  if (!IsMemcmp) {
    E.undefined(HasStopped &&
                (Last.Address.eq(Scan.Limit) || Last.IsIllDefined));
    for (const SymScalar &Start : Scan.Starts)
      E.Out.Accesses.push_back({E.Now.Path, Start,
                                HasStopped.select(Distance + 1, Distance),
                                /*Writes=*/false, /*Tag=*/nullptr});
  }
  if (E.isTgt())
    checkUndefInTarget(E, Scan, Last);
  return {Last, Distance, HasStopped};
}

Term isNul(const Column &Here) { return Here.First.isZero(); }
Term differs(const Column &Here) { return Here.First.ne(Here.Second); }

/// C specifies only the sign of the result, and for bcmp not even that.
SymValue orderOf(Encoder &E, const CallBase &Site, const ScanResult &Found,
                 bool HasSign) {
  Term Zero = E.Z.number(Site.getType()->getIntegerBitWidth(), 0),
       Chosen = E.Out.Nondet.choose("order", Zero, Zero),
       IsLess = Found.Last.First.less(Found.Last.Second),
       IsAllowed = !Chosen.isZero() &&
                   (E.Z.truth(!HasSign) || Chosen.isNegative().eq(IsLess));
  return {SymScalar::of(
      (Found.HasStopped && differs(Found.Last))
          .select(IsAllowed.select(Chosen, IsLess.select(Zero + -1, Zero + 1)),
                  Zero),
      Found.HasStopped && Found.Last.IsIllDefined)};
}

SymScalar advance(SymScalar Pointer, const Term &Bytes) {
  Pointer.Bits = Pointer.Bits + Bytes;
  return Pointer;
}

SymValue findByte(Encoder &E, Operands In, const Term &Length, bool IsString) {
  SymScalar Sought = derive(In[1][0].Bits.resize(8), In[1]);
  runIf(E, !Length.isZero(), [&] { E.requireWellDefined(Sought); });
  Term Byte = E.Out.Nondet.withUndefAsZero(Sought.Bits);
  ScanResult Found = scan(E, In[0], Length, [=](const Column &Here) {
    return Here.First.eq(Byte) ||
           (Byte.context().truth(IsString) && isNul(Here));
  });
  return {select(
      Found.HasStopped && Found.Last.First.eq(Byte),
      SymScalar{Found.Last.Address, In[0][0].Poison, In[0][0].Object},
      {Length.like(0), E.Z.truth(false), E.Shared.object(object::Null)})};
}

} // namespace

std::optional<SymValue> callString(Encoder &E, const CallBase &Site,
                                   LibFunc Which, Operands In) {
  auto Length = [&] { return lengthOf(E, Site, In.back()[0]); };
  // No object is as large.
  Term All = E.Z.number(APInt::getAllOnes(E.Shared.PointerWidth));
  switch (Which) {
  case LibFunc_memcpy:
  case LibFunc_memmove:
  case LibFunc_mempcpy: {
    Term Bytes = Length();
    copyMemory(E, In[0][0], In[1][0], Bytes, Which == LibFunc_memmove);
    return Which == LibFunc_mempcpy ? SymValue{advance(In[0][0], Bytes)}
                                    : In[0];
  }
  case LibFunc_memset:
    fillMemory(E, In[0][0], {derive(In[1][0].Bits.resize(8), In[1])}, Length());
    return In[0];
  case LibFunc_strlen:
  case LibFunc_strnlen:
    return SymValue{SymScalar::of(
        scan(E, In[0], Which == LibFunc_strlen ? All : Length(), isNul)
            .Distance)};
  case LibFunc_strcpy:
  case LibFunc_stpcpy: {
    Term End = scan(E, In[1], All, isNul).Distance;
    copyMemory(E, In[0][0], In[1][0], End + 1, /*MayOverlap=*/false);
    E.undefined(E.Shared.isSame(In[0][0].Object, In[1][0].Object) &&
                In[0][0].Bits.eq(In[1][0].Bits));
    return Which == LibFunc_stpcpy ? SymValue{advance(In[0][0], End)} : In[0];
  }
  case LibFunc_strchr:
    return findByte(E, In, All, /*IsString=*/true);
  case LibFunc_memchr:
    return findByte(E, In, Length(), /*IsString=*/false);
  case LibFunc_memcmp:
  case LibFunc_bcmp:
    return orderOf(E, Site,
                   scan(E, {In[0][0], In[1][0]}, Length(), differs,
                        /*IsMemcmp=*/true),
                   Which == LibFunc_memcmp);
  case LibFunc_strcmp:
  case LibFunc_strncmp:
    return orderOf(
        E, Site,
        scan(E, {In[0][0], In[1][0]}, Which == LibFunc_strcmp ? All : Length(),
             [](const Column &Here) { return differs(Here) || isNul(Here); }),
        /*HasSign=*/true);
  default:
    return std::nullopt;
  }
}

} // namespace irwhy::refine::smt
