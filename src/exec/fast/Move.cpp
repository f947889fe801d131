// Instructions that only move slots about. Marks travel with them.

#include "exec/fast/Fast.h"
#include "exec/monitor/AttributeMonitor.h"
#include "exec/semantics/Semantics.h"
#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;

namespace irwhy::exec {

IRWHY_HANDLER void moveSlot(const Op *PC, Frame *F, Machine &M, int64_t Fuel) {
  copySlot((*F)[PC->Result], (*F)[PC->A]);
  IRWHY_GO_TO(PC + 1);
}

namespace {

bool moveUnmarked(const Op &O, Frame &F, Machine &) {
  const Slot &From = F[O.A];
  return !From.marks() && put(F, O.Result, From.Bits, From.Tag);
}

/// Data is the ValueAttributes to check.
bool moveIfValid(const Op &O, Frame &F, Machine &M) {
  const Slot &From = F[O.A];
  return O.data<ValueAttributes>().surelyHold(From.Bits, From.Tag, M.Objects) &&
         moveUnmarked(O, F, M);
}

/// A is the condition, and B and Imm are the two values.
bool select(const Op &O, Frame &F, Machine &) {
  if (F[O.A].Tag)
    return false;
  copySlot(F[O.Result], F[F[O.A].Bits ? O.B : Register(O.Imm)]);
  return true;
}

/// For llvm.is.constant of what is not one.
bool answerIfUntracked(const Op &O, Frame &F, Machine &M) {
  return !M.tracksNondet() && put(F, O.Result, 0);
}

bool checkAssumption(const Op &O, Frame &F, Machine &) {
  return !F[O.A].Tag && F[O.A].Bits;
}

/// The operand and the slot in it that lane \p Lane of \p I comes from.
std::optional<std::pair<unsigned, unsigned>>
findSource(Machine &M, const Instruction &I, unsigned Lane) {
  Type *Whole = I.getOperand(0)->getType();
  unsigned Count = M.Types.of(Whole).Slots;
  if (const auto *Shuffle = dyn_cast<ShuffleVectorInst>(&I)) {
    int Picked = Shuffle->getMaskValue(Lane);
    if (Picked == PoisonMaskElem)
      return std::nullopt;
    return {{Picked / Count, Picked % Count}};
  }

  unsigned First = 0;
  if (const auto *Extract = dyn_cast<ExtractValueInst>(&I)) {
    First = M.Types.firstLeaf(Whole, Extract->getIndices());
  } else if (const auto *Insert = dyn_cast<InsertValueInst>(&I)) {
    First = M.Types.firstLeaf(Whole, Insert->getIndices());
  } else {
    const auto *Index =
        dyn_cast<ConstantInt>(I.getOperand(I.getNumOperands() - 1));
    if (!Index || Index->uge(Count))
      return std::nullopt;
    First = Index->getZExtValue();
  }
  if (isa<ExtractValueInst, ExtractElementInst>(I))
    return {{0, First + Lane}};
  if (Lane - First < M.Types.of(I.getOperand(1)->getType()).Slots)
    return {{1, Lane - First}};
  return {{0, Lane}};
}

bool selectRearrangement(Emitter &E, const Instruction &I) {
  for (unsigned Lane : seq(E.M.Types.of(I.getType()).Slots)) {
    auto Source = findSource(E.M, I, Lane);
    if (!Source)
      return false;
    E.add({.Run = moveSlot,
           .Result = E.result(Lane),
           .A = E.operand(Source->first, Source->second),
           .Kind = OpKind::Move});
  }
  return true;
}

bool selectHint(Emitter &E, const IntrinsicInst &Call) {
  Intrinsic::ID Which = Call.getIntrinsicID();
  if (Call.hasOperandBundles())
    return false;
  if (Which == Intrinsic::experimental_noalias_scope_decl)
    return !E.M.checks(Code::BrokenAliasScope) ||
           E.M.Monitor.CallContracts.trusts(*Call.getFunction());
  if (Which == Intrinsic::is_constant && !E.M.Built.Alone &&
      !isa<Constant>(Call.getArgOperand(0))) {
    E.add({.Run = handler<answerIfUntracked>,
           .Result = E.result(),
           .Kind = OpKind::Zero});
    return true;
  }
  if (Which == Intrinsic::assume)
    E.add({.Run = handler<checkAssumption>, .A = E.operand(0)});
  if (returnsFirstArgument(Which) && !isa<FPMathOperator>(Call))
    return addForEachLane(
        E, Call, {.Run = handler<moveUnmarked>, .Kind = OpKind::MoveUnmarked},
        1);
  return Which == Intrinsic::assume || doesNothing(Which);
}

void enforceMetadata(const Op &O, Frame &F, Machine &M) {
  Type *Ty = O.Source->getType();
  M.Current = O.Source;
  Lanes Value = readSlots(&F[O.A], M.Types.of(Ty));
  enforce(M, O.data<ValueAttributes>(), Value, Ty, "the loaded value");
  M.write(*O.Source, Value);
}

} // namespace

/// A load that has metadata, from a local that lives in A. The plain path would
/// look for that in memory.
IRWHY_HANDLER void loadLocal(const Op *PC, Frame *F, Machine &M, int64_t Fuel) {
  if (moveIfValid(*PC, *F, M)) [[likely]]
    IRWHY_GO_TO(PC + 1);
  suspend(PC + 1, M, Fuel);
  enforceMetadata(*PC, *F, M);
}

bool addForEachLane(Emitter &E, const Instruction &I, Op Pattern,
                    unsigned Arity) {
  if (!Pattern.Run)
    return false;
  for (unsigned Lane : seq(E.M.Types.of(I.getType()).Slots)) {
    // A scalar operand serves every lane.
    auto Operand = [&](unsigned Index) {
      bool IsScalar = E.M.Types.of(I.getOperand(Index)->getType()).Slots == 1;
      return E.operand(Index, IsScalar ? 0 : Lane);
    };
    Pattern.Result = E.result(Lane);
    Pattern.A = Operand(0);
    Pattern.B = Operand(Arity > 1 ? 1 : 0);
    if (Arity > 2)
      Pattern.Imm = Operand(2);
    E.add(Pattern);
  }
  return true;
}

bool withResultGuard(Emitter &E, const Instruction &I,
                     function_ref<bool()> Select) {
  const ValueAttributes *Attrs = &E.M.ValueAttrs.ofMetadata(I);
  bool RefusesPoison = false;
  if (const auto *Call = dyn_cast<CallBase>(&I)) {
    auto Constrains = [&](const Use &Argument) {
      return E.M.ValueAttrs
          .of(Call->getParamAttributes(Argument.getOperandNo()))
          .constrainPlainValues();
    };
    // The selector for bulk accesses sees to their arguments itself.
    if (Attrs->constrainPlainValues() ||
        (!isa<MemIntrinsic, LifetimeIntrinsic>(I) &&
         any_of(Call->args(), Constrains)))
      return false;
    Attrs = &E.M.ValueAttrs.of(Call->getRetAttributes());
    // An integer intrinsic passes poison on from its arguments to its result.
    RefusesPoison = I.getType()->isIntOrIntVectorTy() &&
                    Call->getAttributes().hasAttrSomewhere(Attribute::NoUndef);
  }
  if (!Attrs->constrainPlainValues() && !RefusesPoison)
    return Select();
  if (E.M.Types.of(I.getType()).Slots != 1)
    return false;
  Register Result = E.result();
  E.divertResult();
  if (!Select())
    return false;
  E.add({.Run = handler<moveIfValid>,
         .Result = Result,
         .A = E.scratch(),
         .Kind = OpKind::MoveIfValid,
         .Data = Attrs});
  return true;
}

bool selectMove(Emitter &E, const Instruction &I) {
  switch (I.getOpcode()) {
  case Instruction::Select:
    return !(isa<FPMathOperator>(I) && I.getFastMathFlags().any()) &&
           !E.M.Built.Semantics.predatesFreeze() &&
           addForEachLane(E, I,
                          {.Run = handler<select>, .Kind = OpKind::Select}, 3);
  case Instruction::BitCast:
  case Instruction::AddrSpaceCast:
  case Instruction::Freeze:
    return E.M.Types.of(I.getType()).Slots ==
               E.M.Types.of(I.getOperand(0)->getType()).Slots &&
           addForEachLane(
               E, I,
               {.Run = handler<moveUnmarked>, .Kind = OpKind::MoveUnmarked}, 1);
  case Instruction::ExtractElement:
  case Instruction::InsertElement:
  case Instruction::ShuffleVector:
  case Instruction::ExtractValue:
  case Instruction::InsertValue:
    return selectRearrangement(E, I);
  default:
    return isa<IntrinsicInst>(I) && selectHint(E, cast<IntrinsicInst>(I));
  }
}

} // namespace irwhy::exec
