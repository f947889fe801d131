// How addresses are shared out when a function runs alone. From the bottom:
// one object for all the memory that integers and constants may point to, the
// windows that its caller's objects lie in, and then its own objects.
//
// So the source and the target see their caller's memory at the same addresses,
// whatever else each allocates.

#ifndef IRWHY_EXEC_MEMORY_WINDOWS_H
#define IRWHY_EXEC_MEMORY_WINDOWS_H

#include "llvm/Support/Alignment.h"
#include <algorithm>
#include <cstdint>

namespace irwhy::exec {

/// Only `null_pointer_is_valid` code has memory this close to null.
constexpr int64_t NullPageSize = 4096;

/// Between objects, so that a small overrun reaches no other.
constexpr uint64_t Gap = 32;

/// The first address from \p Start on that is no more aligned than it has to
/// be.
inline uint64_t skewedAddress(uint64_t Start, llvm::Align Alignment) {
  return llvm::alignTo(Start, 2 * Alignment.value()) + Alignment.value();
}

class Windows {
public:
  /// The one for numbered addresses.
  static constexpr unsigned Absolute = 0;
  static constexpr unsigned MinPointerWidth = 16;

  explicit Windows(unsigned PointerWidth)
      : Quarter(uint64_t(1) << (std::min(PointerWidth, AddressBits) - 2)),
        Others(PointerWidth < 32 ? 16 : 128) {}

  unsigned count() const { return Others + 1; }
  uint64_t size(unsigned Index) const {
    return (Index == Absolute ? 2 * Quarter : stride()) - 1;
  }
  uint64_t base(unsigned Index) const {
    return Index == Absolute ? 0 : (2 * Quarter) + ((Index - 1) * stride());
  }
  uint64_t middle(unsigned Index) const { return base(Index) + (stride() / 2); }
  /// Where the function's own objects start, and where they must end.
  uint64_t end() const { return 3 * Quarter; }
  uint64_t top() const { return (4 * Quarter) - 1; }

private:
  /// A Linux process has these addresses free, so machine code can be given the
  /// same ones.
  static constexpr unsigned AddressBits = 46;

  uint64_t stride() const { return Quarter / Others; }

  uint64_t Quarter;
  unsigned Others;
};

} // namespace irwhy::exec

#endif
