// The whole answer to one command, as data. report/Summary.h puts it in words.

#ifndef IRWHY_FINDING_DIAGNOSIS_H
#define IRWHY_FINDING_DIAGNOSIS_H

#include "finding/Finding.h"

namespace irwhy {

enum class Verdict : uint8_t {
  Ok,
  InputBug,
  Miscompile,
  Crash,
  Hang,
  InvalidIR,
  Inconclusive,
};

StringRef nameOf(Verdict Answer);
/// The worst first.
ArrayRef<Verdict> allVerdicts();
/// Whether it blames a pass or, in `compare`, the target.
bool isAccusation(Verdict Answer);

/// Why a verdict is Inconclusive.
enum class Reason : uint8_t {
#define REASON(Enumerator, Name) Enumerator,
#include "finding/Reasons.def"
};

StringRef nameOf(Reason Why);
ArrayRef<Reason> allReasons();

/// The evidence for an Ok or an InputBug.
enum class Evidence : uint8_t {
  /// The rules of `check`, and no run.
  Static,
  Tested,
  /// For every input on which the source is well defined.
  Proved,
};

/// A pass execution, by its place in the pipeline of one file.
struct PassId {
  /// How many pass executions come before it in that file.
  unsigned Index = 0;
  std::string Class;
  std::string Function;
  unsigned Instance = 0;
  unsigned BisectLimit = 0;
  /// Which of the program's files, from 0.
  unsigned File = 0;
};

/// Analyses that the culprit left out of date, and said that it preserved.
struct StaleAnalyses {
  /// Their classes, such as "DominatorTreeAnalysis".
  std::vector<std::string> Names;
  /// The pass that went wrong by using them.
  Culprit UsedBy;
};

/// How an input that has mistakes behaves once it is optimized, when both
/// versions are run on past them.
enum class OptimizedRun : uint8_t {
  BehavesAlike,
  /// The difference goes away once some of the mistakes are made harmless.
  DiffersByMistake,
  /// It is still there with all of them made harmless, as far as they can be.
  DiffersRegardless,
  /// It could not be run far enough to tell.
  NotCompared,
};

/// What is known of a fault in the code generator, besides the pass.
struct CodeGenFault {
  enum class Stage : uint8_t {
    IRPass,
    Selector,
    MachinePass,
    /// The selector, or some other pass that cannot be turned off or replaced.
    Required,
  };

  Stage In;
  /// "SelectionDAG", "FastISel" or "GlobalISel".
  std::string Selector;
  /// Of another release's fault.
  bool IsRightInLLVM22 = false;
  /// Flags for llc with which the code is right.
  std::vector<std::string> AvoidedBy = {};
  /// Of the culprit's function.
  std::vector<std::string> Assembly = {};
};

/// How a pass's fault shows when `opt` or `llc` is run.
enum class CommandEffect : uint8_t {
  WrongIR,
  WrongAssembly,
  /// The commands build and run the user's program.
  WrongProgram,
  /// They build and run a program that irwhy wrote, which checks one input.
  FailingTest,
  FailsUserTest,
  InvalidIR,
  Crash,
  EndsProcess,
  Hang,
  OutOfMemory,
};

/// A plain `opt` or `llc` command that shows a pass's fault.
struct Reproducer {
  /// How the search for a command ended.
  enum class Kind : uint8_t {
    NotTried,
    /// The pass shows the fault by itself, on SavedFile.
    PassAlone,
    /// Only the pipeline shows it, on the user's input.
    WholePipeline,
    NotFound,
    NoOptInstalled,
    PassNotReached,
    NotSaved,
  };

  Kind What = Kind::NotTried;
  /// The IR just before the pass. Empty if it could not be saved.
  std::string SavedFile = {};
  /// Empty if none was found that shows the fault. `reduce` then puts here the
  /// one that it ran in process.
  std::vector<std::string> Command = {};
  CommandEffect Effect = CommandEffect::WrongIR;
  /// The name that `-passes=` takes for the pass.
  std::string Pass = {};
  /// With NotSaved.
  std::string SaveError = {};
  /// The pass execution at which the fault shows.
  PassId Of = {};
  /// SavedFile needs no other file, and this is the pipeline that miscompiles
  /// it.
  std::string StandsAloneWith = {};
  /// It is the whole program, since no function showed the fault by itself.
  bool IsWholeProgram = false;
  /// Further commands, each to be run if the one before succeeds.
  std::vector<std::vector<std::string>> Then = {};

