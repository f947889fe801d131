// What every codecvt facet does: it reads a code point in one encoding, and
// writes it in another. An encoding has these members:
//
//   read(Next, End)           the code point, Incomplete or Invalid
//   write(Code, Next, End)    false if there is no room
//   readMark(Next, End)       skips a byte order mark, if it is external

#ifndef IRWHY_EXEC_CXXLIB_LOCALE_CONVERT_H
#define IRWHY_EXEC_CXXLIB_LOCALE_CONVERT_H

#include <codecvt>

namespace irwhy {

using Result = std::codecvt_base::result;

constexpr char32_t Incomplete = -2, Invalid = -1, ByteOrderMark = 0xFEFF;
constexpr char32_t MaxUCS2 = 0xFFFF, MaxUnicode = 0x10FFFF;

/// One unit for each code point.
struct Direct {
  static char32_t read(const auto *&Next, const auto *) { return *Next++; }
  template <typename Unit>
  static bool write(char32_t Code, Unit *&Next, Unit *End) {
    if (Next == End)
      return false;
    *Next++ = Unit(Code);
    return true;
  }
  static void readMark(const auto *&, const auto *) {}
};

struct UTF8 {
  static char32_t read(const auto *&Next, const auto *End) {
    constexpr char32_t Least[] = {0, 0x80, 0x800, 0x10000};
    char32_t Code = static_cast<unsigned char>(*Next++);
    if (Code < 0x80)
      return Code;
    if (Code < 0xC2 || Code > 0xF4)
      return Invalid;
    int Following = 1 + (Code >= 0xE0) + (Code >= 0xF0);
    Code &= 0x3F >> Following;
    for (int Count = 0; Count != Following; ++Count) {
      if (Next == End)
        return Incomplete;
      if ((*Next & 0xC0) != 0x80)
        return Invalid;
      Code = (Code << 6) | (*Next++ & 0x3F);
    }
    return Code < Least[Following] ? Invalid : Code;
  }

  template <typename Unit>
  static bool write(char32_t Code, Unit *&Next, Unit *End) {
    constexpr unsigned Leads[] = {0, 0xC0, 0xE0, 0xF0};
    int Following = (Code >= 0x80) + (Code >= 0x800) + (Code > MaxUCS2);
    if (End - Next <= Following)
      return false;
    *Next++ = Unit(Leads[Following] | (Code >> (6 * Following)));
    while (Following--)
      *Next++ = Unit(0x80 | ((Code >> (6 * Following)) & 0x3F));
    return true;
  }

  static void readMark(const char *&Next, const char *End) {
    if (const char *After = Next;
        Next != End && read(After, End) == ByteOrderMark)
      Next = After;
  }
  static void readMark(const char8_t *&, const char8_t *) {}
};

template <typename Internal, typename External> struct Converter {
  unsigned long MaxCode;
  std::codecvt_mode Mode = {};
  Internal Inside = {};
  External Outside = {};

  Result out(const auto *&From, const auto *FromEnd, auto *&To, auto *ToEnd) {
    if ((Mode & std::generate_header) &&
        !Outside.write(ByteOrderMark, To, ToEnd))
      return Result::partial;
    return convert(Inside, From, FromEnd, Outside, To, ToEnd);
  }

  Result in(const auto *&From, const auto *FromEnd, auto *&To, auto *ToEnd) {
    if (Mode & std::consume_header)
      Outside.readMark(From, FromEnd);
    return convert(Outside, From, FromEnd, Inside, To, ToEnd);
  }

  /// How much of the input gives at most \p Most units.
  template <typename Unit, typename Byte>
  int length(const Byte *Start, const Byte *End, size_t Most) {
    std::basic_string<Unit> Unused(std::min<size_t>(Most, End - Start), 0);
    const Byte *From = Start;
    Unit *To = Unused.data();
    in(From, End, To, To + Unused.size());
    return int(From - Start);
  }

private:
  Result convert(auto Source, const auto *&From, const auto *FromEnd,
                 auto Target, auto *&To, auto *ToEnd) const {
    while (From != FromEnd) {
      if (To == ToEnd)
        return Result::partial;
      const auto *After = From;
      char32_t Code = Source.read(After, FromEnd);
      if (Code == Incomplete)
        return Result::partial;
      if (Code > MaxCode)
        return Result::error;
      if (!Target.write(Code, To, ToEnd))
        return Result::partial;
      From = After;
    }
    return Result::ok;
  }
};

} // namespace irwhy

/// \p Width is the bytes in a character, or zero if that varies. The last
/// argument makes the Converter.
#define DEFINE_CODECVT(Facet, Width, MaxLength, ...)                           \
  irwhy::Result Facet::do_out(                                                 \
      state_type &, const intern_type *From, const intern_type *FromEnd,       \
      const intern_type *&FromNext, extern_type *To, extern_type *ToEnd,       \
      extern_type *&ToNext) const {                                            \
    return __VA_ARGS__.out(FromNext = From, FromEnd, ToNext = To, ToEnd);      \
  }                                                                            \
  irwhy::Result Facet::do_in(state_type &, const extern_type *From,            \
                             const extern_type *FromEnd,                       \
                             const extern_type *&FromNext, intern_type *To,    \
                             intern_type *ToEnd, intern_type *&ToNext) const { \
    return __VA_ARGS__.in(FromNext = From, FromEnd, ToNext = To, ToEnd);       \
  }                                                                            \
  irwhy::Result Facet::do_unshift(state_type &, extern_type *To,               \
                                  extern_type *, extern_type *&ToNext) const { \
    ToNext = To;                                                               \
    return noconv;                                                             \
  }                                                                            \
  int Facet::do_length(state_type &, const extern_type *From,                  \
                       const extern_type *End, size_t Most) const {            \
    return __VA_ARGS__.length<intern_type>(From, End, Most);                   \
  }                                                                            \
  int Facet::do_encoding() const noexcept { return Width; }                    \
  int Facet::do_max_length() const noexcept { return MaxLength; }              \
  bool Facet::do_always_noconv() const noexcept {                              \
    return std::is_same_v<intern_type, extern_type>;                           \
  }

#endif
