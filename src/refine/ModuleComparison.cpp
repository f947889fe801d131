#include "refine/ModuleComparison.h"
#include "ir/Annotations.h"
#include "ir/Print.h"
#include "refine/Budgets.h"
#include "refine/SolverDriver.h"
#include "refine/Undecided.h"
#include "support/Invariant.h"
#include "support/Log.h"
#include "support/Progress.h"
#include "support/Text.h"
#include "llvm/ADT/DepthFirstIterator.h"
#include "llvm/IR/CFG.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/ModuleSlotTracker.h"

using namespace llvm;

namespace irwhy::refine {

using Internals = ComparisonOptions::Internals;

ModuleComparison::ModuleComparison(const LoadedModule &Src,
                                   const LoadedModule &Tgt,
                                   ComparisonOptions Given)
    : Options(std::move(Given)), Both(Src, Tgt, Options.Harness) {
  plan();
  ForSearch = searchBudget(Options, Roots.size() + Options.OtherFunctions);
  ForSolver = solverBudget(Options, Roots.size() + Options.OtherFunctions);
}

/// An annotation that irwhy does not know, in anything that \p Root uses. The
/// solver would ignore it, so no proof would count.
std::optional<std::string>
ModuleComparison::findUnknownAnnotation(const Function &Root) {
  if (!UnknownAnnotations) {
    UnknownAnnotations.emplace();
    for (const LoadedModule *IR : {&Pair.Src, &Pair.Tgt})
      for (const Annotation &Each : listAnnotations(IR->module(), IR->module()))
        if (Each.How == Checking::Unknown)
          UnknownAnnotations->try_emplace(&Each.owner(), Each.Word);
  }
  if (!UnknownAnnotations->empty())
    for (const Function *F : {&Root, Pair.counterpart(Root)})
      for (const GlobalValue *Used : closureOf(*F))
        if (UnknownAnnotations->contains(Used))
          return UnknownAnnotations->at(Used);
  return std::nullopt;
}

/// For a search that has found no counterexample.
void ModuleComparison::conclude(const Function &Root, SearchResult Found) {
  Searches[&Root] = {Found.Agreed, Found.IsProved, Found.WhyNotProved};
  Summary.Counts.Agreed += Found.Agreed;
  Summary.Counts.Skipped += Found.Dropped;
  std::string Name = functionName(Root);
  if (std::optional<Diagnosis> Change = Visible.findChangedSignature(Root))
    return Summary.addInconclusive(Name, std::move(*Change));
  if (Found.IsProved)
    return;

  // Only the first input is shown.
  if (Found.Undecided && Summary.Inconclusives.empty())
    Found.Undecided = shrink(*Checker, std::move(*Found.Undecided));
  if (Found.Undecided)
    Summary.addInconclusive(Name,
                            describeUndecided(*Checker, *Found.Undecided));
  else if (Found.Disagreement)
    Summary.addInconclusive(
        Name, describeDisagreement(*Checker, *Found.Disagreement));
  // Other functions have conditions on their inputs that only their callers
  // know.
  else if (Found.Agreed == 0 ||
           (Name == "main" && Found.Dropped > Found.Agreed))
    Summary.addInconclusive(Name, describeDropped(*Checker, Found));
}

/// Returns whether it has found a counterexample.
bool ModuleComparison::examine(const Function &Root) {
  verbose::Question Logged("does " + operandName(Root) + " keep its meaning?");
  bool IsInternal = &Pair.Src != &Pair.Tgt && !Pairing::isRoot(Root);
  if (IsInternal ? !Pair.counterpart(Root) : !Pair.staysRoot(Root)) {
    Summary.addInconclusive(functionName(Root), describeUnpaired(Pair, Root));
    Logged.answer("unknown, as the transformed module has no such function");
    return false;
  }

  Checker.emplace(Pair, Both.Src, Both.Tgt, Root);
  Checker->Limit = limitsOfOneRun(Options);
  std::optional<std::string> Unknown =
      ForSolver.Resources ? findUnknownAnnotation(Root) : std::nullopt;
  SolverDriver Solver(*Checker, ForSolver, Reached,
                      Options.Harness.Unchecked.empty() && !Unknown);
  SearchResult Found =
      search(*Checker, ForSearch, Reached,
             std::bind_front(&SolverDriver::proposeInputs, &Solver));
  Reached.insert_range(Found.Reached);
  // Few functions need long runs. Each that gets nothing from them leaves half
  // as much for the next, which bounds what a module wastes.
  if (Found.Agreed == 0 && Checker->Limit.Steps == ForSearch.StepsOfOne &&
      ForSearch.StepsOfOne > ForSearch.Steps / 2)
    ForSearch.StepsOfOne /= 2;
  assertInvariant(!Found.IsProved || (!Found.Wrong && !Unknown),
                  "nothing speaks against a function that is proved");
  if (!Found.Wrong) {
    if (Unknown)
      Found.WhyNotProved = {SolverOutcome::Kind::UnknownAnnotation, *Unknown};
    Logged.answer(Found.IsProved    ? "yes, proved"
                  : Found.Undecided ? "unknown"
                                    : "on " + countOf(Found.Agreed, "input"));
    conclude(Root, std::move(Found));
    return false;
  }

  Experiment Wrong = Checker->NondetBudget
                         ? std::move(*Found.Wrong)
                         : shrink(*Checker, std::move(*Found.Wrong));
  Logged.answer("no, it " + Wrong.Checked->Found.Change);
  IsInternal = Wrong.Checked->Found.IsPrivate ||
               (IsInternal && Options.ForInternals != Internals::MadeExternal);
  Current.emplace(Counterexample{*Checker, std::move(Wrong), IsInternal});
  return true;
}

Counterexample *ModuleComparison::next() {
  assertInvariant(!Current, "each counterexample is accounted for");
  while (NextRoot != Roots.size() && !Summary.Accusation) {
    progress::show(
        formatv("comparing function {0} of {1}", NextRoot + 1, Roots.size()));
    if (examine(*Roots[NextRoot++]))
      return &*Current;
  }
  return nullptr;
}

void ModuleComparison::record(Diagnosis Confirmed) {
  assertInvariant(Current && !Confirmed.is(Verdict::Ok),
                  "a counterexample is never found to be ok");
  std::string Name = functionName(Current->Checker.Root);
  Current.reset();
  if (Confirmed.findsFault()) {
    Summary.Accusation = {std::move(Name), std::move(Confirmed)};
    return;
  }
  // A difference that was seen says more than a function that was not checked.
  Summary.addInconclusive(std::move(Name), std::move(Confirmed));
  std::rotate(Summary.Inconclusives.begin(), Summary.Inconclusives.end() - 1,
              Summary.Inconclusives.end());
}

/// Leaves out what no well-defined run can reach.
static std::vector<std::string> listUnreached(const Function &F,
                                              const Coverage &Reached) {
  df_iterator_default_set<const BasicBlock *> Connected;
  for_each(depth_first_ext(&F, Connected), [](const BasicBlock *) {});
  std::vector<std::string> Names;
  ModuleSlotTracker Slots(F.getParent(), /*ShouldInitializeAllMetadata=*/false);
  for (const BasicBlock &Block : F) {
    if (Reached.contains(reinterpret_cast<uintptr_t>(&Block)) ||
        !Connected.contains(&Block) ||
        isa<UnreachableInst>(Block.getFirstNonPHIIt()))
      continue;
    if (!Block.hasName())
      Slots.incorporateFunction(F);
    Names.push_back(Block.hasName() ? operandName(Block)
                                    : "%" + itostr(Slots.getLocalSlot(&Block)));
  }
  return Names;
}

CheckedFunction ModuleComparison::describe(const Function &F,
                                           bool AreAllProved) {
  using Caller = CheckedFunction::Caller;
  CheckedFunction Checked{.Name = functionName(F)};
  if (hasRun(F)) {
    Checked.CalledBy = Caller::Program;
    return Checked;
  }
  const auto Root = find(Roots, &F);
  Checked.CalledBy = Root == Roots.end() ? Caller::OtherFunctions
                     : Options.ForInternals == Internals::MadeExternal
                         ? Caller::HarnessOnExternalCopy
                         : Caller::Harness;
  Search Own = Searches.lookup(&F);
  Checked.Inputs = Own.Agreed;
  Checked.IsProved = AreAllProved || Own.IsProved;
  if (!Checked.IsProved)
    Checked.WhyNotProved = Own.WhyNotProved;
  Checked.Unreached = listUnreached(F, Reached);

  bool IsReached =
      Reached.contains(reinterpret_cast<uintptr_t>(&F.getEntryBlock()));
  if (Summary.Accusation &&
      (Root == Roots.end() || size_t(Root - Roots.begin()) >= NextRoot))
    Checked.Why = Reason::StoppedAtMiscompile;
  else if (!IsReached && !Checked.IsProved && !Summary.Accusation &&
           !Summary.findInconclusive(Checked.Name))
    Summary.addInconclusive(Checked.Name, describeNotReached(Pair, F));
  return Checked;
}

ComparisonSummary ModuleComparison::summarize() {
  // A proof of each caller covers the functions that only they call. That of a
  // program's other functions says nothing about its `main`.
  bool AreAllProved = !Roots.empty() && Summary.Inconclusives.empty() &&
                      !Summary.Accusation && !Options.RanInProgram &&
                      all_of(Roots, [&](const Function *Root) {
                        return Searches.lookup(Root).IsProved;
                      });
  for (const Function *F : Changed) {
    Summary.Functions.push_back(describe(*F, AreAllProved));
    if (Summary.WithAtomics.empty() && !hasRun(*F) &&
        any_of(instructions(F), std::mem_fn(&Instruction::isAtomic)))
      Summary.WithAtomics = operandName(*F);
  }
  Summary.HasUnprovedChanges |= !AreAllProved || Pair.runsConstructors();
  return std::move(Summary);
}

} // namespace irwhy::refine
