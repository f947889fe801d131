// Reductions, and accesses under a mask.

#include "exec/Machine.h"
#include "exec/memory/Access.h"
#include "exec/semantics/Semantics.h"
#include "llvm/Transforms/Utils/LoopUtils.h"
#include <numeric>

using namespace llvm;

namespace irwhy::exec {

static Scalar
reduce(ArrayRef<Scalar> Vector,
       function_ref<Scalar(const Scalar &, const Scalar &)> Combine) {
  return std::accumulate(Vector.begin() + 1, Vector.end(), Vector.front(),
                         Combine);
}

/// \p Step is the scalar intrinsic that \p Family applies to each pair.
static Scalar reduceWith(Machine &M, const CallBase &Call, Intrinsics *Family,
                         Intrinsic::ID Step, const Lanes &Vector) {
  return reduce(Vector, [&](const Scalar &A, const Scalar &B) {
    return Family(M, Call, Step, {Lanes{A}, Lanes{B}})->front();
  });
}

/// The lanes after the first that is not zero do not matter.
static Scalar countZeroLanes(Machine &M, ArrayRef<Scalar> Vector,
                             unsigned Width, bool AllZeroIsPoison) {
  size_t Zeros =
      Vector.take_while([](const Scalar &Lane) { return Lane.Bits.isZero(); })
          .size();
  Scalar Result =
      M.derive(Scalar::integer(Width, Zeros).Bits,
               to_vector(make_pointer_range(Vector.take_front(Zeros + 1))));
  if (AllZeroIsPoison && Zeros == Vector.size() && !Result.Marks)
    M.makePoison(Result, {Code::BrokenFlag, "is_zero_poison"});
  return Result;
}

/// Each lane's own number or, given a base and a bound, whether it is between.
static Lanes numberLanes(Machine &M, const CallBase &Call, Operands In) {
  Lanes Result;
  for (auto [Index, Leaf] : enumerate(M.Types.of(Call.getType()).Leaves)) {
    if (In.empty()) {
      Result.push_back(Scalar::integer(Leaf.Width, Index));
      continue;
    }
    APInt Base = M.concrete(In[0][0]), Bound = M.concrete(In[1][0]);
    Result.push_back(
        M.derive(APInt(1, Base.ult(Bound) && (Bound - Base).ugt(Index)),
                 {&In[0][0], &In[1][0]}));
  }
  return Result;
}

/// Calls \p Visit with each lane that the mask enables, and its address. If
/// they are packed, the other lanes take no room.
static void forEachEnabled(Machine &M, const Lanes &Addresses,
                           const Lanes &Mask, Type *Element, bool IsPacked,
                           function_ref<void(size_t, const Scalar &)> Visit) {
  uint64_t Width = M.Layout.getTypeSizeInBits(Element);
  if (Width % 8 != 0)
    return M.unsupported(
        "a masked access to lanes that do not fill whole bytes");
  size_t Visited = 0;
  for (auto [Index, Enabled] : enumerate(Mask)) {
    M.dependOn(Enabled, "the mask of an access");
    if (Enabled.Bits.isOne() && !Enabled.has(mark::IllDefined))
      Visit(Index, Addresses.size() == 1
                       ? offsetBy(Addresses.front(),
                                  (IsPacked ? Visited++ : Index) * Width / 8)
                       : Addresses[Index]);
  }
}

std::optional<Lanes> vectorIntrinsic(Machine &M, const CallBase &Call,
                                     Intrinsic::ID Which, Operands In) {
  Type *Element = Call.getType()->getScalarType();
  switch (Which) {
  case Intrinsic::vector_reduce_add:
  case Intrinsic::vector_reduce_mul:
  case Intrinsic::vector_reduce_and:
  case Intrinsic::vector_reduce_or:
  case Intrinsic::vector_reduce_xor:
    return Lanes{reduce(In[0], [&](const Scalar &A, const Scalar &B) {
      return integerBinary(M, getArithmeticReductionInstruction(Which), A, B);
    })};
  case Intrinsic::vector_reduce_fadd:
  case Intrinsic::vector_reduce_fmul:
    return Lanes{reduce(to_vector(concat<const Scalar>(In[0], In[1])),
                        [&](const Scalar &A, const Scalar &B) {
                          return floatArithmetic(
                              M, Call, getArithmeticReductionInstruction(Which),
                              Element, {A, B});
                        })};
  case Intrinsic::vector_reduce_smax:
  case Intrinsic::vector_reduce_smin:
  case Intrinsic::vector_reduce_umax:
  case Intrinsic::vector_reduce_umin:
    return Lanes{reduceWith(M, Call, integerIntrinsic,
                            getMinMaxReductionIntrinsicOp(Which), In[0])};
  case Intrinsic::vector_reduce_fmax:
  case Intrinsic::vector_reduce_fmin:
  case Intrinsic::vector_reduce_fmaximum:
  case Intrinsic::vector_reduce_fminimum:
    return Lanes{reduceWith(M, Call, floatIntrinsic,
                            getMinMaxReductionIntrinsicOp(Which), In[0])};
  case Intrinsic::experimental_cttz_elts:
    return Lanes{countZeroLanes(M, In[0], Element->getIntegerBitWidth(),
                                In[1][0].Bits.isOne())};
  case Intrinsic::vector_reverse:
    return Lanes(reverse(In[0]));
  case Intrinsic::vector_extract:
    return Lanes(ArrayRef(In[0]).slice(
        In[1][0].low(), M.Types.of(Call.getType()).Leaves.size()));
  case Intrinsic::vector_insert: {
    Lanes Result = In[0];
    copy(In[1], Result.begin() + In[2][0].low());
    return Result;
  }
  case Intrinsic::stepvector:
  case Intrinsic::get_active_lane_mask:
    return numberLanes(M, Call, In);
  case Intrinsic::vector_interleave2:
  case Intrinsic::vector_interleave3:
  case Intrinsic::vector_interleave4: {
    Lanes Result;
    for (size_t Lane : seq(In[0].size()))
      for (const Lanes &Each : In)
        Result.push_back(Each[Lane]);
    return Result;
  }
  case Intrinsic::vector_deinterleave2:
  case Intrinsic::vector_deinterleave3:
  case Intrinsic::vector_deinterleave4: {
    Lanes Result;
    size_t Factor = Call.getType()->getStructNumElements();
    for (size_t First : seq(Factor))
      for (size_t Lane = First; Lane < In[0].size(); Lane += Factor)
        Result.push_back(In[0][Lane]);
    return Result;
  }
  case Intrinsic::experimental_vector_extract_last_active: {
    Scalar Result = In[2][0];
    for (auto [Lane, Enabled] : zip_equal(In[0], In[1]))
      Result =
          selectValue(M, {Lanes{Enabled}, Lanes{Lane}, Lanes{Result}}).front();
    return Lanes{Result};
  }
  case Intrinsic::masked_expandload:
  case Intrinsic::masked_load:
  case Intrinsic::masked_gather: {
    Lanes Result = In[2];
    forEachEnabled(M, In[0], In[1], Element,
                   Which == Intrinsic::masked_expandload,
                   [&](size_t Lane, const Scalar &At) {
                     Result[Lane] = load(M, At, Element).front();
                   });
    return Result;
  }
  case Intrinsic::masked_compressstore:
  case Intrinsic::masked_store:
  case Intrinsic::masked_scatter:
    Element = Call.getArgOperand(0)->getType()->getScalarType();
    forEachEnabled(M, In[1], In[2], Element,
                   Which == Intrinsic::masked_compressstore,
                   [&](size_t Lane, const Scalar &At) {
                     store(M, At, Element, {In[0][Lane]});
                   });
    return Lanes();
  default:
    return std::nullopt;
  }
}

} // namespace irwhy::exec
