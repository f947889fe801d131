// x86's integer intrinsics, by Intel's manual. A lane of the result is poison
// if a lane that decides it is.

#include "refine/smt/encode/Encoder.h"

using namespace llvm;

namespace irwhy::refine::smt {
namespace {

/// One lane of the result.
struct Place {
  Encoder &E;
  Operands In;
  size_t Index;
  unsigned Width;

  const SymScalar &operator[](size_t Operand) const {
    return In[Operand][Index];
  }
  /// The \p Count lanes that this one is made of, where each half of each 128
  /// bits comes from one operand.
  LaneOperands halfOfBlock(size_t Count) const {
    size_t Half = 64 / Width;
    return ArrayRef(In[Index / Half % 2])
        .slice(Count * ((Index / (2 * Half) * Half) + (Index % Half)), Count);
  }
};

SymScalar shift(const Place &X, StringRef Name) {
  SymScalar Count = Name[4] == 'v'   ? X[1]
                    : Name[4] == 'i' ? X.In[1][0]
                                     : regroupBits(X.E, X.In[1], 64).front();
  Term Wide = Count.Bits.resize(64), Most = Wide.like(X.Width),
       Amount = Wide.less(Most).select(Wide, Most).resize(X.Width);
  const Term &Bits = X[0].Bits;
  return derive(Name.starts_with("psll")   ? Bits.shl(Amount)
                : Name.starts_with("psrl") ? Bits.lshr(Amount)
                                           : Bits.ashr(Amount),
                {X[0], Count});
}

SymScalar addNeighbours(const Place &X, StringRef Name) {
  LaneOperands Pair = X.halfOfBlock(2);
  Term A = Pair[0].Bits.resize(X.Width + 1, true),
       B = Pair[1].Bits.resize(X.Width + 1, true),
       Exact = Name.starts_with("phadd") ? A + B : A - B;
  return derive(Name.contains(".sw") ? saturate(Exact, X.Width, true)
                                     : Exact.resize(X.Width),
                Pair);
}

SymScalar pack(const Place &X, StringRef Name) {
  LaneOperands Wide = X.halfOfBlock(1);
  return derive(saturate(Wide[0].Bits, X.Width, Name.starts_with("packss")),
                Wide);
}

SymScalar multiplyPairs(const Place &X, StringRef) {
  bool OfBytes = X.Width == 16;
  SymScalar Sum = SymScalar::of(X.E.Z.number(32, 0));
  for (size_t At : {2 * X.Index, (2 * X.Index) + 1}) {
    const SymScalar &A = X.In[0][At], &B = X.In[1][At];
    Sum = derive(Sum.Bits +
                     (A.Bits.resize(32, !OfBytes) * B.Bits.resize(32, true)),
                 {Sum, A, B});
  }
  return derive(saturate(Sum.Bits, X.Width, true), Sum);
}

SymScalar multiplyHigh(const Place &X, StringRef Name) {
  bool Signed = !Name.starts_with("pmulhu");
  Term Product = X[0].Bits.resize(32, Signed) * X[1].Bits.resize(32, Signed);
  return derive(Name.starts_with("pmulh") ? Product.extract(16, 16)
                                          : (Product + 0x4000).extract(15, 16),
                {X[0], X[1]});
}

SymScalar average(const Place &X, StringRef) {
  Term Sum = X[0].Bits.resize(X.Width + 1) + X[1].Bits.resize(X.Width + 1);
  return derive((Sum + 1).extract(1, X.Width), {X[0], X[1]});
}

SymScalar takeSign(const Place &X, StringRef) {
  const Term &Number = X[0].Bits, &Sign = X[1].Bits;
  return derive(
      Sign.isZero().select(Sign, Sign.isNegative().select(-Number, Number)),
      {X[0], X[1]});
}

SymScalar shuffleBytes(const Place &X, StringRef) {
  const Term &Control = X[1].Bits;
  SymScalar Chosen = SymScalar::of(Control.like(0));
  for (int64_t Byte : seq(16))
    Chosen = select((Control & Control.like(0x8F)).eq(Control.like(Byte)),
                    X.In[0][(X.Index / 16 * 16) + Byte], Chosen);
  return derive(Chosen.Bits, {Chosen, X[1]});
}

SymScalar blend(const Place &X, StringRef) {
  SymScalar Chosen = select(X[2].Bits.isNegative(), X[1], X[0]);
  return derive(Chosen.Bits, {Chosen, X[2]});
}

SymScalar keepField(const Place &X, StringRef Name) {
  auto Byte = [&](unsigned Number) {
    return X[1].Bits.extract(8 * Number, 8).resize(X.Width);
  };
  bool Extracts = Name.starts_with("bextr");
  Term Bits = Extracts ? X[0].Bits.lshr(Byte(0)) : X[0].Bits;
  return derive(Bits & ~Bits.like(-1).shl(Byte(Extracts)), {X[0], X[1]});
}

/// By how the name goes on after `llvm.x86.EXTENSION.`.
constexpr std::pair<StringLiteral, SymScalar (*)(const Place &, StringRef)>
    Table[] = {
        {"bextr", keepField},      {"bzhi.", keepField},
        {"psll", shift},           {"psrl", shift},
        {"psra", shift},           {"packss", pack},
        {"packus", pack},          {"phadd.", addNeighbours},
        {"phsub.", addNeighbours}, {"pmadd", multiplyPairs},
        {"pmulh", multiplyHigh},   {"pmul.hr.sw", multiplyHigh},
        {"pavg.", average},        {"psign.", takeSign},
        {"pshuf.b", shuffleBytes}, {"pblendvb", blend},
};

} // namespace

std::optional<SymValue> targetIntrinsic(Encoder &E, const CallBase &Site,
                                        Intrinsic::ID Which, Operands In) {
  StringRef Name = Intrinsic::getBaseName(Which);
  // MMX's type does not show its lanes.
  if (!Name.consume_front("llvm.x86.") || In.empty() ||
      (Site.getType()->isVectorTy() && In[0].size() == 1))
    return std::nullopt;
  Name = Name.split('.').second;
  const auto *Row = find_if(
      Table, [&](const auto &Each) { return Name.starts_with(Each.first); });
  if (Row == std::end(Table))
    return std::nullopt;
  SymValue Result;
  for (auto [Index, Leaf] : enumerate(E.Types.of(Site.getType()).Leaves))
    Result.push_back(Row->second({E, In, Index, Leaf.Width}, Name));
  return Result;
}

} // namespace irwhy::refine::smt