  /// All of them, for a shell.
  std::string commandLine() const;
};

/// What `reduce` has written.
struct Reduction {
  std::string File;
  /// All that is in it.
  std::string Text;
  uint64_t InstructionsBefore, Instructions;
  uint64_t Attempts;
  /// No edit is left to try.
  bool IsComplete;
  /// Of the LLVM that ran the passes, such as "22.1.8".
  std::string Version;
  /// What the passes make of it, if they come to an end.
  std::string Output = {};
  /// Where `--report` was written, if it was.
  std::string BugReport = {};
};

/// An input that was generated for one function.
struct CounterexampleText {
  std::string Function;
  /// Its arguments, its memory and what its callees do, a line each.
  std::vector<std::string> Lines;
  /// Where `--emit-test` wrote it, if it did.
  std::string TestFile = {};
  /// For refine::decode().
  std::string Encoded = {};
  /// Those of poison, undef and a signalling NaN that it has. No input without
  /// them was found to do as well.
  std::vector<std::string> Needs = {};
};

/// Why the solver did not prove a function correct.
struct SolverOutcome {
  enum class Kind : uint8_t {
    /// It was not asked, or nothing stood in its way.
    None,
    /// Detail is what cannot be encoded exactly.
    NotCovered,
    /// The same, and no input that avoids it shows a difference.
    NotCoveredElseSame,
    /// There may be a difference, but none that the interpreter can show.
    UnobservableDifference,
    ProvedExceptUndef,
    /// The proof is of a copy that was made external and optimized again.
    ProvedOnlyCopy,
    /// Detail is the attribute or metadata.
    UnknownAnnotation,
    ResourceLimit,
    OutOfTime,
    OutOfMemory,
    /// Detail is why its process could not be started.
    NotRun,
    /// Detail is how its process ended.
    Died,
    /// The source has undefined behaviour on every input, so there was nothing
    /// to prove. Only this goes with a function that counts as proved.
    AlwaysUndefined,
  };

  Kind What = Kind::None;
  std::string Detail = {};

  bool is(Kind Which) const { return What == Which; }
};

/// How far one changed function was checked.
struct CheckedFunction {
  /// What called it.
  enum class Caller : uint8_t {
    /// irwhy did, on generated inputs.
    Harness,
    /// Other functions did, on the inputs that were generated for them.
    OtherFunctions,
    /// The run of `main` did.
    Program,
    /// As Harness, after the pipeline was run again with it external.
    HarnessOnExternalCopy,
  };

  std::string Name;
  Verdict Answer = Verdict::Ok;
  Caller CalledBy = Caller::Harness;
  /// How many of its own inputs agreed.
  uint64_t Inputs = 0;
  std::vector<std::string> Unreached = {};
  /// With Inconclusive.
  std::optional<Reason> Why = {};
  /// That of its finding, if it has one.
  std::string Message = {};
  bool IsProved = false;
  SolverOutcome WhyNotProved = {};
};

/// How far one pass execution that changed something was checked.
struct CheckedExecution {
  Culprit Pass;
  Verdict Answer;
  bool IsProved;
  /// Why it is inconclusive.
  std::string Message;
};

struct ProgramResult {
  std::string Stdout;
  std::string Stderr;
  /// Unset if the program did not reach its end.
  std::optional<int> Status;
};

/// How far `explain` got into the code generator.
struct CodeGenCoverage {
  /// In words.
  std::string Target = {};
  bool RanProgram = false;
  uint64_t Checked = 0, Functions = 0;
  /// Why not all of it was checked.
  std::string Obstacle = {};
};

/// What was and was not looked at on the way to a verdict.
struct CoverageSummary {
  struct FileCounts {
    size_t Checked, NotChecked;
  };
  struct InputCounts {
    uint64_t Agreed;
    /// The source has undefined behaviour on these, or does not terminate.
    uint64_t Skipped;
  };

