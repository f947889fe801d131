// The operations that new code is made of, in families whose members can take
// each other's place.

#ifndef IRWHY_FUZZ_OPERATIONS_H
#define IRWHY_FUZZ_OPERATIONS_H

#include "fuzz/MutationContext.h"

namespace irwhy::fuzz {

/// An instruction or an intrinsic whose operands have the type of its result.
struct Operation {
  unsigned Opcode;
  llvm::Intrinsic::ID Intrinsic = llvm::Intrinsic::not_intrinsic;
  unsigned Arity = 2;

  /// Inserts it, with flags that are chosen at random.
  Value *create(MutationContext &M, ArrayRef<Value *> Operands) const;
};

/// Those on \p Ty, a number, with the common ones listed more than once.
ArrayRef<Operation> operationsOn(const Type *Ty);
/// Null if \p I is none of them.
const Operation *findOperation(const Instruction &I);

llvm::CmpInst::Predicate choosePredicate(const Type *Compared, Random &Rng);
/// Inserts one of the casts between two numbers that have as many lanes.
Value *createCast(MutationContext &M, Value *From, Type *To);
/// Inserts a copy of \p I that may differ in one thing.
Value *createSibling(MutationContext &M, const Instruction &I);

} // namespace irwhy::fuzz

#endif
