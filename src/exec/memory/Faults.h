// What users are told about an access that is not allowed.

#ifndef IRWHY_EXEC_MEMORY_FAULTS_H
#define IRWHY_EXEC_MEMORY_FAULTS_H

#include "exec/memory/Memory.h"
#include "finding/Finding.h"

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

/// \p Target is null where the object is not known.
void reportBadAccess(Machine &M, Code Kind, const Access &Attempt,
                     const Object *Target);

} // namespace irwhy::exec

#endif