  /// From `check`.
  std::optional<FileCounts> Files = {};
  /// Set if `main` ran to its end, and did the same after any passes.
  std::optional<uint64_t> Steps = {};
  /// How many that run had.
  unsigned Threads = 1;
  /// A run that went on past its mistakes could not go on to its end.
  bool MayHideMistakes = false;
  /// Set if the pipeline ran to its end.
  std::optional<unsigned> PassExecutions = {};
  /// Set if functions were compared.
  std::optional<InputCounts> Inputs = {};
  /// A function that was compared on one thread, though it has atomics.
  std::string WithAtomics = {};
  /// `--each` went on to every pass execution.
  bool EachExecution = false;
  /// How many changes a dump shows, if it shows several.
  size_t DumpedChanges = 0;
  bool HasChecksOff = false;
  /// As in exec::Outcome.
  bool HadUntrackedPointers = false;
  /// The program was linked with Rust's libraries.
  bool HasLibraries = false;
  /// It was linked with machine code.
  bool HasNativeLibraries = false;
  bool IsAllOptNone = false;
  bool HasNoCode = false;
  /// Set if it is machine code that was checked: the target, in words.
  std::string MachineCodeFor = {};
  /// Set if `explain` was meant to go on into the code generator, or would be
  /// by default.
  std::optional<CodeGenCoverage> CodeGen = {};
};

/// What `bisect` has found by rebuilding the project and running its test.
struct BuildSearch {
  /// The test fails with only these optimized. They are sources, or crates.
  std::vector<std::string> Files;
  /// How many the test's programs are built from.
  size_t AllFiles = 0;
  /// And of those, only these functions. Empty if that was not needed or found.
  std::vector<std::string> Functions = {};
  unsigned TestRuns = 0;
  double TestSeconds = 0;
};

/// A change with which the user's test was seen to pass.
struct Workaround {
  /// For the compiler, after the build's own.
  std::vector<std::string> Flags = {};
  /// In place of those: the functions to mark `optnone`.
  std::vector<std::string> OptNone = {};
  /// Empty where there is only one.
  std::vector<std::string> Files = {};
};

/// What `fuzz` has done, in functions unless a name says otherwise.
struct FuzzCounts {
  /// The user's files, and the functions that were taken from them.
  uint64_t Files, UnreadFiles, Seeds;
  uint64_t Made, Changed, Compiled;
  /// Of those that were changed or compiled: the ones that were compared on
  /// some input, and the ones that ran on none.
  uint64_t Checked, NotRun;
  /// Of those that were checked: the ones with an input or an annotation that
  /// could not be decided.
  uint64_t Undecided;
  /// A pass seemed to go wrong on these.
  uint64_t Suspects;
  /// The opt or llc could not read these.
  uint64_t Refused;
  /// A process of irwhy's own died or ran out of time on these.
  uint64_t LostBatches;
};

struct FuzzSummary {
  FuzzCounts Counts;
  /// Functions that seemed to go wrong: those that `explain` then blamed on no
  /// pass, and those for which there was no time.
  uint64_t Unconfirmed, Unexamined;
  /// Some of the first kind.
  std::vector<std::string> UnconfirmedFiles;
  /// All that were given, whether or not there was time to read them.
  uint64_t GivenFiles;
  double Seconds;
  bool RunsPasses;
};

/// One bug that `fuzz` has found.
struct FuzzedBug {
  /// How many functions seemed to show it.
  uint64_t Times = 1;
  /// Files that seem to show it too, but did not reduce to the same.
  std::vector<std::string> Variants = {};
};

/// The verdict for one command in the `RUN:` lines of a lit test.
struct CheckedRunLine {
  unsigned Line = 0;
  std::string Command = {};
  Verdict Answer = Verdict::Inconclusive;
  bool IsProved = false;
  /// What is wrong, or why it is inconclusive.
  std::string Message = {};
};

/// A token that only Confirmation can create. A Diagnosis that blames a pass
/// needs one, so no code can blame a pass without confirming it.
class Confirmed {
  friend class Confirmation;
  explicit Confirmed() = default;
};

class Diagnosis {
public:
  static Diagnosis ok(Evidence Basis) { return {Verdict::Ok, Basis, {}}; }
  static Diagnosis inputBug(std::vector<Finding> Mistakes, Evidence Basis);
  /// \p Subject is what the reason is about, such as "@f", where it needs one.
  static Diagnosis inconclusive(Reason Why, std::vector<Finding> Findings,
                                std::string Subject = "");
  /// Only verdict/Confirmation.h can call this.
  static Diagnosis accusation(Confirmed, Verdict Fault,
                              std::vector<Finding> Findings);

