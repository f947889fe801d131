// How each type is spread over scalars, registers and memory.

#ifndef IRWHY_EXEC_SHAPE_H
#define IRWHY_EXEC_SHAPE_H

#include "support/LLVM.h"
#include "llvm/ADT/DenseMap.h"
#include <memory>

namespace irwhy::exec {

struct Shape {
  struct Leaf {
    Type *Ty;
    unsigned Width;
  };
  /// A scalar, or a whole vector whose lanes do not fill whole bytes.
  struct Piece {
    Type *Ty;
    uint64_t Offset;
  };

  SmallVector<Leaf, 1> Leaves;
  SmallVector<Piece, 1> Pieces;
  /// A leaf takes one register slot for each 64 bits.
  unsigned Slots = 0;
  /// Unset for scalable vectors, target types and values past MaxSlots.
  bool Supported = true;

  static constexpr unsigned MaxSlots = 1 << 20;
};

class Shapes {
public:
  explicit Shapes(const DataLayout &Layout) : Layout(Layout) {}

  const Shape &of(Type *Ty);

  /// The index of the first leaf of the member at \p Path in \p Aggregate.
  unsigned firstLeaf(Type *Aggregate, ArrayRef<unsigned> Path);

private:
  Shape compute(Type *Ty);

  const DataLayout &Layout;
  llvm::DenseMap<Type *, std::unique_ptr<Shape>> Known;
};

} // namespace irwhy::exec

#endif
