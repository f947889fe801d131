// The encodings are from volume 2 of Intel's Software Developer's Manual.

#include "exec/jit/Assembler.h"
#include "support/Invariant.h"
#include "llvm/Support/Endian.h"
#include "llvm/Support/MathExtras.h"

using namespace llvm;

namespace irwhy::exec::jit {

static constexpr uint32_t NotBound = UINT32_MAX;
static constexpr uint8_t OperandSizePrefix = 0x66;

Label Assembler::newLabel() {
  Bound.push_back(NotBound);
  return Label(Bound.size() - 1);
}

SmallVector<uint8_t, 0> Assembler::finish() && {
  for (auto [End, To] : Jumps) {
    assertInvariant(Bound[size_t(To)] != NotBound, "a jump leads somewhere");
    support::endian::write32le(&Bytes[End - 4], Bound[size_t(To)] - End);
  }
  return std::move(Bytes);
}

void Assembler::emitNumber(unsigned Size, uint64_t Value) {
  for (; Size != 0; --Size, Value >>= 8)
    Bytes.push_back(uint8_t(Value));
}

void Assembler::emit(unsigned Size, uint16_t Opcode, uint8_t Field,
                     RegOrMem Operand, bool NamesByte) {
  auto [Base, Offset, Index, Log2Scale] = Operand.At;
  assertInvariant(isInt<32>(Offset), "an offset fits its instruction");
  bool HasIndex = Index != NoReg;
  if (Size == 2)
    Bytes.push_back(OperandSizePrefix);
  // Without a REX prefix, the low byte of RSI would be taken for DH.
  if (uint8_t Rex = (Size == 8) << 3 | (Field >> 3) << 2 |
                    (HasIndex && Index >> 3) << 1 | Base >> 3;
      Rex || NamesByte)
    Bytes.push_back(0x40 | Rex);
  if (Opcode >> 8)
    Bytes.push_back(Opcode >> 8);
  Bytes.push_back(uint8_t(Opcode));

  auto AddFields = [&](uint8_t Top, uint8_t Middle, uint8_t Low) {
    Bytes.push_back(Top << 6 | (Middle & 7) << 3 | (Low & 7));
  };
  if (Operand.IsReg)
    return AddFields(3, Field, Base);
  // RSP's number stands for "a SIB byte follows", and there for "no index".
  bool HasSIB = HasIndex || (Base & 7) == RSP;
  AddFields(isInt<8>(Offset) ? 1 : 2, Field, HasSIB ? RSP : Base);
  if (HasSIB)
    AddFields(Log2Scale, HasIndex ? Index : RSP, Base);
  emitNumber(isInt<8>(Offset) ? 1 : 4, Offset);
}

void Assembler::load(unsigned Size, Reg To, RegOrMem From) {
  if (Size >= 4)
    emit(Size, 0x8B, To, From);
  else
    emit(4, Size == 1 ? 0x0FB6 : 0x0FB7, To, From, Size == 1 && From.IsReg);
}

void Assembler::loadSigned(unsigned Size, Reg To, RegOrMem From) {
  constexpr uint16_t Opcodes[] = {0x0FBE, 0x0FBF, 0x63, 0x8B};
  emit(8, Opcodes[Log2_32(Size)], To, From);
}

void Assembler::loadImmediate(Reg To, uint64_t Value) {
  bool IsWide = !isUInt<32>(Value);
  if (IsWide || To >> 3)
    Bytes.push_back(0x40 | IsWide << 3 | To >> 3);
  Bytes.push_back(0xB8 | (To & 7));
  emitNumber(IsWide ? 8 : 4, Value);
}

void Assembler::store(unsigned Size, Mem To, Reg From) {
  emitSized(Size, 0x89, From, To);
}

void Assembler::storeImmediate(unsigned Size, Mem To, int32_t Value) {
  emitSized(Size, 0xC7, 0, To);
  emitNumber(std::min(Size, 4U), Value);
}

void Assembler::lea(Reg To, Mem From) { emit(8, 0x8D, To, From); }

void Assembler::setIf(Cond Holds, Reg To) {
  emit(1, 0x0F90 | uint8_t(Holds), 0, To, /*NamesByte=*/true);
  load(1, To, To);
}

void Assembler::moveIf(Cond Holds, Reg To, Reg From) {
  emit(8, 0x0F40 | uint8_t(Holds), To, From);
}

void Assembler::alu(Alu Which, unsigned Size, Reg To, RegOrMem From) {
  emitSized(Size, uint8_t(Which) << 3 | 3, To, From);
}

void Assembler::aluImmediate(Alu Which, unsigned Size, RegOrMem To,
                             int32_t Value) {
  bool IsShort = Size != 1 && isInt<8>(Value);
  emitSized(Size, IsShort ? 0x83 : 0x81, uint8_t(Which), To);
  emitNumber(IsShort ? 1 : std::min(Size, 4U), Value);
}

void Assembler::test(unsigned Size, Reg Left, Reg Right) {
  emitSized(Size, 0x85, Right, Left);
}

void Assembler::testImmediate(unsigned Size, RegOrMem Left, int32_t Mask) {
  emitSized(Size, 0xF7, 0, Left);
  emitNumber(std::min(Size, 4U), Mask);
}

void Assembler::shift(Shifting Which, unsigned Size, Reg To, uint8_t Amount) {
  emitSized(Size, 0xC1, uint8_t(Which), To);
  Bytes.push_back(Amount);
}

void Assembler::shiftByCL(Shifting Which, unsigned Size, Reg To) {
  emitSized(Size, 0xD3, uint8_t(Which), To);
}

void Assembler::multiply(unsigned Size, Reg To, RegOrMem By) {
  emit(Size, 0x0FAF, To, By);
}

void Assembler::multiplyImmediate(Reg To, Reg From, int32_t By) {
  emit(8, 0x69, To, From);
  emitNumber(4, By);
}

void Assembler::wide(Wide Which, unsigned Size, Reg By) {
  emit(Size, 0xF7, uint8_t(Which), By);
}

void Assembler::extendSign(unsigned Size) {
  if (Size == 8)
    Bytes.push_back(0x48);
  Bytes.push_back(0x99);
}

void Assembler::moveToXmm(unsigned Size, Xmm To, Reg From) {
  Bytes.push_back(OperandSizePrefix);
  emit(Size, 0x0F6E, uint8_t(To), From);
}

void Assembler::moveFromXmm(unsigned Size, Reg To, Xmm From) {
  Bytes.push_back(OperandSizePrefix);
  emit(Size, 0x0F7E, uint8_t(From), To);
}

void Assembler::sse(Sse Which, unsigned Size, Xmm To, Xmm From) {
  Bytes.push_back(Size == 4 ? 0xF3 : 0xF2);
  emit(4, 0x0F00 | uint8_t(Which), uint8_t(To), Reg(From));
}

void Assembler::compareFloats(unsigned Size, Xmm Left, Xmm Right) {
  if (Size == 8)
    Bytes.push_back(OperandSizePrefix);
  emit(4, 0x0F2E, uint8_t(Left), Reg(Right));
}

void Assembler::emitTarget(Label To) {
  emitNumber(4, 0);
  Jumps.emplace_back(size(), To);
}

void Assembler::jump(Label To) {
  Bytes.push_back(0xE9);
  emitTarget(To);
}

void Assembler::jumpIf(Cond Holds, Label To) {
  Bytes.append({0x0F, uint8_t(0x80 | uint8_t(Holds))});
  emitTarget(To);
}

void Assembler::jump(RegOrMem To) { emit(4, 0xFF, 4, To); }

/// Each entry of the table is a jump, of five bytes.
void Assembler::jumpThroughTable(Reg Index, Reg Scratch,
                                 ArrayRef<Label> Table) {
  Label Start = newLabel();
  lea(Index, {Index, 0, Index, 2});
  // lea Scratch, [rip + Start]
  Bytes.append({uint8_t(Scratch < R8 ? 0x48 : 0x4C), 0x8D,
                uint8_t(((Scratch & 7) << 3) | 5)});
  emitTarget(Start);
  alu(Alu::Add, 8, Index, Scratch);
  jump(Index);
  bind(Start);
  for (Label Each : Table)
    jump(Each);
}

} // namespace irwhy::exec::jit
