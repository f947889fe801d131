// What a mutation works with: one function, a place in it to insert at, and
// ways to choose types, values and constants.
//
// A mutation gets an instruction, and changes it or adds something near it:
//
//   bool swapOperands(MutationContext &M, Instruction &I) {
//     if (!isa<BinaryOperator>(I))
//       return false;
//     I.getOperandUse(0).swap(I.getOperandUse(1));
//     return true;
//   }
//
// It need not leave valid IR, since a mutant that fails the verifier is
// dropped. It should leave the function well defined on most inputs, because
// any pass is right on the others.

#ifndef IRWHY_FUZZ_MUTATIONCONTEXT_H
#define IRWHY_FUZZ_MUTATIONCONTEXT_H

#include "refine/search/Random.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/NoFolder.h"

namespace irwhy::fuzz {

using refine::Random;

/// What stays the same over all the mutations of one function.
struct MutationOptions {
  /// Another function of the same context, to copy from.
  Function *Donor = nullptr;
  /// A release with typed pointers can be given none.
  bool HasPointers = true;
};

class MutationContext {
public:
  MutationContext(Function &F, Random &Rng, const MutationOptions &Options)
      : F(F), Rng(Rng), Options(Options), Builder(F.getContext()) {}

  Function &F;
  Random &Rng;
  const MutationOptions &Options;
  llvm::IRBuilder<llvm::NoFolder> Builder;
  /// If set, variable() mostly gives this for its type.
  Value *Preferred = nullptr;

  /// These two go on to the first place where an instruction may stand.
  void insertBefore(Instruction &I);
  void insertAfter(Instruction &I);

  /// The arguments and the instructions that can be used at the insertion
  /// point, the nearest first.
  SmallVector<Value *> available(function_ref<bool(const Value &)> Wanted);
  /// One of those, or a new argument. It is a constant only if there is
  /// neither.
  Value *variable(Type *Ty);
  /// Null if the function has callers.
  Value *newArgument(Type *Ty);
  /// Makes \p V, which is available, bear on what the function does.
  void observe(Value *V);
  /// The same, by a call that does nothing else.
  void passToCall(Value *V);

  // Types.cpp

  /// Mostly one that the function has already.
  Type *integerType();
  Type *floatType();
  /// An integer or a float, or a vector of them.
  Type *numberType();
  Type *newIntegerType();
  Type *newFloatType();
  unsigned laneCount();

  // Constants.cpp

  /// A boundary value, or one that is related to the function's others.
  Constant *constant(Type *Ty);
  /// The same, but one with which that operand of \p Opcode is well defined.
  Constant *constantFor(unsigned Opcode, unsigned OperandNo, Type *Ty);

  // Expressions.cpp

  /// Inserts a tree of at most \p Depth levels, whose leaves are variables and
  /// constants.
  Value *expression(Type *Ty, unsigned Depth);
  /// A pointer that may well alias those which the function accesses.
  Value *address(Type *Accessed);

  /// Gives the function the arguments that it now uses and the type that it now
  /// returns. The result may be a new function, and then F is gone.
  Function &finish();

private:
  SmallVector<llvm::Argument *> NewArguments;
};

/// An integer or a float, or a vector of them that has a fixed length.
bool isNumber(const Type *Ty);
/// Whether any other value of its type may take the place of \p Operand.
bool isReplaceable(const llvm::Use &Operand);
/// Null if \p I has no such operand.
llvm::Use *chooseOperand(Instruction &I, Random &Rng,
                         function_ref<bool(const llvm::Use &)> Wanted);

#define MUTATION(Name, ...) bool Name(MutationContext &M, Instruction &I);
#include "fuzz/Mutations.def"

} // namespace irwhy::fuzz

#endif
