// The changes to a module that several edits make.

#ifndef IRWHY_REDUCE_EDITS_UTILS_H
#define IRWHY_REDUCE_EDITS_UTILS_H

#include "reduce/Edit.h"
#include "llvm/IR/ValueHandle.h"

namespace irwhy::reduce {

// Utils.cpp

/// Whether its block can do without it.
bool isRemovable(const Instruction &I);
/// Whether it is of a type that an argument or a result can have.
bool canBePassed(const Value &V);

/// Deletes \p I, whose users get \p With, or else zero.
void replace(Instruction &I, Value *With = nullptr);

/// Deletes the instructions that lose their last user, if they do nothing else.
class Sweeper {
public:
  /// Before \p ToDelete goes.
  void noteOperandsOf(const User &ToDelete);
  void sweep();

private:
  SmallVector<llvm::WeakVH> Suspects;
};

/// Has \p Block end by going to \p Successor, or with null by returning zero.
void endWith(BasicBlock &Block, BasicBlock *Successor);
void deleteBlocks(ArrayRef<BasicBlock *> ToDelete);
/// Runs \p Change, and deletes the blocks to which it has left no way. Those
/// that had none before stay, since passes often fail on just such blocks.
void changeEdges(Function &F, function_ref<void()> Change);

/// The globals that nothing needs: from \p Root, if there is one.
std::vector<llvm::GlobalValue *> listUnusedGlobals(Module &M,
                                                   const Function *Root);
/// What still uses them gets null.
void deleteGlobals(ArrayRef<llvm::GlobalValue *> ToDelete);
void dropBody(Function &F);
void dropInitializer(llvm::GlobalVariable &Global);

// Signature.cpp

/// Changes what a function takes and gives, and its calls and the
/// counterexample too.
class Signature {
public:
  Signature(DeltaContext &D, Function &F)
      : D(D), F(F), Result(F.getReturnType()) {}

  /// A new argument like \p Like, which \p Known may have the value of.
  Value *addArgument(const Value &Like, const Values &Known);
  void dropArgument(const llvm::Argument &ToDelete) {
    Dropped.insert(&ToDelete);
  }
  /// Each `ret` of another type will return zero.
  void setResult(Type *Ty) { Result = Ty; }
  /// The old function is gone afterwards.
  Function &commit();

private:
  void redirectCalls(Function &New) const;
  llvm::AttributeList attributesLeft(llvm::AttributeList Old) const;

  DeltaContext &D;
  Function &F;
  Type *Result;
  llvm::SmallPtrSet<const llvm::Argument *, 8> Dropped;
  std::vector<std::unique_ptr<llvm::Argument>> Added;
  std::vector<exec::Lanes> AddedValues;
};

} // namespace irwhy::reduce

#endif
