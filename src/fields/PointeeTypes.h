// The source types that each pointer may point into, and where in the code each
// of them applies. One value may have several, and they need not agree, because
// a cast leaves no trace in IR:
//
//   struct Header *H = malloc(N);            // %p points to a Header,
//   struct Packet *P = (struct Packet *)H;   // and from here on to a Packet
//   too.

#ifndef IRWHY_FIELDS_POINTEETYPES_H
#define IRWHY_FIELDS_POINTEETYPES_H

#include "fields/Address.h"
#include "fields/SourceTypes.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/IR/Dominators.h"

namespace irwhy::fields {

/// Where a pointee type is known to apply. With nothing set, that is nowhere.
struct Validity {
  bool IsAlways = false;
  /// It applies wherever this instruction dominates,
  const Instruction *From = nullptr;
  /// and throughout the lexical scope of this location.
  const llvm::DILocation *Within = nullptr;
  /// Whether the type is inferred, as opposed to declared for a variable.
  bool IsHint = false;
};

/// A lexical scope, and the call at which it was inlined.
using Scope = std::pair<const llvm::DIScope *, const llvm::DILocation *>;

struct PointeeType {
  const SourceType *Type;
  /// How far into that type the value points.
  int64_t At;
  bool IsHint = true, IsAlways = false;
  SmallVector<const Instruction *, 2> Starts = {};
  llvm::SmallDenseSet<Scope, 2> Scopes = {};
};

class PointeeTypes {
public:
  explicit PointeeTypes(Addresses &Pointers) : Pointers(Pointers) {}

  /// \p Pointer points \p At bytes into a \p Type, which is null for void.
  void add(const Value &Pointer, const SourceType *Type, int64_t At,
           const Validity &Valid);
  /// \p Base has no constant offset.
  ArrayRef<PointeeType> about(const Value &Base) const;

  bool dominates(const PointeeType &Pointee, const Instruction &I);
  /// How many scopes out from \p I the variable that gave \p Pointee is, if it
  /// is in scope.
  static std::optional<unsigned> distance(const PointeeType &Pointee,
                                          const Instruction &I);

  /// Whether the module indexes from one struct of this type to the next.
  bool isUsedInArray(const SourceType &Type) const {
    return UsedInArray.contains(&Type);
  }
  void setUsedInArray(const SourceType &Type) { UsedInArray.insert(&Type); }

private:
  Addresses &Pointers;
  llvm::DenseMap<const Value *, std::vector<PointeeType>> All;
  llvm::DenseSet<const SourceType *> UsedInArray;
  llvm::DenseMap<const Function *, std::unique_ptr<llvm::DominatorTree>> Trees;
};

} // namespace irwhy::fields

#endif
