// Twenty small passes, blind-01 to blind-20, with one fault each. They measure
// a fuzzer whose author has not read them. witnesses.ll shows each fault.

#ifndef IRWHY_BENCH_BLIND_BLIND_H
#define IRWHY_BENCH_BLIND_BLIND_H

#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/PassManager.h"

namespace blind {

/// Returns a replacement for the instruction, the instruction itself after a
/// change in place, or null.
using FoldFn = llvm::Value *(llvm::Instruction &, llvm::IRBuilder<> &);

/// Tries \p Fold once on each reachable instruction.
llvm::PreservedAnalyses runFold(llvm::Function &F, FoldFn &Fold);

/// A pass made of `Derived::fold`.
template <typename Derived> struct Peephole : llvm::PassInfoMixin<Derived> {
  llvm::PreservedAnalyses run(llvm::Function &F,
                              llvm::FunctionAnalysisManager &) {
    return runFold(F, Derived::fold);
  }

private:
  Peephole() = default;
  friend Derived;
};

inline llvm::PreservedAnalyses preservedUnless(bool Changed) {
  return Changed ? llvm::PreservedAnalyses::none()
                 : llvm::PreservedAnalyses::all();
}

/// Adds the one of \p Passes that is called \p Name, if there is one.
template <typename... Passes>
bool addNamed(llvm::StringRef Name, llvm::FunctionPassManager &FPM) {
  return ((Name == Passes::name() && (FPM.addPass(Passes()), true)) || ...);
}

bool addIntegerPass(llvm::StringRef Name, llvm::FunctionPassManager &FPM);
bool addFloatOrVectorPass(llvm::StringRef Name, llvm::FunctionPassManager &FPM);
bool addMemoryPass(llvm::StringRef Name, llvm::FunctionPassManager &FPM);
bool addControlFlowPass(llvm::StringRef Name, llvm::FunctionPassManager &FPM);

} // namespace blind

#endif
