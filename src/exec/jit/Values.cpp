// Reading and writing slots, and the ops that only move them.

#include "exec/jit/Compiler.h"
#include "llvm/IR/Instructions.h"

using namespace llvm;

namespace irwhy::exec::jit {

Word Compiler::read(uint32_t Offset) {
  if (Within.Code->useOf(Offset) == SlotUse::Constant) {
    const Slot &Fixed = Within.Code->InitialSlots[slotIndex(Offset)];
    bool IsTag = Offset == tagOf(advance(FirstRegister, slotIndex(Offset)));
    return Word::constant(IsTag ? Fixed.Tag : Fixed.Bits);
  }
  uint32_t Key = Within.Start + Offset;
  if (std::optional<Word> Held = Cache.find(Key))
    return *Held;
  Word Loaded{Cache.allocate(Asm)};
  Asm.load(8, Loaded.In, homeOf(Key));
  Cache.set({Key, Loaded});
  return Loaded;
}

Reg Compiler::copyOf(Word Value) {
  Reg Copy = Cache.allocate(Asm);
  if (Value.isConstant())
    Asm.loadImmediate(Copy, Value.Constant);
  else
    Asm.load(8, Copy, Value.In);
  return Copy;
}

Reg Compiler::inRegister(Word Value) {
  return Value.isConstant() ? copyOf(Value) : Value.In;
}

/// Uses RDX for a constant that needs it.
void Compiler::alu(Alu Which, unsigned Size, Reg To, Word From) {
  if (!From.isConstant())
    return Asm.alu(Which, Size, To, From.In);
  int64_t Signed = SignExtend64(From.Constant, 8 * Size);
  if (isInt<32>(Signed))
    return Asm.aluImmediate(Which, Size, To, int32_t(Signed));
  Asm.loadImmediate(RDX, From.Constant);
  Asm.alu(Which, Size, To, RDX);
}

static const Instruction &findLastUser(const Instruction &I) {
  const Instruction *Last = &I;
  for (const User *Each : I.users())
    if (const auto *Own = cast<Instruction>(Each);
        Own->getParent() == I.getParent() && Last->comesBefore(Own))
      Last = Own;
  return *Last;
}

void Compiler::write(const Op &By, Register Where, Operand Value) {
  bool IsTemporary = Within.Code->useOf(Where) == SlotUse::Temporary;
  bool Stores = !IsTemporary && !Within.End;
  const Instruction *LastUser =
      IsTemporary ? &findLastUser(*By.Source) : nullptr;
  for (auto [Offset, Half] :
       {std::pair(bitsOf(Where), Value.Bits), {tagOf(Where), Value.Tag}}) {
    uint32_t Key = Within.Start + Offset;
    if (Stores && Cache.find(Key) != Half)
      storeWord(Asm, 8, homeOf(Key), Half);
    Cache.set({Key, Half, LastUser, Stores});
  }
}

bool Compiler::feedsOnlyNext(const Op &O) const {
  const Op &Next = (&O)[1];
  return Within.Code->useOf(O.Result) == SlotUse::Temporary &&
         Next.A == O.Result && O.Rest == 0 && O.Source->hasOneUse() &&
         O.Source->user_back() == Next.Source;
}

Word Compiler::readPlain(Register Where) {
  if (uint32_t Key = Within.Start + tagOf(Where);
      Within.Code->useOf(Where) != SlotUse::Constant && !Cache.find(Key)) {
    Asm.aluImmediate(Alu::Cmp, 8, homeOf(Key), 0);
    fallBackIf(Cond::NE);
    Cache.set({Key, Word::constant(0)});
  } else if (Word Tag = read(tagOf(Where)); !Tag.isConstant()) {
    Asm.test(8, Tag.In, Tag.In);
    fallBackIf(Cond::NE);
    Cache.replaceByZero(Tag.In);
  } else if (!Tag.isZero()) {
    Asm.jump(fallback());
  }
  return read(bitsOf(Where));
}

void Compiler::requireUnmarked(Word Tag) {
  if (Tag.isConstant()) {
    if (MarkSet(Tag.Constant))
      Asm.jump(fallback());
  } else if (!std::exchange(Cache.factsOf(Tag.In).IsUnmarked, true)) {
    Asm.test(1, Tag.In, Tag.In);
    fallBackIf(Cond::NE);
  }
}

Compiler::Operand Compiler::readUnmarked(Register Where) {
  Word Tag = read(tagOf(Where));
  requireUnmarked(Tag);
  return {read(bitsOf(Where)), Tag};
}

Compiler::Operand Compiler::readInteger(Register Where) {
  Word Tag = PassesPoisonOn ? read(tagOf(Where)) : Word();
  if (Tag.isConstant())
    return {readPlain(Where), Word::constant(0)};
  if (!std::exchange(Cache.factsOf(Tag.In).IsAtMostPoison, true)) {
    Asm.aluImmediate(Alu::Cmp, 8, Tag.In, mark::Poison);
    fallBackIf(Cond::A);
  }
  return {read(bitsOf(Where)), Tag};
}

Compiler::Operand Compiler::readAs(Type *Ty, Register Where) {
  Type *Lane = Ty->getScalarType();
  return Lane->isIntegerTy() || Lane->isFloatingPointTy() ? readInteger(Where)
                                                          : readUnmarked(Where);
}

Word Compiler::combineTags(Word Left, Word Right) {
  if (Left.isZero() || Left == Right)
    return Right;
  if (Right.isZero())
    return Left;
  Reg Both = copyOf(Left);
  Asm.alu(Alu::Or, 4, Both, Right.In);
  Cache.factsOf(Both).IsAtMostPoison = true;
  return {Both};
}

bool Compiler::move(const Op &O) {
  // The handler moves a constant's marks without a fallback.
  if (Within.Code->useOf(O.A) == SlotUse::Constant &&
      Within.Code->InitialSlots[slotIndex(O.A)].marks())
    return false;
  const Value *Moved =
      isa<StoreInst>(O.Source) ? O.Source->getOperand(0) : O.Source;
  if (O.Kind == OpKind::Move)
    write(O, O.Result, readAs(Moved->getType(), O.A));
  else if (O.Kind == OpKind::MoveUnmarked)
    write(O, O.Result, readUnmarked(O.A));
  else
    write(O, O.Result, {truncate(readUnmarked(O.A).Bits, O.Shift), {}});
  return true;
}

bool Compiler::select(const Op &O) {
  Reg Condition = inRegister(readPlain(O.A));
  Operand IfTrue = readAs(O.Source->getType(), O.B),
          Result = readAs(O.Source->getType(), Register(O.Imm));
  Asm.test(4, Condition, Condition);
  for (Word Operand::*Half : {&Operand::Bits, &Operand::Tag}) {
    Word Other = IfTrue.*Half;
    if (Other == Result.*Half)
      continue;
    if (Other.isConstant())
      Asm.loadImmediate(RAX, Other.Constant);
    Result.*Half = {copyOf(Result.*Half)};
    Asm.moveIf(Cond::NE, (Result.*Half).In,
               Other.isConstant() ? RAX : Other.In);
  }
  write(O, O.Result, Result);
  return true;
}

} // namespace irwhy::exec::jit
