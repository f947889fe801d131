// Trees of instructions, built from the root down. So each has just one use, as
// most folds require, unless a leaf happens to be an earlier one.
//
// Each operand is made in a statement of its own, since the order in which
// arguments are evaluated would otherwise decide what a seed gives.

#include "fuzz/Operations.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"

using namespace llvm;

namespace irwhy::fuzz {
namespace {

/// Each of its ways to make a value returns null if it cannot make that type.
struct Node {
  MutationContext &M;
  Type *Ty;
  unsigned Depth;
  Random &Rng = M.Rng;
  IRBuilderBase &Builder = M.Builder;

  Value *operand(Type *Of) const {
    return M.expression(Of, Rng.oneIn(4) ? 0 : Depth - 1);
  }
  Value *operandOrConstant(Type *Of) const {
    return Rng.oneIn(2) ? M.constant(Of) : operand(Of);
  }
  bool isBoolean() const { return Ty->isIntOrIntVectorTy(1); }

  Value *arithmetic() const;
  Value *negation() const;
  Value *comparison() const;
  Value *selection() const;
  Value *selectionOfCompared() const;
  Value *conversion() const;
  Value *roundTrip() const;
  Value *sibling() const;
  Value *withOverflow() const;
  Value *classification() const;
  Value *threeWayComparison() const;
  Value *frozen() const { return Builder.CreateFreeze(operand(Ty)); }
  Value *loaded() const;
  Value *ofLanes() const;
  Value *ofVector() const;
};

Value *Node::arithmetic() const {
  const Operation *Chosen = &Rng.among(operationsOn(Ty));
  SmallVector<Value *> Operands = {operand(Ty)};
  // Many folds join two of a kind.
  if (auto *Inner = dyn_cast<Instruction>(Operands[0]);
      Inner && findOperation(*Inner) && Rng.oneIn(8))
    Chosen = findOperation(*Inner);
  while (Operands.size() != Chosen->Arity)
    Operands.push_back(isBoolean() || Rng.oneIn(2)
                           ? operand(Ty)
                           : M.constantFor(Chosen->Opcode, 1, Ty));
  if (Operands.size() == 2 && !Instruction::isCommutative(Chosen->Opcode) &&
      Rng.oneIn(6))
    std::swap(Operands[0], Operands[1]);
  return Chosen->create(M, Operands);
}

/// These hardly count as a level, since folds look through them.
Value *Node::negation() const {
  if (!Ty->isIntOrIntVectorTy())
    return nullptr;
  Value *Inner = M.expression(Ty, Depth - Rng.below(2));
  return isBoolean() || Rng.oneIn(2)
             ? Builder.CreateNot(Inner)
             : Builder.CreateNeg(Inner, "", Rng.oneIn(3));
}

Value *Node::comparison() const {
  if (!isBoolean())
    return nullptr;
  Type *Compared = Ty->getWithNewType(M.Options.HasPointers &&
                                              !Ty->isVectorTy() && Rng.oneIn(25)
                                          ? Builder.getPtrTy()
                                          : M.numberType()->getScalarType());
  Value *Left = operand(Compared);
  Value *Right = operandOrConstant(Compared);
  Value *Result =
      Builder.CreateCmp(choosePredicate(Compared, Rng), Left, Right);
  if (Rng.oneIn(8))
    changeFlag(M, *cast<Instruction>(Result));
  return Result;
}

Value *Node::selection() const {
  Type *Boolean = Builder.getInt1Ty();
  Value *Condition =
      operand(Rng.oneIn(4) ? Boolean : Ty->getWithNewType(Boolean));
  Value *IfTrue = Rng.oneIn(3) ? M.constant(Ty) : operand(Ty);
  return Builder.CreateSelect(Condition, IfTrue, operandOrConstant(Ty));
}

/// As in a minimum, an absolute value or a guarded operation.
Value *Node::selectionOfCompared() const {
  if (isBoolean())
    return nullptr;
  Value *Left = M.expression(Ty, Depth > 2 && Rng.oneIn(2));
  Value *Right = Rng.oneIn(2) ? M.constant(Ty) : M.variable(Ty);
  Value *Condition = Builder.CreateCmp(choosePredicate(Ty, Rng), Left, Right);
  M.Preferred = Left;
  Value *Other = Rng.oneIn(2) ? Right : M.expression(Ty, 1);
  Value *First = Rng.oneIn(3) ? operandOrConstant(Ty) : Left;
  return Rng.oneIn(2) ? Builder.CreateSelect(Condition, First, Other)
                      : Builder.CreateSelect(Condition, Other, First);
}

Value *Node::conversion() const {
  Type *Lane = Rng.oneIn(Ty->isFPOrFPVectorTy() ? 2 : 8) ? M.floatType()
               : Rng.oneIn(4)                            ? Builder.getInt1Ty()
                                                         : M.integerType();
  if (Lane == Ty->getScalarType())
    Lane = M.newIntegerType();
  return Lane == Ty->getScalarType()
             ? nullptr
             : createCast(M, operand(Ty->getWithNewType(Lane)), Ty);
}

/// To another type and back, with perhaps an operation between.
Value *Node::roundTrip() const {
  Type *Other = Ty->getWithNewType(Rng.oneIn(Ty->isFPOrFPVectorTy() ? 2 : 8)
                                       ? M.newFloatType()
                                       : M.newIntegerType());
  Value *There = createCast(M, operand(Ty), Other);
  if (const Operation &Between = Rng.among(operationsOn(Other));
      Between.Arity == 2 && Rng.oneIn(2))
    There = Between.create(
        M, {There, Rng.oneIn(2) ? M.constantFor(Between.Opcode, 1, Other)
                                : createCast(M, M.variable(Ty), Other)});
  return createCast(M, There, Ty);
}

Value *Node::sibling() const {
  SmallVector<Value *> Earlier = M.available([&](const Value &V) {
    const auto *I = dyn_cast<Instruction>(&V);
    return I && V.getType() == Ty &&
           (isa<CmpInst, CastInst, SelectInst>(I) || findOperation(*I));
  });
  if (Earlier.empty())
    return nullptr;
  return createSibling(
      M, *cast<Instruction>(Rng.oneIn(3) ? Rng.among(Earlier) : Earlier[0]));
}

Value *Node::withOverflow() const {
  using namespace Intrinsic;
  static constexpr ID All[] = {uadd_with_overflow, sadd_with_overflow,
                               usub_with_overflow, ssub_with_overflow,
                               umul_with_overflow, smul_with_overflow};
  if (!Ty->isIntOrIntVectorTy())
    return nullptr;
  Type *Of = isBoolean() ? Ty->getWithNewType(M.integerType()) : Ty;
  Value *Left = operand(Of);
  Value *Right = operandOrConstant(Of);
  return Builder.CreateExtractValue(
      Builder.CreateBinaryIntrinsic(Rng.among(All), Left, Right),
      unsigned(isBoolean()));
}

Value *Node::classification() const {
  if (!isBoolean())
    return nullptr;
  Value *Tested = operand(Ty->getWithNewType(M.floatType()));
  static constexpr FPClassTest Classes[] = {
      fcNan, fcInf, fcZero, fcNegative, fcPositive, fcFinite, fcSubnormal};
  unsigned Test = Rng.among(Classes);
  return Builder.createIsFPClass(
      Tested, Test ^ (Rng.oneIn(2) ? Rng.among(Classes) : 1 << Rng.below(10)));
}

Value *Node::threeWayComparison() const {
  if (!Ty->isIntOrIntVectorTy() || isBoolean())
    return nullptr;
  Type *Compared = Ty->getWithNewType(M.integerType());
  Intrinsic::ID Which = Rng.oneIn(2) ? Intrinsic::scmp : Intrinsic::ucmp;
  return Builder.CreateIntrinsic(
      Ty, Which, {operand(Compared), operandOrConstant(Compared)});
}

Value *Node::loaded() const {
  return M.Options.HasPointers && !isBoolean()
             ? Builder.CreateLoad(Ty, M.address(Ty))
             : nullptr;
}

/// A vector, from lanes.
Value *Node::ofLanes() const {
  auto *Vector = dyn_cast<FixedVectorType>(Ty);
  if (!Vector)
    return nullptr;
  unsigned Lanes = Vector->getNumElements();
  if (Rng.oneIn(6))
    if (unsigned Bits = Ty->getPrimitiveSizeInBits(), Count = M.laneCount();
        Bits % Count == 0 && Bits / Count <= 64 && Count != Lanes)
      return Builder.CreateBitCast(
          operand(FixedVectorType::get(Builder.getIntNTy(Bits / Count), Count)),
          Ty);
  if (Rng.oneIn(3)) {
    Value *Into = Rng.oneIn(4) ? PoisonValue::get(Ty) : operandOrConstant(Ty);
    Value *Lane = operandOrConstant(Vector->getElementType());
    return Builder.CreateInsertElement(Into, Lane, Rng.below(Lanes));
  }

  unsigned Given = Rng.oneIn(4) ? M.laneCount() : Lanes;
  Type *From = FixedVectorType::get(Vector->getElementType(), Given);
  Value *Left = operand(From);
  bool IsUnary = Rng.oneIn(2);
  Value *Right = IsUnary ? PoisonValue::get(From) : operandOrConstant(From);
  unsigned Range = IsUnary ? Given : 2 * Given, Way = Rng.below(6);
  SmallVector<int> Mask;
  for (unsigned Lane : seq(Lanes)) {
    // A splat, a reversal, a blend, an interleaving, and anything.
    const uint64_t Ways[] = {0, Lanes - 1 - Lane, Lane + (Given * Rng.below(2)),
                             (Lane / 2) + (Given * (Lane % 2)),
                             Rng.below(Range)};
    Mask.push_back(Rng.oneIn(12) ? PoisonMaskElem
                                 : int(Ways[std::min(Way, 4U)] % Range));
  }
  return Builder.CreateShuffleVector(Left, Right, Mask);
}

/// A scalar, from a vector.
Value *Node::ofVector() const {
  using namespace Intrinsic;
  static constexpr ID Reductions[] = {
      vector_reduce_add,  vector_reduce_mul,  vector_reduce_and,
      vector_reduce_or,   vector_reduce_xor,  vector_reduce_smin,
      vector_reduce_smax, vector_reduce_umin, vector_reduce_umax};
  if (Ty->isVectorTy())
    return nullptr;
  unsigned Lanes = M.laneCount();
  Value *Vector = operand(FixedVectorType::get(Ty, Lanes));
  if (Ty->isIntegerTy() && Rng.oneIn(3))
    return Builder.CreateUnaryIntrinsic(Rng.among(Reductions), Vector);
  return Builder.CreateExtractElement(
      Vector, Rng.oneIn(6) ? M.variable(Builder.getInt8Ty())
                           : Builder.getInt32(Rng.below(Lanes)));
}

} // namespace

Value *MutationContext::expression(Type *Ty, unsigned Depth) {
  if (Depth != 0 && Ty->isPointerTy() && Options.HasPointers)
    return address(Builder.getInt8Ty());
  if (Depth == 0 || !isNumber(Ty))
    return variable(Ty);
  struct Way {
    Value *(Node::*Make)() const;
    unsigned Weight;
  };
  static constexpr Way Ways[] = {{&Node::arithmetic, 100},
                                 {&Node::negation, 10},
                                 {&Node::comparison, 200},
                                 {&Node::selection, 16},
                                 {&Node::selectionOfCompared, 8},
                                 {&Node::conversion, 18},
                                 {&Node::roundTrip, 6},
                                 {&Node::sibling, 40},
                                 {&Node::withOverflow, 2},
                                 {&Node::classification, 2},
                                 {&Node::threeWayComparison, 1},
                                 {&Node::frozen, 3},
                                 {&Node::loaded, 2},
                                 {&Node::ofLanes, 50},
                                 {&Node::ofVector, 3}};
  const Node Root{*this, Ty, Depth};
  for (;;)
    if (Value *Made = (Root.*Rng.byWeight(Ways).Make)())
      return Made;
}

Value *MutationContext::address(Type *Accessed) {
  Type *Pointer = Builder.getPtrTy();
  SmallVector<Value *> Known = available([&](const Value &V) {
    return V.getType() == Pointer && any_of(V.users(), [](const User *Each) {
             return isa<LoadInst, StoreInst>(Each);
           });
  });
  if (!Known.empty() && Rng.oneIn(2))
    return Rng.among(Known);

  constexpr unsigned Elements = 8;
  Type *Object = Rng.oneIn(2) ? Accessed : ArrayType::get(Accessed, Elements);
  switch (Rng.below(24)) {
  case 0:
  case 1:
  case 2:
  case 3: {
    IRBuilderBase::InsertPointGuard Guard(Builder);
    insertBefore(F.front().front());
    Value *Slot = Builder.CreateAlloca(Object);
    Builder.CreateStore(Object == Accessed && Rng.oneIn(2) ? variable(Object)
                                                           : constant(Object),
                        Slot);
    return Slot;
  }
  case 4:
    return new GlobalVariable(*F.getParent(), Object, /*isConstant=*/false,
                              GlobalValue::ExternalLinkage, nullptr, "g.0");
  case 5:
    return new GlobalVariable(*F.getParent(), Object, Rng.oneIn(4),
                              GlobalValue::InternalLinkage, constant(Object),
                              "g.0");
  case 6: {
    Value *Condition = expression(Builder.getInt1Ty(), Rng.below(2));
    Value *IfTrue = address(Accessed);
    return Builder.CreateSelect(Condition, IfTrue, variable(Pointer));
  }
  case 7:
    return Builder.CreateLoad(Pointer, variable(Pointer));
  default:
    break;
  }
  Value *Base = variable(Pointer);
  if (Rng.oneIn(2))
    return Base;
  Value *Index = Rng.oneIn(3) ? variable(integerType())
                              : constantFor(Instruction::GetElementPtr, 1,
                                            Builder.getInt64Ty());
  Type *Element = Rng.oneIn(3) ? Builder.getInt8Ty() : Accessed;
  return Builder.CreateGEP(Element, Base, Index, "",
                           Rng.oneIn(2) ? GEPNoWrapFlags::inBounds()
                                        : GEPNoWrapFlags::none());
}

} // namespace irwhy::fuzz
