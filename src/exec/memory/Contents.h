// The bytes of one object, and the shadows that say what else each byte is.
//
// Every byte has a set of marks. Provenance, undef masks and origins each have
// a shadow, which for a large object is made when the first one is stored.
// In a program with TBAA, each byte also has the tag of the last store to it,
// which every other write clears. Nothing here is checked.

#ifndef IRWHY_EXEC_MEMORY_CONTENTS_H
#define IRWHY_EXEC_MEMORY_CONTENTS_H

#include "exec/Scalar.h"
#include <memory>

namespace irwhy::exec {

namespace jit {
struct Layout;
} // namespace jit

/// Marks that only memory has.
namespace mark {
/// With Undef: never written, so the object itself is the origin.
constexpr MarkSet Fresh = 32;
/// With Undef: only some bits are, and the mask is in a shadow.
constexpr MarkSet Partial = 64;
/// Part of a pointer that was stored whole, at a multiple of its size.
constexpr MarkSet Pointer = 128;

constexpr MarkSet Uninitialized = Undef | Fresh;
/// While recording: part of an address that is no longer stored as a pointer.
constexpr MarkSet StoredAddress = Nondet | Loose;
} // namespace mark

/// The number of a TBAA tag, or zero for none.
using TypeTag = uint16_t;

struct Cell {
  uint8_t Bits = 0;
  MarkSet Marks = 0;
  uint8_t UndefBits = 0;
  OriginId Origin = 0;
};

class Contents {
public:
  /// Sparse contents take memory only for the pages that are written.
  enum class Density : uint8_t { Dense, Sparse };

  Contents();
  Contents(uint64_t Size, MarkSet Initial, Density Kind, unsigned PointerSize,
           bool KeepsTypes = false);
  Contents(Contents &&) noexcept;
  Contents &operator=(Contents &&) noexcept;
  ~Contents();

  uint64_t size() const { return Size; }
  bool isDense() const { return Planes != nullptr; }
  /// The bytes that count against the memory limit.
  uint64_t footprint() const;

  // For dense contents only. pointers() may be null until makePointers().
  uint8_t *bits() const { return Planes.get(); }
  MarkSet *marks() const { return Planes.get() + Size; }
  TypeTag *types() const {
    return reinterpret_cast<TypeTag *>(Planes.get() + (2 * Size));
  }
  Provenance *pointers() const { return Pointers; }
  void makePointers();

  Cell get(uint64_t Offset) const;
  void set(uint64_t Offset, Cell Byte);
  void fill(uint64_t Offset, uint64_t Count, Cell Byte);
  /// Sets bytes that have no marks.
  void write(uint64_t Offset, StringRef Plain);

  /// The provenance of the pointer whose first byte is at \p Offset, if all its
  /// bytes are still there.
  Provenance pointerAt(uint64_t Offset) const;
  /// Marks bytes that were just set as a pointer. One that is not at a multiple
  /// of its size keeps only its address.
  void setPointer(uint64_t Offset, Provenance Object);

  TypeTag typeAt(uint64_t Offset) const;
  /// Tags bytes that were just set.
  void setType(uint64_t Offset, uint64_t Count, TypeTag Tag);

  /// Like memmove. Bytes that were never written get \p FreshOrigin, which is
  /// zero unless recording.
  void copy(uint64_t Offset, const Contents &From, uint64_t FromOffset,
            uint64_t Count, OriginId FreshOrigin);

  /// Makes whole pages of a mapping zero, and drops those that are sparse.
  void reset(uint64_t Offset, uint64_t Count);
  /// Makes every byte what it was at first.
  void clear() {
    *this = {Size, Initial, isDense() ? Density::Dense : Density::Sparse,
             PointerSize, KeepsTypes};
  }
  /// Makes every byte uninitialized.
  void forget() {
    if (isDense())
      std::fill_n(marks(), Size, mark::Uninitialized);
    else
      *this = {Size, mark::Uninitialized, Density::Sparse, PointerSize,
               KeepsTypes};
  }

private:
  friend struct jit::Layout;

  struct Free {
    void operator()(void *Block) const { std::free(Block); }
  };
  /// From calloc, so that the system gives untouched pages for nothing.
  template <typename T> using Plane = std::unique_ptr<T[], Free>;
  struct LazyPlanes;

  LazyPlanes &lazyPlanes();
  Contents &pageFor(uint64_t Offset);
  const Contents *findPage(uint64_t Offset) const;
  void copyPlanes(uint64_t Offset, const Contents &From, uint64_t FromOffset,
                  uint64_t Count, OriginId FreshOrigin);
  bool copyWords(uint64_t Offset, const Contents &From, uint64_t FromOffset,
                 uint64_t Count, OriginId FreshOrigin);
  void copyDetails(uint64_t Offset, const Contents &From, uint64_t FromOffset,
                   uint64_t Count, OriginId FreshOrigin);

  uint64_t Size = 0;
  /// The bits, the marks and the types. A small object's provenance follows
  /// them, where it costs no second cache miss.
  Plane<uint8_t> Planes;
  Provenance *Pointers = nullptr;
  std::unique_ptr<LazyPlanes> Lazy;
  uint8_t PointerSize = 8;
  MarkSet Initial = 0;
  bool KeepsTypes = false;
};

} // namespace irwhy::exec

#endif
