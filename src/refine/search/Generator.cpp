#include "refine/search/Generator.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Instructions.h"

using namespace llvm;

namespace irwhy::refine {

using Spread = Generator::Spread;
using Role = ValueSpec::Role;

void Generator::harvest(const Constant &C) {
  constexpr size_t MaxOfAKind = 256;
  if (const auto *Whole = dyn_cast<ConstantInt>(&C)) {
    if (Integers.size() < MaxOfAKind && Whole->getBitWidth() > 1)
      Integers.insert(Whole->getValue());
  } else if (const auto *Real = dyn_cast<ConstantFP>(&C)) {
    if (Floats.size() < MaxOfAKind)
      Floats.push_back(Real->getValue());
  } else if (isa<ConstantDataVector, ConstantVector>(C)) {
    for (unsigned Index = 0;
         const Constant *Lane = C.getAggregateElement(Index); ++Index)
      harvest(*Lane);
  }
}

void Generator::harvest(const Function &F) {
  for (const Instruction &I : instructions(F)) {
    // The numbers of members would crowd out the rest.
    if (isa<AllocaInst>(I) ||
        (isa<GetElementPtrInst>(I) && I.getNumOperands() > 2))
      continue;
    for (const Value *Operand : I.operand_values())
      if (const auto *Fixed = dyn_cast<Constant>(Operand))
        harvest(*Fixed);
    if (const auto *Switch = dyn_cast<SwitchInst>(&I))
      for (const auto &Case : Switch->cases())
        harvest(*Case.getCaseValue());
  }
}

Generator::Generator(const Pairing &Pair, const Function &Src,
                     const Function &Tgt)
    : PointerWidth(Src.getDataLayout().getPointerSizeInBits()) {
  constexpr size_t MaxSearched = 32;
  harvest(Src);
  harvest(Tgt);
  Closure Used = Pair.SrcUses.nearestTo(Src, 1 + MaxSearched);
  for (const GlobalValue *Each : drop_begin(Used)) {
    if (const auto *F = dyn_cast<Function>(Each))
      harvest(*F);
    else if (Key Name = keyOf(Each->getName());
             !Pair.sharedGlobal(Name).empty() &&
             !isStandardStream(Each->getName()))
      Globals.push_back(Name);
  }
}

static APInt sized(int64_t Number, unsigned Width) {
  return APInt(64, Number).sextOrTrunc(Width);
}

static APInt anyBits(unsigned Width, Random &Rng) {
  SmallVector<uint64_t> Words(APInt::getNumWords(Width));
  std::ranges::generate(Words, [&] { return Rng.next(); });
  return {Width, Words};
}

static int64_t nudge(Random &Rng) {
  static constexpr int64_t Steps[] = {0, 0, 0, 1, -1};
  return Rng.among(Steps);
}

APInt Generator::integer(unsigned Width, Spread HowFar, Random &Rng) const {
  if (Width <= 3)
    return anyBits(Width, Rng);
  switch (Rng.below(HowFar == Spread::Low ? 4 : 14)) {
  case 0:
    return sized(int64_t(Rng.below(2)), Width);
  case 1:
  case 2:
    return sized(int64_t(Rng.below(Rng.oneIn(3) ? 70 : 9)), Width);
  case 3:
  case 4:
  case 5: {
    if (Integers.empty())
      return sized(int64_t(Rng.below(300)), Width);
    const APInt &Found = Rng.among(Integers);
    APInt Fitted =
        Rng.oneIn(4) ? Found.zextOrTrunc(Width) : Found.sextOrTrunc(Width);
    return (HowFar != Spread::Low && Rng.oneIn(3) ? -Fitted : Fitted) +
           sized(nudge(Rng), Width);
  }
  case 6:
    return sized(-1 - int64_t(Rng.below(Rng.oneIn(2) ? 1 : 9)), Width);
  case 7:
    return APInt::getSignedMinValue(Width) +
           sized(int64_t(Rng.below(4)) - 2, Width);
  case 8: {
    APInt Power = APInt::getOneBitSet(Width, Rng.below(Width));
    return (Rng.oneIn(3) ? -Power : Power) + sized(nudge(Rng), Width);
  }
  case 9: {
    // The edges of narrower types, and the counts that shifts may not reach.
    unsigned Narrow = 8 << Rng.below(4);
    APInt Edge =
        Rng.oneIn(3)
            ? sized(Rng.oneIn(2) ? Narrow : Width, Width)
            : APInt::getOneBitSet(Width, (Narrow - Rng.below(2)) % Width);
    return (Rng.oneIn(4) ? -Edge : Edge) + sized(nudge(Rng), Width);
  }
  case 10:
    return anyBits(1 + Rng.below(Width), Rng).sext(Width);
  case 11:
    return Integers.empty() ? APInt::getZero(Width)
                            : Rng.among(Integers).sextOrTrunc(Width) +
                                  Rng.among(Integers).sextOrTrunc(Width);
  default:
    return anyBits(Width, Rng);
  }
}

static APFloat special(const fltSemantics &Format, Random &Rng) {
  APInt Payload(16, 1 + Rng.below(255));
  switch (Rng.below(10)) {
  case 0:
  case 1:
    return APFloat::getZero(Format);
  case 2:
  case 3:
    return APFloat::getInf(Format);
  case 4:
    return APFloat::getQNaN(Format);
  case 5:
    return Rng.oneIn(2) ? APFloat::getSNaN(Format)
                        : APFloat::getQNaN(Format, false, &Payload);
  case 6:
    return Rng.oneIn(2) ? APFloat::getSmallest(Format)
                        : APFloat::getSmallestNormalized(Format);
  case 7:
    return APFloat::getLargest(Format);
  default: {
    // Where conversions to and from integers stop being exact.
    static constexpr int Powers[] = {-1, 0,  0,  7,  8,  11, 15, 16,
                                     23, 24, 31, 32, 52, 53, 63, 64};
    return scalbn(APFloat::getOne(Format), Rng.among(Powers),
                  APFloat::rmNearestTiesToEven);
  }
  }
}

APInt Generator::floating(const fltSemantics &Format, Spread HowFar,
                          Random &Rng) const {
  unsigned Way = Rng.below(HowFar == Spread::Low ? 3 : 9);
  APFloat Number(double(Rng.below(Rng.oneIn(2) ? 12 : 1000)) /
                 double(1 + Rng.below(4)));
  if (Way == 1 && !Floats.empty())
    Number = Rng.among(Floats);
  else if (Way == 3)
    Number = Rng.oneIn(2) ? APFloat(APFloat::IEEEdouble(), anyBits(64, Rng))
                          : APFloat(APFloat::IEEEsingle(), anyBits(32, Rng));
  bool Ignored = false;
  Number.convert(Format, APFloat::rmNearestTiesToEven, &Ignored);
  if (Way > 3)
    Number = special(Format, Rng);
  if (Way != 0 && Number.isFinite() && Rng.oneIn(4))
    Number.next(Rng.oneIn(2));
  if (Rng.oneIn(HowFar == Spread::Low ? 4 : 2))
    Number.changeSign();
  return Number.bitcastToAPInt();
}

StringRef specialValueIn(const Draw &Drawn) {
  const auto &[Spec, Value] = Drawn;
  if (!Value.isNumber() && !Value.isPointer())
    return Value.What == InputValue::Kind::Poison ? "poison" : "undef";
  return Value.isNumber() && Spec.Ty && Spec.Ty->isFloatingPointTy() &&
                 APFloat(Spec.Ty->getFltSemantics(), Value.Bits).isSignaling()
             ? "a signalling NaN"
             : "";
}

std::vector<std::string> listSpecialValues(const Input &Given) {
  std::vector<std::string> All;
  for (const Draw &Each : make_second_range(Given.Draws))
    if (StringRef Name = specialValueIn(Each);
        !Name.empty() && !is_contained(All, Name))
      All.emplace_back(Name);
  return All;
}

void randomizeNumbers(Input &Given, Random &Rng) {
  for (auto &[Spec, Value] : make_second_range(Given.Draws)) {
    if (!Spec.Ty || Spec.Ty->isPointerTy() || !Value.isNumber() ||
        Rng.oneIn(16))
      continue;
    Value.Bits = anyBits(Spec.Width, Rng);
    if (!Spec.Ty->isFloatingPointTy())
      continue;
    // Rounding is hard only between numbers of a like size.
    const fltSemantics &Format = Spec.Ty->getFltSemantics();
    int Digits = int(APFloat::semanticsPrecision(Format)), Ignored = 0;
    APFloat Fraction = frexp(APFloat(Format, Value.Bits), Ignored,
                             APFloat::rmNearestTiesToEven);
    Value.Bits = scalbn(Fraction, int(Rng.below(3 * Digits)) - (2 * Digits),
                        APFloat::rmNearestTiesToEven)
                     .bitcastToAPInt();
  }
}

InputValue numberedAddress(const APInt &Address) {
  exec::Windows Shares(Address.getBitWidth());
  if (Address.uge(exec::NullPageSize) &&
      Address.ule(Shares.size(exec::Windows::Absolute)))
    return {Address, InputValue::Kind::Pointer, key::Absolute};
  // No input may point at what the function has yet to allocate.
  bool IsTaken = Address.uge(Shares.base(1)) &&
                 Address.ule(Shares.top() - exec::NullPageSize);
  return {IsTaken ? APInt::getZero(Address.getBitWidth()) : Address};
}

static bool mayBeNull(const ValueSpec &Spec) {
  const exec::ValueAttributes *Attrs = Spec.Attrs;
  return !Attrs ||
         !(Attrs->NonNull || (Attrs->Dereferenceable && !Attrs->OrNull));
}

InputValue Generator::pointer(Key Name, const ValueSpec &Spec, Spread HowFar,
                              Random &Rng, const Input &SoFar) const {
  static constexpr unsigned Odds[] = {40, 12, 7};
  const exec::ValueAttributes *Attrs = Spec.Attrs;
  bool IsValid = Attrs && Attrs->Dereferenceable && !Attrs->OrNull;
  unsigned Way = Rng.below(Odds[to_underlying(HowFar)]);
  if ((Way == 0 || (Spec.IsLink && !Rng.oneIn(3))) && mayBeNull(Spec))
    return {APInt::getZero(Spec.Width)};
  if (Way == 1 && !IsValid && !Spec.IsUnique && HowFar == Spread::High)
    if (InputValue Numbered = numberedAddress(integer(Spec.Width, HowFar, Rng));
        !Numbered.Bits.isZero())
      return Numbered;
  if ((Way == 2 || Way == 3) && !Spec.IsUnique) {
    SmallVector<Key> Known(Globals.begin(), Globals.end());
    constexpr size_t MaxSearched = 64;
    for (const Draw &Each :
         make_second_range(SoFar.Draws.getArrayRef().take_back(MaxSearched)))
      if (Each.Value.isPointer() && Each.Value.Region != key::Absolute)
        Known.push_back(Each.Value.Region);
    int64_t Offset =
        Rng.oneIn(2) ? 0 : (int64_t(Rng.below(13)) - 4) * (1 << Rng.below(4));
    if (!Known.empty())
      return InputValue::pointer(Spec.Width, Rng.among(Known), Offset);
  }
  return InputValue::pointer(Spec.Width, Name);
}

static bool keeps(const ValueSpec &Spec, const APInt &Bits) {
  const exec::ValueAttributes *Attrs = Spec.Attrs;
  if (!Attrs)
    return true;
  if (Spec.Ty->isFloatingPointTy())
    return !(APFloat(Spec.Ty->getFltSemantics(), Bits).classify() &
             Attrs->NoFPClass);
  return Attrs->Ranges.empty() || Spec.Ty->isVectorTy() ||
         any_of(Attrs->Ranges, [&](const ConstantRange &Range) {
           return Range.contains(Bits);
         });
}

APInt Generator::number(const ValueSpec &Spec, Spread HowFar, Random &Rng,
                        const Input &SoFar) const {
  bool IsFloat = Spec.Ty && Spec.Ty->isFloatingPointTy();
  // Many folds are wrong only where two values are equal, or nearly so.
  if (!SoFar.Draws.empty() && Rng.oneIn(6))
    if (const Draw &Other = Rng.among(SoFar.Draws).second;
        Other.Value.isNumber() && Other.Spec.Ty == Spec.Ty &&
        Other.Spec.Width == Spec.Width && Other.Spec.For == Spec.For)
      return Other.Value.Bits + sized(IsFloat ? 0 : nudge(Rng), Spec.Width);
  return IsFloat ? floating(Spec.Ty->getFltSemantics(), HowFar, Rng)
                 : integer(Spec.Width, HowFar, Rng);
}

InputValue simplest(Key Name, const ValueSpec &Spec) {
  if (Spec.Ty && Spec.Ty->isPointerTy())
    return Spec.IsLink && mayBeNull(Spec)
               ? InputValue{APInt::getZero(Spec.Width)}
               : InputValue::pointer(Spec.Width, Name);
  APInt Zero = APInt::getZero(Spec.Width);
  if (keeps(Spec, Zero))
    return {Zero};
  return {Spec.Ty->isFloatingPointTy()
              ? APFloat::getOne(Spec.Ty->getFltSemantics()).bitcastToAPInt()
              : Spec.Attrs->Ranges.front().getLower()};
}

InputValue Generator::generate(Key Name, const ValueSpec &Spec, Spread HowFar,
                               Random &Rng, const Input &SoFar) const {
  if (Spec.For == Role::Skew || Spec.For == Role::RareEvent)
    return {APInt(Spec.Width, 0)};
  if (Spec.For == Role::CallEffect) {
    unsigned Way = Rng.below(HowFar == Spread::Low ? 60 : 12);
    return {APInt(2, to_underlying(Way == 0       ? CallEffect::Throws
                                   : Way == 1     ? CallEffect::NeverReturns
                                   : Way % 3 == 0 ? CallEffect::Writes
                                                  : CallEffect::Returns))};
  }
  if (HowFar == Spread::High && Spec.MayBePoison && Rng.oneIn(7))
    return {APInt::getZero(Spec.Width), Spec.MayBeUndef && Rng.oneIn(4)
                                            ? InputValue::Kind::Undef
                                            : InputValue::Kind::Poison};
  if (Spec.For == Role::Word ? Spec.Width == PointerWidth && Rng.oneIn(3)
                             : Spec.Ty->isPointerTy())
    return pointer(Name, Spec, HowFar, Rng, SoFar);

  for (unsigned Try = 0; Try != 4; ++Try)
    if (APInt Bits = number(Spec, HowFar, Rng, SoFar); keeps(Spec, Bits))
      return {Bits};
  if (Spec.Attrs->Ranges.empty())
    return simplest(Name, Spec);
  const ConstantRange &Range = Rng.among(Spec.Attrs->Ranges);
  if (Range.isEmptySet())
    return {Range.getLower()};
  return {Rng.oneIn(3) ? Range.getUpper() - 1
                       : Range.getLower() +
                             integer(Spec.Width, HowFar, Rng)
                                 .urem(Range.getUpper() - Range.getLower())};
}

InputValue Generator::first(Key Name, const ValueSpec &Spec, uint64_t Seed,
                            const Input &SoFar) const {
  if (Seed == 0)
    return simplest(Name, Spec);
  // The more values an input has already, the likelier the next is to be
  // ordinary.
  constexpr size_t Few = 10;
  Random Rng(Seed ^ Name);
  auto HowFar = Spread(Seed % 3);
  if (Rng.below(SoFar.Draws.size() + 1) > Few)
    HowFar = Spread::Low;
  return generate(Name, Spec, HowFar, Rng, SoFar);
}

void Generator::mutate(Input &Changed, Random &Rng) const {
  Changed.Seed = Rng.next();
  for (unsigned Left = Changed.Draws.empty() ? 0 : 1 + Rng.below(3); Left != 0;
       --Left) {
    auto &[Name, Drawn] =
        Changed.Draws.begin()[Rng.below(Changed.Draws.size())];
    APInt &Bits = Drawn.Value.Bits;
    const ValueSpec &Spec = Drawn.Spec;
    bool IsInteger =
        Drawn.Value.isNumber() && Spec.Ty && Spec.Ty->isIntegerTy();
    if (Spec.For == Role::Skew)
      Bits.flipBit(Rng.below(7));
    else if (IsInteger && Rng.oneIn(3))
      Bits = Rng.oneIn(2) ? Bits + sized(int64_t(Rng.below(9)) - 4, Spec.Width)
                          : Bits ^ APInt::getOneBitSet(Spec.Width,
                                                       Rng.below(Spec.Width));
    else
      Drawn.Value =
          generate(Name, Spec, Rng.oneIn(2) ? Spread::High : Spread::Medium,
                   Rng, Changed);
  }
}

} // namespace irwhy::refine
