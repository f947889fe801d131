// The placeholders of std::bind. <functional> defines them itself only in some
// releases and modes, so it is not included.

namespace std {

template <int> struct _Placeholder {};

namespace placeholders {
// clang-format off
#define DEFINE(N) extern const _Placeholder<N> _##N{};
DEFINE(1) DEFINE(2) DEFINE(3) DEFINE(4) DEFINE(5) DEFINE(6)
DEFINE(7) DEFINE(8) DEFINE(9) DEFINE(10) DEFINE(11) DEFINE(12)
DEFINE(13) DEFINE(14) DEFINE(15) DEFINE(16) DEFINE(17) DEFINE(18)
DEFINE(19) DEFINE(20) DEFINE(21) DEFINE(22) DEFINE(23) DEFINE(24)
DEFINE(25) DEFINE(26) DEFINE(27) DEFINE(28) DEFINE(29)
// clang-format on
} // namespace placeholders
} // namespace std
