// Which functions a ModuleComparison must see run, and which of them it gives
// inputs to.

#include "ir/DebugInfo.h"
#include "ir/Print.h"
#include "refine/Changes.h"
#include "refine/ModuleComparison.h"

using namespace llvm;

namespace irwhy::refine {

bool ComparisonOptions::selects(const Function &F) const {
  return !F.isDeclarationForLinker() &&
         (namesAll(Functions) || is_contained(Functions, functionName(F)));
}

bool ComparisonOptions::hasRun(const Function &F) const {
  return RanInProgram && RanInProgram->contains(functionName(F));
}

bool ComparisonOptions::skips(const Function &F) const {
  return SkipsRustLibrary && !hasRun(F) && isRustLibraryCode(F);
}

void ModuleComparison::planPairs() {
  const Module &IR = Pair.Src.module();
  for (const Function &F : IR) {
    const Function *Src = sourceOfPair(F), *Tgt = targetOfPair(F);
    bool IsHalf =
        F.getName().starts_with("src") || F.getName().starts_with("tgt");
    // One that lacks its other half is a helper, if anything calls it.
    if (Tgt ? isSelected(F) || isSelected(*Tgt)
            : IsHalf && !Src && F.use_empty() && isSelected(F))
      Roots.push_back(&F);
  }
  Changed = Roots;
}

void ModuleComparison::planThroughCallers(
    const DenseSet<const GlobalValue *> &Differing) {
  const Module &Src = Pair.Src.module();
  auto NeedsTest = [&](const GlobalValue *Each) {
    const auto *F = dyn_cast<Function>(Each);
    return Differing.contains(Each) && !(F && (hasRun(*F) || isSkipped(*F)));
  };
  // Nothing outside a whole program calls into it, so what it does not call
  // itself may be dropped.
  auto MayBeDropped = [&](const Function &F) {
    return F.isDiscardableIfUnused() ||
           (Options.RanInProgram &&
            !Pair.Tgt.module().getNamedValue(F.getName()));
  };

  DenseSet<const GlobalValue *> Called;
  SmallPtrSet<const Function *, 16> GetInputs;
  for (const Function &F : Src) {
    if (!Pairing::isRoot(F) || (MayBeDropped(F) && !Pair.staysRoot(F)))
      continue;
    Closure Used = closureOf(F);
    Called.insert_range(Used);
    // A function that is no root is asked for through those that may call it.
    bool IsSelected =
        isSelected(F) ||
        (!Options.Functions.empty() &&
         any_of(Used, [&](const GlobalValue *Each) {
           const auto *Callee = dyn_cast<Function>(Each);
           return Callee && isSelected(*Callee) && !Pair.staysRoot(*Callee);
         }));
    if (IsSelected && !hasRun(F) && !isSkipped(F) && any_of(Used, NeedsTest)) {
      Roots.push_back(&F);
      GetInputs.insert(&F);
    }
  }

  for (const Function &F : Src) {
    if (!isSelected(F) || isSkipped(F) ||
        !(GetInputs.contains(&F) || Differing.contains(&F)))
      continue;
    // What nothing can call may be deleted. If it is kept, it can still be
    // tried.
    if (!Called.contains(&F) && !hasRun(F)) {
      if (!Pair.counterpart(F))
        continue;
      Roots.push_back(&F);
    }
    Changed.push_back(&F);
  }
}

void ModuleComparison::plan() {
  if (&Pair.Src == &Pair.Tgt)
    return planPairs();

  const Module &Src = Pair.Src.module();
  DenseSet<const GlobalValue *> Differing = findChanges(Src, Pair.Tgt.module());
  if (Options.ForInternals != ComparisonOptions::Internals::ThroughCallers) {
    for (const Function &F : Src)
      if (isSelected(F) && Differing.contains(&F))
        Roots.push_back(&F);
    Changed = Roots;
    return;
  }

  planThroughCallers(Differing);
  if (namesAll(Options.Functions)) {
    for (Diagnosis &Each :
         Visible.findChangedGlobals(Options.Harness, Options.RanInProgram))
      Summary.addInconclusive("", std::move(Each));
    Summary.HasUnprovedChanges = hasChangesBeyondProof(Pair, Differing);
  }
}

} // namespace irwhy::refine
