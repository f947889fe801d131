// Conversions between types.

#include "exec/Machine.h"
#include "exec/semantics/Rounding.h"
#include "exec/semantics/Semantics.h"
#include "llvm/ADT/APSInt.h"

using namespace llvm;

namespace irwhy::exec {

Scalar resize(Machine &M, const Scalar &In, unsigned Width, bool Signed) {
  if (Width == In.width())
    return In;
  auto Fit = [&](const APInt &Bits) {
    return Signed ? Bits.sextOrTrunc(Width) : Bits.zextOrTrunc(Width);
  };
  // The copies of an undef sign bit are not independent.
  bool Spreads = Signed && Width > In.width() && In.undefMask().isNegative();
  Scalar Result = M.derive(Fit(Spreads ? M.concrete(In) : In.Bits), {&In});
  if (Result.has(mark::Undef))
    Result.setUndefMask(Fit(In.UndefBits),
                        !Spreads && !In.has(mark::Approximate));
  return Result;
}

Lanes regroupBits(Machine &M, ArrayRef<Scalar> In, unsigned Width) {
  unsigned InWidth = In.front().width();
  size_t Count = In.size() * InWidth / Width;
  // Lane 0 is the least significant on a little-endian target only.
  auto Position = [&](size_t Index, size_t Of) {
    return M.Layout.isLittleEndian() ? Index : Of - 1 - Index;
  };
  Lanes Result(Count);
  for (size_t Index = 0; Index != Count; ++Index) {
    Scalar &Lane = Result[Position(Index, Count)];
    Lane.Bits = Lane.UndefBits = APInt::getZero(Width);
    for (unsigned Filled = 0; Filled != Width;) {
      uint64_t Bit = (Index * Width) + Filled;
      const Scalar &From = In[Position(Bit / InWidth, In.size())];
      unsigned Start = Bit % InWidth;
      unsigned Taken = std::min(Width - Filled, InWidth - Start);
      APInt Mask = From.undefMask().extractBits(Taken, Start);
      Lane.Bits.insertBits(From.Bits.extractBits(Taken, Start), Filled);
      Lane.UndefBits.insertBits(Mask, Filled);
      MarkSet Marks = From.Marks & ~mark::Loose;
      if (Mask.isZero())
        Marks &= ~(mark::Undef | mark::Approximate);
      Lane.absorb(From.has(mark::Loose) ? Marks | mark::Nondet : Marks,
                  From.Origin);
      Filled += Taken;
    }
  }
  return Result;
}

static Scalar castInteger(Machine &M, const Operator &Cast, const Scalar &In,
                          unsigned Width) {
  Scalar Result = resize(M, In, Width, Cast.getOpcode() == Instruction::SExt);
  if (!Cast.hasPoisonGeneratingFlags())
    return Result;
  if (In.has(mark::Undef)) {
    M.makeMaybePoison(Result);
    return Result;
  }
  StringRef Broken;
  if (const auto *Trunc = dyn_cast<TruncInst>(&Cast)) {
    if (Trunc->hasNoUnsignedWrap() && !In.Bits.isIntN(Width))
      Broken = "nuw";
    if (Trunc->hasNoSignedWrap() && !In.Bits.isSignedIntN(Width))
      Broken = "nsw";
  } else if (In.Bits.isNegative()) {
    Broken = "nneg";
  }
  if (!Broken.empty())
    breakRule(M, Result, {Code::BrokenFlag, Broken}, In.Bits, In.Bits);
  return Result;
}

static Scalar integerToFloat(Machine &M, const Operator &Cast, const Scalar &In,
                             Type *To, bool IsSigned) {
  APInt Bits = M.concrete(In);
  Scalar Result = computeRounded(
      M, Cast, APFloat(To->getFltSemantics()),
      [&](APFloat &Number, RoundingMode Mode) {
        return Number.convertFromAPInt(Bits, IsSigned, Mode);
      },
      [&](const APFloat &Number) {
        return M.derive(Number.bitcastToAPInt(), {&In});
      });
  if (Cast.hasPoisonGeneratingFlags() && Bits.isNegative() &&
      !In.has(mark::Undef))
    breakRule(M, Result, {Code::BrokenFlag, "nneg"}, Bits, Bits);
  return Result;
}

/// The bits for a number that does not fit, which a run that goes on will see.
static APInt convertAsX86(const APFloat &Number, const APSInt &Like) {
  unsigned Width = Like.getBitWidth();
  bool TakesDword = Width < 32 || (Width == 32 && Like.isSigned());
  APSInt Register(TakesDword ? 32 : std::max(Width, 64U), /*isUnsigned=*/false);
  bool IsExact = false;
  if (Number.convertToInteger(Register, APFloat::rmTowardZero, &IsExact) ==
      APFloat::opInvalidOp)
    Register = APInt::getSignedMinValue(Register.getBitWidth());
  return Register.trunc(Width);
}

Scalar castNumber(Machine &M, const Operator &Cast, unsigned Opcode,
                  const Scalar &In) {
  Type *From = Cast.getOperand(0)->getType()->getScalarType();
  Type *To = Cast.getType()->getScalarType();
  if (From->isIntegerTy())
    return integerToFloat(M, Cast, In, To, Opcode == Instruction::SIToFP);
  FloatOperation X(M, Cast, From, In);
  bool Ignored = false;
  if (To->isFloatingPointTy())
    return computeRounded(
        M, Cast, X[0],
        [&](APFloat &Number, RoundingMode Mode) {
          return Number.convert(To->getFltSemantics(), Mode, &Ignored);
        },
        [&](const APFloat &Number) { return X.yield(Number); });

  APSInt Whole(To->getIntegerBitWidth(), Opcode == Instruction::FPToUI);
  APFloat::opStatus Status =
      X[0].convertToInteger(Whole, APFloat::rmTowardZero, &Ignored);
  raiseFlags(M, Status);
  bool Fits = Status != APFloat::opInvalidOp;
  Scalar Result = X.yieldBits(Fits ? APInt(Whole) : convertAsX86(X[0], Whole));
  if (!Fits && !Result.has(mark::Undef))
    M.makePoison(Result, {Code::ConversionOutOfRange});
  return Result;
}

static Scalar pointerToInteger(Machine &M, const Scalar &In, unsigned Width) {
  Scalar Result = resize(M, In, Width, /*Signed=*/false);
  Result.Object = 0;
  if (!mayBeAddress(M, In))
    return Result;
  M.makeNondet(Result, "the address of an object");
  if (!In.Marks && Result.Marks && Width == In.width())
    Result.Object = withoutBase(In.Object);
  return Result;
}

/// The result may reach any object, since it is not known which pointers went
/// into the integer.
Scalar integerToPointer(Machine &M, const Scalar &In, unsigned Width) {
  Scalar Result = resize(M, In, Width, /*Signed=*/false);
  // An address that only went to an integer and back is no longer
  // nondeterministic.
  if (std::exchange(Result.Object, 0))
    Result.Marks &= ~mark::Nondet;
  else if (isGuessedAddress(M, In))
    M.makeNondet(Result, "the address of an object");
  return Result;
}

Lanes castValue(Machine &M, const Operator &Cast, const Lanes &In) {
  Type *From = Cast.getOperand(0)->getType()->getScalarType();
  auto [To, Width] = M.Types.of(Cast.getType()).Leaves.front();
  if (From->isPointerTy() && To->isPointerTy())
    return In;
  if (Cast.getOpcode() == Instruction::BitCast)
    return regroupBits(M, In, Width);

  Lanes Result;
  for (const Scalar &Lane : In) {
    if (From->isPointerTy())
      Result.push_back(pointerToInteger(M, Lane, Width));
    else if (To->isPointerTy())
      Result.push_back(integerToPointer(M, Lane, Width));
    else if (From->isFloatingPointTy() || To->isFloatingPointTy())
      Result.push_back(castNumber(M, Cast, Cast.getOpcode(), Lane));
    else
      Result.push_back(castInteger(M, Cast, Lane, Width));
  }
  return Result;
}

} // namespace irwhy::exec
