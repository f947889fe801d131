#include "exec/monitor/AllocatedBlocks.h"
#include "exec/Machine.h"
#include "exec/monitor/AttributeMonitor.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Instructions.h"

using namespace llvm;

namespace irwhy::exec {

AllocatedBlocks::AllocatedBlocks(Machine &M) : M(M) {
  // Once passes have inlined the managers, they cannot be told from the rest.
  if (!M.Built.IsOptimized && !M.Built.Alone)
    findManagers(M.Program.module());
}

/// Linking moves the attributes of a declaration to its calls.
static bool isOwnAllocator(const Function &F) {
  return !F.isDeclarationForLinker() &&
         (F.hasFnAttribute(Attribute::AllocSize) ||
          any_of(F.users(), [&](const User *Each) {
            const auto *Call = dyn_cast<CallBase>(Each);
            return Call && Call->getCalledFunction() == &F &&
                   Call->hasFnAttr(Attribute::AllocSize);
          }));
}

/// The global variables and the struct types that \p F names.
static SmallVector<const void *> stateNamedBy(const Function &F) {
  SmallVector<const void *> Named;
  for (const Instruction &I : instructions(F)) {
    if (const auto *GEP = dyn_cast<GetElementPtrInst>(&I);
        GEP && GEP->getSourceElementType()->isStructTy())
      Named.push_back(GEP->getSourceElementType());
    for (const Value *Operand : I.operand_values()) {
      const auto *Global =
          isa<Constant>(Operand)
              ? dyn_cast<GlobalVariable>(getUnderlyingObject(Operand))
              : nullptr;
      if (Global && !Global->isConstant() && !Global->isDeclaration())
        Named.push_back(Global);
    }
  }
  return Named;
}

void AllocatedBlocks::findManagers(const Module &IR) {
  SetVector<const Function *> Allocating;
  Allocating.insert_range(
      make_pointer_range(make_filter_range(IR, isOwnAllocator)));
  if (Allocating.empty())
    return;
  SmallPtrSet<const void *, 16> State;
  for (size_t Next = 0; Next != Allocating.size(); ++Next) {
    const Function &F = *Allocating[Next];
    State.insert_range(stateNamedBy(F));
    for (const Instruction &I : instructions(F))
      if (const auto *Call = dyn_cast<CallBase>(&I))
        if (const Function *Callee = Call->getCalledFunction();
            Callee && !Callee->isDeclaration())
          Allocating.insert(Callee);
  }
  for (const Function &F : IR)
    if (Allocating.contains(&F) ||
        any_of(stateNamedBy(F),
               [&](const void *Each) { return State.contains(Each); }))
      Managers.insert(&F);
}

void AllocatedBlocks::reset() {
  Blocks.clear();
  Allocations = 0;
}

AllocatedBlocks::BlockMap::iterator
AllocatedBlocks::findBefore(BaseId Id, uint64_t Address) {
  auto After = Blocks.upper_bound({Id, Address});
  return After != Blocks.begin() && std::prev(After)->first.first == Id
             ? std::prev(After)
             : Blocks.end();
}

void AllocatedBlocks::enter(MutableArrayRef<Lanes> Arguments) {
  for (Lanes &Argument : Arguments) {
    for (Scalar &Pointer : Argument) {
      BaseId Id = M.Monitor.BasedOn.rootOf(Pointer.Object);
      if (!isBlockBase(Id))
        continue;
      if (auto Own = findBefore(Id, Pointer.low()); Own != Blocks.end())
        Own->second.Site = nullptr;
      if (baseOf(Pointer.Object) == Id)
        Pointer.Object = withoutBase(Pointer.Object);
    }
  }
}

/// Memory that is handed out again may get an id that it has had before. The
/// blocks then become one.
void AllocatedBlocks::insert(BaseId Id, ByteRange Bytes, const CallBase &Site) {
  uint64_t Start = Bytes.Address, End = Start + Bytes.Size;
  for (auto Old = findBefore(Id, End);
       Old != Blocks.end() && Old->second.End >= Bytes.Address;
       Old = findBefore(Id, End)) {
    Start = std::min(Start, Old->first.second);
    End = std::max(End, Old->second.End);
    Blocks.erase(Old);
  }
  bool IsExact = End - Start == Bytes.Size;
  Blocks[{Id, Start}] = {End, IsExact ? &Site : nullptr};
}

void AllocatedBlocks::leave(const CallBase &Call, const Function &Callee,
                            Lanes &Result) {
  constexpr size_t MaxBlocks = 1 << 20;
  Attribute Sized = Call.getAttributes().getFnAttr(Attribute::AllocSize);
  if (!Sized.isValid())
    Sized = Callee.getFnAttribute(Attribute::AllocSize);
  if (!Sized.isValid() || !Call.getType()->isPointerTy() ||
      Call.getFunctionType() != Callee.getFunctionType())
    return;
  // The allocator may have taken it from a larger block, or from a free list.
  Scalar &Pointer = Result.front();
  if (isBlockBase(baseOf(Pointer.Object)))
    Pointer.Object = withoutBase(Pointer.Object);
  if (!(Call.returnDoesNotAlias() || Callee.returnDoesNotAlias()) ||
      baseOf(Pointer.Object) || Blocks.size() >= MaxBlocks)
    return;

  auto Read = [&](unsigned Index) {
    return M.read(Call.getArgOperandUse(Index)).front().Bits.getLimitedValue();
  };
  auto [Each, Count] = Sized.getAllocSizeArgs();
  ByteRange Bytes{Pointer.low(),
                  SaturatingMultiply(Read(Each), Count ? Read(*Count) : 1)};
  // An allocator often aligns its result as an integer. And at the end of the
  // arena, an overrun is one of the arena itself.
  const Object *Arena = M.Objects.at(Bytes.Address);
  if (!Arena || !Arena->holdsData() ||
      (Pointer.Object && Pointer.Object != Arena->Id) ||
      !Arena->holds(Bytes.Address, SaturatingAdd<uint64_t>(Bytes.Size, 1)))
    return;
  BaseId Id = FirstBlockBase + (Allocations++ % (VarArgsBase - FirstBlockBase));
  insert(Id, Bytes, Call);
  Pointer.Object = withBase(Arena->Id, Id);
}

bool AllocatedBlocks::isManagerRunning(const Block &Overrun) const {
  for (const Frame *F = M.Top; F->Caller; F = F->Caller)
    if (isManager(*F->function()) &&
        (F->function() != Overrun.Site->getFunction() ||
         isOwnAllocator(*F->function())))
      return true;
  return false;
}

std::optional<Violation> AllocatedBlocks::admit(const MonitoredAccess &Access) {
  BaseId Id = M.Monitor.BasedOn.rootOf(Access.Through);
  if (!isBlockBase(Id) || Access.Frees)
    return std::nullopt;
  auto [Address, Size] = Access.Bytes;
  auto Before = findBefore(Id, Address);
  if (Before != Blocks.end() && Address + Size <= Before->second.End)
    return std::nullopt;

  // The pointer is taken to be for the nearer block, but one that is just
  // ahead wins even over an old block that ends here.
  constexpr uint64_t MaxHeader = 256;
  bool HasBefore =
      Before != Blocks.end() && Before->first.second >= Access.Target.Base;
  uint64_t Past = HasBefore ? Address + Size - Before->second.End : UINT64_MAX;
  if (auto After = Blocks.upper_bound({Id, Address});
      After != Blocks.end() && After->first.first == Id &&
      Access.Target.holds(After->first.second, 0) &&
      After->first.second - Address <= std::max(Past, MaxHeader)) {
    After->second.Site = nullptr;
    return std::nullopt;
  }
  if (!HasBefore || !Before->second.Site || isManagerRunning(Before->second))
    return std::nullopt;
  uint64_t Start = Before->first.second;
  return Violation{.Kind = Code::OutOfBounds,
                   .Holder = Before->second.Site,
                   .Block = {Start, Before->second.End - Start}};
}

} // namespace irwhy::exec
