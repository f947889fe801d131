// The plugin's entry point, and the driver of the peephole passes.

#include "Blind.h"

#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/IR/CFG.h"
#include "llvm/Passes/PassBuilder.h"
#include "llvm/Plugins/PassPlugin.h"
#include "llvm/Transforms/Utils/Local.h"

using namespace llvm;
using namespace blind;

PreservedAnalyses blind::runFold(Function &F, FoldFn &Fold) {
  bool Changed = false;
  SmallVector<WeakTrackingVH> Replaced;
  for (BasicBlock *BB : ReversePostOrderTraversal<Function *>(&F)) {
    for (Instruction &I : *BB) {
      IRBuilder<> B(&I);
      Value *New = Fold(I, B);
      if (!New)
        continue;
      Changed = true;
      if (New == &I)
        continue;
      I.replaceAllUsesWith(New);
      Replaced.emplace_back(&I);
    }
  }
  RecursivelyDeleteTriviallyDeadInstructionsPermissive(Replaced);
  return preservedUnless(Changed);
}

static bool parsePass(StringRef Name, FunctionPassManager &FPM,
                      ArrayRef<PassBuilder::PipelineElement>) {
  return addIntegerPass(Name, FPM) || addFloatOrVectorPass(Name, FPM) ||
         addMemoryPass(Name, FPM) || addControlFlowPass(Name, FPM);
}

extern "C" LLVM_ATTRIBUTE_WEAK PassPluginLibraryInfo llvmGetPassPluginInfo() {
  return {LLVM_PLUGIN_API_VERSION, "blind", "1", [](PassBuilder &PB) {
            PB.registerPipelineParsingCallback(parsePass);
          }};
}
