// A pass for the tutorial. It turns `x % 8` into `x & 7`, and has a bug.
// docs/tutorial.md has the command that builds it.

#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/PatternMatch.h"
#include "llvm/Passes/PassBuilder.h"
#include "llvm/Plugins/PassPlugin.h"

using namespace llvm;
using namespace llvm::PatternMatch;

namespace {

struct MaskRemainder : PassInfoMixin<MaskRemainder> {
  static PreservedAnalyses run(Function &F, FunctionAnalysisManager &) {
    bool Changed = false;
    for (Instruction &I : make_early_inc_range(instructions(F))) {
      Value *X = nullptr;
      const APInt *Divisor = nullptr;
      if (!match(&I, m_IRem(m_Value(X), m_Power2(Divisor))))
        continue;
      I.replaceAllUsesWith(IRBuilder<>(&I).CreateAnd(X, *Divisor - 1, "low"));
      I.eraseFromParent();
      Changed = true;
    }
    return Changed ? PreservedAnalyses::none() : PreservedAnalyses::all();
  }
};

void registerPass(PassBuilder &Builder) {
  Builder.registerPipelineParsingCallback(
      [](StringRef Name, FunctionPassManager &Passes,
         ArrayRef<PassBuilder::PipelineElement>) {
        if (Name != "mask-remainder")
          return false;
        Passes.addPass(MaskRemainder());
        return true;
      });
}

} // namespace

extern "C" PassPluginLibraryInfo llvmGetPassPluginInfo() {
  return {LLVM_PLUGIN_API_VERSION, "mask-remainder", "1", registerPass};
}
