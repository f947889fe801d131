#ifndef IRWHY_REFINE_SEARCH_RANDOM_H
#define IRWHY_REFINE_SEARCH_RANDOM_H

#include "refine/harness/Input.h"

namespace irwhy::refine {

/// The same on every host, unlike the standard library's distributions.
class Random {
public:
  explicit Random(uint64_t Seed) : Seed(Seed) {}

  uint64_t next() {
    Count += 2;
    return mix(Seed, Count) ^ (mix(Seed, Count + 1) << 32);
  }
  uint64_t below(uint64_t Bound) { return mix(Seed, Count += 2) % Bound; }
  bool oneIn(uint64_t Odds) { return below(Odds) == 0; }
  template <typename Range> const auto &among(const Range &All) {
    return *std::next(std::begin(All), below(llvm::range_size(All)));
  }
  /// Each is as likely as its member Weight says.
  template <typename Range> const auto &byWeight(const Range &All) {
    uint64_t Left = below(llvm::sum_of(
        llvm::map_range(All, [](const auto &Each) { return Each.Weight; })));
    return *llvm::find_if(All, [&](const auto &Each) {
      return std::exchange(Left, Left - Each.Weight) < Each.Weight;
    });
  }

private:
  uint64_t Seed, Count = 0;
};

} // namespace irwhy::refine

#endif
