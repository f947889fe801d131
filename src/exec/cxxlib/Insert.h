// Writing a number to a stream, through printf.

#ifndef IRWHY_EXEC_CXXLIB_INSERT_H
#define IRWHY_EXEC_CXXLIB_INSERT_H

#include <cstdio>
#include <cstring>
#include <ostream>

namespace irwhy {

inline bool has(const std::ios_base &Stream, std::ios_base::fmtflags Flag) {
  return (Stream.flags() & Flag) != 0;
}

template <typename... Ts>
std::string print(const std::string &Format, Ts... Values) {
  std::string Text(snprintf(nullptr, 0, Format.c_str(), Values...), '\0');
  snprintf(Text.data(), Text.size() + 1, Format.c_str(), Values...);
  return Text;
}

template <typename T> std::string format(const std::ios_base &Stream, T Value) {
  using std::ios_base;
  std::string Format = has(Stream, ios_base::showpos) ? "%+" : "%";
  auto Cased = [&](char Kind) {
    return char(has(Stream, ios_base::uppercase) ? Kind - 'a' + 'A' : Kind);
  };
  if constexpr (std::is_floating_point_v<T>) {
    bool Fixed = has(Stream, ios_base::fixed),
         Scientific = has(Stream, ios_base::scientific);
    Format += has(Stream, ios_base::showpoint) ? "#.*" : ".*";
    Format += std::is_same_v<T, double> ? "" : "L";
    Format +=
        Fixed ? (Scientific ? Cased('a') : 'f') : Cased(Scientific ? 'e' : 'g');
    return print(Format, Fixed && Scientific ? -1 : int(Stream.precision()),
                 Value);
  } else if constexpr (std::is_pointer_v<T>) {
    return Value ? print("%p", Value) : "0";
  } else {
    if (std::is_same_v<T, bool> && has(Stream, ios_base::boolalpha))
      return Value ? "true" : "false";
    Format += has(Stream, ios_base::showbase) ? "#ll" : "ll";
    Format += has(Stream, ios_base::hex)                       ? Cased('x')
              : has(Stream, ios_base::oct)                     ? 'o'
              : std::is_signed_v<T> || std::is_same_v<T, bool> ? 'd'
                                                               : 'u';
    return print(Format, static_cast<long long>(Value));
  }
}

inline std::ostream &insertNumber(std::ostream &Stream, std::string Text) {
  if (has(Stream, std::ios_base::internal) &&
      Stream.width() > std::streamsize(Text.size()))
    Text.insert(Text.find_first_of("xX") == 1 ? 2 : strspn(Text.c_str(), "+-"),
                Stream.width() - Text.size(), Stream.fill());
  return Stream << Text;
}

} // namespace irwhy

#endif
