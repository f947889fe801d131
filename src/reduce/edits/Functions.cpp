// Fewer functions.

#include "reduce/edits/Utils.h"
#include "llvm/IR/Instructions.h"
#include "llvm/Transforms/Utils/Cloning.h"

using namespace llvm;

namespace irwhy::reduce {

void dropBodies(DeltaContext &D) {
  for (Function *F : D.choose(D.M, [&](const Function &Each) {
         return !Each.isDeclaration() && &Each != D.root();
       }))
    dropBody(*F);
}

/// Each call gives way to what it returned.
void dropFunctions(DeltaContext &D) {
  const Observations &Seen = D.From.seen();
  std::vector<Function *> ToDelete = D.choose(
      D.M, [Root = D.root()](const Function &Each) { return &Each != Root; });
  for (Function *F : ToDelete)
    for (Use &Each : make_early_inc_range(F->uses()))
      if (auto *Call = dyn_cast<CallInst>(Each.getUser());
          Call && Call->isCallee(&Each) && !is_contained(Call->args(), F))
        replace(*Call, Call->use_empty() ? nullptr : Seen.constantFor(*Call));
  deleteGlobals(SmallVector<GlobalValue *>(ToDelete.begin(), ToDelete.end()));
}

/// A function that takes nothing becomes the entry of the program.
void startElsewhere(DeltaContext &D) {
  Function *Entry = D.Next.Last.IsProgram ? D.root() : nullptr;
  for (Function *F : D.choose(D.M, [&](const Function &Each) {
         return Entry && &Each != Entry && !Each.isDeclaration() &&
                Each.arg_empty();
       })) {
    Signature NewSignature(D, *F);
    NewSignature.setResult(Entry->getReturnType());
    Function &New = NewSignature.commit();
    New.setLinkage(GlobalValue::ExternalLinkage);
    New.takeName(Entry);
    deleteGlobals({Entry});
  }
}

void inlineCalls(DeltaContext &D) {
  auto OnlyCall = [](Function &F) {
    auto *Call = F.hasOneUse() ? dyn_cast<CallBase>(F.user_back()) : nullptr;
    return Call && Call->getCalledFunction() == &F && Call->getFunction() != &F
               ? Call
               : nullptr;
  };
  for (Function *F : D.choose(D.M, [&](Function &Each) {
         return !Each.isDeclaration() && &Each != D.root() && OnlyCall(Each);
       })) {
    InlineFunctionInfo Ignored;
    if (CallBase *Call = OnlyCall(*F);
        Call && InlineFunction(*Call, Ignored, /*MergeAttributes=*/false,
                               nullptr, /*InsertLifetime=*/false)
                    .isSuccess())
      F->eraseFromParent();
  }
}

} // namespace irwhy::reduce
