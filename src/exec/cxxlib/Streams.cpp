// Output streams, on strings and on stdout and stderr, in the "C" locale.
//
// The headers have all but the locale. Where they would ask one to format a
// number, printf does it.

#include <bits/c++config.h>
// What the headers declare as compiled elsewhere cannot be specialized.
#undef _GLIBCXX_EXTERN_TEMPLATE
#define _GLIBCXX_EXTERN_TEMPLATE 0

#include <cstdio>
#include <cstring>
#include <iomanip>
#include <sstream>

namespace {

/// Of a ctype facet, inline code reads only the table that widens a char.
struct Widener {
  Widener() {
    Facet._M_widen_ok = 1;
    for (int Byte = 0; Byte != 256; ++Byte)
      Facet._M_widen[Byte] = char(Byte);
  }
  ~Widener() {}

  union {
    std::ctype<char> Facet;
  };
};

bool has(const std::ios_base &Stream, std::ios_base::fmtflags Flag) {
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
        Cased(Fixed ? (Scientific ? 'a' : 'f') : (Scientific ? 'e' : 'g'));
    return print(Format, Fixed && Scientific ? -1 : int(Stream.precision()),
                 Value);
  } else if constexpr (std::is_pointer_v<T>) {
    return Value ? print("%p", Value) : "0";
  } else {
    if (std::is_same_v<T, bool> && has(Stream, ios_base::boolalpha))
      return Value ? "true" : "false";
    Format += has(Stream, ios_base::showbase) ? "#ll" : "ll";
    Format += has(Stream, ios_base::hex)   ? Cased('x')
              : has(Stream, ios_base::oct) ? 'o'
              : std::is_signed_v<T>        ? 'd'
                                           : 'u';
    return print(Format, static_cast<long long>(Value));
  }
}

std::ostream &insertNumber(std::ostream &Stream, std::string Text) {
  if (has(Stream, std::ios_base::internal) &&
      Stream.width() > std::streamsize(Text.size()))
    Text.insert(Text.find_first_of("xX") == 1 ? 2 : strspn(Text.c_str(), "+-"),
                Stream.width() - Text.size(), Stream.fill());
  return Stream << Text;
}

} // namespace

namespace std {

locale::locale() noexcept : _M_impl(nullptr) {}
locale::locale(const locale &) noexcept = default;
locale::~locale() noexcept = default;
const locale &locale::operator=(const locale &) noexcept { return *this; }

ios_base::Init::Init() = default;
ios_base::Init::~Init() = default;
ios_base::ios_base() noexcept
    : _M_precision(), _M_width(), _M_flags(), _M_exception(),
      _M_streambuf_state(), _M_callbacks(), _M_word_size(_S_local_word_size),
      _M_word(_M_local_word) {}
ios_base::~ios_base() = default;
bool ios_base::sync_with_stdio(bool) { return true; }

void ios_base::_M_init() noexcept {
  _M_precision = 6;
  _M_width = 0;
  _M_flags = skipws | dec;
}

template <> void ios::_M_cache_locale(const locale &) {
  static const Widener Shared;
  _M_ctype = &Shared.Facet;
}

#define DEFINE_INSERT(T)                                                       \
  template <> template <> ostream &ostream::_M_insert(T Value) {               \
    return insertNumber(*this, format(*this, Value));                          \
  }

DEFINE_INSERT(bool)
DEFINE_INSERT(long)
DEFINE_INSERT(unsigned long)
DEFINE_INSERT(long long)
DEFINE_INSERT(unsigned long long)
DEFINE_INSERT(double)
DEFINE_INSERT(long double)
DEFINE_INSERT(const void *)

template class basic_ios<char>;
template class basic_streambuf<char>;
template class basic_ostream<char>;
template class basic_stringbuf<char>;
template class basic_ostringstream<char>;
template ostream &__ostream_insert(ostream &, const char *, streamsize);
template ostream &endl(ostream &);
template ostream &flush(ostream &);
template ostream &operator<<(ostream &, char);
template ostream &operator<<(ostream &, signed char);
template ostream &operator<<(ostream &, unsigned char);
template ostream &operator<<(ostream &, const char *);
template ostream &operator<<(ostream &, const string &);
template ostream &operator<<(ostream &, _Setfill<char>);
template ostream &operator<<(ostream &, _Setprecision);
template ostream &operator<<(ostream &, _Setw);

namespace {

class FileBuffer : public streambuf {
public:
  explicit FileBuffer(FILE *File) : File(File) {}

protected:
  int overflow(int Byte) override {
    return Byte == EOF ? 0 : fputc(Byte, File);
  }
  streamsize xsputn(const char *Bytes, streamsize Count) override {
    return streamsize(fwrite(Bytes, 1, Count, File));
  }

private:
  FILE *File;
};

} // namespace

[[clang::no_destroy]] ostream cout(new FileBuffer(stdout));
[[clang::no_destroy]] ostream cerr(new FileBuffer(stderr));
[[clang::no_destroy]] ostream clog(new FileBuffer(stderr));

} // namespace std
