#include "exec/lower/Registers.h"
#include "exec/Machine.h"
#include "exec/lower/Locals.h"
#include "llvm/IR/Instructions.h"

using namespace llvm;

namespace irwhy::exec {

/// A phi reads its operand at the end of a block, so it counts as outside.
static bool staysInBlock(const Instruction &I) {
  return !isa<PHINode>(I) && all_of(I.users(), [&](const User *Each) {
    return cast<Instruction>(Each)->getParent() == I.getParent() &&
           !isa<PHINode>(Each);
  });
}

RegisterFile::RegisterFile(Machine &M, Routine &Target, bool PromoteLocals)
    : M(M), Target(Target) {
  const Function &F = *Target.Source;
  for (const Argument &Parameter : F.args())
    Target.Registers[&Parameter] = reserve(slotsOf(Parameter));
  if (PromoteLocals && !callsSetjmp(F))
    Promoted = findSafeLocals(M, F);

  // A parameter that is only stored to a local can be that local from the
  // start, if nothing else has touched the local by then.
  for (const Instruction &I : F.getEntryBlock()) {
    const Value *Local = getLoadStorePointerOperand(&I);
    if (!isPromoted(Local) || Target.Registers.contains(Local))
      continue;
    const Value *Stored = I.getOperand(0);
    Register Place =
        isa<Argument>(Stored) && Stored->hasOneUse() ? of(*Stored) : reserve(1);
    Target.Registers[Local] = Place;
  }
  for (const Instruction &I : F.getEntryBlock())
    if (isPromoted(&I) && !Target.Registers.contains(&I))
      Target.Registers[&I] = reserve(1);

  for (const BasicBlock &Block : F) {
    if (!Promoted.empty())
      shareWithLocals(Block);
    assignTemporaries(Block);
  }
}

unsigned RegisterFile::slotsOf(const Value &V) const {
  return M.Types.of(V.getType()).Slots;
}

Register RegisterFile::reserve(unsigned Slots, SlotUse Use) {
  // Registers are 32 bits, so a frame must stay well below 4 GiB.
  constexpr size_t MaxFrameSlots = size_t(1) << 24;
  size_t Used = Target.InitialSlots.size();
  if (Used + Slots > MaxFrameSlots) {
    M.unsupported("a function whose values take more than 512 MiB");
    return FirstRegister;
  }
  Target.InitialSlots.resize(Used + Slots);
  Target.Uses.resize(Used + Slots, Use);
  return advance(FirstRegister, Used);
}

void RegisterFile::shareWithLocals(const BasicBlock &Block) {
  DenseMap<const Value *, const Instruction *> NextStore;
  for (const Instruction &I : reverse(Block)) {
    const Value *Local = getLoadStorePointerOperand(&I);
    if (!isPromoted(Local))
      continue;
    Register Place = of(*Local);
    if (isa<StoreInst>(I)) {
      NextStore[Local] = &I;
      const Instruction *Stored = I.getPrevNode();
      if (Stored == I.getOperand(0) && Stored->hasOneUse() &&
          !isa<PHINode, AllocaInst>(Stored) &&
          !isPromoted(getLoadStorePointerOperand(Stored)))
        Target.Registers[Stored] = Place;
      continue;
    }
    const Instruction *Overwrite = NextStore.lookup(Local);
    // Metadata may make the loaded value poison, and not the local.
    if (staysInBlock(I) && !M.ValueAttrs.ofMetadata(I).any() &&
        (!Overwrite || all_of(I.users(), [&](const User *Each) {
          return !Overwrite->comesBefore(cast<Instruction>(Each));
        })))
      Target.Registers[&I] = Place;
  }
}

void RegisterFile::assignTemporaries(const BasicBlock &Block) {
  size_t Taken = 0;
  for (const Instruction &I : Block) {
    unsigned Slots = slotsOf(I);
    if (Slots == 0 || Target.Registers.contains(&I))
      continue;
    if (Slots > 1 || !staysInBlock(I)) {
      Target.Registers[&I] = reserve(Slots);
      continue;
    }
    if (Taken == Temporaries.size())
      Temporaries.push_back(reserve(1, SlotUse::Temporary));
    Target.Registers[&I] = Temporaries[Taken++];
  }
}

std::optional<Register> RegisterFile::of(const Use &Operand) {
  const auto *Fixed = dyn_cast<Constant>(Operand);
  if (!Fixed)
    return of(*Operand);
  if (auto Found = Constants.find(Fixed); Found != Constants.end())
    return Found->second;
  std::optional<Lanes> Value = M.Symbols.evaluate(*Fixed, *Operand.getUser());
  if (!Value)
    return std::nullopt;
  // Lower.cpp has one that differs between threads refreshed before each use.
  bool Varies = !isa<ConstantData>(Fixed) && Fixed->isThreadDependent();
  Register Place =
      reserve(slotsOf(*Fixed), Varies ? SlotUse::Variable : SlotUse::Constant);
  if (M.stopped())
    return std::nullopt;
  writeSlots(Target.InitialSlots.data() + slotIndex(Place), *Value);
  // A marked constant has this use as its origin.
  if (none_of(*Value, [](const Scalar &Lane) { return Lane.Marks; }))
    Constants[Fixed] = Place;
  return Place;
}

} // namespace irwhy::exec
