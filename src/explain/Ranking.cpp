// Finds which of a run's mistakes made the optimized program differ.
//
// Real programs have undefined behaviour that harms nobody, so the first
// mistake is seldom the cause. This makes some of them harmless, optimizes
// again, and looks for the fewest with which the difference goes away. If it
// stays with all of them harmless, a pass may be at fault after all.

#include "explain/Exploit.h"
#include "support/Log.h"
#include "support/Progress.h"
#include "support/Text.h"
#include "verdict/Harmless.h"
#include "verdict/RunOracle.h"
#include "llvm/IR/InstrTypes.h"
#include <deque>

using namespace llvm;

namespace irwhy {
namespace {

/// Whether a machine's result depends on what happens to be in memory or in a
/// register, or on timing. Optimizing changes that, though the interpreter sees
/// no change.
bool dependsOnMachineState(const exec::Origin &Cause) {
  using enum Code;
  if (const auto *Callee = dyn_cast_or_null<Function>(Cause.Subject);
      Callee && Cause.Kind == CallTypeMismatch) {
    const auto &Call = *cast<CallBase>(Cause.At);
    return Call.arg_size() < Callee->arg_size() ||
           (!Call.use_empty() && Call.getType() != Callee->getReturnType());
  }
  return is_contained(
      {UninitializedLoad,  UndefConstant,      PoisonConstant,
       LaneOutOfRange,     ClobberedByLongjmp, OutOfBounds,
       UseAfterFree,       UseAfterReturn,     UseOutsideLifetime,
       OverlappingCopy,    BoolWidthMismatch,  CallConventionMismatch,
       CallABIMismatch,    VarArgMismatch,     FormatMismatch,
       UnreachableReached, BrokenTailCall,     StackOverflow,
       DataRace,           Deadlock,           ThreadMisuse},
      Cause.Kind);
}

class MistakeRanker {
public:
  MistakeRanker(ExplainContext &Context, const exec::Outcome &Run,
                unsigned Variant);

  Diagnosis rank(StringSet<> *InTarget);

private:
  using Kind = Exploitation::Kind;

  bool endsRun(const Finding &Each) const {
    return Run.How == exec::Outcome::Ending::Undefined &&
           Each.Kind == Run.Problem->Kind &&
           Each.Where->Text == Run.Problem->Where->Text;
  }
  Comparison::Kind compareEnd(StringSet<> *InTarget);
  void sortFindings();
  /// Whether it can be made harmless, so that an experiment can clear it.
  bool isTestable(const exec::Mistake &Each) const;
  Version harmless(ArrayRef<size_t> Which) const;
  void startWithout(ArrayRef<size_t> Which);
  bool behavesAlikeWithout(ArrayRef<size_t> Which);
  std::vector<size_t> findCauses();
  void markUnexploited();
  Exploitation findExploit(size_t Cause, ArrayRef<size_t> AllCauses);
  std::optional<Exploitation> findUndef(PassExecutions &Passes, size_t Index);
  void explainRemainingDifference();
  std::optional<Diagnosis> checkHarmlessProgram();
  Exploitation &rankOf(size_t Index) {
    return *Result.Findings[Order[Index]].Exploited;
  }
  const exec::Mistake &mistake(size_t Index) const {
    return Run.Mistakes[Order[Index]];
  }

