#include "fields/Usage.h"

using namespace llvm;

namespace irwhy::fields {

Counts &Counts::operator+=(const Counts &Other) {
  for (auto Each : {&Counts::Loads, &Counts::Stores, &Counts::AmbiguousLoads,
                    &Counts::AmbiguousStores, &Counts::Addresses})
    this->*Each = SaturatingAdd(this->*Each, Other.*Each);
  return *this;
}

void Counts::makeAmbiguous() {
  AmbiguousLoads = SaturatingAdd(AmbiguousLoads, std::exchange(Loads, 0));
  AmbiguousStores = SaturatingAdd(AmbiguousStores, std::exchange(Stores, 0));
}

uint64_t StructUsage::total() const {
  Counts Sum;
  for (const MemberUsage &Each : Members)
    Sum += Each;
  return Sum.possible();
}

SmallVector<Outcome> Usage::reasons() const {
  SmallVector<Outcome> Reasons;
  for (auto [Index, Each] : enumerate(Accesses))
    if (Outcome(Index) > Outcome::Other && Each.certain())
      Reasons.push_back(Outcome(Index));
  return Reasons;
}

uint64_t Usage::unattributed() const {
  uint64_t Sum = 0;
  for (Outcome Why : reasons())
    Sum = SaturatingAdd(Sum, count(Why));
  return Sum;
}

double Usage::attributedShare() const {
  auto Known = double(count(Outcome::Member));
  return unattributed() ? Known / (Known + double(unattributed())) : 1;
}

} // namespace irwhy::fields
