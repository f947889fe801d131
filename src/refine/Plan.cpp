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
    if (Tgt ? Options.selects(F) || Options.selects(*Tgt)
            : IsHalf && !Src && F.use_empty() && Options.selects(F))
      Roots.push_back(&F);
  }
  Changed = Roots;
}

void ModuleComparison::planThroughCallers(
    const DenseSet<const GlobalValue *> &Differing) {
  const Module &Src = Pair.Src.module();
  UseGraph::GlobalSet NeedTests =
      Pair.SrcUses.findUsersOf([&](const GlobalValue &Each) {
        const auto *F = dyn_cast<Function>(&Each);
        return Differing.contains(&Each) &&
               !(F && (Options.hasRun(*F) || Options.skips(*F)));
      });
  // A function that is no root is asked for through those that may call it.
  UseGraph::GlobalSet LeadToSelected =
      Pair.SrcUses.findUsersOf([&](const GlobalValue &Each) {
        const auto *F = dyn_cast<Function>(&Each);
        return F && !Options.Functions.empty() && Options.selects(*F) &&
               !Pair.staysRoot(*F);
      });
  // Nothing outside a whole program calls into it, so what it does not call
  // itself may be dropped.
  auto MayBeDropped = [&](const Function &F) {
    return F.isDiscardableIfUnused() ||
           (Options.RanInProgram &&
            !Pair.Tgt.module().getNamedValue(F.getName()));
  };

  SmallVector<const Function *> Entries;
  SmallPtrSet<const Function *, 16> GetInputs;
  for (const Function &F : Src) {
    if (!Pairing::isRoot(F) || (MayBeDropped(F) && !Pair.staysRoot(F)))
      continue;
    Entries.push_back(&F);
    if ((Options.selects(F) || LeadToSelected.contains(&F)) &&
        !Options.hasRun(F) && !Options.skips(F) && NeedTests.contains(&F)) {
      Roots.push_back(&F);
      GetInputs.insert(&F);
    }
  }

  auto Called = Pair.SrcUses.findNearestRoots(Entries);
  for (const Function &F : Src) {
    if (!Options.selects(F) || Options.skips(F) ||
        !(GetInputs.contains(&F) || Differing.contains(&F)))
      continue;
    // What nothing can call may be deleted. If it is kept, it can still be
    // tried.
    if (!Called.contains(&F) && !Options.hasRun(F)) {
      if (!Pair.counterpart(F))
        continue;
      Roots.push_back(&F);
    }
    Changed.push_back(&F);
  }
}

/// Every root that calls a function tests it. But only the nearest tries to
/// reach all of it, or the work would grow with the square of the module.
void ModuleComparison::planExploration() {
  for (auto [Global, Root] : Pair.SrcUses.findNearestRoots(Roots)) {
    const auto *F = dyn_cast<Function>(Global);
    // With those made external, the others have been tested already.
    if (!F || Options.hasRun(*F) ||
        (F != Root &&
         Options.ForInternals == ComparisonOptions::Internals::MadeExternal))
      continue;
    Explorers[F] = Root;
    // Passes may have changed the type of an internal one.
    const Function *Other = Pair.counterpart(*F);
    Explorers[Other ? Other : Pair.Tgt.module().getFunction(F->getName())] =
        Root;
  }
}

void ModuleComparison::plan() {
  if (&Pair.Src == &Pair.Tgt)
    return planPairs();

  const Module &Src = Pair.Src.module();
  DenseSet<const GlobalValue *> Differing =
      Options.Harness.Machine
          ? DenseSet<const GlobalValue *>(from_range, make_pointer_range(Src))
          : findChanges(Pair.Src.module(), Pair.Tgt.module());
  if (Options.ForInternals != ComparisonOptions::Internals::ThroughCallers) {
    for (const Function &F : Src)
      if (Options.selects(F) && Differing.contains(&F))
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