  Verdict verdict() const { return Answer; }
  bool is(Verdict Which) const { return Answer == Which; }
  bool accuses() const { return isAccusation(Answer); }
  /// Whether it finds a fault with the input or with a pass.
  bool findsFault() const { return accuses() || is(Verdict::InputBug); }
  Evidence evidence() const { return Basis; }
  /// Set just if it is Inconclusive.
  std::optional<Reason> reason() const { return Why; }
  const std::string &subject() const { return Subject; }
  bool has(Code Kind) const;
  /// Findings, with the root cause of each of Others after its own.
  std::vector<Finding> allFindings() const;

  /// Makes Inconclusive a diagnosis that finds no fault, and keeps the rest.
  void weaken(Reason NewWhy, std::string NewSubject = "");
  void dropProof() { Basis = std::min(Basis, Evidence::Tested); }

  /// The root cause first.
  std::vector<Finding> Findings;
  /// With InputBug, the first pass that exploits the mistake. With
  /// Inconclusive, the one after which behaviour changes.
  std::optional<Culprit> Pass;
  /// Set if the input's mistakes were ranked.
  std::optional<OptimizedRun> Optimized;
  /// If it then differs: what it does, to follow "the optimized program".
  std::string Change;
  std::optional<StaleAnalyses> Stale;
  /// The pass is named by a dump, which may leave out others just before it.
  bool MayLackPasses = false;
  std::optional<CodeGenFault> InCodeGen;
  std::optional<BuildSearch> InBuild;
  std::optional<FuzzSummary> Fuzzing;
  std::optional<FuzzedBug> Fuzzed;
  /// Further faults: in other functions, or other bugs that `fuzz` has found.
  std::vector<Diagnosis> Others;
  /// What `opt` prints for the flags that only ask it to.
  std::optional<std::string> OptOutput;
  std::optional<Workaround> Avoided;
  /// It is about the machine code of what the pipeline made.
  bool FollowsPasses = false;
  /// Running that pass alone, on the IR before it, does not show the fault.
  bool NeedsPipeline = false;
  /// `--each` found it, and the end of the pipeline does not show it.
  bool IsHiddenAtEnd = false;
  /// What the pass changed, as the lines of a unified diff.
  std::vector<std::string> Diff;
  std::optional<Reproducer> Reproduce;
  std::optional<ProgramResult> Program;
  std::optional<CounterexampleText> Shown;
  /// Why `--emit-test` wrote nothing for a miscompile.
  std::string WhyNoTest;

  CoverageSummary Covered;
  std::vector<CheckedFunction> Functions;
  std::vector<CheckedExecution> Executions;
  /// The rest of the diagnosis is about the first of these.
  std::vector<CheckedRunLine> RunLines;

  std::optional<Reduction> Reduced;
  bool HasNothingToReduce = false;
  /// The `irwhy reduce` command for this fault.
  std::vector<std::string> ToReduce;
  /// `run` stopped at a mistake that `--keep-going` would go past.
  bool CouldKeepGoing = false;
  /// From the library's flatten(): whether there was anything to flatten.
  std::optional<bool> Flattened;

private:
  Diagnosis(Verdict Answer, Evidence Basis, std::vector<Finding> Findings)
      : Findings(std::move(Findings)), Answer(Answer), Basis(Basis) {}

  Verdict Answer;
  Evidence Basis;
  std::optional<Reason> Why;
  std::string Subject;
};

} // namespace irwhy

#endif
