// std::string, whose members its header defines but tells no user to compile.

#include <cstring>
#include <string>

namespace std {

template class allocator<char>;
template class basic_string<char>;
template string operator+(const string &, const string &);
template string operator+(const char *, const string &);
template string operator+(char, const string &);
template void string::_M_construct(char *, char *, forward_iterator_tag);
template void string::_M_construct(const char *, const char *,
                                   forward_iterator_tag);

/// MurmurHash64A, as in libstdc++, so that hash tables keep their native order.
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

} // namespace std
