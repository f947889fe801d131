#include "report/CoverageWords.h"
#include "support/Demangle.h"
#include "support/Text.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace irwhy {
namespace {

using Caller = CheckedFunction::Caller;

class CoverageWriter {
public:
  explicit CoverageWriter(const Diagnosis &Result) : Result(Result) {
    for (const CheckedFunction &Each : Result.Functions)
      if (Each.CalledBy != Caller::Program)
        Compared.push_back(&Each);
  }

  std::vector<std::string> run();

private:
  size_t count(function_ref<bool(const CheckedFunction &)> Counts) const {
    return count_if(Compared,
                    [&](const CheckedFunction *Each) { return Counts(*Each); });
  }
  void addUnfinished();
  void addMachineFunctions();
  void addInputs();
  void addSolver();
  void addUnreachedBlocks();
  void addExecutions();
  void addCaveats();

  const Diagnosis &Result;
  const CoverageSummary &Covered = Result.Covered;
  /// Why the run was blocked matters most, so the details are left to the JSON.
  bool IsBrief = Result.reason() == Reason::ProgramNotRun;
  /// The changed functions that the run of the optimized program, if any, did
  /// not call. It may have run inlined copies of them.
  std::vector<const CheckedFunction *> Compared;
  std::vector<std::string> Lines;
};

bool isOk(const CheckedFunction &Each) { return Each.Answer == Verdict::Ok; }

void CoverageWriter::addUnfinished() {
  if (Covered.Steps && !Covered.PassExecutions)
    Lines.push_back(formatv("the input has no {0}undefined behaviour in {1}.",
                            Covered.HasChecksOff ? "other " : "",
                            countOf(*Covered.Steps, "step")));
  if (!Compared.empty())
    Lines.push_back(formatv(
        "{0:N} of {1}{2} had been found to do the same; {3:N} had not been "
        "compared.",
        count(isOk), countOf(Compared.size(), "changed function"),
        Covered.Steps ? " that the optimized run did not call" : "",
        count([](const CheckedFunction &Each) {
          return Each.Why == Reason::StoppedEarly;
        })));
}

void CoverageWriter::addMachineFunctions() {
  size_t Checked = count(isOk);
  if (Checked == 0)
    return;
  Lines.push_back(formatv(
      "as machine code for {0}, {1} what the IR says on {2}.",
      Covered.MachineCodeFor,
      Compared.size() == 1
          ? "@" + Compared.front()->Name + " does"
          : formatv("{0:N} of {1:N} functions do", Checked, Compared.size())
                .str(),
      countOf(Covered.Inputs->Agreed, "generated input")));
  if (uint64_t Skipped = Covered.Inputs->Skipped; Skipped && !IsBrief)
    Lines.push_back(formatv("{0} {1} skipped: the IR is undefined or "
                            "nondeterministic there, or cannot be run.",
                            countOf(Skipped, "input"),
                            Skipped == 1 ? "was" : "were"));
}

void CoverageWriter::addInputs() {
  size_t Checked = count(isOk);
  std::string Inputs = countOf(Covered.Inputs->Agreed, "generated input");
  StringRef NotCalled =
      Covered.Steps ? " that the optimized run did not call" : "";
  if (!Covered.MachineCodeFor.empty())
    return addMachineFunctions();
  if (Compared.size() > 1)
    Lines.push_back(formatv("{0:N} of {1}{2} do the same, on {3}.", Checked,
                            countOf(Compared.size(), "changed function"),
                            NotCalled, Inputs));
  else if (Checked == 1)
    Lines.push_back(
        formatv("@{0}{1} does the same on {2}.", Compared.front()->Name,
                Covered.Steps ? ", which the optimized run did not call," : "",
                Inputs));
  if (IsBrief)
    return;
  if (size_t Copies = count([](const CheckedFunction &Each) {
        return isOk(Each) && Each.CalledBy == Caller::HarnessOnExternalCopy;
      }))
    Lines.push_back(formatv(
        "{0} that inputs hardly reached, if at all, {1} made external and "
        "optimized again, to be tested directly.",
        countOf(Copies, "internal function"), Copies == 1 ? "was" : "were"));
  if (uint64_t Skipped = Covered.Inputs->Skipped; Skipped && Checked)
    Lines.push_back(formatv("{0} {1} skipped: the original function has "
                            "undefined behaviour there, or does not terminate.",
                            countOf(Skipped, "input"),
                            Skipped == 1 ? "was" : "were"));
}

void CoverageWriter::addSolver() {
  size_t Proved = count(std::mem_fn(&CheckedFunction::IsProved)),
         Left = count([](const CheckedFunction &Each) {
           return !Each.WhyNotProved.is(SolverOutcome::Kind::None);
         });
  if (Proved == 0 && Left == 1 && count([](const CheckedFunction &Each) {
                                    return Each.CalledBy !=
                                           Caller::OtherFunctions;
                                  }) == 1) {
    for (const CheckedFunction *Each : Compared)
      if (!Each->WhyNotProved.is(SolverOutcome::Kind::None))
        Lines.push_back(describeSolver(Each->WhyNotProved) + ".");
  } else if (Proved == Compared.size() && Proved != 0) {
    Lines.emplace_back(Proved == 1
                           ? "the solver proved that function correct."
                           : "the solver proved those functions correct.");
  } else if (Proved == 0 && Left) {
    Lines.emplace_back(
        "the solver proved none of them; --format=json says why.");
  } else if (Proved) {
    Lines.push_back(formatv("the solver proved {0:N} of them; --format=json "
                            "says why not the others.",
                            Proved));
  }
}

void CoverageWriter::addUnreachedBlocks() {
  constexpr size_t MaxFunctions = 5, MaxBlocks = 8;
  size_t Listed = 0, OtherBlocks = 0;
  for (const CheckedFunction *Each : Compared) {
    ArrayRef Blocks = Each->Unreached;
    if (Blocks.empty() || !isOk(*Each) || Each->IsProved)
      continue;
    if (++Listed > MaxFunctions)
      OtherBlocks += Blocks.size();
    else
      Lines.push_back(formatv(
          "no input reached {0}{1} in @{2}.",
          join(Blocks.take_front(MaxBlocks), ", "),
          Blocks.size() > MaxBlocks
              ? " or " + countOf(Blocks.size() - MaxBlocks, "more block")
              : "",
          Each->Name));
  }
  if (OtherBlocks)
    Lines.push_back(
        formatv("no input reached {0} in {1} either; --format=json lists them.",
                countOf(OtherBlocks, "block"),
                countOf(Listed - MaxFunctions, "more function")));
}

void CoverageWriter::addExecutions() {
  const std::vector<CheckedExecution> &All = Result.Executions;
  Lines.push_back(
      formatv("of {0} that changed a function, {1:N} showed no fault, and "
              "{2:N} of those are proved.",
              countOf(All.size(), "pass execution"),
              std::ranges::count(All, Verdict::Ok, &CheckedExecution::Answer),
              std::ranges::count(All, true, &CheckedExecution::IsProved)));
}

void CoverageWriter::addCaveats() {
  if (Covered.HasChecksOff)
    Lines.emplace_back("the checks that `--no-check` names were not made.");
  if (Covered.Threads > 1)
    Lines.push_back(formatv(
        "its {0:N} threads ran in one order, and no atomic load saw an older "
        "store; `--schedule N` tries another order.",
        Covered.Threads));
  if (Covered.HadUntrackedPointers)
    Lines.emplace_back("attributes on pointers could not be fully checked, as "
                       "happens after `inttoptr` or in optimized IR.");
  if (Covered.HasNativeLibraries)
    Lines.emplace_back("the libraries ran as machine code, so nothing inside "
                       "them was checked.");
  if (Covered.HasLibraries)
    Lines.emplace_back("the passes ran on this crate alone, and generic code "
                       "from libraries was checked only where it was called.");
  if (Covered.IsAllOptNone)
    Lines.emplace_back("but every function is `optnone`, as from clang -O0, so "
                       "most passes skipped them.");
}

std::vector<std::string> CoverageWriter::run() {
  std::string Executions =
      countOf(Covered.PassExecutions.value_or(0), "pass execution");
  if (Covered.Steps && Covered.PassExecutions)
    Lines.push_back(
        formatv("the input has no {0}undefined behaviour in {1}, and "
                "does the same after {2}.",
                Covered.HasChecksOff ? "other " : "",
                countOf(*Covered.Steps, "step"), Executions));
  if (Covered.Steps && !Covered.PassExecutions &&
      !Covered.MachineCodeFor.empty())
    Lines.push_back(formatv("the input has no {0}undefined behaviour in {1}, "
                            "and does the same as machine code for {2}.",
                            Covered.HasChecksOff ? "other " : "",
                            countOf(*Covered.Steps, "step"),
                            Covered.MachineCodeFor));
  if (Result.reason() == Reason::StoppedEarly && !Covered.Inputs)
    addUnfinished();
  if (Covered.Inputs && Result.evidence() != Evidence::Proved) {
    addInputs();
    if (count(isOk))
      addSolver();
    if (!IsBrief)
      addUnreachedBlocks();
    if (Result.is(Verdict::Ok) && !Covered.WithAtomics.empty())
      Lines.push_back(
          "code with atomics, such as " + Covered.WithAtomics +
          ", ran on one thread, so a wrong reordering would not be detected.");
  }
  if (Covered.Inputs && Covered.PassExecutions && !Covered.Steps)
    Lines.push_back("no pass crashed, hung or left invalid IR in " +
                    Executions + ".");
  if (Covered.EachExecution || Covered.DumpedChanges)
    addExecutions();
  if (Covered.CodeGen && (Result.is(Verdict::Ok) || Covered.CodeGen->Checked))
    Lines.push_back(describeCodeGen(*Covered.CodeGen) + ".");
  if (Result.is(Verdict::Ok))
    addCaveats();
  return std::move(Lines);
}

} // namespace

