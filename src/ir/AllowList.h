// What irwhy knows of each feature of the IR that is not an instruction.
//
// The optimizer believes whatever the IR tells it. If the program violates an
// attribute in a way that the interpreter does not detect, a correct pass may
// change its behaviour, and would be blamed. So a feature is trusted only if it
// is listed here. Any other is Unknown, and then stands in the way of both an
// accusation and a proof.

#ifndef IRWHY_IR_ALLOWLIST_H
#define IRWHY_IR_ALLOWLIST_H

#include "support/LLVM.h"
#include "llvm/IR/GlobalValue.h"
#include <optional>

namespace llvm {
class Attribute;
} // namespace llvm

namespace irwhy {

enum class Feature : uint8_t {
  Attribute,
  StringAttribute,
  Metadata,
  LoopHint,
  OperandBundle,
  Intrinsic,
  Linkage,
};

/// How far a run that found no undefined behaviour has checked a feature.
enum class Checking : uint8_t {
  /// There is nothing to check. It tunes the optimizer or the code generator,
  /// or forbids a transformation, and allows no other behaviour.
  Harmless,
  /// It is part of what the code means, and the interpreter follows it.
  Interpreted,

  // The rest are annotations: a correct program means the same without them.

  Full,
  /// As Full, unless the run lost track of some pointer's provenance.
  OfPointers,
  /// As Full, if the run came to its end.
  OfProgress,
  /// It is checked where it appears, but LLVM assumes that it still holds
  /// later.
  AtOnePoint,
  /// It is not checked, or not in every way that the optimizer relies on.
  Partial,
  /// It may mean anything, and even taking it away may change the program.
  Unknown,
};

inline bool isAnnotation(Checking How) { return How >= Checking::Full; }

/// Nothing if \p Name is not listed. An intrinsic's has no type suffix.
std::optional<Checking> lookUpFeature(Feature Kind, StringRef Name);

inline Checking classify(Feature Kind, StringRef Name) {
  return lookUpFeature(Kind, Name).value_or(Checking::Unknown);
}
Checking classify(llvm::Attribute Attr);

/// As the IR spells it. An attribute's is without its value.
StringRef spellingOf(llvm::Attribute Attr);
StringRef spellingOf(llvm::GlobalValue::LinkageTypes Linkage);

} // namespace irwhy

#endif
