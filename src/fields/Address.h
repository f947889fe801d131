// Decomposes a pointer into a base, a constant offset and multiples of strides.
// For `struct { int n; long a[8]; } *p`, `&p->a[i]` is `p`, plus 8, plus any
// multiple of 8. Where the base is a phi or the like, a MergePoint lists the
// values that it may be.

#ifndef IRWHY_FIELDS_ADDRESS_H
#define IRWHY_FIELDS_ADDRESS_H

#include "support/LLVM.h"
#include "llvm/ADT/DenseMap.h"
#include <optional>

namespace irwhy::fields {

/// Offsets are cut to this, so that no sum of them overflows.
constexpr int64_t MaxOffset = int64_t(1) << 48;

/// A constant, plus any multiple of each stride.
struct Offset {
  int64_t Bytes = 0;
  SmallVector<uint64_t, 2> Strides = {};

  Offset &operator+=(const Offset &Other);
  friend Offset operator+(Offset A, const Offset &B) { return A += B; }
};

struct Address {
  const Value *Base;
  Offset From = {};
};

/// One incoming value of a merge point, and the instruction where it flows in.
struct Origin {
  Address Is;
  const Instruction *At;
};

/// A value that is one of several others.
struct MergePoint {
  /// The same for all loads of one variable.
  const Value *Identity = nullptr;
  SmallVector<Origin, 2> Origins = {};
  /// Whether the list ignores control flow, so that some of the origins may
  /// never reach this use.
  bool IsFlowInsensitive = false;
};

/// A number that divides \p Integer.
uint64_t knownFactor(const Value &Integer);

class Addresses {
public:
  explicit Addresses(const DataLayout &DL) : DL(DL) {}

  /// Strips constant offsets and casts.
  Address strip(const Value &Pointer);
  /// If \p Base is a GEP with a variable index, strips that GEP.
  std::optional<Address> stripIndex(const Value &Base) const;

  /// For a phi, a select, a local variable, an argument of a function whose
  /// callers are all known, or the result of a call. Otherwise it is empty.
  const MergePoint &mergePointOf(const Value &Base);
  /// How far each iteration moves \p Base, for the loops through its merge
  /// point.
  Offset stridesOf(const Value &Base);

private:
  std::optional<Address> stripOnce(const Value &Pointer) const;
  MergePoint findMergePoint(const Value &Base) const;

  const DataLayout &DL;
  llvm::DenseMap<const Value *, std::pair<const Value *, int64_t>> Stripped;
  llvm::DenseMap<const Value *, std::unique_ptr<MergePoint>> MergePoints;
  llvm::DenseMap<const Value *, Offset> Loops;
};

} // namespace irwhy::fields

#endif
