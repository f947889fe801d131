// Makes a counterexample simpler, one draw at a time, for as long as it still
// shows the same.

#include "refine/search/Search.h"

using namespace llvm;

namespace irwhy::refine {

/// Values that read better than \p Drawn has, the best first.
static SmallVector<InputValue> simplerThan(Key Name, const Draw &Drawn) {
  const auto &[Spec, Value] = Drawn;
  InputValue Simplest = simplest(Name, Spec);
  bool IsPointer = Spec.Ty && Spec.Ty->isPointerTy();
  if (Value == Simplest)
    return {};
  SmallVector<InputValue> All = {Simplest};
  auto Add = [&](const APInt &Bits) { All.push_back({Bits}); };
  if (Value.What == InputValue::Kind::Address)
    All.push_back({Value.Bits, InputValue::Kind::Pointer, Value.Region});
  if (Value.isPointer() && !Value.Bits.isZero() &&
      Value.Region != key::Absolute)
    All.push_back(InputValue::pointer(Spec.Width, Value.Region));
  if (Spec.Ty && Spec.Ty->isFloatingPointTy()) {
    const fltSemantics &Format = Spec.Ty->getFltSemantics();
    for (const APFloat &Each :
         {APFloat::getOne(Format), APFloat::getOne(Format, true),
          APFloat::getInf(Format), APFloat::getQNaN(Format),
          APFloat::getQNaN(Format, true)})
      Add(Each.bitcastToAPInt());
  } else if (!IsPointer && Spec.Width > 1 && !Value.isPointer()) {
    const APInt &Bits = Value.Bits;
    for (int64_t Small : {1, 2, -1, 3, 4, 8})
      if (APInt Each = APInt(64, Small).sextOrTrunc(Spec.Width);
          !Value.isNumber() || Each.abs().ult(Bits.abs()) ||
          (Each.isOne() && Bits.isAllOnes()))
        Add(Each);
    if (Value.isNumber() && Spec.For != ValueSpec::Role::CallEffect) {
      for (unsigned LowBits : {8, 16, 32})
        if (LowBits < Spec.Width && !Bits.isIntN(LowBits) &&
            Bits.getLoBits(LowBits).ult(Bits.abs()))
          Add(Bits.getLoBits(LowBits));
      // Halfway to zero, and then ever nearer to where it is.
      for (unsigned Shift = 1; Shift < std::min(Spec.Width, 12U); ++Shift)
        if (APInt Step = Bits.abs().lshr(Shift); !Step.isZero())
          Add(Bits.isNegative() ? Bits + Step : Bits - Step);
    }
  }
  All.erase(find(All, Value), All.end());
  if (Value.What == InputValue::Kind::Undef)
    All.push_back({Value.Bits, InputValue::Kind::Poison});
  return All;
}

Experiment shrink(RefinementChecker &Checker, Experiment Best) {
  constexpr uint64_t MaxSteps = 20'000'000, StepsToStart = 2000;
  uint64_t Steps = 0;
  auto Accept = [&](const Input &Simpler) {
    if (Steps > MaxSteps)
      return false;
    Experiment Tried = Checker.tryInput(Simpler);
    Steps += Tried.Src.Ended.Steps + Tried.Cost + StepsToStart;
    // A value that can be shown is worth more than a small one.
    if (!Tried.is(Best.Checked->Found.Is) ||
        Tried.Checked->Found.IsPrivate > Best.Checked->Found.IsPrivate ||
        (Best.Checked->Found.Shown && !Tried.Checked->Found.Shown) ||
        Tried.Used.Draws.size() > Best.Used.Draws.size() + 8)
      return false;
    Best = std::move(Tried);
    return true;
  };

  // With a seed, bytes that only the target reads are arbitrary. They can often
  // be zero if some other zero is not.
  auto DropSeed = [&] {
    constexpr size_t MaxTried = 16;
    const Input Unseeded{Best.Used.Draws, /*Seed=*/0};
    return Accept(Unseeded) ||
           any_of(seq(std::min(Unseeded.Draws.size(), MaxTried)),
                  [&](size_t Index) {
                    Input Other = Unseeded;
                    auto &[Spec, Value] = Other.Draws.begin()[Index].second;
                    if (!Spec.Ty || !Spec.Ty->isIntegerTy() ||
                        !Value.isNumber())
                      return false;
                    Value.Bits = 1;
                    return Accept(Other);
                  });
  };
  for (bool Changed = true; Changed;) {
    Changed = Best.Used.Seed != 0 && DropSeed();
    // Dropping a run of draws at once leaves the simplest in their place.
    for (size_t Run = bit_floor(Best.Used.Draws.size());
         Run > 1 && Best.Used.Seed == 0; Run /= 2) {
      for (size_t Start = 0; Start + Run <= Best.Used.Draws.size();
           Start += Run) {
        Input Simpler = Best.Used;
        bool Any = false;
        for (auto &[Name, Drawn] :
             MutableArrayRef(&Simpler.Draws.begin()[Start], Run))
          Any |= !(std::exchange(Drawn.Value, simplest(Name, Drawn.Spec)) ==
                   Drawn.Value);
        Changed |= Any && Accept(Simpler);
      }
    }
    for (size_t Index = 0; Index < Best.Used.Draws.size(); ++Index) {
      Input Simpler = Best.Used;
      auto &[Name, Drawn] = Simpler.Draws.begin()[Index];
      for (InputValue &Each : simplerThan(Name, Drawn)) {
        Drawn.Value = std::move(Each);
        if (Accept(Simpler)) {
          Changed = true;
          break;
        }
      }
    }
  }
  return Best;
}

} // namespace irwhy::refine
