// The part of RefinementChecker for a target that is machine code.
//
// Machine code has no undef, poison or undefined behaviour: it just gives bits.
// And it cannot be made to repeat the source's nondeterministic choices. So a
// difference counts only in a value that no choice has touched, on a run whose
// path no choice has decided.
//
// Its objects lie elsewhere, too, and an address can lose its marks on the way
// through an integer. So the copy of the source, whose objects are placed
// otherwise again, must first do just what the source did.

#include "refine/MachineTarget.h"
#include "refine/RefinementChecker.h"

using namespace llvm;

namespace irwhy::refine {

void RefinementChecker::checkMachineCode(Experiment &Tried) {
  MachineRun Run;
  auto Differs = [&](bool IsFresh) {
    Run = Src.machineCode()->check(Src, Root, Tried.In, Tried.Src, IsFresh);
    Tried.Cost += Run.Cost;
    return Run.Obstacle.empty() && Run.Found.Is != Refinement::Holds;
  };
  if (Differs(/*IsFresh=*/false)) {
    Tried.Src = Src.record(Root, Tried.In, nullptr, optionsForSrc(true));
    Tried.Cost += Tried.Src.Ended.Steps;
    if (!Tried.Src.isUsable() || Tried.Src.Ended.Decided ||
        Tried.Src.HadUntrackedPointers) {
      Run.Found.Is = Refinement::Nondeterministic;
    } else if (Differs(/*IsFresh=*/false) &&
               Run.Found.Is == Refinement::Fails) {
      if (Tgt.check(TgtRoot, Tried.In, Tried.Src, optionsForTgt(Tried.Src, 0))
              .Mismatch.Is == Refinement::Holds)
        Differs(/*IsFresh=*/true);
      else
        Run.Found.Is = Refinement::Nondeterministic;
    }
  }
  if (Run.Obstacle.empty() && Run.Found.Is == Refinement::Nondeterministic)
    Run.Obstacle = "the IR leaves open what it does, as with fast-math, "
                   "`freeze` or an address";
  if (Run.Obstacle.empty())
    Tried.Checked = {.Found = std::move(Run.Found)};
  Tried.Obstacle = std::move(Run.Obstacle);
}

} // namespace irwhy::refine
