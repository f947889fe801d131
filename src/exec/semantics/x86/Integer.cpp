// x86's intrinsics on integers, and those that only move or test bits.

#include "exec/semantics/x86/Lane.h"

using namespace llvm;

namespace irwhy::exec::x86 {
namespace {

APInt keepLow(const APInt &Bits, uint64_t Count) {
  return Bits.getLoBits(std::min<uint64_t>(Count, Bits.getBitWidth()));
}

APInt extractField(Lane &X) {
  uint64_t Control = X[1].getZExtValue();
  return keepLow(X[0].lshr(std::min<unsigned>(Control & 0xFF, X.Width)),
                 (Control >> 8) & 0xFF);
}

/// Moves bits between the low end and the places that the mask sets.
template <bool Deposits> APInt moveUnderMask(Lane &X) {
  APInt Source = X[0], Mask = X[1], Result = APInt::getZero(X.Width);
  for (unsigned Wide = 0, Packed = 0; Wide != X.Width; ++Wide) {
    if (Mask[Wide]) {
      Result.setBitVal(Deposits ? Wide : Packed,
                       Source[Deposits ? Packed : Wide]);
      ++Packed;
    }
  }
  return Result;
}

uint64_t immediateCount(Lane &X) { return X.read(1, 0).getZExtValue(); }
uint64_t ownCount(Lane &X) { return X[1].getZExtValue(); }
/// The low 64 bits of a vector.
uint64_t sharedCount(Lane &X) {
  uint64_t Count = 0;
  for (unsigned Bit = 0; Bit != 64; Bit += X.widthOf(1))
    Count |= X.read(1, Bit / X.widthOf(1)).getZExtValue() << Bit;
  return Count;
}

/// Unlike LLVM's own, a shift by the width or more shifts everything out.
template <unsigned Opcode, uint64_t (*CountOf)(Lane &)> APInt shift(Lane &X) {
  auto Count = unsigned(std::min<uint64_t>(CountOf(X), X.Width));
  return Opcode == Instruction::Shl    ? X[0].shl(Count)
         : Opcode == Instruction::LShr ? X[0].lshr(Count)
                                       : X[0].ashr(Count);
}

template <bool Signed> APInt pack(Lane &X) {
  APInt Wide =
      X.read(X.side(), (X.block() * X.perBlock() / 2) + X.placeInHalf());
  if (Signed)
    return Wide.truncSSat(X.Width);
  return Wide.isNegative() ? APInt::getZero(X.Width) : Wide.truncUSat(X.Width);
}

template <auto Combine> APInt horizontal(Lane &X) {
  size_t First = (X.block() * X.perBlock()) + (2 * X.placeInHalf());
  APInt Left = X.read(X.side(), First);
  return std::invoke(Combine, Left, X.read(X.side(), First + 1));
}

APInt add(const APInt &A, const APInt &B) { return A + B; }
APInt subtract(const APInt &A, const APInt &B) { return A - B; }

/// The operands' lanes are half as wide. With bytes, the first is unsigned and
/// the sum saturates.
template <bool OfBytes> APInt multiplyPairs(Lane &X) {
  auto Product = [&](size_t At) {
    APInt A = X.read(0, At);
    return (OfBytes ? A.zext(X.Width) : A.sext(X.Width)) *
           X.read(1, At).sext(X.Width);
  };
  APInt Low = Product(2 * X.Index), High = Product((2 * X.Index) + 1);
  return OfBytes ? Low.sadd_sat(High) : Low + High;
}

template <APInt (*Combine)(const APInt &, const APInt &)>
APInt sideBySide(Lane &X) {
  APInt A = X[0];
  return Combine(A, X[1]);
}

APInt multiplyRounding(const APInt &A, const APInt &B) {
  return ((A.sext(32) * B.sext(32)).ashr(14) + 1).extractBits(16, 1);
}

APInt takeSign(const APInt &Number, const APInt &Sign) {
  return Sign.isZero() ? Sign : Sign.isNegative() ? -Number : Number;
}

APInt shuffleBytes(Lane &X) {
  APInt Control = X[1];
  if (Control.isNegative())
    return APInt::getZero(8);
  return X.read(0, (16 * X.block()) + (Control.getZExtValue() % 16));
}

APInt sumDifferences(Lane &X) {
  APInt Sum = APInt::getZero(X.Width);
  for (size_t At : seq(8 * X.Index, 8 * (X.Index + 1))) {
    APInt A = X.read(0, At);
    Sum += APIntOps::abdu(A, X.read(1, At)).zext(X.Width);
  }
  return Sum;
}

APInt gatherSigns(Lane &X) {
  APInt Signs = APInt::getZero(X.Width);
  for (size_t At : seq(X.countOf(0)))
    Signs.setBitVal(At, X.read(0, At).isNegative());
  return Signs;
}

/// Each result sums four bytes of a window that slides along operand 0.
APInt sumSlidingDifferences(Lane &X) {
  uint64_t Control = X.immediate() >> (3 * X.block());
  size_t Start = 16 * X.block();
  APInt Sum = APInt::getZero(X.Width);
  for (size_t Byte : seq(4)) {
    APInt A = X.read(0, Start + (Control & 4) + (X.Index % 8) + Byte);
    Sum += APIntOps::abdu(A, X.read(1, Start + (4 * (Control & 3)) + Byte))
               .zext(X.Width);
  }
  return Sum;
}

/// The least lane, and then its index.
APInt findLeast(Lane &X) {
  if (X.Index > 1)
    return APInt::getZero(X.Width);
  size_t Least = 0;
  for (size_t At : seq(X.countOf(0)))
    if (X.read(0, At).ult(X.read(0, Least)))
      Least = At;
  return X.Index == 0 ? X.read(0, Least) : APInt(X.Width, Least);
}

/// `ptest` looks at all bits, and `vtest` only at the signs.
APInt testBits(Lane &X) {
  bool IsZero = true, IsContained = true;
  for (size_t At : seq(X.countOf(0))) {
    APInt A = X.read(0, At), B = X.read(1, At);
    if (X.Name.starts_with("vtest"))
      B &= APInt::getSignMask(B.getBitWidth());
    IsZero &= !A.intersects(B);
    IsContained &= B.isSubsetOf(A);
  }
  StringRef Flag = X.Name.drop_front(5);
  return {X.Width, Flag.starts_with("z")   ? IsZero
                   : Flag.starts_with("c") ? IsContained
                                           : !IsZero && !IsContained};
}

APInt permuteInBlock(Lane &X) {
  uint64_t Choice = X[1].getZExtValue() >> (X.Width == 64);
  return X.read(0, (X.block() * X.perBlock()) + (Choice % X.perBlock()));
}

APInt permute(Lane &X) { return X.read(0, X[1].getZExtValue() % 8); }
APInt blend(Lane &X) { return X[X[2].isNegative()]; }

APInt insertFloat(Lane &X) {
  uint64_t Control = X.immediate();
  if ((Control >> X.Index) & 1)
    return APInt::getZero(X.Width);
  return X.Index == ((Control >> 4) & 3) ? X.read(1, Control >> 6) : X[0];
}

/// The result is the carry, and then the sum.
template <bool Subtracts> APInt withCarry(Lane &X) {
  unsigned Width = X.widthOf(1);
  APInt A = X.read(1, 0).zext(Width + 1), B = X.read(2, 0).zext(Width + 1);
  B += !X.read(0, 0).isZero();
  APInt Wide = Subtracts ? A - B : A + B;
  return X.Index == 0 ? APInt(X.Width, Wide[Width]) : Wide.trunc(Width);
}

constexpr unsigned Left = Instruction::Shl, Right = Instruction::LShr,
                   Signed = Instruction::AShr;

constexpr Row AtAnyWidth[] = {
    {"bextr", extractField},
    {"bzhi.",
     [](Lane &X) {
       APInt Source = X[0];
       return keepLow(Source, X[1].getZExtValue() & 0xFF);
     }},
    {"pdep.", moveUnderMask<true>},
    {"pext.", moveUnderMask<false>},

    {"psll.", shift<Left, sharedCount>},
    {"pslli.", shift<Left, immediateCount>},
    {"psllv.", shift<Left, ownCount>},
    {"psrl.", shift<Right, sharedCount>},
    {"psrli.", shift<Right, immediateCount>},
    {"psrlv.", shift<Right, ownCount>},
    {"psra.", shift<Signed, sharedCount>},
    {"psrai.", shift<Signed, immediateCount>},
    {"psrav.", shift<Signed, ownCount>},
    {"packss", pack<true>},
    {"packus", pack<false>},

    {"phadd.sw", horizontal<&APInt::sadd_sat>},
    {"phadd.", horizontal<add>},
    {"phsub.sw", horizontal<&APInt::ssub_sat>},
    {"phsub.", horizontal<subtract>},
    {"pmadd.ub.sw", multiplyPairs<true>},
    {"pmaddubs.w", multiplyPairs<true>},
    {"pmadd.wd", multiplyPairs<false>},
    {"pmaddw.d", multiplyPairs<false>},
    {"pmulh.w", sideBySide<APIntOps::mulhs>},
    {"pmulhu.w", sideBySide<APIntOps::mulhu>},
    {"pmul.hr.sw", sideBySide<multiplyRounding>},
    {"pavg.", sideBySide<APIntOps::avgCeilU>},
    {"psign.", sideBySide<takeSign>},
    {"psad.bw", sumDifferences},
    {"pshuf.b", shuffleBytes},
    {"pblendvb", blend},
    {"pmovmskb", gatherSigns},
    {"movmsk.", gatherSigns},
};

constexpr Row UpToAVX2[] = {
    {"mpsadbw", sumSlidingDifferences},
    {"phminposuw", findLeast},
    {"ptest", testBits},
    {"vtest", testBits},
    {"vpermilvar.", permuteInBlock},
    {"permd", permute},
    {"permps", permute},
    {"blendv", blend},
    {"insertps", insertFloat},
    {"addcarry.", withCarry<false>},
    {"subborrow.", withCarry<true>},
};

} // namespace

ArrayRef<Row> anyWidthRows() { return AtAnyWidth; }
ArrayRef<Row> integerRows() { return UpToAVX2; }

} // namespace irwhy::exec::x86
