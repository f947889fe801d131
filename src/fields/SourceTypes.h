// The source's types, reduced to what says where a byte belongs.

#ifndef IRWHY_FIELDS_SOURCETYPES_H
#define IRWHY_FIELDS_SOURCETYPES_H

#include "fields/Layout.h"
#include "fields/TypeNames.h"
#include "llvm/ADT/StringMap.h"
#include <deque>

namespace irwhy::fields {

struct SourceType {
  enum class Kind : uint8_t {
    Integer,
    Float,
    Pointer,
    Array,
    Record,
    Function,
    /// A record whose members the debug info leaves out.
    Declared,
  };

  Kind Is = Kind::Declared;
  /// In bytes. An array of unknown length has none.
  uint64_t Size = 0, Align = 1;
  /// Of an array, which has just one dimension here.
  const SourceType *Element = nullptr;
  /// What a pointer points to. For others, what this type was made from.
  const llvm::DIType *Debug = nullptr;
  Layout Shape = {};
  /// The type of each of the shape's members.
  std::vector<const SourceType *> Parts = {};

  bool isRecord() const { return Is == Kind::Record; }
  bool isArray() const { return Is == Kind::Array; }
  const SourceType &withoutArray() const {
    return isArray() ? *Element : *this;
  }
};

/// Makes each type when it is first asked for. Records that are laid out alike
/// under one name are one object, as when several units were linked.
class SourceTypes {
public:
  explicit SourceTypes(const Module &M);

  /// Null for void.
  const SourceType *of(const llvm::DIType *Type);

  const SourceType &scalar(SourceType::Kind Is, uint64_t Size);
  const SourceType &arrayOf(const SourceType &Element, uint64_t Size);
  const SourceType &unique(SourceType Record);
  /// Some scalar, or array of them.
  const SourceType &opaqueBytes() const { return Byte; }

  const llvm::DebugInfoFinder &found() const { return Found; }
  const TypeNames &names() const { return Names; }

private:
  const SourceType &make(const llvm::DIType &Type);
  const SourceType &makeRecord(const llvm::DICompositeType &Type);
  void addMember(SourceType &Record, const llvm::DIDerivedType &Field);

  const DataLayout &DL;
  llvm::DebugInfoFinder Found;
  TypeNames Names;
  std::deque<SourceType> All;
  const SourceType Unknown, Byte{SourceType::Kind::Integer, 1};
  llvm::DenseMap<const llvm::DIType *, const SourceType *> Cache;
  llvm::StringMap<const SourceType *> Records;
  llvm::StringMap<SmallVector<const llvm::DIType *, 1>> Definitions;
  unsigned Depth = 0;
};

} // namespace irwhy::fields

#endif
