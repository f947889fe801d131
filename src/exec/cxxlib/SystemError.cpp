// std::error_code, and the two categories whose codes are values of errno.

#include "exec/cxxlib/Host.h"
#include <cstring>
#include <system_error>

namespace std {

error_category::~error_category() = default;

/// For callers that use the old ABI's strings.
__cow_string error_category::_M_message(int Code) const {
  string Text = message(Code);
  return {Text.data(), Text.size()};
}

error_condition
error_category::default_error_condition(int Code) const noexcept {
  return {Code, *this};
}

bool error_category::equivalent(
    int Code, const error_condition &Condition) const noexcept {
  return default_error_condition(Code) == Condition;
}

bool error_category::equivalent(const error_code &Code,
                                int Condition) const noexcept {
  return *this == Code.category() && Code.value() == Condition;
}

error_condition error_code::default_error_condition() const noexcept {
  return category().default_error_condition(value());
}

namespace {

struct Generic : error_category {
  const char *name() const noexcept override { return "generic"; }
  string message(int Code) const override { return strerror(Code); }
};

struct System : Generic {
  const char *name() const noexcept override { return "system"; }
  error_condition default_error_condition(int Code) const noexcept override {
    return {Code, __irwhy_is_errc(Code) ? generic_category() : *this};
  }
};

constinit const Generic GenericCategory;
constinit const System SystemCategory;

} // namespace

const error_category &_V2::generic_category() noexcept {
  return GenericCategory;
}
const error_category &_V2::system_category() noexcept { return SystemCategory; }

system_error::~system_error() noexcept = default;

void __throw_system_error(int Code) {
  throw system_error(Code, generic_category());
}

} // namespace std
