// Puts the instructions of a block in another order, with LLVM's FuzzMutate.
// Its strategies that add code are not used: they take operands from new
// globals and allocas, or make them poison, so little of it is well defined.

#include "fuzz/MutationContext.h"
#include "llvm/FuzzMutate/IRMutator.h"
#include "llvm/FuzzMutate/RandomIRBuilder.h"

using namespace llvm;

namespace irwhy::fuzz {

bool shuffleBlock(MutationContext &M, Instruction &I) {
  RandomIRBuilder Builder(int(M.Rng.below(INT_MAX)), {});
  ShuffleBlockStrategy().mutate(*I.getParent(), Builder);
  return I.getParent()->size() > 2;
}

} // namespace irwhy::fuzz
