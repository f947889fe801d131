// The headers that leave only a function or two to the library.

#include "exec/cxxlib/Host.h"
#include <cstdio>
#include <cstring>
#include <cxxabi.h>
#include <memory>
#include <random>
#include <regex>
#include <sys/random.h>
#include <valarray>

char *__cxxabiv1::__cxa_demangle(const char *Name, char *Buffer, size_t *Room,
                                 int *Status) {
  enum : int8_t { Success = 0, InvalidName = -2, InvalidArgument = -3 };
  bool IsCallValid = Name && (!Buffer || Room);
  const char *Text = IsCallValid ? __irwhy_demangle(Name) : nullptr;
  if (Status)
    *Status = Text ? Success : IsCallValid ? InvalidName : InvalidArgument;
  if (!Text)
    return nullptr;
  size_t Size = strlen(Text) + 1;
  if (!Buffer || Size > *Room) {
    free(Buffer);
    Buffer = static_cast<char *>(malloc(Size));
    if (Room)
      *Room = Size;
  }
  return strcpy(Buffer, Text);
}

namespace std {

void __glibcxx_assert_fail(const char *File, int Line, const char *Function,
                           const char *Condition) noexcept {
  if (File && Function && Condition)
    fprintf(stderr, "%s:%d: %s: Assertion '%s' failed.\n", File, Line, Function,
            Condition);
  else if (Function)
    fprintf(stderr, "%s: Undefined behavior detected.\n", Function);
  abort();
}

bool _Sp_make_shared_tag::_S_eq(const type_info &Type) noexcept {
  return Type == typeid(_Sp_make_shared_tag);
}

regex_error::regex_error(regex_constants::error_type Code)
    : regex_error(Code, __irwhy_regex_message(Code)) {}
regex_error::~regex_error() noexcept = default;
void __throw_regex_error(regex_constants::error_type Code) {
  throw regex_error(Code);
}

/// Every source of random numbers is the kernel's.
void random_device::_M_init(const string &Source) {
  for (const char *Known :
       {"default", "hw", "hardware", "rdrand", "rdrnd", "rdseed", "getentropy",
        "arc4random", "/dev/random", "/dev/urandom"})
    if (Source == Known)
      return;
  __throw_runtime_error(
      "random_device::random_device(const std::string&): unsupported token");
}
void random_device::_M_fini() {}
double random_device::_M_getentropy() const noexcept {
  return numeric_limits<result_type>::digits;
}
random_device::result_type random_device::_M_getval() {
  result_type Value = 0;
  getrandom(&Value, sizeof(Value), 0);
  return Value;
}

/// Lists every index of the slice. The last dimension varies fastest.
gslice::_Indexer::_Indexer(size_t Start, const valarray<size_t> &Sizes,
                           const valarray<size_t> &Strides)
    : _M_count(1), _M_start(Start), _M_size(Sizes), _M_stride(Strides),
      _M_index(Start, Sizes.size() == 0 ? 0
                                        : accumulate(begin(Sizes), end(Sizes),
                                                     size_t(1), multiplies())) {
  for (size_t Each = 0; Each != _M_index.size(); ++Each) {
    size_t Rest = Each;
    for (size_t Dimension = Sizes.size(); Dimension-- != 0;) {
      _M_index[Each] += Rest % Sizes[Dimension] * Strides[Dimension];
      Rest /= Sizes[Dimension];
    }
  }
}

} // namespace std
