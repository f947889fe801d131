// The codecvt facets for UTF-8, UTF-16 and UTF-32.

#include "exec/cxxlib/locale/Classic.h"
#include "exec/cxxlib/locale/Convert.h"

using namespace irwhy;

namespace {

constexpr char32_t HighSurrogates = 0xD800, LowSurrogates = 0xDC00;

bool isIn(char32_t Surrogates, char32_t Code) {
  return (Code & ~0x3FFU) == Surrogates;
}

struct UTF16 {
  static char32_t read(const auto *&Next, const auto *End) {
    char32_t First = *Next++;
    if (!isIn(HighSurrogates, First))
      return isIn(LowSurrogates, First) ? Invalid : First;
    if (Next == End)
      return Incomplete;
    char32_t Second = *Next++;
    if (!isIn(LowSurrogates, Second))
      return Invalid;
    return MaxUCS2 + 1 + ((First - HighSurrogates) << 10) +
           (Second - LowSurrogates);
  }

  template <typename Unit>
  static bool write(char32_t Code, Unit *&Next, Unit *End) {
    if (Code <= MaxUCS2)
      return Direct::write(Code, Next, End);
    if (End - Next < 2)
      return false;
    Code -= MaxUCS2 + 1;
    *Next++ = Unit(HighSurrogates + (Code >> 10));
    *Next++ = Unit(LowSurrogates + (Code & 0x3FF));
    return true;
  }
};

struct UTF16Bytes {
  bool IsLittleEndian;

  char32_t read(const char *&Next, const char *End) const {
    char16_t Units[2];
    size_t Count = std::min<size_t>((End - Next) / 2, 2);
    if (Count == 0)
      return Incomplete;
    for (size_t Index = 0; Index != Count; ++Index)
      Units[Index] = unitAt(Next + (2 * Index));
    const char16_t *After = Units;
    char32_t Code = UTF16::read(After, Units + Count);
    Next += 2 * (After - Units);
    return Code;
  }

  bool write(char32_t Code, char *&Next, const char *End) const {
    char16_t Units[2], *After = Units;
    UTF16::write(Code, After, Units + 2);
    if (End - Next < 2 * (After - Units))
      return false;
    for (const char16_t *Unit = Units; Unit != After; ++Unit, Next += 2) {
      Next[IsLittleEndian] = char(*Unit >> 8);
      Next[!IsLittleEndian] = char(*Unit);
    }
    return true;
  }

  void readMark(const char *&Next, const char *End) {
    if (End - Next < 2)
      return;
    IsLittleEndian ^= unitAt(Next) == __builtin_bswap16(ByteOrderMark);
    if (unitAt(Next) == ByteOrderMark)
      Next += 2;
  }

  char16_t unitAt(const char *Bytes) const {
    return (static_cast<unsigned char>(Bytes[IsLittleEndian]) << 8) |
           static_cast<unsigned char>(Bytes[!IsLittleEndian]);
  }
};

/// The greatest code point that fits in one \p Unit, up to \p Asked.
template <typename Unit> unsigned long limitFor(unsigned long Asked) {
  return std::min<unsigned long>(Asked,
                                 sizeof(Unit) == 2 ? MaxUCS2 : MaxUnicode);
}

} // namespace

namespace std {

#define DEFINE_STANDARD(Facet, Unit, Byte, Encoding)                           \
  using Facet = codecvt<Unit, Byte, mbstate_t>;                                \
  locale::id Facet::id;                                                        \
  Facet::~codecvt() = default;                                                 \
  DEFINE_CODECVT(Facet, 0, 4, Converter<Encoding, UTF8>{MaxUnicode})           \
  static const Classic<Facet> Classic##Facet(locale::ctype)

DEFINE_STANDARD(Char16ToChar, char16_t, char, UTF16);
DEFINE_STANDARD(Char32ToChar, char32_t, char, Direct);
DEFINE_STANDARD(Char16ToChar8, char16_t, char8_t, UTF16);
DEFINE_STANDARD(Char32ToChar8, char32_t, char8_t, Direct);

// The three classes of <codecvt>.
#define MARK_SIZE(Bytes) (_M_mode & consume_header ? Bytes : 0)
#define DEFINE_DEPRECATED(Unit)                                                \
  __codecvt_utf8_base<Unit>::~__codecvt_utf8_base() = default;                 \
  __codecvt_utf16_base<Unit>::~__codecvt_utf16_base() = default;               \
  __codecvt_utf8_utf16_base<Unit>::~__codecvt_utf8_utf16_base() = default;     \
  DEFINE_CODECVT(__codecvt_utf8_base<Unit>, 0,                                 \
                 (sizeof(Unit) == 2 ? 3 : 4) + MARK_SIZE(3),                   \
                 Converter<Direct, UTF8>{limitFor<Unit>(_M_maxcode), _M_mode}) \
  DEFINE_CODECVT(                                                              \
      __codecvt_utf16_base<Unit>, 0, sizeof(Unit) + MARK_SIZE(2),              \
      Converter<Direct, UTF16Bytes>{limitFor<Unit>(_M_maxcode),                \
                                    _M_mode,                                   \
                                    {},                                        \
                                    {(_M_mode & little_endian) != 0}})         \
  DEFINE_CODECVT(__codecvt_utf8_utf16_base<Unit>, 0, 4 + MARK_SIZE(3),         \
                 Converter<UTF16, UTF8>{_M_maxcode, _M_mode})

DEFINE_DEPRECATED(char16_t)
DEFINE_DEPRECATED(char32_t)
DEFINE_DEPRECATED(wchar_t)

} // namespace std
