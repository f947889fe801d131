// Fewer arguments and results.

#include "reduce/edits/Surgery.h"

using namespace llvm;

namespace irwhy::reduce {

void dropArguments(Draft &D) {
  const Observations &Seen = D.From.seen();
  for (Function &F : make_early_inc_range(D.M)) {
    Signature Taking(D, F);
    for (Argument *Each :
         D.choose(F.args(), [&](Argument &) { return !F.isIntrinsic(); })) {
      Each->replaceAllUsesWith(Seen.constantFor(*Each));
      Taking.dropArgument(*Each);
    }
    Taking.commit();
  }
}

void dropResults(Draft &D) {
  for (Function *F : D.choose(D.M, [&](const Function &Each) {
         return !Each.isIntrinsic() && !Each.getReturnType()->isVoidTy() &&
                Each.getName() != "main";
       })) {
    Signature Giving(D, *F);
    Giving.setResult(Type::getVoidTy(F->getContext()));
    Giving.commit();
  }
}

} // namespace irwhy::reduce
