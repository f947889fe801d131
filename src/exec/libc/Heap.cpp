// malloc and its relatives.

#include "exec/libc/Model.h"
#include "llvm/IR/InstrTypes.h"

using namespace llvm;

namespace irwhy::exec::libc {

bool isTooLargeToAllocate(const Call &C, uint64_t Size) {
  return Size >= uint64_t(1) << std::min(47U, C.M.pointerWidth() - 1);
}

static Scalar allocate(const Call &C, uint64_t Size, MarkSet Initial,
                       uint64_t Alignment = 1) {
  if (isTooLargeToAllocate(C, Size) || !isPowerOf2_64(Alignment) ||
      Alignment > Value::MaximumAlignment) {
    C.fail(isPowerOf2_64(Alignment) ? ENOMEM : EINVAL);
    Scalar Failure = C.null();
    C.M.makeNondet(Failure, "whether an allocation fails");
    return Failure;
  }
  return C.allocateBlock(Size, Initial, Align(Alignment));
}

Scalar releaseBlock(const Call &C) {
  if (!C[0].Bits.isZero())
    freeBlock(C.M, C[0]);
  return number(0);
}

static Scalar reallocate(const Call &C) {
  uint64_t Size =
      SaturatingMultiply(C.size(1), C.Fixed.size() > 2 ? C.size(2) : 1);
  if (C.Fixed.size() > 2 && C.replacement("realloc"))
    C.M.unsupported("reallocarray in a program that replaces realloc");
  if (!C.isNull(0) && Size == 0) {
    releaseBlock(C);
    Scalar Nothing = C.null();
    C.M.makeNondet(Nothing, "whether realloc to no bytes gives null");
    return Nothing;
  }
  const Object *Old = C[0].Bits.isZero() ? nullptr : findBlockToFree(C.M, C[0]);
  uint64_t CopySize = Old ? std::min(Old->size(), Size) : 0;
  Scalar New = allocate(C, Size, mark::Uninitialized);
  if (Old && !New.Bits.isZero()) {
    copyMemory(C.M, New, C[0], CopySize, Overlap::Allowed);
    releaseBlock(C);
  }
  return New;
}

static Scalar duplicate(const Call &C, uint64_t MaxSize) {
  std::string Text = C.stringAt(C[0], MaxSize);
  Scalar Copy = allocate(C, Text.size() + 1, 0);
  C.putString(Copy, Text);
  return Copy;
}

static Scalar allocateAligned(const Call &C) {
  return allocate(C, C.size(1), mark::Uninitialized, C.size(0));
}

/// glibc's memalign rounds the alignment up to a power of two.
static Scalar allocateRoundingUp(const Call &C) {
  return allocate(C, C.size(1), mark::Uninitialized,
                  PowerOf2Ceil(std::max<uint64_t>(C.size(0), 1)));
}

static Scalar allocateInto(const Call &C) {
  if (!isPowerOf2_64(C.size(1)) || C.size(1) < C.M.Layout.getPointerSize())
    return number(EINVAL);
  Scalar Block = allocate(C, C.size(2), mark::Uninitialized, C.size(1));
  // A pass may delete an allocation that would fail.
  if (Block.Bits.isZero())
    return C.M.derive(APInt(32, ENOMEM), {&Block});
  C.putPointer(C[0], Block);
  return number(0);
}

/// Only what was asked for is usable.
static Scalar usableSize(const Call &C) {
  const Object *Block = C.isNull(0) ? nullptr : findBlockToFree(C.M, C[0]);
  Scalar Size = number(Block ? int64_t(Block->size()) : 0);
  C.M.makeNondet(Size, "how much of a block is usable");
  return Size;
}

ArrayRef<Model> heapModels() {
  static constexpr Model Table[] = {
      {"malloc", "p:z",
       [](const Call &C) {
         return allocate(C, C.size(0), mark::Uninitialized);
       }},
      {"calloc", "p:zz",
       [](const Call &C) {
         return allocate(C, SaturatingMultiply(C.size(0), C.size(1)), 0);
       }},
      {"realloc", "p:pz", reallocate},
      {"reallocarray", "p:pzz", reallocate},
      {"malloc_usable_size", "z:p", usableSize},
      {"valloc", "p:z",
       [](const Call &C) {
         return allocate(C, C.size(0), mark::Uninitialized, 4096);
       }},
      {"free", "v:p", releaseBlock},
      {"aligned_alloc", "p:zz", allocateAligned},
      {"memalign", "p:zz", allocateRoundingUp},
      {"posix_memalign", "i:pzz", allocateInto},
      {"strdup", "p:p", [](const Call &C) { return duplicate(C, UINT64_MAX); }},
      {"strndup", "p:pz",
       [](const Call &C) { return duplicate(C, C.size(1)); }},
  };
  return Table;
}

} // namespace irwhy::exec::libc
