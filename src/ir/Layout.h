// A module with no data layout and no triple is read in two ways. opt gives it
// LLVM's default layout, and clang, llc and lli give it the host's.

#ifndef IRWHY_IR_LAYOUT_H
#define IRWHY_IR_LAYOUT_H

#include "support/LLVM.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/IR/DataLayout.h"

namespace irwhy {

class TwoLayouts {
public:
  /// Nothing if \p M says which it means.
  static std::optional<TwoLayouts> of(const Module &M);

  const DataLayout &Own;
  const DataLayout Host;

  /// The innermost part of \p Ty whose size or offsets differ, or null.
  Type *findDifference(Type *Ty);
  /// What to write in the module.
  std::string advice() const;

private:
  explicit TwoLayouts(const DataLayout &Own);

  llvm::DenseMap<Type *, Type *> Differences;
};

/// "%pair has 12 bytes, with members at 0, 4".
std::string describeType(Type *Ty, const DataLayout &Layout);

} // namespace irwhy

#endif
