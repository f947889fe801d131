// How a file stream turns characters into bytes: a char is left as it is, and a
// wchar_t becomes UTF-8, or must be ASCII in the "C" locale.

#include "exec/cxxlib/Char.h"
#include "exec/cxxlib/locale/Classic.h"
#include "exec/cxxlib/locale/Convert.h"

using namespace irwhy;

namespace std {

using Codecvt = codecvt<Char, char, mbstate_t>;

#ifdef IRWHY_WIDE
DEFINE_CODECVT(Codecvt, !_M_c_locale_codecvt, _M_c_locale_codecvt ? 6 : 1,
               Converter<Direct, UTF8>{_M_c_locale_codecvt ? MaxUnicode : 0x7F})
#else
namespace {
struct Identity {
  static Result out(auto &&...) { return Result::noconv; }
  static Result in(auto &&...) { return Result::noconv; }
  template <typename>
  static int length(const char *Start, const char *End, size_t Most) {
    return int(min<size_t>(Most, End - Start));
  }
};
} // namespace

DEFINE_CODECVT(Codecvt, 1, 1, Identity())
#endif

locale::id Codecvt::id;
Codecvt::codecvt(size_t References)
    : __codecvt_abstract_base(References), _M_c_locale_codecvt() {}
Codecvt::~codecvt() { _S_destroy_c_locale(_M_c_locale_codecvt); }

template class codecvt_byname<Char, char, mbstate_t>;
INSTANTIATE_LOOKUP(Codecvt);

static const Classic<Codecvt, codecvt_byname<Char, char, mbstate_t>>
    Bytes(locale::ctype);

} // namespace std
