// Integer arithmetic and comparisons. A value is zero-extended, and the host's
// instructions on part of a register leave the rest of it zero.

#include "exec/jit/Compiler.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Operator.h"

using namespace llvm;

namespace irwhy::exec::jit {

/// For a flag of the instruction. It leaves the host's flags as they are.
void Compiler::poisonIf(Cond Broken, Word &Tag) {
  if (!PassesPoisonOn || !M.checks(Code::BrokenFlag))
    return fallBackIf(Broken);
  Tag = {copyOf(Tag)};
  Asm.loadImmediate(RDX, mark::Poison);
  Asm.moveIf(Broken, Tag.In, RDX);
  Cache.factsOf(Tag.In).IsAtMostPoison = true;
}

Word Compiler::truncate(Word Value, unsigned Shift) {
  if (Shift == 0)
    return Value;
  if (Value.isConstant())
    return Word::constant(Value.Constant << Shift >> Shift);
  unsigned Size = sizeFor(Shift);
  Reg Result = Cache.allocate(Asm);
  Asm.load(Size ? Size : 8, Result, Value.In);
  if (!Size)
    alu(Alu::And, 8, Result, Word::constant(UINT64_MAX >> Shift));
  return {Result};
}

Word Compiler::signExtend(Word Value, unsigned Shift) {
  if (Shift == 0)
    return Value;
  if (Value.isConstant())
    return Word::constant(SignExtend64(Value.Constant, 64 - Shift));
  unsigned Size = sizeFor(Shift);
  Reg Result = Cache.allocate(Asm);
  Asm.loadSigned(Size ? Size : 8, Result, Value.In);
  if (!Size) {
    Asm.shift(Shifting::Left, 8, Result, Shift);
    Asm.shift(Shifting::Signed, 8, Result, Shift);
  }
  return {Result};
}

bool Compiler::arithmetic(const Op &O, unsigned Opcode, bool NSW, bool NUW) {
  unsigned Size = sizeFor(O.Shift);
  bool IsMul = Opcode == Instruction::Mul;
  if (Size < (IsMul ? 4 : 1))
    return false;
  Operand A = readInteger(O.A), B = readInteger(O.B);
  Word Tag = combineTags(A.Tag, B.Tag);
  // Where one of these overflows, the handler gives its second result.
  bool IsChecked = isa<WithOverflowInst>(O.Source);
  auto Overflows = [&](Cond When) {
    IsChecked ? fallBackIf(When) : poisonIf(When, Tag);
  };
  if (IsChecked && !Tag.isZero()) {
    Asm.test(4, Tag.In, Tag.In);
    fallBackIf(Cond::NE);
    Tag = {};
  }
  Reg Result = copyOf(A.Bits);
  if (IsMul) {
    if (B.Bits.isConstant())
      Asm.loadImmediate(RCX, B.Bits.Constant);
    Reg By = B.Bits.isConstant() ? RCX : B.Bits.In;
    if (NUW) {
      Asm.load(8, RAX, Result);
      Asm.wide(Wide::Mul, Size, By);
      Overflows(Cond::O);
    }
    Asm.multiply(Size, Result, By);
  } else {
    alu(Opcode == Instruction::Add ? Alu::Add : Alu::Sub, Size, Result, B.Bits);
    if (NUW)
      Overflows(Cond::B);
  }
  if (NSW)
    Overflows(Cond::O);
  write(O, O.Result, {{Result}, Tag});
  return true;
}

bool Compiler::bitwise(const Op &O, Alu Which) {
  Operand A = readInteger(O.A), B = readInteger(O.B);
  Word Tag = combineTags(A.Tag, B.Tag);
  unsigned Size = O.Shift < 32 ? 8 : 4;
  Reg Result = copyOf(A.Bits);
  if (O.Source->hasPoisonGeneratingFlags()) {
    Asm.load(8, RAX, Result);
    alu(Alu::And, Size, RAX, B.Bits);
    poisonIf(Cond::NE, Tag);
  }
  alu(Which, Size, Result, B.Bits);
  write(O, O.Result, {{Result}, Tag});
  return true;
}

bool Compiler::shift(const Op &O, Shifting Which) {
  unsigned Size = sizeFor(O.Shift);
  if (!Size)
    return false;
  auto [Bits, Tag] = readInteger(O.A);
  Reg Given = inRegister(Bits);
  Word Amount = readPlain(O.B);
  bool IsFixed = Amount.isConstant() && Amount.Constant < 8 * Size;
  if (!IsFixed) {
    Asm.load(8, RCX, inRegister(Amount));
    Asm.aluImmediate(Alu::Cmp, 8, RCX, int32_t(8 * Size));
    fallBackIf(Cond::AE);
  }
  auto ShiftBy = [&](Shifting How, Reg To) {
    IsFixed ? Asm.shift(How, Size, To, Amount.Constant)
            : Asm.shiftByCL(How, Size, To);
  };
  Reg Result = copyOf({Given});
  ShiftBy(Which, Result);
  // Each flag says that some shift the other way gives the operand back.
  auto RequireUndoneBy = [&](Shifting Back) {
    Asm.load(8, RAX, Result);
    ShiftBy(Back, RAX);
    Asm.alu(Alu::Cmp, Size, RAX, Given);
    poisonIf(Cond::NE, Tag);
  };
  if (Which == Shifting::Left && O.Source->hasNoUnsignedWrap())
    RequireUndoneBy(Shifting::Right);
  if (Which == Shifting::Left && O.Source->hasNoSignedWrap())
    RequireUndoneBy(Shifting::Signed);
  if (Which != Shifting::Left && O.Source->isExact())
    RequireUndoneBy(Shifting::Left);
  write(O, O.Result, {{Result}, Tag});
  return true;
}

bool Compiler::divide(const Op &O) {
  unsigned Size = sizeFor(O.Shift), Opcode = O.Source->getOpcode();
  if (Size < 4)
    return false;
  bool IsSigned = Opcode == Instruction::SDiv || Opcode == Instruction::SRem;
  bool IsQuotient = Opcode == Instruction::SDiv || Opcode == Instruction::UDiv;
  auto [Bits, Tag] = readInteger(O.A);
  Reg Divisor = inRegister(readPlain(O.B));
  // The host would trap on 0, and may on -1.
  Asm.lea(RAX, {Divisor, IsSigned});
  Asm.aluImmediate(Alu::Cmp, Size, RAX, IsSigned);
  fallBackIf(Cond::BE);
  Reg Result = copyOf(Bits);
  Asm.load(8, RAX, Result);
  IsSigned ? Asm.extendSign(Size) : Asm.loadImmediate(RDX, 0);
  Asm.wide(IsSigned ? Wide::SignedDiv : Wide::Div, Size, Divisor);
  Asm.load(Size, Result, IsQuotient ? RAX : RDX);
  if (IsQuotient && O.Source->isExact()) {
    Asm.test(Size, RDX, RDX);
    poisonIf(Cond::NE, Tag);
  }
  write(O, O.Result, {{Result}, Tag});
  return true;
}

/// Imm2 is the result's Shift.
bool Compiler::resize(const Op &O) {
  const Instruction &I = *O.Source;
  if (isa<TruncInst>(I) && I.hasNoSignedWrap())
    return false;
  auto [Bits, Tag] = readInteger(O.A);
  Word Result = isa<ZExtInst>(I)   ? Bits
                : isa<SExtInst>(I) ? truncate(signExtend(Bits, O.Shift), O.Imm2)
                                   : truncate(Bits, O.Imm2);
  if (I.hasPoisonGeneratingFlags()) {
    // `trunc nuw` and `zext nneg` each need the operand to fit in some bits.
    uint64_t Most = UINT64_MAX >> (isa<ZExtInst>(I) ? O.Shift : O.Imm2);
    alu(Alu::Cmp, 8, inRegister(Bits),
        Word::constant(isa<ZExtInst>(I) ? Most >> 1 : Most));
    poisonIf(Cond::A, Tag);
  }
  write(O, O.Result, {Result, Tag});
  return true;
}

bool Compiler::intrinsic(const Op &O) {
  if (const auto *Checked = dyn_cast<WithOverflowInst>(O.Source)) {
    if (!arithmetic(O, Checked->getBinaryOp(), Checked->isSigned(),
                    !Checked->isSigned()))
      return false;
    write(O, advance(O.Result, 1), {});
    return true;
  }
  const auto &Call = cast<IntrinsicInst>(*O.Source);
  unsigned Size = sizeFor(O.Shift);
  if (Size && Call.getIntrinsicID() == Intrinsic::abs) {
    Reg Given = inRegister(readPlain(O.A)), Result = copyOf({});
    Asm.alu(Alu::Sub, Size, Result, Given);
    fallBackIf(Cond::O);
    Asm.moveIf(Cond::S, Result, Given);
    write(O, O.Result, {{Result}, {}});
    return true;
  }
  const auto *Extremum = dyn_cast<MinMaxIntrinsic>(&Call);
  bool IsRotation =
      is_contained({Intrinsic::fshl, Intrinsic::fshr}, Call.getIntrinsicID()) &&
      O.A == O.B;
  if (!Size || !(Extremum || IsRotation))
    return false;
  Operand A = readInteger(O.A),
          B = readInteger(Extremum ? O.B : Register(O.Imm));
  Word Tag = combineTags(A.Tag, B.Tag);
  Reg Other = inRegister(B.Bits), Result = copyOf(A.Bits);
  if (Extremum) {
    bool IsMax = ICmpInst::isGT(Extremum->getPredicate());
    Asm.alu(Alu::Cmp, Size, Result, Other);
    Cond Less = Extremum->isSigned() ? Cond::L : Cond::B;
    Asm.moveIf(IsMax ? Less : inverse(Less), Result, Other);
  } else {
    Asm.load(4, RCX, Other);
    Asm.shiftByCL(Call.getIntrinsicID() == Intrinsic::fshl
                      ? Shifting::RotateLeft
                      : Shifting::RotateRight,
                  Size, Result);
  }
  write(O, O.Result, {{Result}, Tag});
  return true;
}

bool Compiler::integer(const Op &O) {
  const Instruction &I = *O.Source;
  switch (I.getOpcode()) {
  case Instruction::Add:
  case Instruction::Sub:
  case Instruction::Mul:
    return arithmetic(O, I.getOpcode(), I.hasNoSignedWrap(),
                      I.hasNoUnsignedWrap());
  case Instruction::And:
    return bitwise(O, Alu::And);
  case Instruction::Or:
    return bitwise(O, Alu::Or);
  case Instruction::Xor:
    return bitwise(O, Alu::Xor);
  case Instruction::Shl:
    return shift(O, Shifting::Left);
  case Instruction::LShr:
    return shift(O, Shifting::Right);
  case Instruction::AShr:
    return shift(O, Shifting::Signed);
  default:
    return I.isIntDivRem() ? divide(O) : I.isCast() ? resize(O) : intrinsic(O);
  }
}

void Compiler::finishComparison(const Op &O, Cond Holds, Word Tag) {
  if (Tag.isZero() && feedsOnlyNext(O) && (&O)[1].Kind == OpKind::Branch)
    return branchIf(Holds, (&O)[1]);
  Reg Result = Cache.allocate(Asm);
  Asm.setIf(Holds, Result);
  write(O, O.Result, {{Result}, Tag});
}

bool Compiler::compare(const Op &O) {
  // In the order of LLVM's predicates.
  constexpr Cond Conditions[] = {Cond::E, Cond::NE, Cond::A, Cond::AE,
                                 Cond::B, Cond::BE, Cond::G, Cond::GE,
                                 Cond::L, Cond::LE};
  const auto &I = cast<ICmpInst>(*O.Source);
  unsigned Size = sizeFor(O.Shift);
  if (!Size && (I.isSigned() || I.hasSameSign()))
    return false;
  Type *Ty = I.getOperand(0)->getType();
  Operand Left = readAs(Ty, O.A), Right = readAs(Ty, O.B);
  Word Tag =
      Ty->isPtrOrPtrVectorTy() ? Word() : combineTags(Left.Tag, Right.Tag);
  Reg First = inRegister(Left.Bits);
  if (I.hasSameSign()) {
    Asm.load(8, RAX, First);
    alu(Alu::Xor, Size, RAX, Right.Bits);
    poisonIf(Cond::S, Tag);
  }
  alu(Alu::Cmp, Size ? Size : 8, First, Right.Bits);
  finishComparison(
      O, Conditions[I.getPredicate() - CmpInst::FIRST_ICMP_PREDICATE], Tag);
  return true;
}

} // namespace irwhy::exec::jit