  ExplainContext &Context;
  const exec::Outcome &Run;
  ExploitFinder Finder;
  const Version Input;
  /// Its first findings are those of Run.Mistakes, until rank() sorts them.
  Diagnosis Result;
  /// The positions of the errors in Run.Mistakes. An "index" is one into this.
  /// Those that can be made harmless come first: hiding what can be hidden of
  /// another may also hide a neighbour, and so take the credit for it.
  SmallVector<size_t> Order;
  size_t NumTestable = 0;
  /// Every index.
  SmallVector<size_t> All;
  /// Causes that leave an `undef` behind, with no change that the run shows.
  SmallPtrSet<const Finding *, 2> LeaveOutputAlone;
  /// Pipelines that have begun on a guess, with these mistakes made harmless.
  std::deque<std::pair<std::vector<size_t>, std::unique_ptr<PassExecutions>>>
      Started;
};

MistakeRanker::MistakeRanker(ExplainContext &Context, const exec::Outcome &Run,
                             unsigned Variant)
    : Context(Context), Run(Run), Finder(Context, Run, Variant),
      Input(Context.Passes->input()), Result(diagnoseRun(Run)) {
  // One in code that no pass touches is the least likely cause.
  for (bool IsOptNone : {false, true}) {
    for (auto [Position, Each] : enumerate(Run.Mistakes)) {
      const auto *At = dyn_cast_or_null<Instruction>(Each.Causes.front().At);
      if (Each.Problem.Level != Severity::Error ||
          IsOptNone != (At && At->getFunction()->hasOptNone()))
        continue;
      Result.Findings[Position].Exploited.emplace();
      Order.insert(isTestable(Each) ? Order.begin() + NumTestable++
                                    : Order.end(),
                   Position);
    }
  }
  append_range(All, seq(Order.size()));
}

bool MistakeRanker::isTestable(const exec::Mistake &Each) const {
  // In text, two attributes that are spelt alike cannot be told apart.
  if (Context.Flags.Opt &&
      !lineOfAnnotation(Each.Causes.front(), Context.source()) &&
      count_if(Run.Mistakes, [&](const exec::Mistake &Other) {
        return Other.Problem.Annotation == Each.Problem.Annotation;
      }) > 1)
    return false;
  return all_of(Each.Causes, [&](const exec::Origin &Cause) {
    return canBeMadeHarmless(Cause, Context.Flags);
  });
}

Version MistakeRanker::harmless(ArrayRef<size_t> Which) const {
  SmallVector<exec::Origin> Causes;
  for (size_t Index : Which)
    append_range(Causes, mistake(Index).Causes);
  return makeHarmless(Input, Context.source(), Causes);
}

/// On a spare core, if there is one.
void MistakeRanker::startWithout(ArrayRef<size_t> Which) {
  if (countCores() == 1 || Context.Flags.Opt)
    return;
  Started.emplace_back(Which, Context.Passes->startOn(harmless(Which)));
}

bool MistakeRanker::behavesAlikeWithout(ArrayRef<size_t> Which) {
  progress::show("trying which mistake matters");
  verbose::Question Logged("does the difference go away with " +
                           countOf(Which.size(), "mistake") +
                           " made harmless?");
  std::unique_ptr<PassExecutions> Passes;
  if (!Started.empty() && Started.front().first == Which.vec())
    Passes = std::move(Started.front().second);
  // Only the latest guess can be about an experiment that is still to come.
  if (Passes || Started.size() > 1)
    Started.pop_front();
  if (Passes)
    Passes->finish();
  Version Optimized = Passes
                          ? Passes->end()
                          : harmless(Which).optimized(Context.Passes->text(),
                                                      Context.Passes->limits());
  bool IsAlike = Finder.compare(Optimized).Result == Comparison::Kind::Same;
  Logged.answer(IsAlike ? "yes" : "no");
  return IsAlike;
}

std::vector<size_t> MistakeRanker::findCauses() {
  constexpr size_t MaxCauses = 8;
  std::vector<size_t> Causes = findNeeded(
      ArrayRef(All).take_front(Context.Flags.Opt ? NumTestable : All.size()),
      MaxCauses, std::bind_front(&MistakeRanker::behavesAlikeWithout, this),
      std::bind_front(&MistakeRanker::startWithout, this));
  Started.clear();
  return Causes;
}

/// For the mistakes that are left once the causes, if any, are known.
void MistakeRanker::markUnexploited() {
  for (size_t Index : All)
    if (!rankOf(Index).isCause() && !endsRun(mistake(Index).Problem) &&
        none_of(mistake(Index).Causes, dependsOnMachineState))
      rankOf(Index).What = Kind::None;
}

std::optional<Exploitation> MistakeRanker::findUndef(PassExecutions &Passes,
                                                     size_t Index) {
  auto IsUninitialized = [&](size_t Each) {
    return mistake(Each).Problem.Kind == Code::UninitializedLoad;
  };
  if (!IsUninitialized(Index) || count_if(All, IsUninitialized) != 1)
    return std::nullopt;
  return Finder.findUndef(Passes, mistake(Index));
}

Exploitation MistakeRanker::findExploit(size_t Cause,
                                        ArrayRef<size_t> AllCauses) {
  verbose::Question Logged("which pass is the first to exploit the mistake " +
                           mistake(Cause).Problem.Where->inWords() + "?");
  // The search must not find the pass that exploits another cause.
  SmallVector<size_t> Others(AllCauses);
  erase(Others, Cause);
  std::unique_ptr<PassExecutions> Alone;
  if (!Others.empty()) {
    Alone = Context.Passes->runOn(harmless(Others));
    Comparison Own = Alone ? Finder.compare(Alone->end()) : Comparison();
    if (Own.Result != Comparison::Kind::Differs)
      return {};
    if (Own.Change == ExploitFinder::OnlyUsesUndef)
      LeaveOutputAlone.insert(&Result.Findings[Order[Cause]]);
  }
  PassExecutions &Passes = Alone ? *Alone : *Context.Passes;
  std::optional<Exploitation> How = findUndef(Passes, Cause);
  if (!How)
    How = Finder.findChange(Passes);
  Logged.answer(How->Pass->inWords());
  return *How;
}

/// With its mistakes removed, the program may show a miscompile or a redefined
/// builtin, as any other does.
std::optional<Diagnosis> MistakeRanker::checkHarmlessProgram() {
  Version Mended = harmless(All);
  std::shared_ptr<const LoadedModule> Src = Mended.load();
  if (!Src)
    return std::nullopt;
  exec::Outcome Reference =
      interpreterFor(Context.Options).run(*Src, {.IsSource = true});
  std::unique_ptr<PassExecutions> Passes =
      Reference.finished() ? Context.Passes->runOn(Mended) : nullptr;
  if (!Passes || !Passes->end().exists())
    return std::nullopt;

  std::swap(Passes, Context.Passes);
  std::optional<Diagnosis> Found = compareRuns(Context, *Src, Reference);
  if (!Found || !Found->accuses())
    std::swap(Passes, Context.Passes);
  if (!Found)
    return std::nullopt;
  if (Found->accuses()) {
    Found->Findings.front().Where =
        locateCulprit(Context.source(), *Found->Pass);
    Found->Optimized = OptimizedRun::DiffersRegardless;
  } else if (!Found->has(Code::RedefinedBuiltin)) {
    // These say what else may cause the difference, such as nondeterminism.
    if (!Found->findsFault())
      append_range(Result.Findings, Found->Findings);
    return std::nullopt;
  }
  append_range(Found->Findings, Result.Findings);
  return Found;
}

/// The difference stays whatever is made harmless.
void MistakeRanker::explainRemainingDifference() {
  Result.Optimized = OptimizedRun::DiffersRegardless;
  // If just one mistake could not be put to the test, it is the likely cause.
  if (NumTestable + 1 == All.size() && Context.Options.Unchecked.empty())
    rankOf(NumTestable) = findExploit(NumTestable, All);
  if (NumTestable == All.size() || !rankOf(NumTestable).isCause())
    Result.Pass = Finder.findChange(*Context.Passes).Pass;
}

Comparison::Kind MistakeRanker::compareEnd(StringSet<> *InTarget) {
  progress::show("running the optimized program");
  verbose::Question Logged(
      "past its mistakes, does the optimized program do the same?");
  auto [AtEnd, Change] = Finder.compare(Context.Passes->end(), InTarget);
  Logged.answer(AtEnd == Comparison::Kind::Same ? "yes"
                : Change.empty()                ? "unknown"
                                                : "no, it " + Change);
  if (AtEnd == Comparison::Kind::Differs)
    Context.Options.SoFar->noteDifference("program", Change);
  Result.Change = std::move(Change);
  return AtEnd;
}

/// Within each rank, they stay in the order of the run.
void MistakeRanker::sortFindings() {
  enum Rank : uint8_t {
    Cause,
    UnseenCause,
    Crash,
    MayMatter,
    Harmless,
    Warning
  };
  std::multimap<Rank, Finding> Sorted;
  for (const Finding &Each : Result.Findings)
    Sorted.emplace(!Each.Exploited                         ? Warning
                   : LeaveOutputAlone.contains(&Each)      ? UnseenCause
                   : Each.Exploited->isCause()             ? Cause
                   : endsRun(Each)                         ? Crash
                   : Each.Exploited->What == Kind::Unknown ? MayMatter
                                                           : Harmless,
                   Each);
  std::ranges::move(make_second_range(Sorted), Result.Findings.begin());
}

Diagnosis MistakeRanker::rank(StringSet<> *InTarget) {
  Comparison::Kind AtEnd = compareEnd(InTarget);

  if (AtEnd == Comparison::Kind::Unknown ||
      (AtEnd == Comparison::Kind::Differs && Context.Passes->size() == 0)) {
    Result.Optimized = OptimizedRun::NotCompared;
  } else if (AtEnd == Comparison::Kind::Same) {
    Result.Optimized = OptimizedRun::BehavesAlike;
    markUnexploited();
  } else if (std::vector<size_t> Causes = findCauses(); !Causes.empty()) {
    Result.Optimized = OptimizedRun::DiffersByMistake;
    for (size_t Cause : Causes) {
      rankOf(Cause) = findExploit(Cause, Causes);
      if (!rankOf(Cause).isCause())
        rankOf(Cause).What = Kind::ChangesBehaviour;
    }
    markUnexploited();
  } else if (std::optional<Diagnosis> Other = checkHarmlessProgram()) {
    return std::move(*Other);
  } else {
    explainRemainingDifference();
  }

  // The interpreter's uninitialized bytes are zero, and a pass may well have
  // made the same choice.
  if (AtEnd != Comparison::Kind::Differs)
    for (size_t Index : All)
      if (std::optional<Exploitation> How = findUndef(*Context.Passes, Index))
        rankOf(Index) = *How;

  sortFindings();
  if (!Result.Pass)
    Result.Pass = Result.Findings.front().Exploited->Pass;
  return std::move(Result);
}

} // namespace

Diagnosis rankMistakes(ExplainContext &Context, const exec::Outcome &Run,
                       unsigned Variant, StringSet<> *InTarget) {
  return MistakeRanker(Context, Run, Variant).rank(InTarget);
}

} // namespace irwhy
