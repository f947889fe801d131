// Encodes the few x86-64 instructions that jit/ uses. Operands are in Intel's
// order, and a Size is in bytes.
//
// LLVM's MC layer keeps its X86 opcodes private, and its assembler would take
// longer over the text than most functions take to run.

#ifndef IRWHY_EXEC_JIT_ASSEMBLER_H
#define IRWHY_EXEC_JIT_ASSEMBLER_H

#include "support/LLVM.h"
#include "llvm/ADT/SmallVector.h"

namespace irwhy::exec::jit {

// Each enumerator has the value that encodes it.

// clang-format off
enum Reg : uint8_t {
  RAX, RCX, RDX, RBX, RSP, RBP, RSI, RDI, R8, R9, R10, R11, R12, R13, R14, R15,
  NoReg
};
enum class Xmm : uint8_t { X0, X1 };
enum class Cond : uint8_t {
  O, NO, B, AE, E, NE, BE, A, S, NS, P, NP, L, GE, LE, G
};
enum class Alu : uint8_t { Add, Or, And = 4, Sub, Xor, Cmp };
enum class Shifting : uint8_t { RotateLeft, RotateRight, Left = 4, Right, Signed = 7 };
/// These work on RDX:RAX.
enum class Wide : uint8_t { Mul = 4, Div = 6, SignedDiv };
enum class Sse : uint8_t { Add = 0x58, Mul, Sub = 0x5C, Div = 0x5E };
// clang-format on

inline Cond inverse(Cond Holds) { return Cond(uint8_t(Holds) ^ 1); }

struct Mem {
  Reg Base;
  int64_t Offset = 0;
  Reg Index = NoReg;
  uint8_t Log2Scale = 0;

  Mem operator+(int64_t More) const {
    return {Base, Offset + More, Index, Log2Scale};
  }
};

/// An operand that may be a register or memory.
struct RegOrMem {
  RegOrMem(Reg Direct) : At{Direct}, IsReg(true) {}
  RegOrMem(Mem At) : At(At) {}

  Mem At;
  bool IsReg = false;
};

enum class Label : uint32_t {};

class Assembler {
public:
  size_t size() const { return Bytes.size(); }
  struct Position {
    size_t Bytes, Jumps;
  };
  Position position() const { return {Bytes.size(), Jumps.size()}; }
  /// Takes back all that came after \p To.
  void rewind(Position To) {
    Bytes.truncate(To.Bytes);
    Jumps.truncate(To.Jumps);
  }

  Label newLabel();
  void bind(Label Here) { Bound[size_t(Here)] = size(); }
  /// Every label that was used must be bound by now.
  SmallVector<uint8_t, 0> finish() &&;

  // None of these changes the flags.

  /// Zero-extends.
  void load(unsigned Size, Reg To, RegOrMem From);
  void loadSigned(unsigned Size, Reg To, RegOrMem From);
  void loadImmediate(Reg To, uint64_t Value);
  void loadAddress(Reg To, const void *Address) {
    loadImmediate(To, reinterpret_cast<uintptr_t>(Address));
  }
  void store(unsigned Size, Mem To, Reg From);
  void storeImmediate(unsigned Size, Mem To, int32_t Value);
  void lea(Reg To, Mem From);
  void setIf(Cond Holds, Reg To);
  void moveIf(Cond Holds, Reg To, Reg From);

  void alu(Alu Which, unsigned Size, Reg To, RegOrMem From);
  void aluImmediate(Alu Which, unsigned Size, RegOrMem To, int32_t Value);
  void test(unsigned Size, Reg Left, Reg Right);
  void testImmediate(unsigned Size, RegOrMem Left, int32_t Mask);
  void shift(Shifting Which, unsigned Size, Reg To, uint8_t Amount);
  void shiftByCL(Shifting Which, unsigned Size, Reg To);
  void multiply(unsigned Size, Reg To, RegOrMem By);
  void multiplyImmediate(Reg To, Reg From, int32_t By);
  void wide(Wide Which, unsigned Size, Reg By);
  /// Fills RDX with the sign of RAX.
  void extendSign(unsigned Size);

  void moveToXmm(unsigned Size, Xmm To, Reg From);
  void moveFromXmm(unsigned Size, Reg To, Xmm From);
  void sse(Sse Which, unsigned Size, Xmm To, Xmm From);
  void compareFloats(unsigned Size, Xmm Left, Xmm Right);

  void jump(Label To);
  void jumpIf(Cond Holds, Label To);
  void jump(RegOrMem To);
  /// Goes to the label at \p Index, and changes both registers.
  void jumpThroughTable(Reg Index, Reg Scratch, ArrayRef<Label> Table);

private:
  void emitNumber(unsigned Size, uint64_t Value);
  void emitTarget(Label To);
  /// \p Opcode is in the order of its bytes, and \p Field is ModRM's `reg`.
  /// \p NamesByte is whether a register operand is only its lowest byte.
  void emit(unsigned Size, uint16_t Opcode, uint8_t Field, RegOrMem Operand,
            bool NamesByte = false);
  /// For an opcode that is one less for operands of one byte.
  void emitSized(unsigned Size, uint8_t Opcode, uint8_t Field,
                 RegOrMem Operand) {
    emit(Size, Size == 1 ? Opcode - 1 : Opcode, Field, Operand, Size == 1);
  }

  SmallVector<uint8_t, 0> Bytes;
  SmallVector<uint32_t, 0> Bound;
  /// The end of each jump, and where it goes.
  SmallVector<std::pair<uint32_t, Label>, 0> Jumps;
};

} // namespace irwhy::exec::jit

#endif
