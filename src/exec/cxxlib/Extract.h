// Reading a number or some text from a stream.

#ifndef IRWHY_EXEC_CXXLIB_EXTRACT_H
#define IRWHY_EXEC_CXXLIB_EXTRACT_H

#include <cctype>
#include <cerrno>
#include <cstdlib>
#include <cstring>
#include <istream>
#include <limits>
#include <utility>

namespace irwhy {

/// Moves bytes to \p Text for as long as \p Belongs says so. Returns how many.
template <typename Test>
size_t take(std::istream &Stream, std::string &Text, Test Belongs,
            size_t Most = -1) {
  size_t Count = 0;
  for (; Count != Most; ++Count) {
    int Next = Stream.rdbuf()->sgetc();
    if (Next == EOF)
      Stream.setstate(std::ios_base::eofbit);
    if (Next == EOF || !Belongs(Next))
      break;
    Text += char(Stream.rdbuf()->sbumpc());
  }
  return Count;
}

inline bool takeOneOf(std::istream &Stream, std::string &Text,
                      const char *Set) {
  return take(
      Stream, Text, [&](int Byte) { return Byte && strchr(Set, Byte); }, 1);
}

template <typename T> T parse(const char *Text, char **End, int Base) {
  if constexpr (std::is_floating_point_v<T>)
    return std::is_same_v<T, float>    ? strtof(Text, End)
           : std::is_same_v<T, double> ? strtod(Text, End)
                                       : strtold(Text, End);
  using Limits = std::numeric_limits<T>;
  __int128 Value = Limits::is_signed ? __int128(strtoll(Text, End, Base))
                                     : strtoull(Text, End, Base);
  if (Value >= Limits::min() && Value <= Limits::max())
    return T(Value);
  errno = ERANGE;
  return Value < 0 ? Limits::min() : Limits::max();
}

template <typename T>
std::istream &extractNumber(std::istream &Stream, T &Value) {
  using std::ios_base;
  if (!std::istream::sentry(Stream))
    return Stream;
  int Base = Stream.flags() & ios_base::hex   ? 16
             : Stream.flags() & ios_base::oct ? 8
                                              : 10;
  std::string Text;
  takeOneOf(Stream, Text, "+-");
  if constexpr (std::is_floating_point_v<T>) {
    take(Stream, Text, isdigit);
    if (takeOneOf(Stream, Text, "."))
      take(Stream, Text, isdigit);
    if (!Text.empty() && takeOneOf(Stream, Text, "eE")) {
      takeOneOf(Stream, Text, "+-");
      take(Stream, Text, isdigit);
    }
  } else {
    if (Base == 16 && takeOneOf(Stream, Text, "0"))
      takeOneOf(Stream, Text, "xX");
    take(Stream, Text, [&](int Byte) {
      return Base == 16 ? isxdigit(Byte) : Byte >= '0' && Byte < '0' + Base;
    });
  }

  int Before = std::exchange(errno, 0);
  char *End = nullptr;
  Value = parse<T>(Text.c_str(), &End, Base);
  if (*End)
    Value = 0;
  if (Text.empty() || *End || errno)
    Stream.setstate(ios_base::failbit);
  errno = Before;
  return Stream;
}

} // namespace irwhy

#endif
