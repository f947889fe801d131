// IR from which declarations, attribute groups or metadata were left out, as
// Compiler Explorer and the dump of one function leave them out:
//
//   define i32 @f(ptr %p) #0 {
//     %v = load i32, ptr %p, !range !5
//     %r = call i32 @ext(i32 %v)
//
// It is made valid by assuming the least: no metadata, no attributes, and an
// @ext that may do anything. The module that it came from may have said more,
// and so have allowed a pass more. So the assumptions are kept with the input,
// and no finding that may rest on one accuses anybody.

#ifndef IRWHY_IR_INCOMPLETE_H
#define IRWHY_IR_INCOMPLETE_H

#include "finding/Finding.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/ADT/StringSet.h"

namespace irwhy {

struct Assumptions {
  /// The symbols that were declared, with their `@`.
  std::vector<std::string> Functions, Variables;
  /// For each function whose meaning rests on an assumption, also through its
  /// callees: what it lacks, such as "the metadata !5".
  llvm::StringMap<std::string> Lacking;
  /// The functions whose own attribute group is not defined.
  llvm::StringSet<> WithoutAttributes;

  /// What is missing that could make \p Mistake no mistake; or nothing.
  std::string findBehind(const Finding &Mistake) const;
};

struct CompletedIR {
  /// Each line and column is where it was. What was added comes last.
  std::string Text;
  Assumptions Assumed;
  /// Says what was added and dropped. Unset if nothing was.
  std::optional<Finding> Warning;
};

/// An error if it lacks what cannot be assumed, such as the layout of a struct.
Expected<CompletedIR> completeIR(StringRef Text, StringRef Name);

} // namespace irwhy

#endif
