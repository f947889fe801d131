// Lifetime markers of small locals, as in fast/Stack.cpp. Imm is the size.

#include "exec/jit/Compiler.h"

using namespace llvm;

namespace irwhy::exec::jit {

bool Compiler::markLifetime(const Op &O) {
  constexpr uint64_t MaxSize = 64;
  bool Starts = O.Kind == OpKind::StartLifetime;
  if (Starts && (O.Imm == 0 || O.Imm > MaxSize))
    return false;
  Word Tag{inRegister(read(tagOf(O.A)))};
  Layout::ObjectMembers Own = Layout::objectAt(entryFor(Tag));
  Asm.alu(Alu::Cmp, 8, Tag.In, Own.Id);
  fallBackIf(Cond::NE);
  Asm.aluImmediate(Alu::Cmp, 1, Own.State, int32_t(Object::Life::Ended));
  fallBackIf(Cond::E);

  if (Starts) {
    // The monitor must not have it locked.
    Asm.load(sizeof(BaseId), RAX, Own.NewestBase);
    Asm.alu(Alu::Or, 1, RAX, Own.IsHidden);
    Asm.alu(Alu::Or, 1, RAX, Own.IsTraced);
    Asm.test(4, RAX, RAX);
    fallBackIf(Cond::NE);
    Asm.aluImmediate(Alu::Cmp, 8, Own.Size, int32_t(O.Imm));
    fallBackIf(Cond::NE);
    Asm.load(8, RDX, Own.Planes);
    Asm.loadImmediate(RAX, UINT64_MAX / 0xFF * mark::Uninitialized);
    // The last of these stores may overlap the one before.
    uint64_t Part = std::min<uint64_t>(llvm::bit_floor(O.Imm), 8);
    for (uint64_t Offset = 0; Offset < O.Imm; Offset += Part)
      Asm.store(Part, {RDX, int64_t(O.Imm + std::min(Offset, O.Imm - Part))},
                RAX);
  } else {
    Cache.forgetKeys();
  }
  for (Mem Key : {Own.ReadKey, Own.WriteKey})
    storeWord(Asm, 8, Key, Starts ? Tag : Word::constant(Object::Locked));
  Asm.storeImmediate(
      1, Own.State,
      int32_t(Starts ? Object::Life::Live : Object::Life::OutsideLifetime));
  Asm.storeImmediate(1, Own.HasInvariants, false);
  storeWord(Asm, 8, Own.EndedAt,
            Word::constant(reinterpret_cast<uintptr_t>(O.Source)));
  return true;
}

} // namespace irwhy::exec::jit
