// Checks `!alias.scope` and `!noalias`, within one activation of a function.
//
// By the LangRef ("'noalias' and 'alias.scope' Metadata"), two accesses are
// assumed not to alias if, in some domain, the `!noalias` list of one has all
// the scopes in the `!alias.scope` list of the other. If they do alias, the
// behaviour is undefined:
//
//   store i32 1, ptr %p, !alias.scope !1
//   %v = load i32, ptr %q, !noalias !1     ; reported if it overlaps the store
//
// For each object and each pair of lists, a record holds the bytes that were
// read and written. A new access is compared with the object's other records,
// and LLVM's own analysis says whether two sets of lists exclude each other.
// Two reads never conflict.
//
// llvm.experimental.noalias.scope.decl starts a new instance of a scope, as for
// an inlined call in a loop. Earlier accesses that name it are then forgotten.

#ifndef IRWHY_EXEC_MONITOR_SCOPES_H
#define IRWHY_EXEC_MONITOR_SCOPES_H

#include "exec/monitor/MonitoredAccess.h"

namespace llvm {
class MDNode;
class Metadata;
} // namespace llvm

namespace irwhy::exec {

/// Errs toward no violation: when a scope is declared again, an access that
/// names it is forgotten for its other scopes too.
class Scopes {
public:
  /// \p Tagged has the metadata, and makes \p Access or calls what does.
  std::optional<Violation> admit(const Instruction &Tagged,
                                 const MonitoredAccess &Access,
                                 uint64_t WatchedAddress);
  /// Starts a new instance of the one scope in \p List.
  void declare(const llvm::MDNode &List);

private:
  /// The accesses to one object that have the same metadata.
  struct Record {
    /// The `!alias.scope` and the `!noalias` list.
    const llvm::MDNode *In, *ApartFrom;
    /// The Clock when it was last checked for being stale.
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
