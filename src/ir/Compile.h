// Source code as input.

#ifndef IRWHY_IR_COMPILE_H
#define IRWHY_IR_COMPILE_H

#include "ir/CompileCommands.h"
#include "ir/Rust.h"

namespace irwhy {

/// Whether it is C or C++. Goes by the extension.
bool isSourceFile(StringRef Path);

/// Each language takes only its own standard.
bool suitsLanguage(StringRef Flag, StringRef Path);

/// opt's word for one of clang's levels, such as `-Ofast`.
std::string optLevelOf(StringRef Flag);

/// Runs LLVM 22's clang in \p Folder, or here if that is empty.
Expected<ChildResult> runClang(ArrayRef<std::string> Arguments,
                               const std::string &Folder);
/// Quotes the errors of a clang that failed.
Error clangError(const Twine &Message, const ChildResult &Failed);

enum class Optimization : uint8_t { None, AsFlagsSay };

/// Gives bitcode. The flags of \p File, which may be another compiler's, come
/// first, and are left out if clang does not know them. If they start with
/// `-cc1`, all flags go to that.
Expected<std::string> compileFile(CompileCommand File,
                                  ArrayRef<std::string> Flags,
                                  Optimization Passes);

/// A program of which these stay the parts.
Expected<InputFile> linkInputs(std::vector<InputFile> Files);

/// Compiles \p Files with clang or rustc, runs no pass on them, and links
/// them. All but one may be IR already.
Expected<InputFile> compileInput(ArrayRef<CompileCommand> Files,
                                 ArrayRef<std::string> Flags,
                                 const RustOptions &Rust,
                                 const TargetOverrides &Target, Empty IfEmpty);

} // namespace irwhy

#endif
