// What the text of a module defines and refers to, as LLVM's lexer reads it.
// The text need not parse.

#ifndef IRWHY_IR_REFERENCES_H
#define IRWHY_IR_REFERENCES_H

#include "support/LLVM.h"
#include "llvm/ADT/StringSet.h"
#include <vector>

namespace irwhy {

/// Each StringRef is a part of the text.
struct Reference {
  enum class Kind : uint8_t { Global, Metadata, AttributeGroup, Type, Comdat };

  Kind What;
  /// As it is written: `@f`, `!5`, `#0`, `%struct.S` or `$f`.
  StringRef Name;
  /// The function, variable or metadata node in whose definition it is.
  StringRef Owner;
  /// What must go for it to be gone: `, !tbaa !5`, or a whole debug record.
  /// Empty if it cannot be dropped.
  StringRef Whole = {};
  /// For an attachment, such as `!tbaa`.
  StringRef Attachment = {};
  /// Whether it is in the line that starts a function.
  bool IsInHeader = false;
  /// For a type: whether only a typed pointer to it is meant.
  bool IsPointee = false;
};

struct References {
  std::vector<Reference> Uses;
  /// By name as it is written.
  llvm::StringSet<> Defined;
  llvm::StringSet<> FunctionsWithFloats;
};

/// \p Text ends in a NUL, as LLVM's lexer needs.
References findReferences(StringRef Text);

} // namespace irwhy

#endif
