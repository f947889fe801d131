// Allocation: unknown functions with `allockind`, allocations that fail, and
// results that are marked `noalias`.
//
// Passes delete and merge the calls of an unknown allocator like those of
// malloc, so they are modelled, and are not events.

#include "exec/Machine.h"
#include "exec/libc/Library.h"
#include "exec/memory/Access.h"
#include "exec/semantics/Semantics.h"
#include "refine/harness/FunctionHarness.h"

using namespace llvm;
using namespace irwhy::exec;

namespace irwhy::refine {

std::optional<Lanes> FunctionHarness::allocateOrFree(const UnknownCall &Req) {
  const CallBase &Call = Req.Call;
  Attribute Marked = Call.getFnAttr(Attribute::AllocKind);
  if (!Marked.isValid())
    return std::nullopt;
  auto Is = [&](AllocFnKind Kind) {
    return (Marked.getAllocKind() & Kind) != AllocFnKind::Unknown;
  };
  auto Argument = [&](unsigned Index) -> const Scalar & {
    M.settle(Req.Arguments[Index].front(), "an argument of an allocator");
    return Req.Arguments[Index].front();
  };
  std::optional<Scalar> Old;
  uint64_t Alignment = libc::HeapAlignment.value();
  for (unsigned Index : seq(Call.arg_size())) {
    if (Call.paramHasAttr(Index, Attribute::AllocatedPointer) &&
        !Argument(Index).Bits.isZero())
      Old = Argument(Index);
    if (Call.paramHasAttr(Index, Attribute::AllocAlign))
      Alignment = Argument(Index).Bits.getLimitedValue();
  }
  Lanes Result;
  if (!Is(AllocFnKind::Free)) {
    Attribute Sized = Call.getFnAttr(Attribute::AllocSize);
    if (!Sized.isValid() || !isPowerOf2_64(Alignment) ||
        Alignment > UINT16_MAX || !Call.getType()->isPointerTy()) {
      M.unsupported("an allocation of this size or alignment");
      return Result;
    }
    auto [Each, Count] = Sized.getAllocSizeArgs();
    uint64_t Size =
        SaturatingMultiply(Argument(Each).Bits.getLimitedValue(),
                           Count ? Argument(*Count).Bits.getLimitedValue() : 1);
    Result.push_back(
        M.allocate({Object::Kind::Heap, &Call, Size,
                    std::max(Align(Alignment), Call.getRetAlign().valueOrOne()),
                    Is(AllocFnKind::Uninitialized) || Is(AllocFnKind::Realloc)
                        ? mark::Uninitialized
                        : MarkSet(0)}));
    if (const Object *Block =
            Old && !M.stopped() ? findBlockToFree(M, *Old) : nullptr)
      copyMemory(M, Result.front(), *Old, std::min(Size, Block->size()),
                 Overlap::Allowed);
  }
  if (Old && !M.stopped())
    freeBlock(M, *Old);
  if (Result.empty() && !Call.getType()->isVoidTy())
    M.unsupported("a function that frees and has a result");
  return Result;
}

/// It goes by the source's declaration, so that both versions count alike.
static bool mayGiveNull(const Module &Source, StringRef Name) {
  if (is_contained({"malloc", "calloc", "realloc", "aligned_alloc", "memalign",
                    "strdup", "strndup"},
                   Name))
    return true;
  const Function *Declared = Source.getFunction(Name);
  return Declared && Declared->hasFnAttribute(Attribute::AllocKind) &&
         !libc::hasModel(Name);
}

bool FunctionHarness::failsToAllocate(const Function &Callee) {
  if (Callee.isIntrinsic() || !mayGiveNull(Pair.Src.module(), Callee.getName()))
    return false;
  if (++ThisRun.Allocations == 1 && Memory.isDiscovering())
    Env->FailingAllocation = drawRareEvent(key::FailingAllocation, /*Width=*/3);
  bool Fails =
      ThisRun.Allocations ==
      (SrcRecord ? Env->FailingAllocation
                 : Env->FailingInSource.value_or(Env->FailingAllocation));
  ThisRun.FailedToAllocate |= Fails;
  return Fails;
}

/// A `noalias` result is an object that the caller can reach in no other way.
/// The target has done just as the source did, so the source's record tells.
void FunctionHarness::checkNoAliasResult() {
  if (!Root->returnDoesNotAlias() || SrcRecord->HasNoAliasResult ||
      !M.checks(Code::BrokenNoAlias))
    return;
  const Snapshot &Last = SrcRecord->Last;
  const ObservedValue &Result = Last.Values.front();
  if (Result.Value.Marks || Result.Value.Bits.isZero())
    return;
  auto IsShared = [&](Key Id) {
    std::optional<unsigned> Index = Memory.find(Id);
    return Index && !Memory.regionAt(*Index).IsPrivate;
  };
  bool IsOld =
      isa_and_present<GlobalValue>(Result.Site) ||
      any_of(Memory.all().drop_front(), [&](const Regions::Live &Each) {
        return M.Objects.windowOf(Each.Id) &&
               Each.Id == withoutBase(Result.Value.Object) &&
               IsShared(Each.Region);
      });
  auto IsResult = [&](const Scalar &Pointer) {
    return withoutBase(Pointer.Object) == withoutBase(Result.Value.Object);
  };
  bool IsKept =
      Result.Value.Object && any_of(Last.Views, [&](const ObjectView &Each) {
        return (Each.Region ? IsShared(Each.Region)
                            : isa<GlobalValue>(Each.Site)) &&
               (any_of(make_second_range(Each.RegionPointers), IsResult) ||
                any_of(make_second_range(Each.Pointers),
                       [&](const ObservedValue &Held) {
                         return IsResult(Held.Value);
                       }));
      });
  if (IsOld || IsKept)
    ThisRun.Mismatch = {
        Refinement::Fails, Difference::Kind::Result,
        std::string("marks its result `noalias`, but ") +
            (IsOld ? "returns a pointer to memory that was there before"
                   : "also leaves that pointer in memory")};
}

} // namespace irwhy::refine
