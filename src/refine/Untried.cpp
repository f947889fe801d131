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

std::vector<std::string> describeUntried(ArrayRef<const Function *> Tested) {
  Closure Used;
  for (const Function *F : Tested)
    if (!Used.contains(F))
      Used.insert_range(closureOf(*F));
  std::vector<std::string> Sentences;
  auto Say = [&](bool (*Matters)(const GlobalValue *), StringRef Before,
                 StringRef After) {
    if (const auto *Found = find_if(Used, Matters); Found != Used.end())
      Sentences.push_back((Before + operandName(**Found) + After).str());
  };
  Say(isHiddenState, "internal globals such as ",
      " were tried only from their initializers.");
  Say(hasAtomics, "atomics such as those in ",
      " ran on one thread, so their orderings were not compared.");
  Say(mayFailToAllocate, "", " was not made to run out of memory.");
  Say(mayBeMissing, "weak symbols such as ", " were never null.");
  return Sentences;
}

} // namespace irwhy::refine
