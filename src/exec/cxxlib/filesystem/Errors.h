// Each operation on files has a form that sets an error_code, and a form that
// throws. The second is written with the first.

#ifndef IRWHY_EXEC_CXXLIB_FILESYSTEM_ERRORS_H
#define IRWHY_EXEC_CXXLIB_FILESYSTEM_ERRORS_H

#include <cerrno>
#include <filesystem>

namespace irwhy {

/// Sets \p Error from errno, or clears it. Returns \p Succeeded.
inline bool check(bool Succeeded, std::error_code &Error) {
  Error = Succeeded ? std::error_code()
                    : std::error_code(errno, std::generic_category());
  return Succeeded;
}

/// Gives \p Operation an error_code, and throws if it sets it.
auto orThrow(auto Operation, const char *What, const auto &...Paths) {
  std::error_code Error;
  auto Check = [&] {
    if (Error)
      throw std::filesystem::filesystem_error(What, Paths..., Error);
  };
  if constexpr (std::is_void_v<decltype(Operation(Error))>) {
    Operation(Error);
    Check();
  } else {
    auto Result = Operation(Error);
    Check();
    return Result;
  }
}

} // namespace irwhy

/// \p Call names its error_code `Error`. The message and its paths follow.
#define OR_THROW(Call, ...)                                                    \
  irwhy::orThrow([&](std::error_code &Error) { return Call; }, __VA_ARGS__)

#endif
