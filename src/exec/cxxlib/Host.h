// Pure functions for which irwhy asks its own libstdc++, so that the results
// are the native ones. libc/HostCxx.cpp has their models.

#ifndef IRWHY_EXEC_CXXLIB_HOST_H
#define IRWHY_EXEC_CXXLIB_HOST_H

#include <cstddef>

extern "C" {

/// The least size of a hash table that is at least \p Least.
size_t __irwhy_bucket_count(size_t Least) noexcept;

/// As std::to_chars, but they return the length, or -1 if it is more than
/// \p Room. \p Format is zero, or \p Precision negative, for none.
size_t __irwhy_to_charsf(char *Out, size_t Room, float Value, int Format,
                         int Precision) noexcept;
size_t __irwhy_to_chars(char *Out, size_t Room, double Value, int Format,
                        int Precision) noexcept;
size_t __irwhy_to_charsl(char *Out, size_t Room, long double Value, int Format,
                         int Precision) noexcept;

/// Null if \p Name is not a mangled name.
const char *__irwhy_demangle(const char *Name) noexcept;

/// What a std::regex_error says.
const char *__irwhy_regex_message(int Code) noexcept;

/// Whether std::errc has this value of errno.
int __irwhy_is_errc(int Errno) noexcept;
}

#endif
