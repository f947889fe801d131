// `!alias.scope` and `!noalias`, within one activation of a function.

#ifndef IRWHY_EXEC_MONITOR_SCOPES_H
#define IRWHY_EXEC_MONITOR_SCOPES_H

#include "exec/monitor/Touch.h"

namespace llvm {
class MDNode;
class Metadata;
} // namespace llvm

namespace irwhy::exec {

/// Errs toward no breach: when a scope is declared again, an access that names
/// it is forgotten for its other scopes too.
class Scopes {
public:
  /// \p Tagged has the metadata, and makes \p Access or calls what does.
  std::optional<Violation> admit(const Instruction &Tagged, const Touch &Access,
                                 uint64_t WatchedAddress);
  /// Starts a new instance of the one scope in \p List.
  void declare(const llvm::MDNode &List);

private:
  /// The accesses to one object that have the same metadata.
  struct Record {
    const llvm::MDNode *In, *ApartFrom;
    uint64_t Since;
    Footprint Bytes = {};
  };

  void forgetIfStale(Record &Old) const;

  llvm::DenseMap<uint64_t, SmallVector<Record, 0>> ByObjectBase;
  llvm::DenseMap<const llvm::Metadata *, uint64_t> DeclaredAt;
  /// Counts declarations.
  uint64_t Clock = 0;
};

} // namespace irwhy::exec

#endif
