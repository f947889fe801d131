// Fewer globals, with less in them.

#include "reduce/edits/Utils.h"
#include "llvm/IR/Constants.h"

using namespace llvm;

namespace irwhy::reduce {

void dropUnusedGlobals(DeltaContext &D) {
  std::vector<GlobalValue *> Unused = listUnusedGlobals(D.M, D.root());
  erase_if(Unused, [&](const GlobalValue *) { return !D.shouldApply(); });
  deleteGlobals(Unused);
}

/// Another variable stands in where there is one, as null cannot be accessed.
void dropGlobals(DeltaContext &D) {
  const Observations &Seen = D.From.seen();
  std::vector<GlobalValue *> ToDelete =
      D.choose(D.M.global_values(), std::not_fn(IsaPred<Function>));
  SmallPtrSet<GlobalValue *, 16> IsDeleted(from_range, ToDelete);
  auto Survivor = find_if(D.M.globals(), [&](GlobalVariable &Each) {
    return !IsDeleted.contains(&Each);
  });
  erase_if(ToDelete, [&](GlobalValue *Each) {
    if (Survivor != D.M.global_end() && Survivor->getType() == Each->getType())
      Each->replaceAllUsesWith(&*Survivor);
    return !Each->use_empty() && !Seen.hasConstantFor(*Each);
  });
  deleteGlobals(ToDelete);
}

void dropInitializers(DeltaContext &D) {
  // A program cannot use a global that nothing defines.
  bool NeedsZero = D.Next.Last.IsProgram;
  for (GlobalVariable *Each :
       D.choose(D.M.globals(), [&](const GlobalVariable &Global) {
         return Global.hasInitializer() &&
                !(NeedsZero && Global.getInitializer()->isNullValue());
       })) {
    if (NeedsZero)
      Each->setInitializer(zeroOf(Each->getValueType()));
    else
      dropInitializer(*Each);
  }
}

} // namespace irwhy::reduce
