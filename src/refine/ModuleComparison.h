// Compares two versions of a module function by function, on generated inputs
// and with the solver.
//
// It finds counterexamples, but blames no pass. The caller confirms each one
// and hands back the result:
//
//   while (Counterexample *Found = Comparison.next())
//     Comparison.record(confirm(...));
//
// What is found for one function depends on no other, so worker processes
// examine them side by side. See Workers.cpp.

#ifndef IRWHY_REFINE_MODULECOMPARISON_H
#define IRWHY_REFINE_MODULECOMPARISON_H

#include "finding/Settled.h"
#include "refine/ComparisonSummary.h"
#include "refine/CounterexampleReplay.h"
#include "refine/GainedAnnotations.h"
#include "refine/Interface.h"
#include "refine/search/Search.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/IR/ModuleSlotTracker.h"

namespace irwhy::refine {

struct ComparisonOptions {
  /// How a function that only its own module can call is tested.
  enum class Internals : uint8_t {
    /// Passes may have changed it together with its callers.
    ThroughCallers,
    /// On inputs of its own, though only the module could see a difference.
    Alone,
    /// On inputs of its own, since it was external while the passes ran.
    MadeExternal,
  };

  /// Names without the `@`. With none, or `*`, every function.
  std::vector<std::string> Functions;
  /// For each function. Zero for a number that falls as the module grows.
  uint64_t Inputs = 0;
  /// The most that one run is ever allowed.
  exec::Limits Limit;
  HarnessOptions Harness;
  /// Multiplies what the solver may spend. Zero turns it off.
  uint16_t SolverEffort = 1;
  /// How many comparisons, this one too, share what one would spend.
  size_t Peers = 1;
  /// How many functions beside its own share that.
  size_t OtherFunctions = 0;
  Internals ForInternals = Internals::ThroughCallers;
  /// If the module is a whole program whose run was compared: the functions
  /// that it called, which need no inputs.
  const llvm::StringSet<> *RanInProgram = nullptr;
  /// Those that it did not call need none either, if they are instances of a
  /// Rust library's generic code. Generated inputs break that code's
  /// invariants.
  bool SkipsRustLibrary = false;
  /// If set, it gets the result for each function as soon as there is one.
  Settled *SoFar = nullptr;
  /// Whether a function that is undefined on every input is ok, with a warning.
  /// It is for one who asks only whether the target refines the source.
  bool AcceptsAlwaysUndefined = false;
  /// The comparison ends after so many.
  unsigned MaxAccusations = 1;

  bool selects(const Function &F) const;
  bool hasRun(const Function &F) const;
  bool skips(const Function &F) const;
};

class ModuleComparison {
public:
  /// If the two are one module, it is each @srcNAME that is compared with its
  /// @tgtNAME.
  ModuleComparison(const LoadedModule &Src, const LoadedModule &Tgt,
                   ComparisonOptions Options);

  /// Goes on to the next function that has one. It is shrunk, and lasts until
  /// the next call. Null at the end, and after the last accusation.
  Counterexample *next();
  /// What the last counterexample has turned out to be.
  void record(Diagnosis Confirmed);
  bool hasAccused() const { return Summary.Accusation.has_value(); }
  ComparisonSummary summarize();

  /// What came of the inputs for one function.
  struct Search {
    uint64_t Agreed = 0, Dropped = 0;
    bool IsProved = false;
    SolverOutcome WhyNotProved = {};
    std::optional<Diagnosis> Inconclusive = {};
    /// What it added to the coverage.
    std::vector<uintptr_t> Gained = {};
    /// For `--verbose`.
    std::string Answer = {};
  };

private:
  // Plan.cpp
  void planPairs();
  void planThroughCallers(const llvm::DenseSet<const llvm::GlobalValue *> &);
  void plan();
  void planExploration();

  // Workers.cpp
  void examineBatch(ArrayRef<const Function *> Batch, raw_ostream &Output);
  void examineInWorkers();

  void note(CheckedFunction Checked, const Diagnosis *Inconclusive) const;
  std::optional<Search> examine(const Function &Root, bool IsFirstShown);
  Experiment simplify(Experiment Wrong);
  void examineNext();
  void advance(Search Done);
  std::optional<Diagnosis>
  whyInconclusive(const Function &Root, SearchResult &Found, bool IsFirstShown);
  void listUnknownAnnotations();
  std::optional<std::string> findUnknownAnnotation(const Function &Root) const;
  CheckedFunction describe(const Function &F, bool AreAllProved,
                           llvm::ModuleSlotTracker &Slots);

  const ComparisonOptions Options;
  HarnessPair Both;
  const Pairing &Pair = Both.Pair;
  Interfaces Visible{Pair};
  const GainedAnnotations Gained{Pair};

  /// Roots are called on generated inputs. Each changed function must be
  /// reached, as a root or through one.
  std::vector<const Function *> Roots, Changed;
  /// For a function of either version, the root whose search explores it.
  llvm::DenseMap<const Function *, const Function *> Explorers;
  size_t NextRoot = 0;
  Budget ForSearch = {};
  SolverBudget ForSolver;

  std::optional<RefinementChecker> Checker;
  std::optional<Counterexample> Current;
  Coverage Reached;
  llvm::DenseMap<const Function *, Search> Searches;
  /// For each global that has one, in either version, and what may use those.
  llvm::DenseMap<const llvm::GlobalValue *, std::string> UnknownAnnotations;
  UseGraph::GlobalSet UseUnknownAnnotations;
  ComparisonSummary Summary;
};

} // namespace irwhy::refine

#endif
