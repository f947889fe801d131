#include "refine/search/Steer.h"
#include "exec/Machine.h"
#include "llvm/IR/GetElementPtrTypeIterator.h"
#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;

namespace irwhy::refine {

using Id = ValueTrace::Id;
using Node = ValueTrace::Node;

static constexpr unsigned MaxEffort = 300;

std::optional<Input> Steering::finish(bool Succeeded) {
  Effort = 0;
  auto Edits = std::exchange(Changes, {});
  if (!Succeeded || Edits.empty())
    return std::nullopt;
  Input Result = Used;
  for (auto &[Name, Value] : Edits)
    Result.Draws[Name].Value = std::move(Value);
  return Result;
}

const APInt *Steering::bitsOf(Id Which) const {
  return Run[Which].Value.size() == 1 ? &Run[Which].Value.front().Bits
                                      : nullptr;
}

/// One of the first \p Count operands that a draw leads to, if all are scalars.
std::optional<unsigned> Steering::drivenOperand(const Node &Of,
                                                unsigned Count) {
  SmallVector<unsigned> Driven;
  for (auto [Index, Operand] :
       enumerate(ArrayRef(Of.Operands).take_front(Count))) {
    if (!bitsOf(Operand))
      return std::nullopt;
    if (Run[Operand].IsDriven)
      Driven.push_back(Index);
  }
  return Driven.empty() ? std::nullopt : std::optional(Rng.among(Driven));
}

bool Steering::setDraw(Key Name, const APInt &Goal) {
  const auto *Found = Used.Draws.find(Name);
  if (Found == Used.Draws.end())
    return false;
  const ValueSpec &For = Found->second.Spec;
  exec::Memory &Objects = On.machine().Objects;
  bool IsAddress =
      For.Ty ? For.Ty->isPointerTy() : For.Width == On.machine().pointerWidth();
  // The function's own objects are at no address that an input could know.
  bool IsOwnAddress = Goal.getBitWidth() == On.machine().pointerWidth() &&
                      Objects.wasHandedOut(Goal.getZExtValue());
  if (const exec::Object *Target =
          IsAddress ? Objects.at(Goal.getZExtValue()) : nullptr) {
    for (const Regions::Live &Each : On.memory().all().drop_front()) {
      if (Each.Id == Target->Id && !For.IsUnique) {
        Changes.emplace_back(
            Name,
            InputValue::pointer(For.Width, Each.Region,
                                int64_t(Goal.getZExtValue() - Each.Anchor)));
        return true;
      }
    }
    if (Objects.windowOf(Target->Id) != exec::Windows::Absolute)
      return false;
  }
  if (IsOwnAddress)
    return false;
  Changes.emplace_back(Name, IsAddress && For.Ty ? numberedAddress(Goal)
                                                 : InputValue{Goal});
  return true;
}

/// A load may take part of what was stored.
bool Steering::steerOrigin(const Node &Target, const APInt &Goal) {
  const APInt *Stored = bitsOf(Target.Origins.front());
  unsigned Width = Goal.getBitWidth(), Skipped = 8 * Target.Skipped;
  if (!Stored || Skipped >= Stored->getBitWidth())
    return false;
  Width = std::min(Width, Stored->getBitWidth() - Skipped);
  APInt Whole = *Stored;
  Whole.insertBits(Goal.trunc(Width),
                   On.machine().Layout.isLittleEndian()
                       ? Skipped
                       : Stored->getBitWidth() - Skipped - Width);
  return steer(Target.Origins.front(), Whole);
}

bool Steering::steerBinary(const Node &Target, const APInt &Goal) {
  std::optional<unsigned> Side = drivenOperand(Target, 2);
  if (!Side)
    return false;
  Id Own = Target.Operands[*Side], Other = Target.Operands[1 - *Side];
  const APInt &X = *bitsOf(Own), &C = *bitsOf(Other);
  unsigned Width = X.getBitWidth(), Opcode = Target.I->getOpcode();
  unsigned Shift = C.getLimitedValue(Width - 1);
  if (*Side == 1 && !Instruction::isCommutative(Opcode))
    return steer(Own, Opcode == Instruction::Sub
                          ? C - Goal
                          : APInt(64, Rng.below(Width)).zextOrTrunc(Width));
  switch (Opcode) {
  case Instruction::Add:
    return steer(Own, Goal - C);
  case Instruction::Sub:
    return steer(Own, Goal + C);
  case Instruction::Xor:
    return steer(Own, Goal ^ C);
  case Instruction::And:
    steer(Other, C | Goal);
    return steer(Own, (X & ~C) | Goal);
  case Instruction::Or:
    steer(Other, C & Goal);
    return steer(Own, Goal & (X | ~C));
  case Instruction::Shl:
    return steer(Own, Goal.ashr(Shift));
  case Instruction::LShr:
  case Instruction::AShr:
    return steer(Own, Goal.shl(Shift) | X.getLoBits(Shift));
  case Instruction::Mul:
    return !C.isZero() &&
           steer(Own,
                 C[0] && !Goal.srem(C).isZero() && Rng.oneIn(2)
                     ? Goal * C.multiplicativeInverse()
                     : Goal.sdiv(C) + !Goal.srem(C).isZero() * Rng.below(2));
  case Instruction::UDiv:
  case Instruction::SDiv:
    return steer(Own, Goal * C);
  case Instruction::URem:
  case Instruction::SRem:
    return steer(Own, X - Target.Value.front().Bits + Goal);
  default:
    return steer(Own, Goal);
  }
}

/// A value near \p Bound that stands to it as \p Relation says.
static std::optional<APInt> satisfy(CmpInst::Predicate Relation,
                                    const APInt &Bound, Type *Ty, Random &Rng) {
  SmallVector<APInt> Tries;
  if (Ty->isFloatingPointTy()) {
    APFloat Exact(Ty->getFltSemantics(), Bound), Up = Exact, Down = Exact;
    Up.next(false);
    Down.next(true);
    for (const APFloat &Each :
         {Exact, Up, Down, Exact + Exact, APFloat::getOne(Exact.getSemantics()),
          APFloat::getQNaN(Exact.getSemantics())})
      if (FCmpInst::compare(Each, Exact, Relation))
        Tries.push_back(Each.bitcastToAPInt());
  } else {
    uint64_t Step = Ty->isPointerTy() ? 8 : 1, Far = Step * (2 + Rng.below(40));
    for (const APInt &Each :
         {Bound, Bound + Step, Bound - Step, Bound + Far, Bound - Far})
      if (ICmpInst::compare(Each, Bound, Relation))
        Tries.push_back(Each);
  }
  if (Tries.empty())
    return std::nullopt;
  return Rng.oneIn(2) ? Tries.front() : Rng.among(Tries);
}

bool Steering::steerCompare(const Node &Target, CmpInst::Predicate Goal) {
  std::optional<unsigned> Side = drivenOperand(Target, 2);
  if (!Side)
    return false;
  Type *Ty = Target.I->getOperand(0)->getType()->getScalarType();
  const APInt &Bound = *bitsOf(Target.Operands[1 - *Side]);
  if (Ty->isPointerTy() && Goal == CmpInst::ICMP_NE &&
      (Bound.isZero() || Rng.oneIn(2)))
    return makeValid(Target.Operands[*Side]);
  std::optional<APInt> Value = satisfy(
      *Side ? CmpInst::getSwappedPredicate(Goal) : Goal, Bound, Ty, Rng);
  return Value && steer(Target.Operands[*Side], *Value);
}

bool Steering::steerSelect(const Node &Target, const APInt &Goal) {
  const APInt *Condition = bitsOf(Target.Operands[0]);
  if (!Condition)
    return false;
  Id Taken = Target.Operands[Condition->isOne() ? 1 : 2],
     Other = Target.Operands[Condition->isOne() ? 2 : 1];
  if (Run[Taken].IsDriven && !Rng.oneIn(4))
    return steer(Taken, Goal);
  steer(Other, Goal);
  return steer(Target.Operands[0], ~*Condition);
}

bool Steering::steerAddress(const Node &Target, const APInt &Goal) {
  std::optional<unsigned> Operand =
      drivenOperand(Target, Target.Operands.size());
  if (!Operand)
    return false;
  APInt Distance = Goal - Target.Value.front().Bits;
  const APInt &Own = *bitsOf(Target.Operands[*Operand]);
  if (*Operand == 0)
    return steer(Target.Operands[0], Own + Distance);
  uint64_t Stride = std::next(gep_type_begin(Target.I), *Operand - 1)
                        .getSequentialElementStride(On.machine().Layout)
                        .getKnownMinValue();
  return Stride &&
         steer(
             Target.Operands[*Operand],
             Own +
                 Distance.sdiv(int64_t(Stride)).sextOrTrunc(Own.getBitWidth()));
}

bool Steering::steer(Id Which, const APInt &Goal) {
  const Node &Target = Run[Which];
  const APInt *Now = bitsOf(Which);
  if (!Now || Now->getBitWidth() != Goal.getBitWidth())
    return false;
  if (*Now == Goal)
    return true;
  if (!Target.IsDriven || ++Effort > MaxEffort)
    return false;
  if (Target.Source)
    return setDraw(Target.Source, Goal);
  if (Target.Origins.size() == 1 && Run[Target.Origins.front()].IsDriven)
    return steerOrigin(Target, Goal);
  if (!Target.I || isa<PHINode>(Target.I))
    return false;
  if (Target.I->isBinaryOp())
    return steerBinary(Target, Goal);
  if (const auto *Compare = dyn_cast<CmpInst>(Target.I))
    return steerCompare(Target, Goal.isOne() ? Compare->getPredicate()
                                             : Compare->getInversePredicate());
  if (isa<SelectInst>(Target.I))
    return steerSelect(Target, Goal);
  if (isa<GetElementPtrInst>(Target.I))
    return steerAddress(Target, Goal);
  if (const auto *Call = dyn_cast<IntrinsicInst>(Target.I);
      Call && Call->getIntrinsicID() == Intrinsic::bswap)
    return steer(Target.Operands[0], Goal.byteSwap());

  // A cast is undone by another. For the rest, such as a load from a table,
  // that is as good a guess as any.
  std::optional<unsigned> Operand =
      drivenOperand(Target, Target.Operands.size());
  if (!Operand)
    return false;
  APInt Value = *bitsOf(Target.Operands[*Operand]);
  if (isa<LoadInst>(Target.I))
    return steer(Target.Operands[0],
                 Value +
                     (divideCeil(Goal.getBitWidth(), 8) * (Rng.below(64) - 8)));
  Value.insertBits(
      Goal.trunc(std::min(Goal.getBitWidth(), Value.getBitWidth())), 0);
  return steer(Target.Operands[*Operand], Value);
}

/// Gives the pointer that \p Pointer is based on a region of its own.
bool Steering::makeValid(Id Pointer) {
  while (!Run[Pointer].Source) {
    const Node &Next = Run[Pointer];
    if (Next.Origins.empty() &&
        !isa_and_present<GetElementPtrInst, CastInst, FreezeInst>(Next.I))
      return false;
    Pointer = Next.Origins.empty() ? Next.Operands[0] : Next.Origins[0];
  }
  const auto *Found = Used.Draws.find(Run[Pointer].Source);
  if (Found == Used.Draws.end())
    return false;
  const auto &[Name, Drawn] = *Found;
  InputValue Fresh = InputValue::pointer(Drawn.Spec.Width, Name);
  if (Drawn.Value == Fresh ||
      (Drawn.Spec.Ty ? !Drawn.Spec.Ty->isPointerTy()
                     : Drawn.Spec.Width != On.machine().pointerWidth()))
    return false;
  Changes.emplace_back(Name, Fresh);
  return true;
}

std::optional<Input> Steering::toward(Id Target, const APInt &Goal) {
  return finish(steer(Target, Goal));
}

std::optional<Input> Steering::towardEquality(Id Target) {
  return finish(steerCompare(Run[Target], isa<FCmpInst>(Run[Target].I)
                                              ? CmpInst::FCMP_OEQ
                                              : CmpInst::ICMP_EQ));
}

std::optional<Input>
Steering::offItsPath(function_ref<bool(const Function &)> Within) {
  for (const Node &Each : reverse(Run.nodes()))
    if (isa_and_present<BranchInst>(Each.I) && Each.IsDriven &&
        Within(*Each.I->getFunction()) && !Rng.oneIn(4))
      if (const APInt *Taken = bitsOf(Each.Operands[0]))
        return toward(Each.Operands[0], ~*Taken);
  return std::nullopt;
}

std::optional<Input> Steering::pastFault(const Value *StoppedAt,
                                         const Generator &Values) {
  Id Fault = Run.findLast(dyn_cast_or_null<Instruction>(StoppedAt));
  if (isa_and_present<AssumeInst>(Run[Fault].I))
    return toward(Run[Fault].Operands[0], APInt(1, 1));
  for (auto [Index, Operand] : enumerate(Run[Fault].Operands))
    if (Run[Fault].I->getOperand(Index)->getType()->isPointerTy() &&
        makeValid(Operand))
      return finish(true);

  // The way to the fault may be to blame as much as its operands.
  if (!Run[Fault].IsDriven || Rng.oneIn(3)) {
    for (Fault = Run.nodes().size() - 1; Fault != 0; --Fault)
      if (isa_and_present<BranchInst, SwitchInst>(Run[Fault].I) &&
          Run[Fault].IsDriven)
        break;
    if (isa_and_present<BranchInst>(Run[Fault].I) && Rng.oneIn(2))
      return toward(Run[Fault].Operands[0], ~*bitsOf(Run[Fault].Operands[0]));
  }
  SmallVector<const std::pair<Key, Draw> *> Suspects;
  for (Id Each : Run.slice(Fault))
    if (const auto *Found = Used.Draws.find(Run[Each].Source);
        Found != Used.Draws.end() &&
        !(Found->second.Value == simplest(Found->first, Found->second.Spec) &&
          Found->second.Value.isPointer()))
      Suspects.push_back(Found);
  for (unsigned Left = Suspects.empty() ? 0 : 1 + Rng.below(2); Left != 0;
       --Left) {
    const auto &[Name, Drawn] = *Rng.among(Suspects);
    Changes.emplace_back(
        Name,
        Values.generate(Name, Drawn.Spec, Generator::Spread::Low, Rng, Used));
  }
  return finish(true);
}

} // namespace irwhy::refine
