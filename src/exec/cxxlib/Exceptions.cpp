// The standard exception classes, and the functions that throw them.

#include <cstdarg>
#include <cstdio>
#include <cstring>
#include <cxxabi.h>
#include <functional>
#include <memory>
#include <stdexcept>
#include <typeinfo>

/// With this, the compiler emits the type_info of every fundamental type.
__cxxabiv1::__fundamental_type_info::~__fundamental_type_info() = default;
std::type_info::~type_info() = default;
/// Streams have handlers for it, and so need its type_info.
__cxxabiv1::__forced_unwind::~__forced_unwind() noexcept = default;

extern "C" void __cxa_bad_cast() { throw std::bad_cast(); }
extern "C" void __cxa_bad_typeid() { throw std::bad_typeid(); }
extern "C" void __cxa_throw_bad_array_new_length() {
  throw std::bad_array_new_length();
}

extern "C" {
void *__cxa_current_primary_exception() noexcept;
[[noreturn]] void __cxa_rethrow_primary_exception(void *);
void __cxa_increment_exception_refcount(void *) noexcept;
void __cxa_decrement_exception_refcount(void *) noexcept;
std::type_info *__irwhy_exception_type(void *) noexcept;
}

std::type_info *__cxxabiv1::__cxa_current_exception_type() noexcept {
  return const_cast<std::type_info *>(
      std::current_exception().__cxa_exception_type());
}

static char *copyText(const char *Text, size_t Size) {
  auto *Copy = static_cast<char *>(memcpy(operator new(Size + 1), Text, Size));
  Copy[Size] = '\0';
  return Copy;
}

namespace std {

const nothrow_t nothrow{};

#define DEFINE_PLAIN(Class, What)                                              \
  Class::~Class() noexcept = default;                                          \
  const char *Class::what() const noexcept { return What; }

DEFINE_PLAIN(exception, "std::exception")
DEFINE_PLAIN(bad_exception, "std::bad_exception")
DEFINE_PLAIN(bad_alloc, "std::bad_alloc")
DEFINE_PLAIN(bad_array_new_length, "std::bad_array_new_length")
DEFINE_PLAIN(bad_cast, "std::bad_cast")
DEFINE_PLAIN(bad_typeid, "std::bad_typeid")
DEFINE_PLAIN(bad_function_call, "bad_function_call")
DEFINE_PLAIN(bad_weak_ptr, "bad_weak_ptr")

// The message of an exception.
__cow_string::__cow_string(const char *Text, size_t Size)
    : _M_p(copyText(Text, Size)) {}
__cow_string::__cow_string(const __cow_string &Other) noexcept
    : _M_p(copyText(Other._M_p, strlen(Other._M_p))) {}
__cow_string::~__cow_string() { operator delete(const_cast<char *>(_M_p)); }
__cow_string &__cow_string::operator=(const __cow_string &Other) noexcept {
  __cow_string Copy(Other);
  swap(_M_p, Copy._M_p);
  return *this;
}

#define DEFINE_BASE(Class)                                                     \
  DEFINE_PLAIN(Class, _M_msg._M_p)                                             \
  Class::Class(const string &What) : _M_msg(What.data(), What.size()) {}       \
  Class::Class(const char *What) : _M_msg(What, strlen(What)) {}               \
  Class::Class(const Class &Other) noexcept : _M_msg(Other._M_msg) {}          \
  Class::Class(Class &&Other) noexcept : _M_msg(Other._M_msg) {}               \
  Class &Class::operator=(const Class &) noexcept = default;                   \
  Class &Class::operator=(Class &&Other) noexcept { return *this = Other; }    \
  void __throw_##Class(const char *What) { throw Class(What); }

#define DEFINE_DERIVED(Class, Base)                                            \
  Class::Class(const string &What) : Base(What) {}                             \
  Class::Class(const char *What) : Base(What) {}                               \
  Class::~Class() noexcept = default;                                          \
  void __throw_##Class(const char *What) { throw Class(What); }

DEFINE_BASE(logic_error)
DEFINE_DERIVED(domain_error, logic_error)
DEFINE_DERIVED(invalid_argument, logic_error)
DEFINE_DERIVED(length_error, logic_error)
DEFINE_DERIVED(out_of_range, logic_error)
DEFINE_BASE(runtime_error)
DEFINE_DERIVED(range_error, runtime_error)
DEFINE_DERIVED(overflow_error, runtime_error)
DEFINE_DERIVED(underflow_error, runtime_error)

void __throw_bad_alloc() { throw bad_alloc(); }
void __throw_bad_array_new_length() { throw bad_array_new_length(); }
void __throw_bad_cast() { throw bad_cast(); }
void __throw_bad_exception() { throw bad_exception(); }
void __throw_bad_typeid() { throw bad_typeid(); }
void __throw_bad_function_call() { throw bad_function_call(); }

void __throw_out_of_range_fmt(const char *Format, ...) {
  char What[512];
  va_list Values;
  va_start(Values, Format);
  vsnprintf(What, sizeof(What), Format, Values);
  va_end(Values);
  throw out_of_range(What);
}

exception_ptr::exception_ptr(void *Thrown) noexcept
    : _M_exception_object(Thrown) {
  _M_addref();
}
void exception_ptr::_M_addref() noexcept {
  if (_M_exception_object)
    __cxa_increment_exception_refcount(_M_exception_object);
}
void exception_ptr::_M_release() noexcept {
  if (_M_exception_object)
    __cxa_decrement_exception_refcount(_M_exception_object);
}

const type_info *exception_ptr::__cxa_exception_type() const noexcept {
  return *this ? __irwhy_exception_type(_M_exception_object) : nullptr;
}

exception_ptr current_exception() noexcept {
  exception_ptr Current;
  Current._M_exception_object = __cxa_current_primary_exception();
  return Current;
}

void rethrow_exception(exception_ptr Held) {
  __cxa_rethrow_primary_exception(Held._M_exception_object);
}

nested_exception::~nested_exception() noexcept = default;

bool uncaught_exception() noexcept { return uncaught_exceptions() != 0; }

} // namespace std
