// The attributes and metadata that constrain a single value, such as `nonnull`,
// `range` and `noundef`. Those that span a whole call are in monitor/.

#ifndef IRWHY_EXEC_VALUEATTRIBUTES_H
#define IRWHY_EXEC_VALUEATTRIBUTES_H

#include "exec/Rules.h"
#include "exec/Shape.h"
#include "exec/memory/Memory.h"
#include "llvm/ADT/FloatingPointMode.h"
#include "llvm/IR/Attributes.h"
#include "llvm/IR/ConstantRange.h"

namespace irwhy::exec {

class Machine;

struct ValueAttributes {
  /// The value lies in one of these, if there are any.
  SmallVector<llvm::ConstantRange, 1> Ranges;
  uint64_t Alignment = 1;
  uint64_t Dereferenceable = 0;
  /// Dereferenceable does not apply to null.
  bool OrNull = false;
  /// The attribute or metadata that Dereferenceable comes from.
  llvm::StringLiteral Why = "dereferenceable";
  bool NonNull = false;
  bool NoUndef = false;
  /// Passes may add stores through it.
  bool IsWritable = false;
  /// To violate one is immediate undefined behaviour and not poison, as in
  /// older releases.
  bool IsStrict = false;
  llvm::FPClassTest NoFPClass = llvm::fcNone;

  /// A set that surelyHold() never accepts, which sends a handler to the plain
  /// path.
  static const ValueAttributes &unchecked() {
    static const ValueAttributes Never{.Ranges = {},
                                       .NoFPClass = llvm::fcAllFlags};
    return Never;
  }

  /// Whether a value with no marks could break any of these.
  bool constrainPlainValues() const {
    return !Ranges.empty() || Alignment > 1 || Dereferenceable || NonNull ||
           NoFPClass;
  }

  bool any() const { return NoUndef || constrainPlainValues(); }
  bool isOnlyNonNull() const {
    return Ranges.empty() && Alignment == 1 && !Dereferenceable && !NoFPClass;
  }

  /// The quick check of an unmarked scalar of up to 64 bits. Errs toward false.
  bool surelyHold(uint64_t Bits, Provenance Tag, Memory &Objects) const {
    if (NoFPClass || (Bits & (Alignment - 1)) || (NonNull && !Bits))
      return false;
    if (Dereferenceable && (Bits || !OrNull)) {
      const Object &Target = Objects.entry(Tag);
      if (!Target.isNamedBy(Tag) || Target.State != Object::Life::Live ||
          Target.IsFromHarness || !Target.holds(Bits, Dereferenceable))
        return false;
    }
    return Ranges.empty() ||
           llvm::any_of(Ranges, [Bits](const llvm::ConstantRange &Range) {
             return Range.contains(APInt(Range.getBitWidth(), Bits));
           });
  }
};

/// Reads each set of attributes once. What it returns stays where it is.
class ValueAttributeCache {
public:
  ValueAttributeCache(const DataLayout &Layout, Rules Semantics)
      : Layout(Layout), Semantics(Semantics) {}

  const ValueAttributes &of(llvm::AttributeSet Attributes);
  const ValueAttributes &ofMetadata(const Instruction &I);
  void swapEntries(ValueAttributeCache &Other) {
    ByAttributes.swap(Other.ByAttributes);
    ByInstruction.swap(Other.ByInstruction);
  }

private:
  const DataLayout &Layout;
  Rules Semantics;
  llvm::DenseMap<llvm::AttributeSet, std::unique_ptr<ValueAttributes>>
      ByAttributes;
  llvm::DenseMap<const Instruction *, std::unique_ptr<ValueAttributes>>
      ByInstruction;
};

/// Errs toward true.
bool isDereferenceable(Machine &M, const Scalar &Pointer, uint64_t Size);

/// Turns the lanes that break \p Attrs into poison, and reports those for which
/// that is undefined behaviour. \p Role is the value's, such as "the result".
/// \p Annotated is the function that has the attributes, unless they are
/// written on the current instruction.
void enforce(Machine &M, const ValueAttributes &Attrs, Lanes &Value, Type *Ty,
             const Twine &Role, const Function *Annotated = nullptr);

} // namespace irwhy::exec

#endif
