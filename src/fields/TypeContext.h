// Collects what a module says about the types that its pointers point to: in
// debug records, function signatures, IR types and TBAA tags.

#ifndef IRWHY_FIELDS_TYPECONTEXT_H
#define IRWHY_FIELDS_TYPECONTEXT_H

#include "fields/PointeeTypes.h"
#include "fields/StatedTypes.h"

namespace irwhy::fields {

/// All that is known about the types of one module.
struct TypeContext {
  explicit TypeContext(const Module &M);

  const DataLayout &DL;
  SourceTypes Types;
  StatedTypes Stated;
  Addresses Pointers;
  PointeeTypes Pointees;

  /// What the result of \p Call points to, and then each of its arguments, as
  /// far as the callee's type is known. Null is void, or no pointer.
  SmallVector<const SourceType *> pointeesOf(const CallBase &Call);
  /// Records those types for the result and the arguments of \p Call.
  void addCall(const CallBase &Call);
};

} // namespace irwhy::fields

#endif
