#include "fuzz/Operations.h"
#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;

namespace irwhy::fuzz {

static constexpr Operation call(Intrinsic::ID Callee, unsigned Arity = 2) {
  return {Instruction::Call, Callee, Arity};
}

ArrayRef<Operation> operationsOn(const Type *Ty) {
  using I = Instruction;
  using namespace Intrinsic;
  static constexpr Operation Integer[] = {
      // The first eight are those that suit an i1.
      {I::And},
      {I::And},
      {I::And},
      {I::Or},
      {I::Or},
      {I::Or},
      {I::Xor},
      {I::Xor},
      {I::Xor},
      {I::Add},
      {I::Add},
      {I::Add},
      {I::Add},
      {I::Sub},
      {I::Sub},
      {I::Sub},
      {I::Sub},
      {I::Mul},
      {I::Mul},
      {I::Mul},
      {I::Shl},
      {I::Shl},
      {I::Shl},
      {I::LShr},
      {I::LShr},
      {I::LShr},
      {I::AShr},
      {I::AShr},
      {I::UDiv},
      {I::UDiv},
      {I::SDiv},
      {I::SDiv},
      {I::URem},
      {I::SRem},
      {I::And},
      {I::Or},
      call(smin),
      call(smax),
      call(umin),
      call(umax),
      call(Intrinsic::abs, 1),
      call(uadd_sat),
      call(usub_sat),
      call(sadd_sat),
      call(ssub_sat),
      call(ctpop, 1),
      call(ctlz, 1),
      call(cttz, 1),
      call(bswap, 1),
      call(bitreverse, 1),
      call(fshl, 3),
      call(fshr, 3)};
  static constexpr Operation Float[] = {{I::FAdd},
                                        {I::FAdd},
                                        {I::FAdd},
                                        {I::FAdd},
                                        {I::FSub},
                                        {I::FSub},
                                        {I::FSub},
                                        {I::FSub},
                                        {I::FMul},
                                        {I::FMul},
                                        {I::FMul},
                                        {I::FMul},
                                        {I::FDiv},
                                        {I::FDiv},
                                        {I::FDiv},
                                        {I::FRem},
                                        {I::FNeg, not_intrinsic, 1},
                                        {I::FNeg, not_intrinsic, 1},
                                        {I::FNeg, not_intrinsic, 1},
                                        call(Intrinsic::fabs, 1),
                                        call(Intrinsic::fabs, 1),
                                        call(Intrinsic::copysign),
                                        call(Intrinsic::minnum),
                                        call(Intrinsic::maxnum),
                                        call(Intrinsic::minimum),
                                        call(Intrinsic::maximum),
                                        call(Intrinsic::sqrt, 1),
                                        call(Intrinsic::floor, 1),
                                        call(Intrinsic::ceil, 1),
                                        call(Intrinsic::trunc, 1),
                                        call(Intrinsic::round, 1),
                                        call(Intrinsic::fma, 3),
                                        call(fmuladd, 3)};
  if (Ty->isFPOrFPVectorTy())
    return Float;
  return ArrayRef(Integer).take_front(Ty->isIntOrIntVectorTy(1) ? 10
                                                                : SIZE_MAX);
}

const Operation *findOperation(const Instruction &I) {
  if (!isNumber(I.getType()))
    return nullptr;
  const auto *Call = dyn_cast<IntrinsicInst>(&I);
  ArrayRef<Operation> All = operationsOn(I.getType());
  const auto *Found = find_if(All, [&](const Operation &Each) {
    return Each.Opcode == I.getOpcode() &&
           Each.Intrinsic == (Call ? Call->getIntrinsicID() : 0);
  });
  return Found == All.end() ? nullptr : Found;
}

static Value *withFlags(MutationContext &M, Value *New) {
  if (auto *I = dyn_cast<Instruction>(New))
    while (M.Rng.oneIn(3) && changeFlag(M, *I))
      ;
  return New;
}

Value *Operation::create(MutationContext &M, ArrayRef<Value *> Operands) const {
  if (Opcode != Instruction::Call)
    return withFlags(M, M.Builder.CreateNAryOp(Opcode, Operands));
  Type *Ty = Operands.front()->getType();
  SmallVector<Value *> Arguments(Operands);
  if (is_contained({Intrinsic::abs, Intrinsic::ctlz, Intrinsic::cttz},
                   Intrinsic))
    Arguments.push_back(M.Builder.getInt1(M.Rng.oneIn(2)));
  bool LacksBytes =
      Intrinsic == Intrinsic::bswap && Ty->getScalarSizeInBits() % 16 != 0;
  return withFlags(
      M, M.Builder.CreateIntrinsic(
             LacksBytes ? Intrinsic::bitreverse : Intrinsic, {Ty}, Arguments));
}

CmpInst::Predicate choosePredicate(const Type *Compared, Random &Rng) {
  if (Compared->isFPOrFPVectorTy())
    return CmpInst::Predicate(CmpInst::FCMP_OEQ + Rng.below(14));
  // Each order has four forms, and equality only two.
  return CmpInst::Predicate(CmpInst::ICMP_EQ +
                            Rng.below(Rng.oneIn(5) ? 2 : 10));
}

Value *createCast(MutationContext &M, Value *From, Type *To) {
  bool IsSigned = M.Rng.oneIn(2);
  if (From->getType() == To)
    return From;
  return withFlags(
      M, M.Builder.CreateCast(
             CastInst::isBitCastable(From->getType(), To) && M.Rng.oneIn(2)
                 ? Instruction::BitCast
                 : CastInst::getCastOpcode(From, IsSigned, To, IsSigned),
             From, To));
}

Value *createSibling(MutationContext &M, const Instruction &I) {
  static constexpr bool (*Variations[])(MutationContext &, Instruction &) = {
      changeOpcode, changeOpcode, changeConstant, changeOperand,
      swapOperands, changeFlag,   changeAccess};
  WeakTrackingVH Copy = M.Builder.Insert(I.clone());
  IRBuilderBase::InsertPointGuard Guard(M.Builder);
  for (unsigned Tries = M.Rng.below(6); Tries != 0; --Tries)
    if (M.Rng.among(Variations)(M, *cast<Instruction>(Copy)))
      break;
  return Copy;
}

} // namespace irwhy::fuzz
