#include "refine/Untried.h"
#include "ir/Print.h"
#include "refine/Pairing.h"
#include "llvm/IR/InstIterator.h"

using namespace llvm;

namespace irwhy::refine {

static bool hasAtomics(const GlobalValue *Global) {
  const auto *F = dyn_cast<Function>(Global);
  return F && any_of(instructions(F), std::mem_fn(&Instruction::isAtomic));
}

std::vector<std::string> describeUntried(ArrayRef<const Function *> Tested) {
  Closure Used;
  for (const Function *F : Tested)
    if (!Used.contains(F))
      Used.insert_range(closureOf(*F));
  const auto *Found = find_if(Used, hasAtomics);
  if (Found == Used.end())
    return {};
  return {"atomics such as those in " + operandName(**Found) +
          " ran on one thread, so an access that moved past one went unseen."};
}

} // namespace irwhy::refine
