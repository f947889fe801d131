// Fewer arguments and results.

#include "reduce/edits/Utils.h"

using namespace llvm;

namespace irwhy::reduce {

/// What a program calls and does not define is libc's, and has a prototype.
static bool isOwn(const DeltaContext &D, const Function &F) {
  return !F.isIntrinsic() && !(D.Next.Last.IsProgram && F.isDeclaration());
}

void dropArguments(DeltaContext &D) {
  const Observations &Seen = D.From.seen();
  for (Function &F : make_early_inc_range(D.M)) {
    Signature NewSignature(D, F);
    for (Argument *Each :
         D.choose(F.args(), [&](Argument &) { return isOwn(D, F); })) {
      Each->replaceAllUsesWith(Seen.constantFor(*Each));
      NewSignature.dropArgument(*Each);
    }
    NewSignature.commit();
  }
}

void dropResults(DeltaContext &D) {
  for (Function *F : D.choose(D.M, [&](const Function &Each) {
         return isOwn(D, Each) && !Each.getReturnType()->isVoidTy() &&
                Each.getName() != "main";
       })) {
    Signature NewSignature(D, *F);
    NewSignature.setResult(Type::getVoidTy(F->getContext()));
    NewSignature.commit();
  }
}

} // namespace irwhy::reduce
