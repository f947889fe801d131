// What users are told about an access that is not allowed.

#ifndef IRWHY_EXEC_MEMORY_FAULTS_H
#define IRWHY_EXEC_MEMORY_FAULTS_H

#include "exec/Origin.h"
#include "exec/memory/Memory.h"
#include "ir/LoadedModule.h"

namespace irwhy::exec {

class Machine;

struct Access {
  enum class Kind : uint8_t { Read, Write, Free };

  Kind What;
  const Scalar &Pointer;
  uint64_t Size;
  llvm::Align Alignment = {};
  /// What a load or a store moves.
  Type *Ty = nullptr;
};

/// "the load" or "the call to strlen".
std::string describeOperation(const Value &Operation);

/// What a finding says of a bad access, whether a run made it or `check`
/// predicts it.
struct BadAccess {
  const Value *Operation;
  Access::Kind What;
  uint64_t Size;
  llvm::Align Alignment;
  /// Into the object, or else the address.
  int64_t Offset;

  // The rest is about the object, where it is known.
  const Value *Site = nullptr;
  uint64_t ObjectSize = 0;
  /// Nothing if the harness decides it.
  llvm::MaybeAlign ObjectAlignment = {};
  const Value *EndedAt = nullptr;
  /// It is to a page that does not allow it, or that was unmapped.
  bool IsPageFault = false;
  bool IsOnHeap = false;
  /// With WrongProvenance, the one that lies at the address.
  const Value *Reached = nullptr;
};

/// Fills in \p Problem, which has its code.
void describeBadAccess(const BadAccess &Bad, const LoadedModule &Program,
                       Finding &Problem);

// In both, \p Target is null where the object is not known.
Origin causeOfBadAccess(Code Kind, const Object *Target);
void reportBadAccess(Machine &M, Code Kind, const Access &Attempt,
                     const Object *Target);

} // namespace irwhy::exec

#endif
