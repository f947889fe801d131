// Everything that a module tells the optimizer and could as well leave unsaid:
// attributes, flags, metadata, hints, and names that LLVM knows.
//
// Withholding one never gives a correct program another meaning, unless it is
// Unknown. So if a pass goes wrong only with it, the annotation may be false
// and the pass correct.

#ifndef IRWHY_IR_ANNOTATIONS_H
#define IRWHY_IR_ANNOTATIONS_H

#include "ir/AllowList.h"
#include <functional>
#include <string>
#include <vector>

namespace irwhy {

struct Annotation {
  /// The instruction, argument or global that has it.
  const Value *Holder;
  /// How the IR starts to spell it: "nsw", "!tbaa", "@strlen".
  std::string Word;
  Checking How;
  std::function<void()> Withhold;

  /// It is the name of an intrinsic or of a function of libc, from which LLVM
  /// knows what the holder does.
  bool isFunctionName() const;
  /// The function or variable that it is on or in.
  const llvm::GlobalValue &owner() const;
  /// "`noalias` on argument 1 of @f".
  std::string inWords() const;
};

/// \p Program is \p File linked with any others. Two copies of a file give
/// their annotations in the same order. Any of them may be withheld, in that
/// order, and each at most once.
std::vector<Annotation> listAnnotations(Module &File, const Module &Program);

/// A withheld name gets this in front, which hides it from the passes.
constexpr llvm::StringLiteral HiddenNamePrefix = "irwhy.hidden.";
/// Gives those functions their names back, so that they can be run.
void restoreHiddenNames(Module &M);

/// \p Text, which is some release's, without any annotation that is spelt like
/// one of these.
std::string withholdInText(StringRef Text, ArrayRef<Annotation> Withheld);

} // namespace irwhy

#endif
