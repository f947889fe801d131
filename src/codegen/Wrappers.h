// IR that stands between the harness and the functions under test.
//
// The harness knows no calling convention. It passes each value in memory, a
// lane at a time and in whole words, at ValuesSymbol:
//
//   define void @irwhy_wrapper_0(ptr %callee) {     ; for each i7 (i7)
//     %word = load volatile i64, ptr @irwhy_values
//     %result = call i7 %callee(i64 %word)
//     ...                                           ; stores it as a word
//
// A stub is the reverse, for a function that they call. This IR is a module of
// its own, since the file must be compiled as it was given. But the same llc
// compiles both, since releases differ in how they pass `half` and odd vectors.
// The bits above an i7 are left as the harness wrote them: the ABI says nothing
// of those, so they are where some bugs show.

#ifndef IRWHY_CODEGEN_WRAPPERS_H
#define IRWHY_CODEGEN_WRAPPERS_H

#include "codegen/Targets.h"
#include "llvm/ADT/DenseMap.h"

namespace llvm {
class GlobalValue;
} // namespace llvm

namespace irwhy::codegen {

constexpr llvm::StringLiteral ValuesSymbol = "irwhy_values";

/// Starts the symbols of the module under test, which may well have a `main` or
/// a `write` of its own.
constexpr llvm::StringLiteral TestedPrefix = "irwhy.";

/// As in the object that llc writes.
std::string symbolOf(const llvm::GlobalValue &Global);

/// Whether it is a function that the interpreter has a model of, so that the
/// machine code calls the real one.
bool isFromLibc(const llvm::GlobalValue &Global);

struct Wrappers {
  Wrappers(const Module &Src, const TargetInfo &Target);

  /// It also gives an address to all that the module only declares. Releases
  /// before 15 read it only with a flag for opaque pointers.
  std::string Text;
  /// The wrapper of each function, and the stub for each call that may need
  /// one. There is none where a type cannot be passed.
  llvm::DenseMap<const Value *, std::string> Symbols;
};

} // namespace irwhy::codegen

#endif
