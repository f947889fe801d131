// Reading a number or some text from a stream.

#ifndef IRWHY_EXEC_CXXLIB_EXTRACT_H
#define IRWHY_EXEC_CXXLIB_EXTRACT_H

#include <cctype>
#include <cerrno>
#include <cmath>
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

/// Sets errno, and gives the nearest value, only where the magnitude is too
/// large.
template <typename T> T parse(const char *Text, char **End, int Base) {
  using Limits = std::numeric_limits<T>;
  bool IsNegative = *Text == '-';
  T Nearest =
      IsNegative && Limits::is_signed ? Limits::lowest() : Limits::max();
  if constexpr (std::is_floating_point_v<T>) {
    T Value = std::is_same_v<T, float>    ? strtof(Text, End)
              : std::is_same_v<T, double> ? strtod(Text, End)
                                          : strtold(Text, End);
    errno = std::isinf(Value) ? ERANGE : 0;
    return errno ? Nearest : Value;
  } else {
    unsigned long long Magnitude = strtoull(Text + IsNegative, End, Base);
    if (Magnitude > static_cast<unsigned long long>(Limits::max()) +
                        (IsNegative && Limits::is_signed))
      errno = ERANGE;
    return errno ? Nearest : T(IsNegative ? -Magnitude : Magnitude);
  }
}

template <typename T>
std::istream &extractNumber(std::istream &Stream, T &Value) {
  using std::ios_base;
  if (!std::istream::sentry(Stream))
    return Stream;
  int Radix = Stream.flags() & ios_base::basefield;
  int Base = Radix == ios_base::hex ? 16 : Radix == ios_base::oct ? 8 : 10;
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
    if ((Base == 16 || !Radix) && takeOneOf(Stream, Text, "0"))
      Base = takeOneOf(Stream, Text, "xX") || Radix ? 16 : 8;
    take(Stream, Text, [&](int Byte) {
      return Base == 16 ? isxdigit(Byte) : Byte >= '0' && Byte < '0' + Base;
    });
  }

  int Before = std::exchange(errno, 0);
  char *End = nullptr;
  Value = parse<T>(Text.c_str(), &End, Base);
  if (*End)
    Value = 0;
  if (End == Text.c_str() + (Text[0] == '-' && std::is_integral_v<T>) || *End ||
      errno)
    Stream.setstate(ios_base::failbit);
  errno = Before;
  return Stream;
}

} // namespace irwhy

#endif
