// x86's integer intrinsics, by Intel's manual.
//
// A row says how one lane of the result is computed, and serves every width and
// extension that has the operation. The lane takes on the marks of the lanes
// that it reads, and of no others.

#include "exec/Machine.h"
#include "exec/semantics/Semantics.h"

using namespace llvm;

namespace irwhy::exec {
namespace {

class Lane {
public:
  Lane(Machine &M, Operands In, size_t Index, unsigned Width)
      : Index(Index), Width(Width), M(M), In(In) {}

  const size_t Index;
  const unsigned Width;

  APInt read(size_t Operand, size_t At) {
    Read.push_back(&In[Operand][At]);
    return M.concrete(*Read.back());
  }
  /// The lane of \p Operand that is at the same place as this one.
  APInt operator[](size_t Operand) { return read(Operand, Index); }
  unsigned widthOf(size_t Operand) const { return In[Operand].front().width(); }
  size_t countOf(size_t Operand) const { return In[Operand].size(); }

  /// A wide instruction works on each 128 bits apart.
  size_t perBlock() const { return 128 / Width; }
  size_t block() const { return Index / perBlock(); }
  /// The first half of a block comes from operand 0, and the rest from 1.
  size_t side() const { return Index % perBlock() / (perBlock() / 2); }
  size_t placeInHalf() const { return Index % (perBlock() / 2); }

  Scalar yield(APInt Bits) const { return M.derive(std::move(Bits), Read); }

private:
  Machine &M;
  Operands In;
  SmallVector<const Scalar *> Read;
};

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

struct Row {
  /// How the name goes on after `llvm.x86.EXTENSION.`. The first match counts.
  StringLiteral Prefix;
  APInt (*Compute)(Lane &);
};

constexpr unsigned Left = Instruction::Shl, Right = Instruction::LShr,
                   Signed = Instruction::AShr;

constexpr Row Table[] = {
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
    {"pblendvb", [](Lane &X) { return X[X[2].isNegative()]; }},
    {"pmovmskb", gatherSigns},
    {"movmsk.", gatherSigns},
};

/// MMX has forms of these whose type, <1 x i64>, does not show their lanes.
bool isMMX(const CallBase &Call) {
  const auto *Vector =
      dyn_cast<FixedVectorType>(Call.getArgOperand(0)->getType());
  return Vector && Vector->getNumElements() == 1;
}

} // namespace

std::optional<Lanes> targetIntrinsic(Machine &M, const CallBase &Call,
                                     Intrinsic::ID Which, Operands In) {
  StringRef Name = Intrinsic::getBaseName(Which);
  if (!Name.consume_front("llvm.x86."))
    return std::nullopt;
  const Row *Found = find_if(Table, [&](const Row &Each) {
    return Name.split('.').second.starts_with(Each.Prefix);
  });
  if (Found == std::end(Table) || isMMX(Call))
    return std::nullopt;
  Lanes Result;
  for (auto [Index, Leaf] : enumerate(M.Types.of(Call.getType()).Leaves)) {
    Lane X(M, In, Index, Leaf.Width);
    Result.push_back(X.yield(Found->Compute(X)));
  }
  return Result;
}

} // namespace irwhy::exec
