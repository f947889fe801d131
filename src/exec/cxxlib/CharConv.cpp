// std::to_chars and std::from_chars for floats.

#include "exec/cxxlib/Host.h"
#include <cctype>
#include <charconv>
#include <cstdlib>
#include <cstring>
#include <string>
#include <utility>

using std::chars_format;

namespace {

std::to_chars_result finish(char *First, char *Last, size_t Length) {
  if (Length > size_t(Last - First))
    return {Last, std::errc::value_too_large};
  return {First + Length, {}};
}

/// Finds the longest prefix that is a float. It reads no further than it must.
struct Scanner {
  const char *Next, *End;

  bool take(const char *Word) {
    const char *After = Next;
    for (; *Word; ++Word, ++After)
      if (After == End || tolower(static_cast<unsigned char>(*After)) != *Word)
        return false;
    Next = After;
    return true;
  }

  bool takeWhile(int (*Belongs)(int)) {
    const char *Start = Next;
    while (Next != End && Belongs(static_cast<unsigned char>(*Next)))
      ++Next;
    return Next != Start;
  }

  /// Takes all that \p Step takes if it succeeds, and else nothing.
  bool attempt(auto Step) {
    const char *Start = Next;
    if (!Step())
      Next = Start;
    return Next != Start;
  }

  bool takeSpecial() {
    if (!take("nan"))
      return take("infinity") || take("inf");
    attempt([&] {
      if (!take("("))
        return false;
      takeWhile([](int Byte) -> int { return isalnum(Byte) || Byte == '_'; });
      return take(")");
    });
    return true;
  }

  bool takeFinite(chars_format Format) {
    bool IsHex = Format == chars_format::hex;
    bool HasDigits = takeWhile(IsHex ? isxdigit : isdigit);
    HasDigits |= take(".") && takeWhile(IsHex ? isxdigit : isdigit);
    if (!HasDigits || Format == chars_format::fixed)
      return HasDigits;
    bool HasExponent = attempt([&] {
      if (!take(IsHex ? "p" : "e"))
        return false;
      if (!take("-"))
        take("+");
      return takeWhile(isdigit);
    });
    return HasExponent || Format != chars_format::scientific;
  }
};

template <typename T>
std::from_chars_result parse(T (*Convert)(const char *, char **),
                             const char *First, const char *Last, T &Value,
                             chars_format Format) {
  Scanner Input{First, Last};
  bool IsNegative = Input.take("-"), IsSpecial = Input.takeSpecial();
  if (!IsSpecial && !Input.takeFinite(Format))
    return {First, std::errc::invalid_argument};
  std::string Text(First, Input.Next);
  if (!IsSpecial && Format == chars_format::hex)
    Text.insert(IsNegative, "0x");

  int Before = std::exchange(errno, 0);
  T Parsed = Convert(Text.c_str(), nullptr);
  // A denormal is in range.
  if (std::exchange(errno, Before) == ERANGE &&
      (Parsed == 0 || __builtin_isinf(Parsed)))
    return {Input.Next, std::errc::result_out_of_range};
  Value = Parsed;
  return {Input.Next, {}};
}

} // namespace

namespace std {

#define DEFINE_CONVERSIONS(T, Print, Convert)                                  \
  to_chars_result to_chars(char *First, char *Last, T Value) noexcept {        \
    return to_chars(First, Last, Value, chars_format{});                       \
  }                                                                            \
  to_chars_result to_chars(char *First, char *Last, T Value,                   \
                           chars_format Format) noexcept {                     \
    return finish(First, Last,                                                 \
                  Print(First, Last - First, Value, int(Format), -1));         \
  }                                                                            \
  to_chars_result to_chars(char *First, char *Last, T Value,                   \
                           chars_format Format, int Precision) noexcept {      \
    if (Precision < 0 && Format != chars_format::hex)                          \
      Precision = 6;                                                           \
    return finish(First, Last,                                                 \
                  Print(First, Last - First, Value, int(Format), Precision));  \
  }                                                                            \
  from_chars_result from_chars(const char *First, const char *Last, T &Value,  \
                               chars_format Format) noexcept {                 \
    return parse(Convert, First, Last, Value, Format);                         \
  }

DEFINE_CONVERSIONS(float, __irwhy_to_charsf, strtof)
DEFINE_CONVERSIONS(double, __irwhy_to_chars, strtod)
DEFINE_CONVERSIONS(long double, __irwhy_to_charsl, strtold)

} // namespace std
