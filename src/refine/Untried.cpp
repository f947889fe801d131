#include "refine/Untried.h"
#include "ir/Print.h"
#include "refine/Pairing.h"
#include "llvm/IR/InstIterator.h"

using namespace llvm;

namespace irwhy::refine {

static bool isHiddenState(const GlobalValue *Global) {
  const auto *Variable = dyn_cast<GlobalVariable>(Global);
  return Variable && Variable->hasLocalLinkage() && !Variable->isConstant();
}

static bool hasAtomics(const GlobalValue *Global) {
  const auto *F = dyn_cast<Function>(Global);
  return F && any_of(instructions(F), std::mem_fn(&Instruction::isAtomic));
}

static bool mayFailToAllocate(const GlobalValue *Global) {
  return is_contained({"malloc", "calloc", "realloc", "strdup"},
                      Global->getName());
}

static bool mayBeMissing(const GlobalValue *Global) {
  return Global->hasExternalWeakLinkage();
}

std::vector<UntriedState> findUntried(ArrayRef<const Function *> Tested) {
  Closure Used;
  for (const Function *F : Tested)
    if (!Used.contains(F))
      Used.insert_range(closureOf(*F));
  std::vector<UntriedState> States;
  auto Find = [&](bool (*Matters)(const GlobalValue *),
                  UntriedState::Kind What) {
    if (const auto *Found = find_if(Used, Matters); Found != Used.end())
      States.push_back({What, operandName(**Found)});
  };
  using enum UntriedState::Kind;
  Find(isHiddenState, InternalGlobal);
  Find(hasAtomics, Atomics);
  Find(mayFailToAllocate, FailedAllocation);
  Find(mayBeMissing, NullWeakSymbol);
  return States;
}

} // namespace irwhy::refine
