// Makes the machine code for one routine, in one pass over its ops. JIT.h has
// the rules that the code follows.
//
// Each kind of op has a function here. It returns false, before it emits
// anything, for a form that it leaves to the handler. Otherwise it emits its
// checks, and only then writes its result, so a fallback finds the op undone.
// A check may be stricter than the handler's.
//
// RAX, RCX and RDX are scratch registers, which hold nothing between ops.

#ifndef IRWHY_EXEC_JIT_COMPILER_H
#define IRWHY_EXEC_JIT_COMPILER_H

#include "exec/jit/RegisterCache.h"
#include "llvm/ADT/FunctionExtras.h"

namespace irwhy::exec::jit {

struct MachineCode {
  SmallVector<uint8_t, 0> Bytes;
  /// The index of each op at which the code can be entered, and where.
  SmallVector<std::pair<size_t, size_t>, 0> Entries;
};

/// The bytes in an integer of an op's width, or zero if the host has no such
/// operands.
inline unsigned sizeFor(unsigned Shift) {
  unsigned Width = 64 - Shift;
  return Width >= 8 && llvm::isPowerOf2_32(Width) ? Width / 8 : 0;
}

class Compiler {
public:
  /// With \p PassesPoisonOn, integers may be poison without a fallback. That
  /// makes the code slower for those that are not.
  Compiler(Machine &M, const Routine &Lowered, bool PassesPoisonOn)
      : M(M), Lowered(Lowered), PassesPoisonOn(PassesPoisonOn),
        Within{&Lowered} {}

  MachineCode run();

private:
  /// What a slot holds, but for what only marks need.
  struct Operand {
    Word Bits, Tag;
  };

  /// An op that jumps lead to.
  struct Target {
    /// The code here counts Steps, and goes on to the op.
    Label Enter;
    /// The fewest that any jump here counts.
    uint64_t Steps;
    /// Only one forward branch leads here, so its registers can be kept.
    bool HasOneWayIn;
    std::optional<RegisterCache> Inherited = {};
  };

  /// A pointer that is Offset past Start, and all on the way must be in one
  /// object. So one check serves a getelementptr and the access through it.
  struct Address {
    Operand Start;
    uint64_t Offset = 0;
  };

  /// The routine whose ops are being compiled. If it is inlined, its slots have
  /// the keys from Start to End.
  struct Scope {
    const Routine *Code;
    uint32_t Start = 0, End = 0;
  };

  //--- Control flow, and the ways in and out (Compiler.cpp).

  void findTargets();
  void beginOp(const Op &O);
  void dropDeadTemporaries(const Op &Next);
  bool compileOp(const Op &O);
  void addEntry(const Op &O);
  void addSideEntry(const Op &O);
  void storeAll(ArrayRef<RegisterCache::Half> Unstored);
  void leaveFor(const Op &O, Handler Run);
  /// Where to jump for the handler of the op that is being compiled.
  Label fallback();
  void fallBackIf(Cond Holds) { Asm.jumpIf(Holds, fallback()); }
  void countSteps(uint64_t Steps, const Op &Next);
  void takeJump(const Op &Jump, std::optional<Cond> Only, const Op *Following);
  /// \p Branch is followed by its two jumps.
  void branchIf(Cond Holds, const Op &Branch);
  bool branch(const Op &O);

  //--- Switch.cpp.

  void searchCases(Reg Key, ArrayRef<CaseTable::value_type> Cases,
                   ArrayRef<Label> Successors);
  bool switchOn(const Op &O);

  //--- Slots, and what is checked of them (Values.cpp).

