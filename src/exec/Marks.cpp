// How values become undef, poison or open, and what happens when they are used.

#include "exec/Machine.h"
#include "llvm/IR/Instructions.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace irwhy::exec {

static constexpr std::string_view ValueOfFreeze = "the value of a `freeze`";

OriginId Machine::record(Origin Birth) {
  if (!Recording)
    return 0;
  Birth.At = Current;
  return Origins.add(Birth);
}

/// Whether an older release gave undef for what now gives poison.
static bool gaveUndef(const Origin &Birth, Rules Follows) {
  if (Birth.Reason == "is_zero_poison")
    return Follows.countOfZeroIsUndef();
  return Follows.outOfRangeIsUndef() &&
         (Birth.Kind == Code::ConversionOutOfRange ||
          Birth.Kind == Code::LaneOutOfRange || Birth.Reason == "nnan" ||
          Birth.Reason == "ninf");
}

void Machine::makePoison(Scalar &Value, const Origin &Birth) {
  if (gaveUndef(Birth, Built.Follows))
    makeUndef(Value, Birth);
  else if (!Value.has(mark::Poison) && checks(Birth.Kind))
    Value.absorb(mark::Poison, record(Birth));
}

void Machine::makeUndef(Scalar &Value, Origin Birth) {
  if (Value.has(mark::Poison) || !checks(Birth.Kind))
    return;
  Birth.IsUndef = true;
  Value.absorb(mark::Undef, record(Birth));
  Value.setUndefMask(APInt::getAllOnes(Value.width()), /*Exact=*/true);
}

void Machine::makeOpen(Scalar &Value, std::string_view What, MarkSet How) {
  Result.ChoiceMayPoison |= How == mark::Open && What != ValueOfFreeze;
  // After the first decision, no other matters.
  if (Recording && !Result.Decided)
    Value.absorb(How, record({.Kind = Code::OpenChoice, .Reason = What}));
}

Scalar Machine::derive(APInt Bits, ArrayRef<const Scalar *> Operands) const {
  Scalar Value{std::move(Bits)};
  for (const Scalar *Operand : Operands) {
    MarkSet Marks = Operand->Marks & mark::IllDefined;
    if (Recording && !Result.Decided && Operand->has(mark::Open | mark::Loose))
      Marks |= mark::Open;
    Value.absorb(Marks, Operand->Origin);
  }
  if (Value.has(mark::Undef))
    Value.setUndefMask(APInt::getAllOnes(Value.width()), /*Exact=*/false);
  return Value;
}

APInt Machine::concrete(const Scalar &Value) {
  // Within an approximate mask, not every pattern is possible.
  if (!Value.has(mark::Undef) || Value.has(mark::Approximate))
    return Value.Bits;
  return ForUndef.pick(Value.Bits, Value.UndefBits);
}

Scalar Machine::freeze(const Scalar &Value) {
  if (!Value.has(mark::IllDefined))
    return Value;
  Result.Froze = true;
  Scalar Frozen{Value.Bits};
  if (Value.has(mark::Approximate))
    makeOpen(Frozen, ValueOfFreeze);
  else
    choose(Frozen,
           Value.has(mark::Poison) ? APInt::getAllOnes(Value.width())
                                   : Value.UndefBits,
           ValueOfFreeze);
  if (Value.has(mark::Open | mark::Loose))
    makeOpen(Frozen, ValueOfFreeze);
  return Frozen;
}

void Machine::choose(Scalar &Value, const APInt &Free, std::string_view What) {
  Value.Bits = ForFreeze.pick(Value.Bits, Free);
  if (!ForFreeze.isListed())
    makeOpen(Value, What);
}

void Machine::hintAtUndef(const APInt &Approximate, const APInt &Bound) {
  constexpr size_t MaxHints = 12;
  // The difference is what it takes where the undef bits were only added to.
  for (const APInt &Guess : {Bound, Bound - Approximate}) {
    int64_t Hint = Guess.sextOrTrunc(64).getSExtValue();
    if (is_contained(Result.UndefHints, Hint))
      continue;
    if (Result.UndefHints.size() == MaxHints)
      Result.UndefHints.erase(Result.UndefHints.begin());
    Result.UndefHints.push_back(Hint);
  }
}

void Machine::reportIllDefined(const Scalar &Value, const Twine &Use) {
  if (Stopped || Options->RunPastUndefined)
    return;
  undefined(Code::UndefConstant, [&](Finding &Problem) {
    Location Used = *Problem.Where;
    StringRef What = Value.has(mark::Poison) ? "poison" : "undef";
    if (const Origin *Birth = originOf(Value)) {
      Problem = describeBirth(*Birth, Program);
      Result.BornAt = Birth->At;
    } else {
      Problem.Message =
          formatv("{0} is used where a real value is needed", What);
    }
    std::string Elsewhere =
        Used.Function == Problem.Where->Function ? "" : " in @" + Used.Function;
    Problem.Notes.push_back(
        {formatv("{0} reaches {1} {2}{3}, which is undefined behaviour", What,
                 Use.str(), Used.inWords(), Elsewhere),
         Used});
  });
  if (Value.has(mark::Approximate)) {
    Result.How = Outcome::Ending::Suspect;
    Result.SuspectBits = Value.Bits;
  }
}

void Machine::noteDecision(const Scalar &Value, const Twine &Use) {
  if (!Recording || Result.Decided || Stopped)
    return;
  const Origin *Birth = originOf(Value);
  Finding Choice =
      describeBirth(Birth && Birth->Kind == Code::OpenChoice
                        ? *Birth
                        : Origin{.Kind = Code::OpenChoice,
                                 .Reason = Birth ? "the value of undef bits"
                                                 : "the address of an object",
                                 .At = Birth ? Birth->At : Current},
                    Program);
  Location Used = Program.locate(*Current);
  Choice.Notes.push_back(
      {formatv("it reaches {0} {1}", Use.str(), Used.inWords()), Used});
  Result.Decided = {std::move(Choice), Result.Stdout.size(),
                    Result.Stderr.size()};
}

} // namespace irwhy::exec