std::vector<std::string> describeCoverage(const Diagnosis &Result) {
  return CoverageWriter(Result).run();
}

std::string describeCodeGen(const CodeGenCoverage &Covered) {
  if (Covered.RanProgram)
    return "its machine code for " + Covered.Target + " does the same too";
  if (Covered.Checked == 0)
    return Covered.Obstacle.empty()
               ? "no function is left for the code generator"
               : "this is about the IR passes only: " + Covered.Obstacle;
  return formatv(
      "as machine code for {0}, {1:N} of {2} did the same on a few inputs",
      Covered.Target, Covered.Checked, countOf(Covered.Functions, "function"));
}

std::string describeSolver(const SolverOutcome &Why) {
  using enum SolverOutcome::Kind;
  switch (Why.What) {
  case None:
    return "";
  case NotCovered:
  case NotCoveredElseSame:
    return "the solver does not cover " + demangleWithin(Why.Detail) +
           (Why.is(NotCovered) ? "" : ", and found no difference elsewhere");
  case UnobservableDifference:
    return "the solver cannot rule out a difference that a run would not show, "
           "such as provenance, a NaN's payload or what a callee may do";
  case ProvedExceptUndef:
    return "the solver proved it correct, except where an argument, memory or "
           "a call's result is undef";
  case ProvedOnlyCopy:
    return "the solver proved only the external copy correct, which is not "
           "quite the code that the pipeline made";
  case UnknownAnnotation:
    return "irwhy does not know what `" + Why.Detail +
           "` means, so nothing is proved";
  case ResourceLimit:
    return "the solver reached its resource limit";
  case OutOfTime:
    return "the solver ran out of time";
  case OutOfMemory:
    return "the solver ran out of memory";
  case NotRun:
    return "the solver was not run: " + Why.Detail;
  case Died:
    return "the solver " + Why.Detail;
  case AlwaysUndefined:
    return "the original has undefined behaviour on every input, so any "
           "target refines it";
  }
  llvm_unreachable("every outcome has a sentence");
}

} // namespace irwhy
