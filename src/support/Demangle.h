// C++ and Rust symbols as their source spells them.
//
// Engines write a symbol as the IR does, `@_ZN4Grid2atEi`, and that is turned
// into `Grid::at(int)` on the way to the user. Quoted IR, commands to run and
// JSON fields that identify a function keep the IR's name.

#ifndef IRWHY_SUPPORT_DEMANGLE_H
#define IRWHY_SUPPORT_DEMANGLE_H

#include "support/LLVM.h"

namespace irwhy {

/// "Grid::at(int)" or "core::ptr::drop_in_place<u8>". A long list of parameters
/// becomes "(...)". A \p Symbol that is not mangled is returned as it is.
std::string demangledName(StringRef Symbol);

/// The same without the parameters and the return type: "Grid::at".
std::string demangledBaseName(StringRef Symbol);

/// demangledName() for a mangled \p Symbol, and "@main" for any other.
std::string displayName(StringRef Symbol);

/// \p Message with each `%name`, `@name` or `@"name"` replaced. \p Replace gets
/// it with its sigil, and the text after it. Text in backticks or double quotes
/// is IR, a command or a program's output, and stays.
std::string
replaceNames(StringRef Message,
             function_ref<std::string(StringRef Name, StringRef Rest)> Replace);

/// \p Message with each mangled symbol demangled.
std::string demangleWithin(StringRef Message);

/// Whether \p Symbol belongs to the standard library of C++ or of Rust.
bool isStandardLibrarySymbol(StringRef Symbol);

} // namespace irwhy

#endif
