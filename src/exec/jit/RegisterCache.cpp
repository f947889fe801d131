#include "exec/jit/RegisterCache.h"
#include "support/Invariant.h"

using namespace llvm;

namespace irwhy::exec::jit {

void storeWord(Assembler &Asm, unsigned Size, Mem To, Word Value) {
  if (!Value.isConstant())
    return Asm.store(Size, To, Value.In);
  if (Size < 8 || isInt<32>(int64_t(Value.Constant)))
    return Asm.storeImmediate(Size, To, int32_t(Value.Constant));
  Asm.loadImmediate(RCX, Value.Constant);
  Asm.store(8, To, RCX);
}

void RegisterCache::pin(Reg Which) {
  if (Which == NoReg)
    return;
  Pinned |= 1 << Which;
  LastPinned[Which] = ++Clock;
}

std::optional<Word> RegisterCache::find(uint32_t Key) {
  for (const Half &Each : Held) {
    if (Each.Key == Key) {
      pin(Each.Value.In);
      return Each.Value;
    }
  }
  return std::nullopt;
}

void RegisterCache::set(const Half &New) {
  // This keeps the time to compile a long block linear.
  constexpr size_t MaxHeld = 48;
  erase_if(Held, [&](const Half &Each) { return Each.Key == New.Key; });
  if (Held.size() >= MaxHeld)
    if (auto *Oldest = find_if(Held, std::mem_fn(&Half::IsStored));
        Oldest != Held.end())
      Held.erase(Oldest);
  Held.push_back(New);
}

void RegisterCache::replaceByZero(Reg Tag) {
  for (Half &Each : Held)
    if (Each.Value.In == Tag)
      Each.Value = Word::constant(0);
}

bool RegisterCache::isInUse(Reg Which) const {
  return any_of(Held, [&](const Half &Each) {
    Reg Own = Each.Value.In;
    return Own == Which || (Own != NoReg && Known[Own].Entry == Which);
  });
}

Reg RegisterCache::allocate(Assembler &Asm) {
  Reg Chosen = NoReg;
  for (Reg Each : {RBX, RSI, RDI, R8, R9, R10, R11, OpReg}) {
    if (Pinned & (1 << Each))
      continue;
    if (!isInUse(Each)) {
      Chosen = Each;
      break;
    }
    if (Chosen == NoReg || LastPinned[Each] < LastPinned[Chosen])
      Chosen = Each;
  }
  assertInvariant(Chosen != NoReg, "no op needs all the registers");

  erase_if(Held, [&](const Half &Each) {
    if (Each.Value.In == Chosen && !Each.IsStored)
      Asm.store(8, homeOf(Each.Key), Chosen);
    return Each.Value.In == Chosen;
  });
  for (Facts &Each : Known)
    for (Reg *Link : {&Each.Entry, &Each.RoomFor})
      if (*Link == Chosen)
        *Link = NoReg;
  Known[Chosen] = {};
  pin(Chosen);
  return Chosen;
}

RegisterCache::Halves RegisterCache::unstored() const {
  return Halves(make_filter_range(Held, [](const Half &Each) {
    return !Each.IsStored && Each.Key < InlinedKey;
  }));
}

} // namespace irwhy::exec::jit
