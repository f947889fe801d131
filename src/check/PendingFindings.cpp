#include "check/PendingFindings.h"
#include "ir/Print.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/IR/InstrTypes.h"

using namespace llvm;

namespace irwhy::check {

Finding PendingFinding::describe(const LoadedModule &IR) const {
  Finding Problem{.Kind = Kind, .Message = "", .Where = IR.locate(*At)};
  Describe(Problem);
  Problem.Level = Level;
  for (const CallBase *Call : reverse(Calls)) {
    if (Call == At)
      continue;
    Location Where = IR.locate(*Call);
    Problem.Notes.push_back({"when it is called from " +
                                 operandName(*Call->getFunction()) + " " +
                                 Where.inWords(),
                             Where});
  }
  return Problem;
}

void PendingFindings::retract(size_t First) {
  All.erase(std::remove_if(
                All.begin() + First, All.end(),
                [](const PendingFinding &Each) { return !Each.IsInevitable; }),
            All.end());
}

std::vector<PendingFinding> PendingFindings::distinct() const {
  auto Rank = [](const PendingFinding &Each) {
    return std::pair(Each.Level, Each.Calls.size());
  };
  MapVector<std::pair<unsigned, const Instruction *>, const PendingFinding *>
      Best;
  for (const PendingFinding &Each : All)
    if (const PendingFinding *&Known =
            Best[{to_underlying(Each.Kind), Each.At}];
        !Known || Rank(Each) < Rank(*Known))
      Known = &Each;
  auto Chosen = make_pointee_range(make_second_range(Best));
  return {Chosen.begin(), Chosen.end()};
}

} // namespace irwhy::check
