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
#include "llvm/Support/SaveAndRestore.h"

using namespace llvm;

namespace irwhy::refine {

using Internals = ComparisonOptions::Internals;

ModuleComparison::ModuleComparison(const LoadedModule &Src,
                                   const LoadedModule &Tgt,
                                   ComparisonOptions Given)
    : Options(std::move(Given)), Both(Src, Tgt, Options.Harness) {
  plan();
  planExploration();
  ForSearch = searchBudget(
      Options,
      std::max<size_t>(Roots.size(), count_if(Changed, [&](const Function *F) {
                         return !Options.hasRun(*F);
                       })));
  ForSolver = solverBudget(Options, Roots.size() + Options.OtherFunctions);
  if (ForSolver.Resources && !Roots.empty())
    listUnknownAnnotations();
}

void ModuleComparison::listUnknownAnnotations() {
  for (const LoadedModule *IR : {&Pair.Src, &Pair.Tgt})
    for (const Annotation &Each : listAnnotations(IR->module(), IR->module()))
      if (Each.How == Checking::Unknown)
        UnknownAnnotations.try_emplace(&Each.owner(), Each.Word);
  for (const UseGraph *Uses : {&Pair.SrcUses, &Pair.TgtUses})
    UseUnknownAnnotations.insert_range(
        Uses->findUsersOf([&](const GlobalValue &Each) {
          return UnknownAnnotations.contains(&Each);
        }));
}

/// An annotation that irwhy does not know, in anything that \p Root uses. The
/// solver would ignore it, so no proof would count.
std::optional<std::string>
ModuleComparison::findUnknownAnnotation(const Function &Root) const {
  for (auto [F, Uses] : {std::pair(&Root, &Pair.SrcUses),
                         std::pair(Pair.counterpart(Root), &Pair.TgtUses)})
    if (UseUnknownAnnotations.contains(F))
      for (const GlobalValue *Used : Uses->nearestTo(*F, SIZE_MAX))
        if (UnknownAnnotations.contains(Used))
          return UnknownAnnotations.at(Used);
  return std::nullopt;
}

/// For a search that has found no counterexample.
std::optional<Diagnosis> ModuleComparison::whyInconclusive(const Function &Root,
                                                           SearchResult &Found,
                                                           bool IsFirstShown) {
  if (std::optional<Diagnosis> Change = Visible.findChangedSignature(Root))
    return Change;
  if (Found.IsProved &&
      !Found.WhyNotProved.is(SolverOutcome::Kind::AlwaysUndefined))
    return std::nullopt;

  // Only the first input is shown.
  if (Found.Undecided && IsFirstShown)
    Found.Undecided = shrink(*Checker, std::move(*Found.Undecided));
  if (Found.Undecided)
    return describeUndecided(*Checker, *Found.Undecided);
  if (Found.Disagreement)
    return describeDisagreement(*Checker, *Found.Disagreement);
  // Other functions have conditions on their inputs that only their callers
  // know.
  if (Found.Agreed == 0 ||
      (Root.getName() == "main" && Found.Dropped > Found.Agreed))
    return describeDropped(*Checker, Found);
  return std::nullopt;
}

/// Nothing if there is a counterexample, which is then Current.
std::optional<ModuleComparison::Search>
ModuleComparison::examine(const Function &Root, bool IsFirstShown) {
  bool IsInternal = &Pair.Src != &Pair.Tgt && !Pairing::isRoot(Root);
  if (IsInternal ? !Pair.counterpart(Root) : !Pair.staysRoot(Root))
    return Search{
        .Inconclusive = describeUnpaired(Pair, Root),
        .Answer = "unknown, as the transformed module has no such function"};

  Checker.emplace(Pair, Both.Src, Both.Tgt, Root);
  Checker->Limit = limitsOfOneRun(Options);
  std::optional<std::string> Unknown = findUnknownAnnotation(Root);
  const Coverage Known;
  SolverDriver Solver(*Checker, ForSolver, Known,
                      Options.Harness.Unchecked.empty() && !Unknown,
                      Options.AcceptsAlwaysUndefined);
  SearchResult Found =
      search(*Checker, ForSearch,
             std::bind_front(&SolverDriver::proposeInputs, &Solver),
             [&](const Function &F) { return Explorers.lookup(&F) == &Root; });
  // No input is to blame for this, so it must not keep any from being tried.
  if (!Found.Wrong && !Found.Undecided)
    if (std::optional<std::string> Change =
            Gained.find(Root, Checker->TgtRoot)) {
      Found.Undecided = Checker->discover(
          Found.Corpus.empty() ? Input() : Found.Corpus.front());
      Found.Undecided->Checked = Checker->cannotCheck(*Change);
      Found.IsProved = false;
    }
  assertInvariant(!Found.IsProved || (!Found.Wrong && !Unknown),
                  "nothing speaks against a function that is proved");
  Search Done{Found.Agreed, Found.Dropped, Found.IsProved, Found.WhyNotProved};
  copy_if(Found.Reached, std::back_inserter(Done.Gained),
          [&](uintptr_t Each) { return Reached.insert(Each).second; });
  if (Found.Wrong) {
    IsInternal &= Options.ForInternals != Internals::MadeExternal;
    Current.emplace(
        Counterexample{*Checker, std::move(*Found.Wrong), IsInternal});
    return std::nullopt;
  }

  if (Unknown)
    Done.WhyNotProved = {SolverOutcome::Kind::UnknownAnnotation, *Unknown};
  else if (Options.SolverEffort != 0 && ForSolver.Resources == 0)
    Done.WhyNotProved = {
        SolverOutcome::Kind::NotRun,
        "too many functions share it; name this one with `--function`"};
  Done.Answer = Found.IsProved    ? "yes, proved"
                : Found.Undecided ? "unknown"
                                  : "on " + countOf(Found.Agreed, "input");
  Done.Inconclusive = whyInconclusive(Root, Found, IsFirstShown);
  return Done;
}

void ModuleComparison::note(CheckedFunction Checked,
                            const Diagnosis *Inconclusive) const {
  if (!Options.SoFar)
    return;
  if (Inconclusive) {
    Checked.Answer = Verdict::Inconclusive;
    Checked.Why = Inconclusive->reason();
    Checked.Message = Inconclusive->Findings.front().Message;
  }
  // A proof is final only in the summary.
  Checked.IsProved = false;
  Options.SoFar->noteFunction(Checked);
}

/// \p Done is about the next root.
void ModuleComparison::advance(Search Done) {
  const Function *Root = Roots[NextRoot++];
  if (Done.Inconclusive || Done.Agreed != 0)
    note({.Name = functionName(*Root), .Inputs = Done.Agreed},
         Done.Inconclusive ? &*Done.Inconclusive : nullptr);
  Summary.Counts.Agreed += Done.Agreed;
  Summary.Counts.Skipped += Done.Dropped;
  Reached.insert_range(std::exchange(Done.Gained, {}));
  // The runs must have seen the undefined behaviour too.
  if (std::optional<Diagnosis> Why = std::exchange(Done.Inconclusive, {});
      Why && Done.IsProved && Why->reason() == Reason::NoDefinedInput)
    Summary.AlwaysUndefined.push_back(std::move(Why->Findings.front()));
  else if (Why)
    Summary.addInconclusive(functionName(*Root), std::move(*Why));
  Searches[Root] = std::move(Done);
}

/// A bug that shows on ordinary values is the more serious, so the search is
/// made again with no others.
Experiment ModuleComparison::simplify(Experiment Wrong) {
  Wrong = shrink(*Checker, std::move(Wrong));
  if (listSpecialValues(Wrong.Used).empty())
    return Wrong;
  uint64_t Steps = Checker->Limit.Steps;
  SaveAndRestore Ordinary(Checker->AvoidsSpecialValues, true);
  std::optional<Experiment> Better = search(*Checker, ForSearch).Wrong;
  Checker->Limit.Steps = std::max(Checker->Limit.Steps, Steps);
  if (!Better ||
      Better->Checked->Found.IsPrivate > Wrong.Checked->Found.IsPrivate)
    return Wrong;
  return shrink(*Checker, std::move(*Better));
}

/// In this process.
void ModuleComparison::examineNext() {
  const Function &Root = *Roots[NextRoot];
  verbose::Question Logged("does " + operandName(Root) + " keep its meaning?");
  if (std::optional<Search> Done =
          examine(Root, Summary.Inconclusives.empty())) {
    Logged.answer(Done->Answer);
    return advance(std::move(*Done));
  }
  ++NextRoot;
  if (!Checker->NondetBudget)
    Current->Tried = simplify(std::move(Current->Tried));
  const Difference &Found = Current->Tried.Checked->Found;
  Current->IsInternal |= Found.IsPrivate;
  Logged.answer("no, it " + Found.Change);
}

Counterexample *ModuleComparison::next() {
  assertInvariant(!Current, "each counterexample is accounted for");
  if (Summary.Accusation &&
      (!Summary.Accusation->Found.accuses() ||
       Summary.LaterAccusations.size() + 1 >= Options.MaxAccusations))
    return nullptr;
  if (Options.SoFar && NextRoot == 0)
    for (const Function *F : Changed)
      if (!Options.hasRun(*F))
        Options.SoFar->expectFunction(functionName(*F));
  if (Roots.size() - NextRoot > 1)
    examineInWorkers();
  while (NextRoot != Roots.size() && !Current) {
    progress::show(
        formatv("comparing function {0} of {1}", NextRoot + 1, Roots.size()));
    examineNext();
  }
  return Current ? &*Current : nullptr;
}

void ModuleComparison::record(Diagnosis Confirmed) {
  assertInvariant(Current && !Confirmed.is(Verdict::Ok),
                  "a counterexample is never found to be ok");
  std::string Name = functionName(Current->Checker.Root);
  Current.reset();
  if (Confirmed.findsFault()) {
    if (Summary.Accusation)
      Summary.LaterAccusations.push_back({Name, std::move(Confirmed)});
    else
      Summary.Accusation = {Name, std::move(Confirmed)};
    return;
  }
  note({.Name = Name}, &Confirmed);
  // A difference that was seen says more than a function that was not checked.
  Summary.addInconclusive(std::move(Name), std::move(Confirmed));
  std::rotate(Summary.Inconclusives.begin(), Summary.Inconclusives.end() - 1,
              Summary.Inconclusives.end());
}

/// Leaves out what no well-defined run can reach.
static std::vector<std::string> listUnreached(const Function &F,
                                              const Coverage &Reached,
                                              ModuleSlotTracker &Slots) {
  df_iterator_default_set<const BasicBlock *> Connected;
  for_each(depth_first_ext(&F, Connected), [](const BasicBlock *) {});
  std::vector<std::string> Names;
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

CheckedFunction ModuleComparison::describe(const Function &F, bool AreAllProved,
                                           ModuleSlotTracker &Slots) {
  using Caller = CheckedFunction::Caller;
  CheckedFunction Checked{.Name = functionName(F)};
  if (Options.hasRun(F)) {
    Checked.CalledBy = Caller::Program;
    return Checked;
  }
  const auto Root = find(Roots, &F);
  Checked.CalledBy = Root == Roots.end() ? Caller::OtherFunctions
                     : Options.ForInternals == Internals::MadeExternal &&
                             !Options.Harness.Machine
                         ? Caller::HarnessOnExternalCopy
                         : Caller::Harness;
  const Search &Own = Searches[&F];
  Checked.Inputs = Own.Agreed;
  Checked.IsProved = AreAllProved || Own.IsProved;
  if (!Checked.IsProved || Own.IsProved)
    Checked.WhyNotProved = Own.WhyNotProved;
  Checked.Unreached = listUnreached(F, Reached, Slots);

  bool IsReached =
      Reached.contains(reinterpret_cast<uintptr_t>(&F.getEntryBlock()));
  if (Summary.Accusation &&
      (Root == Roots.end() || size_t(Root - Roots.begin()) >= NextRoot))
    Checked.Why = Reason::StoppedAtMiscompile;
  else if (!IsReached && !Checked.IsProved && !Summary.Accusation &&
           !Summary.findInconclusive(Checked.Name))
    Summary.addInconclusive(Checked.Name,
                            describeNotReached(Pair, F, Summary.showsNext()));
  else if (Checked.CalledBy == Caller::OtherFunctions && !Checked.IsProved &&
           2 * Checked.Unreached.size() > F.size())
    Summary.BarelyReached.push_back(Checked.Name);
  return Checked;
}

ComparisonSummary ModuleComparison::summarize() {
  // A proof of each caller covers the functions that only they call. That of a
  // program's other functions says nothing about its `main`.
  bool AreAllProved = !Roots.empty() && Summary.Inconclusives.empty() &&
                      !Summary.Accusation && !Options.RanInProgram &&
                      all_of(Roots, [&](const Function *Root) {
                        return Searches[Root].IsProved;
                      });
  ModuleSlotTracker Slots(&Pair.Src.module(),
                          /*ShouldInitializeAllMetadata=*/false);
  for (const Function *F : Changed) {
    Summary.Functions.push_back(describe(*F, AreAllProved, Slots));
    if (Summary.WithAtomics.empty() && !Options.hasRun(*F) &&
        any_of(instructions(F), std::mem_fn(&Instruction::isAtomic)))
      Summary.WithAtomics = operandName(*F);
  }
  if (!Summary.Accusation)
    for (const CheckedFunction &Each : Summary.Functions)
      note(Each, Summary.findInconclusive(Each.Name));
  Summary.HasUnprovedChanges |= !AreAllProved || Pair.runsConstructors();
  return std::move(Summary);
}

} // namespace irwhy::refine
