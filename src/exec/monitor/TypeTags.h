// Checks `!tbaa`, the metadata for type-based alias analysis.
//
// By the LangRef ("'tbaa' Metadata"), two access tags may alias if one can be
// reached from the other in the tree of types. It is undefined behaviour for
// accesses to alias when their tags say that they do not:
//
//   store float 1.0, ptr %p, !tbaa !float
//   %v = load i32, ptr %p, !tbaa !int      ; reported
//   %c = load i8, ptr %p, !tbaa !char      ; fine: char is the parent of float
//
// Each byte remembers the tag of the last store to it, and a load may read it
// only with a tag that may alias that one, as LLVM's own analysis decides. Only
// loads are checked. A store gives the bytes a new tag, so memory can be used
// again for another type, and any other write, such as memcpy, clears it.

#ifndef IRWHY_EXEC_MONITOR_TYPETAGS_H
#define IRWHY_EXEC_MONITOR_TYPETAGS_H

#include "exec/monitor/MonitoredAccess.h"

namespace llvm {
class MDNode;
} // namespace llvm

namespace irwhy::exec {

class TypeTags {
public:
  /// Numbers the tags in \p IR, unless that is null. Any past the last number
  /// count as no tag.
  explicit TypeTags(const Module *IR);

  bool empty() const { return Tags.size() == 1; }
  /// Zero for what has no tag, or is no load, store or atomic.
  TypeTag of(const Value &Access) const;
  const llvm::MDNode &node(TypeTag Tag) const { return *Tags[Tag]; }

  bool mayAlias(TypeTag Load, TypeTag Store);
  /// As C's `char` does.
  bool aliasesAll(TypeTag Load);
  /// For each tag, whether mayAlias() has found that \p Load may read it. It
  /// stays where it is.
  const bool *knownAliases(TypeTag Load);

  std::optional<Violation> checkLoad(TypeTag Tag,
                                     const MonitoredAccess &Access);

private:
  std::vector<const llvm::MDNode *> Tags = {nullptr};
  llvm::DenseMap<const llvm::MDNode *, TypeTag> Numbers;
  std::vector<std::unique_ptr<bool[]>> Aliases;
};

bool tagsMayAlias(const llvm::MDNode &A, const llvm::MDNode &B);

/// Whether `!invariant.load` or its tag says that \p Access reads memory that
/// never changes.
bool isInvariantLoad(const Value &Access);

/// "`int`", or "`int` at offset 4 of `Point`".
std::string describeTypeTag(const llvm::MDNode &Tag);

} // namespace irwhy::exec

#endif
