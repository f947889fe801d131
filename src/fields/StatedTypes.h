// The structs that IR types and TBAA tags name. Each is matched with debug info
// by name and offsets, or else made from what the IR itself says of it.

#ifndef IRWHY_FIELDS_STATEDTYPES_H
#define IRWHY_FIELDS_STATEDTYPES_H

#include "fields/SourceTypes.h"
#include "llvm/IR/DerivedTypes.h"

namespace irwhy::fields {

/// A struct as the IR states it, and the source types that it may stand for.
struct StatedType {
  /// More than one where a name stands for several, as that of a template does.
  SmallVector<const SourceType *, 1> Candidates;
  /// Of its members, ascending.
  SmallVector<uint64_t> Offsets;
  /// If it is known.
  uint64_t Size = 0;
  /// Whether it may be any struct of this shape, whatever that is called.
  bool IsNameAmbiguous = false;

  bool hasShapeOf(const SourceType &Type) const;
  bool mayBe(const SourceType &Type) const {
    return llvm::is_contained(Candidates, &Type) ||
           (IsNameAmbiguous && hasShapeOf(Type));
  }
};

class StatedTypes {
public:
  StatedTypes(const Module &M, SourceTypes &Types);

  /// Null unless it is a named struct or an array of them.
  const StatedType *of(Type *IRType);
  /// The struct in the tag of \p I, if any, and the offset in it.
  std::pair<const StatedType *, int64_t> tagOf(const Instruction &I);

private:
  using Index = llvm::StringMap<SmallVector<const llvm::DIType *, 1>>;

  const StatedType &of(llvm::StructType &Struct);
  const StatedType &of(const llvm::MDNode &Node);
  bool findDescribed(StatedType &Stated, const Index &In, StringRef Name);
  const SourceType &partFor(Type *IRType);
  const SourceType &partFor(const llvm::MDNode &Node, uint64_t Room);

  const DataLayout &DL;
  SourceTypes &Types;
  /// Linking gives structs of one shape the name of the first.
  bool IsLinked;
  /// Names are without template arguments, and stand in for a missing symbol.
  Index ByName, BySymbol;
  /// How many IR types have each name.
  llvm::StringMap<unsigned> IRTypesPerName;
  /// The source's type for a variable of each IR type.
  llvm::DenseMap<const Type *, const llvm::DIType *> Declared;
  std::deque<StatedType> All;
  llvm::DenseMap<const void *, const StatedType *> Cache;
};

} // namespace irwhy::fields

#endif
