// Variable arguments.
//
// Clang compiles va_arg to code that reads the target's va_list, so ours is laid
// out as the target's is. It says that the registers are used up, which sends
// that code to the arguments on the stack, and there we put them all.

#include "exec/memory/Access.h"
#include "exec/semantics/Semantics.h"

using namespace llvm;

namespace irwhy::exec {
namespace {

struct ListLayout {
  uint64_t Size;
  /// Of the pointer to the next argument on the stack.
  uint64_t CursorOffset;
};

constexpr ListLayout SystemV = {24, 8}, AAPCS64 = {32, 0};

ListLayout layoutOf(Machine &M, const Scalar &List) {
  const Triple &Target = M.Program.module().getTargetTriple();
  bool HasRoom = M.Objects.entry(List.Object).holds(List.low(), SystemV.Size);
  if (M.pointerWidth() == 64 && !Target.isOSWindows()) {
    if (Target.getArch() == Triple::x86_64 ||
        (Target.getArch() == Triple::UnknownArch && HasRoom))
      return SystemV;
    if (Target.isAArch64() && !Target.isOSDarwin())
      return AAPCS64;
  }
  if (Target.isSystemZ() || Target.isPPC32() || M.Layout.isBigEndian())
    M.unsupported("this target's va_list");
  return {M.Layout.getPointerSize(), 0};
}

Type *pointerType(Machine &M) {
  return PointerType::getUnqual(M.Program.module().getContext());
}

Align alignmentOnStack(Machine &M, Type *Ty) {
  return std::max(M.Layout.getABITypeAlign(Ty), Align(M.Layout.getPointerSize()));
}

} // namespace

Provenance packVarArgs(Machine &M, const CallBase &Site, Operands Arguments,
                       unsigned First) {
  SmallVector<uint64_t> Offsets;
  uint64_t End = 0;
  Align Largest(M.Layout.getPointerSize());
  for (unsigned Index = First; Index != Arguments.size(); ++Index) {
    Type *ByValue = Site.getParamByValType(Index);
    Type *Ty = ByValue ? ByValue : Site.getArgOperand(Index)->getType();
    Align Alignment = alignmentOnStack(M, Ty);
    if (ByValue)
      Alignment = std::max(Alignment, Site.getParamAlign(Index).valueOrOne());
    Offsets.push_back(alignTo(End, Alignment));
    End = alignTo(Offsets.back() + M.Layout.getTypeAllocSize(Ty),
                  M.Layout.getPointerSize());
    Largest = std::max(Largest, Alignment);
  }

  Scalar Area =
      M.allocate({Object::Kind::Stack, &Site, End, Largest, mark::Uninitialized});
  for (auto [Index, Offset] : zip(seq<size_t>(First, Arguments.size()), Offsets)) {
    if (Type *ByValue = Site.getParamByValType(Index))
      copyMemory(M, offsetBy(Area, Offset), Arguments[Index].front(),
                 M.Layout.getTypeAllocSize(ByValue), Overlap::Allowed);
    else
      store(M, offsetBy(Area, Offset), Site.getArgOperand(Index)->getType(),
            Arguments[Index]);
  }
  return Area.Object;
}

void startVarArgs(Machine &M, const Scalar &List) {
  ListLayout Layout = layoutOf(M, List);
  fillMemory(M, List, Scalar::integer(8, 0), Layout.Size);
  if (Layout.Size == SystemV.Size) {
    // The offsets just past the saved integer and vector registers.
    constexpr uint64_t IntegersEnd = 48, VectorsEnd = 176;
    store(M, List, Type::getInt64Ty(M.Current->getContext()),
          {Scalar::integer(64, IntegersEnd | (VectorsEnd << 32))});
  }
  store(M, offsetBy(List, Layout.CursorOffset), pointerType(M),
        {M.pointerTo(M.Objects.entry(M.Top->VarArgs))});
}

void copyVarArgs(Machine &M, const Scalar &To, const Scalar &From) {
  copyMemory(M, To, From, layoutOf(M, From).Size, Overlap::Allowed);
}

Lanes nextVarArg(Machine &M, const Scalar &List, Type *Ty) {
  Scalar Field = offsetBy(List, layoutOf(M, List).CursorOffset);
  Scalar Cursor = load(M, Field, pointerType(M)).front();
  Cursor = offsetBy(Cursor, offsetToAlignment(Cursor.low(), alignmentOnStack(M, Ty)));
  store(M, Field, pointerType(M), {offsetBy(Cursor, M.Layout.getTypeAllocSize(Ty))});
  return load(M, Cursor, Ty);
}

} // namespace irwhy::exec
