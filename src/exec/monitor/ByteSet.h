#ifndef IRWHY_EXEC_MONITOR_BYTESET_H
#define IRWHY_EXEC_MONITOR_BYTESET_H

#include "support/LLVM.h"
#include "llvm/ADT/DenseMap.h"
#include <optional>

namespace irwhy::exec {

struct ByteRange {
  uint64_t Address;
  uint64_t Size;

  bool contains(uint64_t Byte) const { return Byte - Address < Size; }
  bool overlaps(ByteRange Other) const {
    return Size && Other.Size &&
           (contains(Other.Address) || Other.contains(Address));
  }
};

/// A set of addresses, with a bit for each.
class ByteSet {
public:
  void insert(ByteRange Range) {
    findChunk(Range, [&](uint64_t Chunk, uint64_t Mask) {
      Chunks[Chunk] |= Mask;
      return 0;
    });
  }

  std::optional<uint64_t> firstPresent(ByteRange Range) const {
    if (Chunks.empty())
      return std::nullopt;
    return findChunk(Range, [&](uint64_t Chunk, uint64_t Mask) {
      return Chunks.lookup(Chunk) & Mask;
    });
  }

  /// The lowest address in the set.
  std::optional<uint64_t> first() const {
    std::optional<uint64_t> Lowest;
    for (auto [Chunk, Mask] : Chunks)
      Lowest = std::min(Lowest.value_or(UINT64_MAX),
                        (Chunk * ChunkSize) + llvm::countr_zero(Mask));
    return Lowest;
  }

  bool containsAll(ByteRange Range) const {
    return !findChunk(Range, [&](uint64_t Chunk, uint64_t Mask) {
      return ~Chunks.lookup(Chunk) & Mask;
    });
  }

  /// Roughly, the bytes that it takes.
  size_t weight() const { return 32 * Chunks.size(); }

  void forEach(function_ref<void(uint64_t Address)> Visit) const {
    for (auto [Chunk, Mask] : Chunks)
      for (; Mask; Mask &= Mask - 1)
        Visit((Chunk * ChunkSize) + llvm::countr_zero(Mask));
  }

private:
  static constexpr uint64_t ChunkSize = 64;

  /// The address of the first bit that \p Select returns for a chunk.
  static std::optional<uint64_t> findChunk(ByteRange Range, auto Select) {
    for (auto [Address, Left] = Range; Left != 0;) {
      uint64_t Start = Address % ChunkSize;
      uint64_t Count = std::min(Left, ChunkSize - Start);
      if (uint64_t Found =
              Select(Address / ChunkSize,
                     llvm::maskTrailingOnes<uint64_t>(Count) << Start))
        return Address - Start + llvm::countr_zero(Found);
      Address += Count;
      Left -= Count;
    }
    return std::nullopt;
  }

  llvm::SmallDenseMap<uint64_t, uint64_t, 4> Chunks;
};

} // namespace irwhy::exec

#endif
