// Input and output streams, from their headers.

#include "exec/cxxlib/Char.h"
#include <iomanip>
#include <istream>
#include <ostream>

namespace {

using Buffer = std::basic_streambuf<Char>;
using In = std::basic_istream<Char>;
using Out = std::basic_ostream<Char>;
using String = std::basic_string<Char>;

// For a few functions, the headers promise a faster specialization. The general
// template still serves a stream with other traits, whose layout is the same.
struct SameTraits : std::char_traits<Char> {};

template <template <typename, typename> class Stream>
auto &general(Stream<Char, std::char_traits<Char>> &Given) {
  return reinterpret_cast<Stream<Char, SameTraits> &>(Given);
}

auto &general(String &Given) {
  return reinterpret_cast<std::basic_string<Char, SameTraits> &>(Given);
}

} // namespace

namespace std {

template <> In &In::getline(Char *Line, streamsize Room, Char End) {
  general(*this).getline(Line, Room, End);
  return *this;
}

template <> In &In::ignore(streamsize Most) {
  general(*this).ignore(Most);
  return *this;
}

template <> In &In::ignore(streamsize Most, int_type End) {
  general(*this).ignore(Most, End);
  return *this;
}

template <> In &getline(In &Stream, String &Line, Char End) {
  getline(general(Stream), general(Line), End);
  return Stream;
}

template <>
streamsize __copy_streambufs_eof(Buffer *From, Buffer *To, bool &IsAtEnd) {
  return __copy_streambufs_eof(&general(*From), &general(*To), IsAtEnd);
}

#ifdef IRWHY_WIDE
template In &operator>>(In &, String &);
template Out &operator<<(Out &, char);
template Out &operator<<(Out &, const char *);
#else
template <> In &operator>>(In &Stream, String &Word) {
  general(Stream) >> general(Word);
  return Stream;
}

void __istream_extract(In &Stream, char *Word, streamsize Room) {
  __istream_extract<char, In::traits_type>(Stream, Word, Room);
}

template In &operator>>(In &, signed char &);
template In &operator>>(In &, unsigned char &);
template Out &operator<<(Out &, signed char);
template Out &operator<<(Out &, unsigned char);
template Out &operator<<(Out &, const signed char *);
template Out &operator<<(Out &, const unsigned char *);
#endif

template class basic_ios<Char>;
template class basic_streambuf<Char>;
template class basic_istream<Char>;
template class basic_ostream<Char>;
template class basic_iostream<Char>;
template streamsize __copy_streambufs(Buffer *, Buffer *);

template In &ws(In &);
template In &getline(In &, String &);
template In &operator>>(In &, Char &);
template In &In::_M_extract(unsigned short &);
template In &In::_M_extract(unsigned &);
template In &In::_M_extract(float &);
template In &In::_M_extract(void *&);

template Out &endl(Out &);
template Out &ends(Out &);
template Out &flush(Out &);
template Out &operator<<(Out &, Char);
template Out &operator<<(Out &, const Char *);
template Out &operator<<(Out &, const String &);
template Out &__ostream_insert(Out &, const Char *, streamsize);
template Out &Out::_M_insert(const void *);

#define INSTANTIATE_NUMBER(T)                                                  \
  template In &In::_M_extract(T &);                                            \
  template Out &Out::_M_insert(T)

INSTANTIATE_NUMBER(bool);
INSTANTIATE_NUMBER(long);
INSTANTIATE_NUMBER(unsigned long);
INSTANTIATE_NUMBER(long long);
INSTANTIATE_NUMBER(unsigned long long);
INSTANTIATE_NUMBER(double);
INSTANTIATE_NUMBER(long double);

#define INSTANTIATE_MANIPULATOR(T)                                             \
  template In &operator>>(In &, T);                                            \
  template Out &operator<<(Out &, T)

INSTANTIATE_MANIPULATOR(_Resetiosflags);
INSTANTIATE_MANIPULATOR(_Setbase);
INSTANTIATE_MANIPULATOR(_Setfill<Char>);
INSTANTIATE_MANIPULATOR(_Setiosflags);
INSTANTIATE_MANIPULATOR(_Setprecision);
INSTANTIATE_MANIPULATOR(_Setw);

} // namespace std
