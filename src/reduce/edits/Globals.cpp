// Fewer globals, with less in them.

#include "reduce/edits/Utils.h"
#include "llvm/IR/Constants.h"

using namespace llvm;

namespace irwhy::reduce {

void dropUnusedGlobals(DeltaContext &D) {
  std::vector<GlobalValue *> Unused = listUnusedGlobals(D.M, D.root());
  erase_if(Unused, [&](const GlobalValue *) { return !D.takes(); });
  deleteGlobals(Unused);
}

/// Another variable stands in where there is one, as null cannot be accessed.
void dropGlobals(DeltaContext &D) {
  const Observations &Seen = D.From.seen();
  std::vector<GlobalValue *> Doomed =
      D.choose(D.M.global_values(), std::not_fn(IsaPred<Function>));
  SmallPtrSet<GlobalValue *, 16> IsDoomed(from_range, Doomed);
  auto Survivor = find_if(D.M.globals(), [&](GlobalVariable &Each) {
    return !IsDoomed.contains(&Each);
  });
  erase_if(Doomed, [&](GlobalValue *Each) {
    if (Survivor != D.M.global_end() && Survivor->getType() == Each->getType())
      Each->replaceAllUsesWith(&*Survivor);
    return !Each->use_empty() && !Seen.hasConstantFor(*Each);
  });
  deleteGlobals(Doomed);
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
