// The functions of cxxlib/Host.h. They are pure, and irwhy's own libstdc++
// computes them, as its libm does for <math.h>.

#include "exec/libc/Model.h"
#include "exec/semantics/HostMath.h"
#include "support/Child.h"
#include <charconv>
#include <cxxabi.h>
#include <regex>
#include <unordered_map>

using namespace llvm;

namespace irwhy::exec::libc {

template <typename T>
static std::to_chars_result printFloat(std::string &Out, const Call &C) {
  T Value = toHost<T>({hostSemantics<T>(), C[2].Bits});
  auto Format = std::chars_format(C.signedAt(3));
  int Precision = int(C.signedAt(4));
  char *First = Out.data(), *Last = First + Out.size();
  return Precision >= 0  ? std::to_chars(First, Last, Value, Format, Precision)
         : C.signedAt(3) ? std::to_chars(First, Last, Value, Format)
                         : std::to_chars(First, Last, Value);
}

static Scalar floatToChars(const Call &C) {
  constexpr uint64_t LongestWithoutPrecision = 5000;
  C.M.settle(C[2], "the number that std::to_chars is given");
  if (C.size(3) > uint64_t(std::chars_format::hex))
    C.M.unsupported("this std::chars_format");
  uint64_t Room = std::min(C.size(1), LongestWithoutPrecision +
                                          std::max<int64_t>(C.signedAt(4), 0));
  if (Room > LongestWithoutPrecision)
    C.M.charge(Room);
  if (C.M.stopped())
    return number(0);
  std::string Text(Room, '\0');
  auto [End, Error] = C[2].width() == 32   ? printFloat<float>(Text, C)
                      : C[2].width() == 64 ? printFloat<double>(Text, C)
                                           : printFloat<long double>(Text, C);
  if (Error != std::errc())
    return number(-1);
  writeBytes(C.M, C[0], StringRef(Text.data(), End - Text.data()));
  return number(End - Text.data());
}

/// In a child, since a crafted name can make the demangler crash or run on.
static Scalar demangleOnHost(const Call &C) {
  static StringMap<std::string> Known;
  std::string Name = C.stringAt(C[0]);
  if (!Known.contains(Name)) {
    std::optional<ChildResult> Done = expectedToOptional(runInChild(
        {.MemoryBytes = 1 << 26, .CpuSeconds = 2}, [&](raw_ostream &Out) {
          if (const char *Text =
                  abi::__cxa_demangle(Name.c_str(), nullptr, nullptr, nullptr))
            Out << Text;
        }));
    if (!Done || !Done->succeeded()) {
      C.M.unsupported("demangling this name");
      return C.null();
    }
    Known[Name] = Done->Output;
  }
  const std::string &Text = Known[Name];
  return Text.empty() ? C.null() : C.staticString(Text);
}

static Scalar countBuckets(const Call &C) {
  return number(
      int64_t(std::__detail::_Prime_rehash_policy()._M_next_bkt(C.size(0))));
}

static Scalar describeRegexError(const Call &C) {
  return C.staticString(
      std::regex_error(std::regex_constants::error_type(C.size(0))).what());
}

static Scalar isPortableErrno(const Call &C) {
  return number(std::system_category()
                    .default_error_condition(int(C.signedAt(0)))
                    .category() == std::generic_category());
}

ArrayRef<Model> hostCxxModels() {
  static constexpr Model Table[] = {
      {"__irwhy_bucket_count", "z:z", countBuckets},
      {"__irwhy_to_chars", "z:pzrii", floatToChars},
      {"__irwhy_demangle", "p:p", demangleOnHost},
      {"__irwhy_regex_message", "p:i", describeRegexError},
      {"__irwhy_is_errc", "i:i", isPortableErrno},
  };
  return Table;
}

} // namespace irwhy::exec::libc
