// What streams of every character type share: flags, the words that a program
// may attach to a stream, its callbacks, and the exception for a failure.

#include <ios>
#include <limits>
#include <new>
#include <utility>

namespace std {

const ios_base::fmtflags ios_base::boolalpha, ios_base::dec, ios_base::fixed,
    ios_base::hex, ios_base::internal, ios_base::left, ios_base::oct,
    ios_base::right, ios_base::scientific, ios_base::showbase,
    ios_base::showpoint, ios_base::showpos, ios_base::skipws, ios_base::unitbuf,
    ios_base::uppercase, ios_base::adjustfield, ios_base::basefield,
    ios_base::floatfield;
const ios_base::iostate ios_base::badbit, ios_base::eofbit, ios_base::failbit,
    ios_base::goodbit;
const ios_base::openmode ios_base::app, ios_base::ate, ios_base::binary,
    ios_base::in, ios_base::out, ios_base::trunc;
const ios_base::seekdir ios_base::beg, ios_base::cur, ios_base::end;

// The standard streams are made by their own source, if they are used at all.
ios_base::Init::Init() = default;
ios_base::Init::~Init() = default;

/// The standard streams stay in step with stdio, as the standard allows.
bool ios_base::sync_with_stdio(bool Wanted) {
  static bool IsInStep = true;
  return exchange(IsInStep, IsInStep && Wanted);
}

ios_base::ios_base() noexcept
    : _M_precision(), _M_width(), _M_flags(), _M_exception(),
      _M_streambuf_state(), _M_callbacks(), _M_word_size(_S_local_word_size),
      _M_word(_M_local_word) {}

ios_base::~ios_base() {
  _M_call_callbacks(erase_event);
  _M_dispose_callbacks();
  if (_M_word != _M_local_word)
    delete[] _M_word;
}

void ios_base::_M_init() noexcept {
  _M_precision = 6;
  _M_width = 0;
  _M_flags = skipws | dec;
  _M_ios_locale = locale();
}

locale ios_base::imbue(const locale &New) noexcept {
  locale Old = exchange(_M_ios_locale, New);
  _M_call_callbacks(imbue_event);
  return Old;
}

void ios_base::register_callback(event_callback Callback, int Index) {
  _M_callbacks = new _Callback_list(Callback, Index, _M_callbacks);
}

void ios_base::_M_call_callbacks(event Happened) noexcept {
  for (_Callback_list *Each = _M_callbacks; Each; Each = Each->_M_next)
    Each->_M_fn(Happened, *this, Each->_M_index);
}

/// copyfmt() lets streams share the tail of a list.
void ios_base::_M_dispose_callbacks() noexcept {
  _Callback_list *Next = exchange(_M_callbacks, nullptr);
  while (Next && Next->_M_remove_reference() == 0)
    delete exchange(Next, Next->_M_next);
}

int ios_base::xalloc() noexcept {
  // libstdc++ keeps the first four for itself.
  static int Next = 4;
  return __atomic_fetch_add(&Next, 1, __ATOMIC_RELAXED);
}

ios_base::_Words &ios_base::_M_grow_words(int Index, bool) {
  if (Index < 0 || Index == numeric_limits<int>::max()) {
    _M_streambuf_state |= badbit;
    if (_M_streambuf_state & _M_exception)
      __throw_ios_failure("ios_base::_M_grow_words is not valid");
    return _M_word_zero = {};
  }
  auto *Larger = new _Words[Index + 1];
  copy(_M_word, _M_word + _M_word_size, Larger);
  if (_M_word != _M_local_word)
    delete[] _M_word;
  _M_word = Larger;
  _M_word_size = Index + 1;
  return _M_word[Index];
}

void ios_base::_M_swap(ios_base &Other) noexcept {
  std::swap(_M_precision, Other._M_precision);
  std::swap(_M_width, Other._M_width);
  std::swap(_M_flags, Other._M_flags);
  std::swap(_M_exception, Other._M_exception);
  std::swap(_M_streambuf_state, Other._M_streambuf_state);
  std::swap(_M_callbacks, Other._M_callbacks);
  std::swap(_M_ios_locale, Other._M_ios_locale);
  std::swap(_M_local_word, Other._M_local_word);
  std::swap(_M_word_size, Other._M_word_size);
  std::swap(_M_word, Other._M_word);
  if (_M_word == Other._M_local_word)
    _M_word = _M_local_word;
  if (Other._M_word == _M_local_word)
    Other._M_word = Other._M_local_word;
}

/// Into a new stream. \p Other keeps its format, state and locale.
void ios_base::_M_move(ios_base &Other) noexcept {
  _M_swap(Other);
  Other._M_precision = _M_precision;
  Other._M_width = _M_width;
  Other._M_flags = _M_flags;
  Other._M_exception = _M_exception;
  Other._M_streambuf_state = _M_streambuf_state;
  Other._M_ios_locale = _M_ios_locale;
}

namespace {
constinit const struct : error_category {
  const char *name() const noexcept override { return "iostream"; }
  string message(int Code) const override {
    return io_errc(Code) == io_errc::stream ? "iostream error"
                                            : "Unknown error";
  }
} Category;
} // namespace

const error_category &iostream_category() noexcept { return Category; }

ios_base::failure::failure(const string &What)
    : system_error(io_errc::stream, What) {}
ios_base::failure::failure(const string &What, const error_code &Code)
    : system_error(Code, What) {}
ios_base::failure::failure(const char *What, const error_code &Code)
    : system_error(Code, What) {}
ios_base::failure::~failure() noexcept = default;
const char *ios_base::failure::what() const noexcept {
  return runtime_error::what();
}

void __throw_ios_failure(const char *What) { throw ios_base::failure(What); }
void __throw_ios_failure(const char *What, int Errno) {
  throw ios_base::failure(What, Errno ? error_code(Errno, system_category())
                                      : io_errc::stream);
}

} // namespace std
