// How values become undef, poison or nondeterministic, and what happens when
// they are used.
//
// By the LangRef, to make poison or undef is allowed, and most instructions
// pass poison on. Only some uses are undefined behaviour, among them a branch
// condition, an address, a divisor and a `noundef` argument. `freeze` gives an
// arbitrary but fixed value. So the mistake is often far from where it shows:
//
//   %s = add nsw i8 127, 1       ; makePoison() records the origin
//   %c = icmp sgt i8 %s, 0       ; derive() passes it on
//   br i1 %c, label %a, label %b ; requireDefined() reports the add
//
// An operation takes concrete() bits from its operands, computes on them, and
// calls derive(). For undef that gives the safe answer, an approximate mask of
// all ones, which the operation may narrow with Scalar::setUndefMask().
//
// A nondeterministic value is no mistake, but two correct compilers may
// disagree on it. dependOn() records where one first affects the program, so
// that no pass is blamed for what differs after that.

#include "exec/Marks.h"
#include "exec/RustStd.h"
#include "llvm/IR/Instructions.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace irwhy::exec {

static constexpr std::string_view ValueOfFreeze = "the value of a `freeze`";

OriginId MarkTracker::record(Origin MadeBy) {
  if (!Recording)
    return 0;
  MadeBy.At = Current;
  return Origins.add(MadeBy);
}

/// Whether an older release gave undef for what now gives poison.
static bool gaveUndef(const Origin &MadeBy, Rules Semantics) {
  if (MadeBy.Reason == "is_zero_poison")
    return Semantics.countOfZeroIsUndef();
  return Semantics.outOfRangeIsUndef() &&
         (MadeBy.Kind == Code::ConversionOutOfRange ||
          MadeBy.Kind == Code::LaneOutOfRange || MadeBy.Reason == "nnan" ||
          MadeBy.Reason == "ninf");
}

void MarkTracker::makePoison(Scalar &Value, const Origin &MadeBy) {
  if (gaveUndef(MadeBy, Built.Semantics))
    makeUndef(Value, MadeBy);
  else if (!Value.has(mark::Poison) && checks(MadeBy.Kind) &&
           !countIfKnown(MadeBy))
    Value.absorb(mark::Poison, record(MadeBy));
}

void MarkTracker::makeUndef(Scalar &Value, Origin MadeBy) {
  if (Value.has(mark::Poison) || !checks(MadeBy.Kind) || countIfKnown(MadeBy))
    return;
  MadeBy.IsUndef = true;
  Value.absorb(mark::Undef, record(MadeBy));
  Value.setUndefMask(APInt::getAllOnes(Value.width()), /*Exact=*/true);
}

void MarkTracker::makeNondet(Scalar &Value, std::string_view What,
                             MarkSet How) {
  Result.ChoiceMayPoison |= How == mark::Nondet && What != ValueOfFreeze;
  if (tracksNondet() && !(Built.LinkedWith && isHiddenByRustStd(Current, Top)))
    Value.absorb(How, record({.Kind = Code::Nondeterminism, .Reason = What}));
}

void MarkTracker::makeMaybePoison(Scalar &Value) {
  Result.UndefMayPoison = true;
  makeNondet(Value, "whether an undef operand makes the result poison");
}

Scalar MarkTracker::derive(APInt Bits,
                           ArrayRef<const Scalar *> Operands) const {
  Scalar Value{std::move(Bits)};
  for (const Scalar *Operand : Operands) {
    MarkSet Marks = Operand->Marks & mark::IllDefined;
    // Poison that was reported would otherwise spread through the whole run.
    if (options().Log && (Marks & mark::Poison) && originOf(*Operand) &&
        options().Log->goesPast(*originOf(*Operand)))
      Marks = 0;
    // Nor may an undef that was reported hide another.
    if (options().Log && (Marks & Value.Marks & mark::Undef) &&
        Value.Origin != Operand->Origin && originOf(Value) &&
        options().Log->goesPast(*originOf(Value)))
      Value.Origin = Operand->Origin;
    if (tracksNondet() && Operand->has(mark::Nondet | mark::Loose))
      Marks |= mark::Nondet;
    Value.absorb(Marks, Operand->Origin);
  }
  if (Value.has(mark::Undef))
    Value.setUndefMask(APInt::getAllOnes(Value.width()), /*Exact=*/false);
  return Value;
}

