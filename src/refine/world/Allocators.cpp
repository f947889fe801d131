// Unknown functions that are marked as allocators. Passes delete and merge
// their calls like those of malloc, so they are modelled, and are not events.

#include "exec/memory/Access.h"
#include "exec/semantics/Semantics.h"
#include "refine/world/Stage.h"

using namespace llvm;
using namespace irwhy::exec;

namespace irwhy::refine {

std::optional<Lanes> Stage::allocateOrFree(const Request &Asked) {
  const CallBase &Call = Asked.Call;
  Attribute Marked = Call.getFnAttr(Attribute::AllocKind);
  if (!Marked.isValid())
    return std::nullopt;
  auto Is = [&](AllocFnKind Kind) {
    return (Marked.getAllocKind() & Kind) != AllocFnKind::Unknown;
  };
  auto Argument = [&](unsigned Index) -> const Scalar & {
    M.settle(Asked.Arguments[Index].front(), "an argument of an allocator");
    return Asked.Arguments[Index].front();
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

} // namespace irwhy::refine