  Word read(uint32_t Offset);
  Reg inRegister(Word Value);
  /// A new register that starts with \p Value.
  Reg copyOf(Word Value);
  void alu(Alu Which, unsigned Size, Reg To, Word From);
  void write(const Op &By, Register Where, Operand Value);
  /// Whether only the op after \p O uses its result.
  bool feedsOnlyNext(const Op &O) const;
  /// Each falls back for any other kind of value.
  Word readPlain(Register Where);
  void requireUnmarked(Word Tag);
  Operand readUnmarked(Register Where);
  /// Plain, or poison if the code passes that on.
  Operand readInteger(Register Where);
  Operand readAs(Type *Ty, Register Where);
  /// The tag of what is computed from two integers.
  Word combineTags(Word Left, Word Right);
  bool move(const Op &O);
  bool select(const Op &O);

  //--- Integer.cpp and Float.cpp.

  void poisonIf(Cond Broken, Word &Tag);
  Word truncate(Word Value, unsigned Shift);
  Word signExtend(Word Value, unsigned Shift);
  bool arithmetic(const Op &O, unsigned Opcode, bool NSW, bool NUW);
  bool bitwise(const Op &O, Alu Which);
  bool shift(const Op &O, Shifting Which);
  bool divide(const Op &O);
  bool resize(const Op &O);
  bool intrinsic(const Op &O);
  bool integer(const Op &O);
  /// Writes the result of a comparison, or takes the branch on it.
  void finishComparison(const Op &O, Cond Holds, Word Tag = {});
  bool compare(const Op &O);
  bool floating(const Op &O);

  //--- Memory.cpp.

  Reg entryFor(Word Tag);
  Reg unlockedEntryFor(Word Tag, bool Writes);
  Reg liveEntryFor(Word Tag);
  /// Whether \p Size bytes from it were found to be inside its object.
  bool hasRoom(Operand Pointer, uint64_t Size);
  /// Leaves the end's offset in RAX, and the object's size in RCX.
  void requireInside(Reg Entry, const Address &At, uint64_t Size);
  void requireAligned(const Address &At, uint64_t Mask);
  Address readAddress(const Op &O);
  bool moveAddress(const Op &O);
  bool moveAddressInBounds(const Op &O);
  Reg reach(const Op &O, Address At, unsigned Size);
  void requireType(const Op &Load, unsigned Size, Reg Scratch);
  bool load(const Op &O);
  bool store(const Op &O);

  //--- Stack.cpp.

  void requireStartable(Reg Entry, uint64_t Size);
  void setLife(Reg Entry, Object::Life State, Word Key);
  void startLocal(Reg Entry, Reg Id, uint64_t Size);
  bool allocate(const Op &O);
  bool markLifetime(const Op &O);
  void endLocals(const Op &Return);

  //--- Call.cpp and Inline.cpp.

  static bool canCheck(const ValueAttributes &Attrs);
  void require(const ValueAttributes &Attrs, Operand Value);
  bool moveIfValid(const Op &O);
  bool checkArguments(const CallSite &Site);
  bool compileCallee(const Op &Call);
  bool inlineCall(const Op &Call);
  bool call(const Op &O);
  bool returnToCaller(const Op &O);

  Machine &M;
  const Routine &Lowered;
  const bool PassesPoisonOn;

  Scope Within;
  Assembler Asm;
  RegisterCache Cache;
  llvm::DenseMap<const Op *, Target> Targets;
  /// Emits what is seldom run, after all that is not.
  std::vector<llvm::unique_function<void()>> OutOfLine;
  SmallVector<std::pair<size_t, size_t>, 0> Entries;
  /// Whether the code so far can run on into what comes next.
  bool IsReachable = false;

  /// The first op that the code has not yet done all of.
  const Op *Undone = nullptr;
  const Op *LastBranch = nullptr;
  bool IsInlining = false;
  /// Since the start of the last call that was inlined.
  bool HasStored = false, FallsBackAfterStore = false;
  /// The result of the last op, if it has left its bounds to this one.
  std::optional<Address> Pending;
  /// The last that fallback() made. Checks share it while it stays right.
  struct {
    const Op *To = nullptr;
    RegisterCache::Halves Unstored;
    Label Start = {};
  } LastFallback;
};

} // namespace irwhy::exec::jit

#endif
