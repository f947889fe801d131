// Which halves of slots the host's registers hold at one point in compiled
// code, and what has been checked of them.
//
// A variable is stored to the frame as soon as it is written. A temporary is
// not, and most never are: only a fallback, a handler or a lack of registers
// makes the code store one that is still to be used.
//
// A register is never changed while a slot refers to it, so several slots may
// share one, along with what is known of it.

#ifndef IRWHY_EXEC_JIT_REGISTERCACHE_H
#define IRWHY_EXEC_JIT_REGISTERCACHE_H

#include "exec/jit/Layout.h"
#include <array>

namespace irwhy::exec::jit {

/// 64 bits that are in a register, or else constant.
struct Word {
  Reg In = NoReg;
  uint64_t Constant = 0;

  static Word constant(uint64_t Value) { return {NoReg, Value}; }
  static Word address(const void *Pointer) {
    return constant(reinterpret_cast<uintptr_t>(Pointer));
  }
  bool isConstant() const { return In == NoReg; }
  bool isZero() const { return isConstant() && Constant == 0; }
  bool operator==(const Word &) const = default;
};

/// Uses RCX for a constant that needs it.
void storeWord(Assembler &Asm, unsigned Size, Mem To, Word Value);

class RegisterCache {
public:
  /// What the code has checked of a register on the way here.
  struct Facts {
    // Of a tag.
    bool IsUnmarked = false, IsAtMostPoison = false;
    bool MayRead = false, MayWrite = false;
    /// Holds the address of the entry that the tag names.
    Reg Entry = NoReg;
    /// Of an address: these low bits are zero.
    uint32_t AlignmentMask = 0;
    /// With the tag in RoomFor, this many bytes from it are in its object.
    uint32_t Room = 0;
    Reg RoomFor = NoReg;
  };

  struct Half {
    uint32_t Key;
    Word Value;
    /// For a temporary.
    const Instruction *LastUser = nullptr;
    bool IsStored = true;

    bool operator==(const Half &) const = default;
  };
  using Halves = SmallVector<Half, 4>;

  std::optional<Word> find(uint32_t Key);
  void set(const Half &New);
  /// Notes that \p Tag has been found to be zero.
  void replaceByZero(Reg Tag);
  /// For when some object may have been locked.
  void forgetKeys() {
    for (Facts &Each : Known)
      Each.MayRead = Each.MayWrite = false;
  }
  Facts &factsOf(Reg Which) { return Known[Which]; }

  /// A register for a new value. RAX, RCX and RDX are never handed out or
  /// changed, and the flags stay as they are.
  Reg allocate(Assembler &Asm);
  /// Keeps allocate() from taking \p Which. All that is found or allocated is
  /// pinned.
  void pin(Reg Which);
  void unpinAll() { Pinned = 0; }

  void dropIf(function_ref<bool(const Half &)> IsDone) {
    erase_if(Held, IsDone);
  }
  /// What a handler would miss in the frame.
  Halves unstored() const;

private:
  bool isInUse(Reg Which) const;

  /// The newest is last.
  SmallVector<Half, 0> Held;
  std::array<Facts, NoReg> Known = {};
  std::array<uint32_t, NoReg> LastPinned = {};
  uint32_t Clock = 0;
  uint16_t Pinned = 0;
};

} // namespace irwhy::exec::jit

#endif
