// Small locals: their allocas, their lifetime markers and their end. This does
// what fast/Stack.cpp and Memory::popTo() do, and Imm is the size.

#include "exec/jit/Compiler.h"

using namespace llvm;

namespace irwhy::exec::jit {

static bool isSmall(const Op &O) {
  constexpr uint64_t MaxSize = 64;
  return O.Imm != 0 && O.Imm <= MaxSize;
}

/// The monitor must not have the object locked. Its size is checked since the
/// code goes on to write that many marks.
void Compiler::requireStartable(Reg Entry, uint64_t Size) {
  Layout::ObjectMembers Own = Layout::objectAt(Entry);
  Asm.load(sizeof(BaseId), RAX, Own.NewestBase);
  Asm.alu(Alu::Or, 1, RAX, Own.IsHidden);
  Asm.alu(Alu::Or, 1, RAX, Own.IsTraced);
  Asm.test(4, RAX, RAX);
  fallBackIf(Cond::NE);
  Asm.aluImmediate(Alu::Cmp, 8, Own.Size, int32_t(Size));
  fallBackIf(Cond::NE);
}

void Compiler::setLife(Reg Entry, Object::Life State, Word Key) {
  Layout::ObjectMembers Own = Layout::objectAt(Entry);
  storeWord(Asm, 8, Own.ReadKey, Key);
  storeWord(Asm, 8, Own.WriteKey, Key);
  Asm.storeImmediate(1, Own.State, int32_t(State));
  Asm.storeImmediate(1, Own.HasInvariants, false);
  Asm.storeImmediate(1, Own.Shared, int32_t(Object::Sharing::None));
}

void Compiler::startLocal(Reg Entry, Reg Id, uint64_t Size) {
  setLife(Entry, Object::Life::Live, {Id});
  Asm.load(8, RDX, Layout::objectAt(Entry).Planes);
  Asm.loadImmediate(RAX, UINT64_MAX / 0xFF * mark::Uninitialized);
  // The last of these stores may overlap the one before.
  uint64_t Part = std::min<uint64_t>(llvm::bit_floor(Size), 8);
  for (uint64_t Offset = 0; Offset < Size; Offset += Part)
    Asm.store(Part, {RDX, int64_t(Size + std::min(Offset, Size - Part))}, RAX);
}

/// Imm2 is the pool.
bool Compiler::allocate(const Op &O) {
  if (!isSmall(O))
    return false;
  Reg Entry = Cache.allocate(Asm), Id = Cache.allocate(Asm),
      Base = Cache.allocate(Asm);
  Layout::ObjectMembers Own = Layout::objectAt(Entry);
  Layout::StackMembers Stack = Layout::stackOf(M);
  Mem FirstSpare{RDX, int64_t(O.Imm2 * sizeof(uint32_t))};

  // An empty pool leads to entry 0, whose size is that of no local here.
  Asm.load(8, RDX, Stack.Spares);
  Asm.load(4, Base, FirstSpare);
  Asm.multiplyImmediate(Entry, Base, sizeof(Object));
  Asm.alu(Alu::Add, 8, Entry, Layout::objectTable(M));
  requireStartable(Entry, O.Imm);
  Asm.load(8, RCX, Stack.Height);
  Asm.alu(Alu::Cmp, 8, RCX, Stack.Capacity);
  fallBackIf(Cond::E);
  // The handler knows how the generation wraps around.
  Asm.load(8, Id, Own.Id);
  Asm.aluImmediate(Alu::Add, 8, Id, 1 << GenerationShift);
  Asm.load(8, RAX, Id);
  Asm.shift(Shifting::Left, 8, RAX, 64 - EntryShift);
  fallBackIf(Cond::E);

  Asm.load(4, RAX, Own.NextSpare);
  Asm.store(4, FirstSpare, RAX);
  Asm.store(8, Own.Id, Id);
  Asm.store(4, Own.StackIndex, RCX);
  Asm.load(8, RAX, Stack.Entries);
  Asm.store(4, {RAX, 0, RCX, 2}, Base);
  Asm.aluImmediate(Alu::Add, 8, RCX, 1);
  Asm.store(8, Stack.Height, RCX);
  if (O.Kind == OpKind::AllocateLive)
    startLocal(Entry, Id, O.Imm);
  else
    Asm.storeImmediate(1, Own.State, int32_t(Object::Life::OutsideLifetime));
  Asm.load(8, Base, Own.Base);
  Cache.factsOf(Id) = {.IsUnmarked = true, .Entry = Entry};
  write(O, O.Result, {{Base}, {Id}});
  return true;
}

bool Compiler::markLifetime(const Op &O) {
  bool Starts = O.Kind == OpKind::StartLifetime;
  if (Starts && !isSmall(O))
    return false;
  Reg Id = inRegister(read(tagOf(O.A))), Entry = entryFor({Id});
  Layout::ObjectMembers Own = Layout::objectAt(Entry);
  Asm.alu(Alu::Cmp, 8, Id, Own.Id);
  fallBackIf(Cond::NE);
  Asm.aluImmediate(Alu::Cmp, 1, Own.State, int32_t(Object::Life::Ended));
  fallBackIf(Cond::E);
  if (Starts) {
    requireStartable(Entry, O.Imm);
    startLocal(Entry, Id, O.Imm);
  } else {
    setLife(Entry, Object::Life::OutsideLifetime,
            Word::constant(Object::Locked));
    Cache.forgetKeys();
  }
  storeWord(Asm, 8, Own.EndedAt, Word::address(O.Source));
  return true;
}

/// It cannot fall back, and leaves the pinned registers as they are.
void Compiler::endLocals(const Op &Return) {
  Reg Height = Cache.allocate(Asm), Entry = Cache.allocate(Asm);
  Layout::ObjectMembers Own = Layout::objectAt(Entry);
  Layout::StackMembers Stack = Layout::stackOf(M);
  Mem Kept{FrameReg, offsetof(Frame, StackHeight)};
  Label Next = Asm.newLabel(), Done = Asm.newLabel();
  Asm.load(8, Height, Stack.Height);
  Asm.alu(Alu::Cmp, 8, Height, Kept);
  Asm.jumpIf(Cond::BE, Done);

  Asm.bind(Next);
  Asm.aluImmediate(Alu::Sub, 8, Height, 1);
  Asm.load(8, RAX, Stack.Entries);
  Asm.load(4, RAX, Mem{RAX, 0, Height, 2});
  Asm.multiplyImmediate(Entry, RAX, sizeof(Object));
  Asm.alu(Alu::Add, 8, Entry, Layout::objectTable(M));
  setLife(Entry, Object::Life::Ended, Word::constant(Object::Locked));
  storeWord(Asm, 8, Own.EndedAt, Word::address(Return.Source));
  Asm.load(4, RCX, Own.Pool);
  Asm.load(8, RDX, Stack.Spares);
  Asm.lea(RDX, {RDX, 0, RCX, 2});
  Asm.load(4, RCX, Mem{RDX});
  Asm.store(4, Own.NextSpare, RCX);
  Asm.store(4, {RDX}, RAX);
  Asm.alu(Alu::Cmp, 8, Height, Kept);
  Asm.jumpIf(Cond::A, Next);
  Asm.store(8, Stack.Height, Height);
  Asm.bind(Done);
}

} // namespace irwhy::exec::jit
