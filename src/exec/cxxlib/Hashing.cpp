// Hashes and the growth of hash tables. Both are as in libstdc++, so that an
// unordered_map iterates in its native order.

#include "exec/cxxlib/Host.h"
#include <cstring>
#include <unordered_map>

namespace std {

/// MurmurHash64A.
size_t _Hash_bytes(const void *Data, size_t Length, size_t Seed) {
  constexpr unsigned long long Multiplier = 0xC6A4A7935BD1E995;
  auto Mix = [](unsigned long long Word) { return Word ^ (Word >> 47); };
  const auto *Next = static_cast<const char *>(Data);
  unsigned long long Hash = Seed ^ (Length * Multiplier);
  for (size_t Left = Length; Left != 0;) {
    unsigned long long Word = 0;
    size_t Taken = Left < sizeof(Word) ? Left : sizeof(Word);
    memcpy(&Word, Next, Taken);
    if (Taken == sizeof(Word))
      Word = Mix(Word * Multiplier) * Multiplier;
    Hash = (Hash ^ Word) * Multiplier;
    Next += Taken;
    Left -= Taken;
  }
  return Mix(Mix(Hash) * Multiplier);
}

namespace __detail {

size_t _Prime_rehash_policy::_M_next_bkt(size_t Least) const {
  if (Least == 0)
    return 1;
  size_t Count = __irwhy_bucket_count(Least);
  _M_next_resize = size_t(double(Count) * _M_max_load_factor);
  return Count;
}

pair<bool, size_t> _Prime_rehash_policy::_M_need_rehash(size_t Buckets,
                                                        size_t Held,
                                                        size_t Added) const {
  constexpr size_t FirstCapacity = 11;
  if (Held + Added <= _M_next_resize)
    return {false, 0};
  double Needed =
      double(max(Held + Added, _M_next_resize ? 0 : FirstCapacity)) /
      _M_max_load_factor;
  if (Needed >= double(Buckets))
    return {true,
            _M_next_bkt(max(size_t(Needed) + 1, Buckets * _S_growth_factor))};
  _M_next_resize = size_t(double(Buckets) * _M_max_load_factor);
  return {false, 0};
}

} // namespace __detail
} // namespace std
