#include "exec/Shape.h"
#include "llvm/IR/DataLayout.h"
#include "llvm/IR/DerivedTypes.h"

using namespace llvm;

namespace irwhy::exec {

static Shape unsupported() {
  Shape Result;
  Result.Supported = false;
  return Result;
}

static void append(Shape &Whole, const Shape &Part, uint64_t Count,
                   uint64_t Offset, uint64_t Stride) {
  if (!Whole.Supported || !Part.Supported ||
      SaturatingMultiplyAdd<uint64_t>(Count, Part.Slots, Whole.Slots) >
          Shape::MaxSlots) {
    Whole = unsupported();
    return;
  }
  for (uint64_t I = 0; Part.Slots && I != Count; ++I) {
    Whole.Leaves.append(Part.Leaves);
    for (auto [Ty, Within] : Part.Pieces)
      Whole.Pieces.push_back({Ty, Offset + (I * Stride) + Within});
    Whole.Slots += Part.Slots;
  }
}

Shape Shapes::compute(Type *Ty) {
  Shape Result;
  if (Ty->isVoidTy() || Ty->isLabelTy() || Ty->isMetadataTy() ||
      Ty->isTokenTy())
    return Result;
  if (!Ty->isSized() || Ty->isScalableTy() || Ty->isTargetExtTy() ||
      Ty->isX86_AMXTy())
    return unsupported();

  if (auto *Struct = dyn_cast<StructType>(Ty)) {
    const StructLayout *Offsets = Layout.getStructLayout(Struct);
    for (auto [Index, Member] : enumerate(Struct->elements()))
      append(Result, of(Member), 1, Offsets->getElementOffset(Index), 0);
    return Result;
  }
  if (auto *Array = dyn_cast<ArrayType>(Ty)) {
    Type *Element = Array->getElementType();
    append(Result, of(Element), Array->getNumElements(), 0,
           Layout.getTypeAllocSize(Element));
    return Result;
  }

  unsigned Width = Layout.getTypeSizeInBits(Ty->getScalarType());
  if (auto *Vector = dyn_cast<FixedVectorType>(Ty)) {
    append(Result, of(Vector->getElementType()), Vector->getNumElements(), 0,
           Width / 8);
    if (Width % 8 != 0)
      Result.Pieces = {{Ty, 0}};
    return Result;
  }
  // All address spaces are taken to be one flat space.
  if (Ty->isPointerTy() &&
      (Width > 64 || Width != Layout.getPointerSizeInBits() ||
       Width != Layout.getIndexTypeSizeInBits(Ty)))
    return unsupported();
  return {.Leaves = {{Ty, Width}},
          .Pieces = {{Ty, 0}},
          .Slots = APInt::getNumWords(Width)};
}

const Shape &Shapes::of(Type *Ty) {
  if (auto Found = Known.find(Ty); Found != Known.end())
    return *Found->second;
  auto Computed = std::make_unique<Shape>(compute(Ty));
  return *(Known[Ty] = std::move(Computed));
}

unsigned Shapes::firstLeaf(Type *Aggregate, ArrayRef<unsigned> Path) {
  unsigned First = 0;
  for (unsigned Index : Path) {
    if (Aggregate->isArrayTy()) {
      Aggregate = Aggregate->getArrayElementType();
      First += Index * of(Aggregate).Leaves.size();
      continue;
    }
    for (Type *Previous : Aggregate->subtypes().take_front(Index))
      First += of(Previous).Leaves.size();
    Aggregate = Aggregate->getStructElementType(Index);
  }
  return First;
}

} // namespace irwhy::exec
