// A sparse map from the offsets of bytes to what is known of each.
//
// An access touches a few adjacent bytes, and several times over. So the bytes
// are kept in aligned groups, and only the first look at a group is hashed.

#ifndef IRWHY_REFINE_HARNESS_BYTEMAP_H
#define IRWHY_REFINE_HARNESS_BYTEMAP_H

#include "support/LLVM.h"
#include "llvm/ADT/DenseMap.h"
#include <array>
#include <optional>

namespace irwhy::refine {

template <typename T> class ByteMap {
public:
  /// Null if the byte has no entry.
  const T *find(int64_t Offset) const {
    if (!seek(Offset))
      return nullptr;
    const std::optional<T> &Entry = Groups[Last][Offset & Mask];
    return Entry ? &*Entry : nullptr;
  }
  T lookup(int64_t Offset) const {
    const T *Found = find(Offset);
    return Found ? *Found : T();
  }

  /// The entry, and whether it is new. This may move every other.
  std::pair<T &, bool> insert(int64_t Offset) {
    if (!seek(Offset)) {
      LastStart = Offset & ~Mask;
      Last = ByStart[LastStart >> Shift] = Groups.size();
      Groups.emplace_back();
    }
    std::optional<T> &Entry = Groups[Last][Offset & Mask];
    bool IsNew = !Entry;
    return {IsNew ? Entry.emplace() : *Entry, IsNew};
  }
  T &operator[](int64_t Offset) { return insert(Offset).first; }

  /// Sorted ranges that hold each entry, and \p Margin bytes on both sides.
  SmallVector<std::pair<int64_t, int64_t>> ranges(int64_t Margin) const {
    auto Starts = llvm::to_vector(ByStart.keys());
    llvm::sort(Starts);
    SmallVector<std::pair<int64_t, int64_t>> All;
    for (int64_t Group : Starts) {
      int64_t Begin = (Group << Shift) - Margin;
      if (All.empty() || All.back().second < Begin)
        All.emplace_back(Begin, 0);
      All.back().second = ((Group + 1) << Shift) + Margin;
    }
    return All;
  }

private:
  static constexpr int64_t Shift = 3, Mask = (1 << Shift) - 1;

  /// Makes Last the group of \p Offset, if there is one.
  bool seek(int64_t Offset) const {
    if ((Offset & ~Mask) == LastStart)
      return true;
    auto Found = ByStart.find(Offset >> Shift);
    if (Found == ByStart.end())
      return false;
    LastStart = Offset & ~Mask;
    Last = Found->second;
    return true;
  }

  SmallVector<std::array<std::optional<T>, Mask + 1>, 0> Groups;
  llvm::SmallDenseMap<int64_t, unsigned, 8> ByStart;
  /// No group starts at 1.
  mutable int64_t LastStart = 1;
  mutable unsigned Last = 0;
};

} // namespace irwhy::refine

#endif
