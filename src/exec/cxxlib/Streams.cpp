// Streams, on strings and on the standard files, in the "C" locale.
//
// The headers have all but the locale. Where they would ask one to read or
// write a number, libc does it.

#include <bits/c++config.h>
// What the headers declare as compiled elsewhere cannot be specialized.
#undef _GLIBCXX_EXTERN_TEMPLATE
#define _GLIBCXX_EXTERN_TEMPLATE 0

#include "Extract.h"
#include "Insert.h"
#include <iomanip>
#include <sstream>

using namespace irwhy;

namespace {

/// Of a ctype facet, inline code reads only these two tables.
struct PlainFacet {
  PlainFacet() {
    Facet._M_table = *__ctype_b_loc();
    Facet._M_widen_ok = 1;
    for (int Byte = 0; Byte != 256; ++Byte)
      Facet._M_widen[Byte] = char(Byte);
  }
  ~PlainFacet() {}

  union {
    std::ctype<char> Facet;
  };
};

} // namespace

namespace std {

locale::locale() noexcept : _M_impl(nullptr) {}
locale::locale(const locale &) noexcept = default;
locale::~locale() noexcept = default;
const locale &locale::operator=(const locale &) noexcept { return *this; }

ios_base::Init::Init() = default;
ios_base::Init::~Init() = default;
ios_base::ios_base() noexcept
    : _M_precision(), _M_width(), _M_flags(dec), _M_exception(),
      _M_streambuf_state(), _M_callbacks(), _M_word_size(_S_local_word_size),
      _M_word(_M_local_word) {}
ios_base::~ios_base() = default;
bool ios_base::sync_with_stdio(bool) { return true; }

void ios_base::_M_init() noexcept {
  _M_precision = 6;
  _M_width = 0;
  _M_flags = skipws | dec;
}

template <> const ctype<char> &use_facet(const locale &) {
  [[clang::no_destroy]] static const PlainFacet Shared;
  return Shared.Facet;
}

template <> void ios::_M_cache_locale(const locale &Plain) {
  _M_ctype = &use_facet<ctype<char>>(Plain);
}

#define DEFINE_INSERT(T)                                                       \
  template <> template <> ostream &ostream::_M_insert(T Value) {               \
    return insertNumber(*this, irwhy::format(*this, Value));                   \
  }

DEFINE_INSERT(bool)
DEFINE_INSERT(long)
DEFINE_INSERT(unsigned long)
DEFINE_INSERT(long long)
DEFINE_INSERT(unsigned long long)
DEFINE_INSERT(double)
DEFINE_INSERT(long double)
DEFINE_INSERT(const void *)

#define DEFINE_EXTRACT(T)                                                      \
  template <> template <> istream &istream::_M_extract(T &Value) {             \
    return extractNumber(*this, Value);                                        \
  }

DEFINE_EXTRACT(bool)
DEFINE_EXTRACT(unsigned short)
DEFINE_EXTRACT(unsigned)
DEFINE_EXTRACT(long)
DEFINE_EXTRACT(unsigned long)
DEFINE_EXTRACT(long long)
DEFINE_EXTRACT(unsigned long long)
DEFINE_EXTRACT(float)
DEFINE_EXTRACT(double)
DEFINE_EXTRACT(long double)
template <> istream &istream::operator>>(short &Value) {
  return extractNumber(*this, Value);
}
template <> istream &istream::operator>>(int &Value) {
  return extractNumber(*this, Value);
}

template <> istream &operator>>(istream &Stream, string &Word) {
  if (istream::sentry(Stream)) {
    Word.clear();
    streamsize Width = Stream.width(0);
    take(
        Stream, Word, [](int Byte) { return !::isspace(Byte); },
        Width > 0 ? Width : -1);
  }
  return Stream;
}

template <> istream &getline(istream &Stream, string &Line, char End) {
  if (!istream::sentry(Stream, /*noskipws=*/true))
    return Stream;
  Line.clear();
  take(Stream, Line, [&](int Byte) { return char(Byte) != End; });
  if (!Stream.eof())
    Stream.rdbuf()->sbumpc();
  else if (Line.empty())
    Stream.setstate(ios_base::failbit);
  return Stream;
}

template <> istream &istream::getline(char *Line, streamsize Room, char End) {
  bool WasGood = good();
  get(Line, Room, End);
  if (eof() || !WasGood)
    return *this;
  // An empty line is no failure here, and one that does not fit is.
  bool IsWhole = rdbuf()->sgetc() == End;
  clear(IsWhole ? goodbit : failbit);
  _M_gcount += IsWhole && rdbuf()->sbumpc() == End;
  return *this;
}

template <> istream &istream::ignore(streamsize Most, int End) {
  _M_gcount = 0;
  if (string Skipped; sentry(*this, /*noskipws=*/true)) {
    _M_gcount = streamsize(
        take(*this, Skipped, [&](int Byte) { return Byte != End; }, Most));
    if (_M_gcount != Most && !eof() && rdbuf()->sbumpc() == End)
      ++_M_gcount;
  }
  return *this;
}

template <> istream &istream::ignore(streamsize Most) {
  return ignore(Most, EOF);
}

template class basic_ios<char>;
template class basic_streambuf<char>;
template class basic_ostream<char>;
template class basic_istream<char>;
template class basic_iostream<char>;
template class basic_stringbuf<char>;
template class basic_istringstream<char>;
template class basic_stringstream<char>;
template class basic_ostringstream<char>;
template ostream &__ostream_insert(ostream &, const char *, streamsize);
template istream &ws(istream &);
template istream &getline(istream &, string &);
template istream &operator>>(istream &, char &);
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
  int uflow() override { return Last = fgetc(File); }
  int underflow() override { return ungetc(fgetc(File), File); }
  int pbackfail(int Byte) override {
    return ungetc(Byte == EOF ? Last : Byte, File);
  }
  int overflow(int Byte) override {
    return Byte == EOF ? 0 : fputc(Byte, File);
  }
  streamsize xsputn(const char *Bytes, streamsize Count) override {
    return streamsize(fwrite(Bytes, 1, Count, File));
  }

private:
  FILE *File;
  int Last = EOF;
};

// Not from `new`, which a program may have replaced, and not yet set up.
[[clang::no_destroy]] FileBuffer Input(stdin), Output(stdout), Errors(stderr);

} // namespace

[[clang::no_destroy]] istream cin(&Input);
[[clang::no_destroy]] ostream cout(&Output), cerr(&Errors), clog(&Errors);

} // namespace std