APInt MarkTracker::concrete(const Scalar &Value) {
  // Within an approximate mask, not every pattern is possible.
  if (!Value.has(mark::Undef) || Value.has(mark::Approximate))
    return Value.Bits;
  return ForUndef.pick(Value.Bits, Value.UndefBits);
}

Scalar MarkTracker::freeze(const Scalar &Value) {
  if (!Value.has(mark::IllDefined))
    return Value;
  Result.Froze = true;
  Scalar Frozen{Value.Bits};
  if (Value.has(mark::Approximate))
    makeNondet(Frozen, ValueOfFreeze);
  else
    choose(Frozen,
           Value.has(mark::Poison) ? APInt::getAllOnes(Value.width())
                                   : Value.UndefBits,
           ValueOfFreeze);
  if (Value.has(mark::Nondet | mark::Loose))
    makeNondet(Frozen, ValueOfFreeze);
  return Frozen;
}

void MarkTracker::choose(Scalar &Value, const APInt &Free,
                         std::string_view What) {
  Value.Bits = ForFreeze.pick(Value.Bits, Free);
  if (!ForFreeze.isListed())
    makeNondet(Value, What);
}

void MarkTracker::hintAtUndef(const APInt &Approximate, const APInt &Bound) {
  constexpr size_t MaxHints = 12;
  // If the value is the undef bits plus a constant, the difference is what
  // those bits must be to reach the bound.
  for (const APInt &Guess : {Bound, Bound - Approximate}) {
    int64_t Hint = Guess.sextOrTrunc(64).getSExtValue();
    if (is_contained(Result.UndefHints, Hint))
      continue;
    if (Result.UndefHints.size() == MaxHints)
      Result.UndefHints.erase(Result.UndefHints.begin());
    Result.UndefHints.push_back(Hint);
  }
}

void MarkTracker::reportIllDefined(const Scalar &Value, const Twine &Use) {
  if (Stopped)
    return;
  Result.UsedIllDefined |= !Value.has(mark::Approximate);
  const Origin *MadeBy = originOf(Value);
  undefined(
      MadeBy ? *MadeBy : Origin{Code::UndefConstant}, [&](Finding &Problem) {
        Location Used = *Problem.Where;
        StringRef What = Value.has(mark::Poison) ? "poison" : "undef";
        if (MadeBy) {
          Problem = describeOrigin(*MadeBy, Program);
        } else {
          Problem.Message =
              formatv("{0} is used where a real value is needed", What);
        }
        std::string Elsewhere = Used.Function == Problem.Where->Function
                                    ? ""
                                    : " in @" + Used.Function;
        std::string Reaches =
            formatv("reaches {0} {1}{2}", Use.str(), Used.inWords(), Elsewhere);
        Problem.Notes.push_back(
            {options().IsUndefUnconfirmed && !Value.has(mark::Poison)
                 ? "a value computed from it " + Reaches
                 : What.str() + " " + Reaches +
                       ", which is undefined behaviour",
             Used});
      });
  // The value may in truth be fixed, so examine() has to confirm this.
  if (JustLogged)
    JustLogged->IsUnconfirmed = Value.has(mark::Approximate);
  if (Stopped && Value.has(mark::Approximate)) {
    Result.How = Outcome::Ending::PossiblyUndef;
    Result.SuspectBits = Value.Bits;
  }
}

void MarkTracker::noteDecision(const Scalar &Value, const Twine &Use) {
  if (!tracksNondet() || Stopped)
    return;
  const Origin *MadeBy = originOf(Value);
  Finding Choice =
      describeOrigin(MadeBy && MadeBy->Kind == Code::Nondeterminism
                         ? *MadeBy
                         : Origin{.Kind = Code::Nondeterminism,
                                  .Reason = MadeBy ? "the value of undef bits"
                                                   : "the address of an object",
                                  .At = MadeBy ? MadeBy->At : Current},
                     Program);
  Location Used = Program.locate(*Current);
  Choice.Notes.push_back(
      {formatv("it reaches {0} {1}", Use.str(), Used.inWords()), Used});
  Result.Decided = {std::move(Choice), Result.Stdout.size(),
                    Result.Stderr.size()};
}

} // namespace irwhy::exec
