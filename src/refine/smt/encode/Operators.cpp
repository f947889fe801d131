// Instructions that only compute a value: which family has each, and those that
// convert, pick and move lanes.

#include "refine/smt/encode/Encoder.h"
#include "llvm/Transforms/Utils/LoopUtils.h"
#include <numeric>

using namespace llvm;

namespace irwhy::refine::smt {

SymValue regroupBits(Encoder &E, LaneOperands In, unsigned Width) {
  unsigned InWidth = In.front().Bits.width();
  size_t Count = In.size() * InWidth / Width;
  // Lane 0 is the least significant on a little-endian target only.
  auto Position = [&](size_t Index, size_t Of) {
    return E.Layout.isLittleEndian() ? Index : Of - 1 - Index;
  };
  SymValue Result(Count);
  for (size_t Index : seq(Count)) {
    SymScalar &Lane = Result[Position(Index, Count)];
    for (unsigned Filled = 0; Filled != Width;) {
      uint64_t Bit = (Index * Width) + Filled;
      const SymScalar &From = In[Position(Bit / InWidth, In.size())];
      unsigned Start = Bit % InWidth,
               Taken = std::min(Width - Filled, InWidth - Start);
      Term Part = From.Bits.extract(Start, Taken);
      Lane = Filled == 0 ? derive(Part, From)
                         : derive(Part.concat(Lane.Bits), {From, Lane});
      Filled += Taken;
    }
  }
  return Result;
}

/// Each copy of a lane with undef in it may take another value.
static SymValue separateLanes(Encoder &E, const SymValue &Value) {
  SmallVector<SymValue> Each(
      map_range(Value, [](const SymScalar &Lane) { return SymValue{Lane}; }));
  E.Out.Nondet.separate(Each);
  return SymValue(
      map_range(Each, [](const SymValue &Lane) { return Lane.front(); }));
}

static SymScalar castLane(Encoder &E, const Operator &Cast,
                          const SymScalar &In) {
  auto [To, Width] = E.Types.of(Cast.getType()).Leaves.front();
  SymScalar Result =
      derive(In.Bits.resize(Width, Cast.getOpcode() == Instruction::SExt), In);
  auto Loses = [&](bool Signed) {
    return Result.Bits.resize(In.Bits.width(), Signed).ne(In.Bits);
  };
  if (To->isPointerTy())
    Result.Object = Result.Bits.isZero().select(E.Shared.object(object::Null),
                                                Result.Object);
  if (Cast.getOperand(0)->getType()->isPtrOrPtrVectorTy())
    E.mayDifferFromInterpreter(!In.Bits.isZero());
  if (Cast.getOpcode() == Instruction::PtrToAddr)
    E.approximate("`ptrtoaddr`");
  if (const auto *Trunc = dyn_cast<TruncInst>(&Cast)) {
    if (Trunc->hasNoUnsignedWrap())
      Result.Poison |= Loses(false);
    if (Trunc->hasNoSignedWrap())
      Result.Poison |= Loses(true);
  } else if (Cast.hasPoisonGeneratingFlags()) {
    Result.Poison |= In.Bits.isNegative();
  }
  return Result;
}

static SymScalar compareLane(Encoder &E, const ICmpInst &Compare,
                             LaneOperands In) {
  const Term &A = In[0].Bits, &B = In[1].Bits;
  SymScalar Result =
      derive(integerCompare(Compare.getPredicate(), A, B).asBit(), In);
  if (Compare.hasSameSign())
    Result.Poison |= A.isNegative().ne(B.isNegative());
  if (Compare.getOperand(0)->getType()->isPtrOrPtrVectorTy())
    notePointerComparison(E, Compare, In[0], In[1]);
  return Result;
}

static SymValue freeze(Encoder &E, SymValue Value, Type *Ty) {
  E.Out.Nondet.freeze(Value);
  for (auto [Lane, Dummy] : zip_equal(Value, E.poison(Ty))) {
    if (Lane.Poison.isFalse())
      continue;
    Dummy.Bits = E.Out.Nondet.choose("freeze", Lane.Bits, Lane.Bits);
    Lane = select(Lane.Poison, Dummy, Lane);
    Lane.Poison = E.Z.truth(false);
  }
  return Value;
}

static SymValue accessLane(const Operator &Op, Operands In) {
  const SymScalar &Index = In.back().front();
  Term Number = Index.Bits.resize(std::max(Index.Bits.width(), 32U));
  bool Inserts = Op.getOpcode() == Instruction::InsertElement;
  SymValue Result = Inserts ? In[0] : SymValue{In[0].front()};
  for (auto [Place, Lane] : enumerate(In[0])) {
    SymScalar &Changed = Result[Inserts ? Place : 0];
    Changed = select(Number.eq(Number.like(int64_t(Place))),
                     Inserts ? In[1].front() : Lane, Changed);
  }
  for (SymScalar &Lane : Result)
    Lane.Poison |=
        Index.Poison || !Number.less(Number.like(int64_t(In[0].size())));
  return Result;
}

static SymValue rearrange(Encoder &E, const Operator &Op, Operands In) {
  if (const auto *Shuffle = dyn_cast<ShuffleVectorInst>(&Op)) {
    if (E.Request.Semantics.unsetShuffleLaneIsUndef() &&
        is_contained(Shuffle->getShuffleMask(), PoisonMaskElem))
      E.approximate("a shuffle's unset lane under this release's rules");
    SymValue Result = E.poison(Op.getType());
    for (auto [Lane, Chosen] : zip_equal(Result, Shuffle->getShuffleMask()))
      if (Chosen != PoisonMaskElem)
        Lane = In[Chosen / In[0].size()][Chosen % In[0].size()];
    return separateLanes(E, Result);
  }
  Type *Whole = Op.getOperand(0)->getType();
  if (const auto *Extract = dyn_cast<ExtractValueInst>(&Op))
    return SymValue(
        ArrayRef(In[0]).slice(E.Types.firstLeaf(Whole, Extract->getIndices()),
                              E.Types.of(Op.getType()).Leaves.size()));
  const auto *Insert = dyn_cast<InsertValueInst>(&Op);
  if (!Insert)
    return E.unsupported("this constant expression", Op.getType());
  SymValue Result = In[0];
  copy(In[1], Result.begin() + E.Types.firstLeaf(Whole, Insert->getIndices()));
  return Result;
}

static SymValue selectValue(Encoder &E, const SelectInst &Select, Operands In) {
  if (In[1].empty())
    return {};
  SymValue Result = mapLanes(In, [](LaneOperands Lane) {
    SymScalar Chosen = select(Lane[0].Bits.bit(0), Lane[1], Lane[2]);
    Chosen.Poison |= Lane[0].Poison;
    return Chosen;
  });
  applyFastMathFlags(E, Select, Result);
  return Result;
}

SymValue evaluateOperator(Encoder &E, const Operator &Op, Operands In) {
  unsigned Opcode = Op.getOpcode();
  switch (Opcode) {
  case Instruction::Select:
    return selectValue(E, cast<SelectInst>(Op), In);
  case Instruction::Freeze:
    return freeze(E, In[0], Op.getType());
  case Instruction::ExtractElement:
  case Instruction::InsertElement:
    return accessLane(Op, In);
  case Instruction::ShuffleVector:
  case Instruction::ExtractValue:
  case Instruction::InsertValue:
    return rearrange(E, Op, In);
  case Instruction::BitCast:
    return Op.getType()->isPtrOrPtrVectorTy()
               ? In[0]
               : regroupBits(E, In[0], Op.getType()->getScalarSizeInBits());
  case Instruction::GetElementPtr:
    return mapLanes(In, [&](LaneOperands Lane) {
      return computeAddress(E, cast<GEPOperator>(Op), Lane);
    });
  default:
    break;
  }
  if (!Instruction::isBinaryOp(Opcode) && !Instruction::isCast(Opcode) &&
      !isa<CmpInst, UnaryOperator>(Op))
    return E.unsupported(Twine("`") + Instruction::getOpcodeName(Opcode) + "`",
                         Op.getType());
  return mapLanes(In, [&](LaneOperands Lane) {
    if (Op.getType()->isFPOrFPVectorTy() ||
        Op.getOperand(0)->getType()->isFPOrFPVectorTy())
      return floatOperator(E, Op, Lane);
    if (const auto *Compare = dyn_cast<ICmpInst>(&Op))
      return compareLane(E, *Compare, Lane);
    return Instruction::isCast(Opcode) ? castLane(E, Op, Lane[0])
                                       : integerBinary(E, Opcode, Lane, &Op);
  });
}

std::optional<SymValue> vectorIntrinsic(Encoder &E, const CallBase &Site,
                                        Intrinsic::ID Which, Operands In) {
  auto Reduce = [&](auto Combine) {
    return SymValue{
        std::accumulate(In[0].begin() + 1, In[0].end(), In[0][0], Combine)};
  };
  auto Start = [&] { return In.back()[0].Bits.constant()->getZExtValue(); };
  switch (Which) {
  case Intrinsic::vector_reduce_add:
  case Intrinsic::vector_reduce_mul:
  case Intrinsic::vector_reduce_and:
  case Intrinsic::vector_reduce_or:
  case Intrinsic::vector_reduce_xor:
    return Reduce([&](const SymScalar &A, const SymScalar &B) {
      return integerBinary(E, getArithmeticReductionInstruction(Which), {A, B});
    });
  case Intrinsic::vector_reduce_smax:
  case Intrinsic::vector_reduce_smin:
  case Intrinsic::vector_reduce_umax:
  case Intrinsic::vector_reduce_umin:
    return Reduce([&](const SymScalar &A, const SymScalar &B) {
      return integerIntrinsic(E, Site, getMinMaxReductionIntrinsicOp(Which),
                              {SymValue{A}, SymValue{B}})
          ->front();
    });
  case Intrinsic::vector_reverse:
    return SymValue(reverse(In[0]));
  case Intrinsic::vector_extract:
    return SymValue(ArrayRef(In[0]).slice(
        Start(), E.Types.of(Site.getType()).Leaves.size()));
  case Intrinsic::vector_insert: {
    SymValue Result = In[0];
    copy(In[1], Result.begin() + Start());
    return Result;
  }
  default:
    return std::nullopt;
  }
}

} // namespace irwhy::refine::smt
