// What happens when a program is terminated, or `new` fails. The models of
// those call the two functions at the end.

#include "exec/cxxlib/Host.h"
#include <atomic>
#include <cstdio>
#include <cstdlib>
#include <cxxabi.h>
#include <exception>
#include <new>

static std::atomic<std::new_handler> NewHandler;
static std::atomic<std::terminate_handler> TerminateHandler;

static void describeTermination() {
  const std::type_info *Type = abi::__cxa_current_exception_type();
  if (!Type)
    return void(
        fputs("terminate called without an active exception\n", stderr));
  const char *Name = __irwhy_demangle(Type->name());
  fprintf(stderr, "terminate called after throwing an instance of '%s'\n",
          Name ? Name : Type->name());
  try {
    throw;
  } catch (const std::exception &Thrown) {
    fprintf(stderr, "  what():  %s\n", Thrown.what());
  } catch (...) {
    return;
  }
}

void __gnu_cxx::__verbose_terminate_handler() {
  describeTermination();
  abort();
}

static std::terminate_handler orDefault(std::terminate_handler Handler) {
  return Handler ? Handler : __gnu_cxx::__verbose_terminate_handler;
}

namespace std {

new_handler get_new_handler() noexcept { return NewHandler; }
new_handler set_new_handler(new_handler Handler) noexcept {
  return NewHandler.exchange(Handler);
}

terminate_handler get_terminate() noexcept {
  return orDefault(TerminateHandler);
}
terminate_handler set_terminate(terminate_handler Handler) noexcept {
  return orDefault(TerminateHandler.exchange(Handler));
}

} // namespace std

/// The caller aborts afterwards.
extern "C" void __irwhy_terminate() {
  std::terminate_handler Handler = TerminateHandler;
  try {
    Handler ? Handler() : describeTermination();
  } catch (...) {
    return;
  }
}

/// No handler can make room, since no system has so much.
extern "C" void __irwhy_fail_new(bool MayThrow) {
  try {
    while (std::new_handler Handler = NewHandler)
      Handler();
    throw std::bad_alloc();
  } catch (...) {
    if (MayThrow)
      throw;
  }
}
