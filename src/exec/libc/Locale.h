// Two locales are installed: "C" and "C.UTF-8". They differ only in their
// characters, for which the host's locales of those names are asked.

#ifndef IRWHY_EXEC_LIBC_LOCALE_H
#define IRWHY_EXEC_LIBC_LOCALE_H

#include "exec/libc/Model.h"
#include <clocale>

namespace irwhy::exec::libc {

// These go by the last argument of an `_l` function, and else by the thread.
bool isUTF8(const Call &C);
locale_t hostLocale(const Call &C);

// WideText.cpp. Models hold wide text as UTF-8, whatever the locale.

std::string encodeUTF8(const Call &C, uint32_t Wide);
std::vector<uint32_t> decodeUTF8(StringRef Text);
/// Reads up to a null character, or as many as fit in \p Most characters or
/// bytes.
std::string wideStringAt(const Call &C, const Scalar &Start,
                         uint64_t Most = UINT64_MAX, bool CountsBytes = false);
/// Stops the run unless the locale has each character of \p Text. glibc would
/// fail part of the way through, or write a lookalike.
void requireCharacters(const Call &C, StringRef Text);

/// Character.cpp: the tables of classes, of lower case and of upper case.
std::array<Scalar, 3> characterTables(const Call &C);

} // namespace irwhy::exec::libc

#endif
