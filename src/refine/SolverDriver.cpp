#include "refine/SolverDriver.h"
#include "refine/smt/Prover.h"
#include "llvm/IR/CFG.h"
#include "llvm/IR/Instructions.h"

using namespace llvm;

namespace irwhy::refine {

static std::vector<Input> inputsOf(const smt::SolverResult &Given) {
  auto All = map_range(Given.Proposals, std::mem_fn(&smt::Proposal::Given));
  return {All.begin(), All.end()};
}

/// Runs an input from the solver. If the solver was sure of it and the runs
/// agree, one of the two has a bug.
void SolverDriver::replay(const Input &Proposed, bool IsSure,
                          SearchResult &SoFar) {
  std::optional<Experiment> First;
  // A seed fills the bytes that only the target reads.
  for (uint64_t Seed : {0, 1}) {
    Experiment Tried = Checker.tryInput({Proposed.Draws, Seed});
    if (Tried.Checked && !Tried.is(Refinement::Holds)) {
      (Tried.is(Refinement::Fails) ? SoFar.Wrong : SoFar.Undecided) =
          std::move(Tried);
      return;
    }
    if (!First)
      First = std::move(Tried);
  }
  if (IsSure)
    SoFar.Disagreement = std::move(First);
}

/// For an input on which the source had too many choices to try them all, asks
/// the solver whether any explains the difference.
void SolverDriver::decideNondeterminism(SearchResult &SoFar) {
  if (SoFar.Wrong || !SoFar.Undecided ||
      !SoFar.Undecided->is(Refinement::Nondeterministic))
    return;
  Input Unshrunk = SoFar.Undecided->Used,
        Shrunk = shrink(Checker, *SoFar.Undecided).Used;
  Checker.NondetBudget = Allowed;
  for (const Input *Each : {&Shrunk, &Unshrunk}) {
    if (Experiment Tried = Checker.tryInput(*Each);
        Tried.is(Refinement::Fails)) {
      SoFar.Wrong = std::move(Tried);
      return;
    }
  }
  Checker.NondetBudget.reset();
}

/// Without such an input, a proof would hide a mistake in the source. The
/// solver's word for one counts only if the interpreter cannot run the source.
bool SolverDriver::isSometimesDefined(const SearchResult &SoFar) {
  return SoFar.Agreed != 0 || SoFar.Undecided ||
         (HasFoundStart &&
          Checker.discover(SoFar.Typical.value_or(Input())).Src.Ended.How ==
              exec::Outcome::Ending::GaveUp);
}

void SolverDriver::prove(SearchResult &SoFar) {
  smt::SolverResult Given;
  if (AcceptsAlwaysUndefined && ChecksAll && SoFar.Agreed == 0)
    Given = smt::proveAlwaysUndefined(Checker, Allowed);
  bool IsAlwaysUndefined = Given.IsProved;
  if (!IsAlwaysUndefined)
    Given = smt::prove(Checker, Allowed);
  SoFar.WhyNotProved = Given.WhyNotProved;
  if (Given.IsProved && ChecksAll) {
    SoFar.IsProved = IsAlwaysUndefined || isSometimesDefined(SoFar);
    SoFar.Undecided.reset();
    return;
  }
  for (const smt::Proposal &Each : Given.Proposals)
    replay(Each.Given, Each.IsSure, SoFar);
  decideNondeterminism(SoFar);
}

/// Takes the tested path that passes most blocks which none has entered.
std::vector<Input> SolverDriver::explore(const SearchResult &SoFar) {
  // Along one path, most operations fold to numbers.
  constexpr uint64_t Ratio = 5;
  SolverBudget ForPath{Allowed.Resources / Ratio, Allowed.Operations * Ratio};
  constexpr unsigned MaxAims = 3;
  Coverage Settled = SoFar.Reached;
  for (auto [Block, Count] : Aims)
    if (Count == MaxAims)
      Settled.insert(Block);
  Settled.insert_range(Known);
  std::optional<size_t> Best;
  Coverage Most;
  for (size_t Index : seq(SoFar.Corpus.size())) {
    if (Explored.contains(Index))
      continue;
    Coverage Passed;
    auto [Src, Tgt] = Checker.pathsOf(SoFar.Corpus[Index], ForPath.Operations);
    for (const BasicBlock *Block : concat<const BasicBlock *>(Src, Tgt))
      for (const BasicBlock *Next : successors(Block))
        if (auto Feature = reinterpret_cast<uintptr_t>(Next);
            !Settled.contains(Feature) && !Next->isEHPad() &&
            !isa<UnreachableInst>(Next->getFirstNonPHIIt()))
          Passed.insert(Feature);
    if (Passed.empty() && !Explored.empty())
      continue;
    if (!Best || Passed.size() >= Most.size())
      std::tie(Best, Most) = std::pair(Index, std::move(Passed));
  }
  if (!Best) {
    Allowed.Paths = 0;
    return {};
  }
  --Allowed.Paths;
  Explored.insert(*Best);
  for (uintptr_t Block : Most)
    ++Aims[Block];
  return inputsOf(smt::explore(Checker, SoFar.Corpus[*Best], Settled, ForPath));
}

std::vector<Input> SolverDriver::proposeInputs(SearchResult &SoFar) {
  if (Allowed.Resources == 0)
    return {};
  if (SoFar.Agreed == 0 && !std::exchange(HasSoughtStart, true)) {
    std::vector<Input> Start =
        inputsOf(smt::findDefinedInput(Checker, Allowed));
    HasFoundStart = !Start.empty();
    if (HasFoundStart)
      return Start;
  }
  if (!std::exchange(HasTriedProof, true))
    prove(SoFar);
  std::vector<Input> More;
  while (More.empty() && Allowed.Paths != 0 && !SoFar.IsProved && !SoFar.Wrong)
    More = explore(SoFar);
  return More;
}

} // namespace irwhy::refine
