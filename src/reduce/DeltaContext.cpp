#include "reduce/DeltaContext.h"
#include "refine/harness/Encode.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/InstrTypes.h"

using namespace llvm;

namespace irwhy::reduce {

std::vector<Instruction *>
DeltaContext::chooseInstructions(function_ref<bool(Instruction &)> IsPlace) {
  std::vector<Instruction *> Taken;
  for (Function &F : M)
    append_range(Taken, choose(instructions(F), IsPlace));
  return Taken;
}

Function *DeltaContext::root() const {
  Function *Root = M.getFunction(
      Next.Last.IsProgram ? From.Fault.Options.Run.Entry : Next.Last.Function);
  return Root && !Root->isDeclaration() ? Root : nullptr;
}

std::vector<Function *> DeltaContext::suspects() const {
  // A mistake in the input shows only when a program runs.
  if (Next.Passes.empty() && Next.Last.IsProgram)
    return {};
  SetVector<Function *> All;
  for (const Observations::FirstDivergence &Each : From.seen().Divergences)
    All.insert(Each.At->getFunction());
  All.insert(M.getFunction(Next.Last.Function));
  if (Function *Root = root()) {
    All.insert(Root);
    for (Instruction &I : instructions(*Root))
      if (auto *Call = dyn_cast<CallBase>(&I))
        All.insert(Call->getCalledFunction());
  }
  All.remove_if([](const Function *F) { return !F || F->isDeclaration(); });
  return {All.begin(), All.end()};
}

void DeltaContext::runAlone(StringRef Function) {
  if (Function != Next.Last.Function || Next.Last.IsProgram)
    Next.Last.Input.clear();
  Next.Last.Function = Function;
  Next.Last.IsProgram = false;
}

void DeltaContext::moveArguments(const Function &F,
                                 function_ref<bool(unsigned)> Keeps,
                                 ArrayRef<exec::Lanes> Added) {
  using namespace refine;
  if (F.getName() != Next.Last.Function || Next.Last.IsProgram)
    return;
  Input Previous = decode(Next.Last.Input);
  MapVector<Key, Draw> Moved;
  DenseSet<Key> Old;
  unsigned To = 0;
  for (unsigned Index = 0; Index != F.arg_size(); To += Keeps(Index++)) {
    for (unsigned Lane = 0; Previous.Draws.contains(key::argument(Index, Lane));
         ++Lane) {
      Old.insert(key::argument(Index, Lane));
      if (Keeps(Index))
        Moved[key::argument(To, Lane)] =
            Previous.Draws[key::argument(Index, Lane)];
    }
  }
  for (auto [Index, Value] : enumerate(Added))
    for (auto [Lane, Each] : enumerate(Value))
      if (!Each.Object)
        Moved[key::argument(To + Index, Lane)].Value = {
            Each.Bits, Each.has(exec::mark::Poison) ? InputValue::Kind::Poison
                                                    : InputValue::Kind::Number};
  for (const auto &Other : Previous.Draws)
    if (!Old.contains(Other.first))
      Moved.insert(Other);
  Next.Last.Input = encode({std::move(Moved), Previous.Seed});
}

} // namespace irwhy::reduce
