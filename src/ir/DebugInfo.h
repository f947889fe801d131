// Questions about the source that debug info answers.
//
// The verifier's own findings have places too, so none of this assumes that
// the debug info is valid. It reads raw operands, and follows no cycle for
// ever.

#ifndef IRWHY_IR_DEBUGINFO_H
#define IRWHY_IR_DEBUGINFO_H

#include "finding/Finding.h"
#include "llvm/IR/DebugInfoMetadata.h"

namespace irwhy {

/// How far a chain of scopes, or of inlined calls, is followed.
constexpr unsigned MaxDebugInfoDepth = 1000;

/// The function that \p Scope is or is in. Null if there is none.
const llvm::DISubprogram *subprogramOf(const llvm::Metadata *Scope);

SourcePosition::Language languageOf(const llvm::Metadata *Scope);

/// Whether it is a system header, part of a standard library, or in a crate
/// that Cargo has fetched.
bool isLibraryFile(const llvm::Metadata *File);

/// Whether it is one of the wrappers that clang's headers have for intrinsics,
/// such as `_mm_load_ps`. They have no debug info, even in a module that has.
bool isIntrinsicWrapper(const Function &F);

/// Whether it is Rust from such a file, or is rustc's own glue.
bool isRustLibraryCode(const Function &F);

/// Whether \p F has a `this`. Nothing if its debug info does not say.
std::optional<bool> isMemberFunction(const Function &F);

/// Whether it is the slot, of no variable, in which \p V's function keeps its
/// result.
bool holdsResult(const Value &V);

/// What to call an alloca, a global or an argument: "`count`", "a temporary".
/// Empty if the debug info does not say.
std::string sourceNameOf(const Value &V);

} // namespace irwhy

#endif
