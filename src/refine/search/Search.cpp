// Inputs come from four places: a count through every value of small arguments,
// the generator, changes to inputs that reached something new, and steering
// from those toward what none has reached. What seldom happens, such as a
// failed allocation, is tried after those, with a budget of its own.

#include "refine/search/Search.h"
#include "refine/search/Agenda.h"

using namespace llvm;

namespace irwhy::refine {
namespace {

constexpr uint64_t FirstStepLimit = 10'000;
constexpr unsigned MaxCountedBits = 12;
/// Each kind of input that is tried last gets the budget divided by this.
constexpr uint64_t ShareOfExtras = 4;
/// A step that leaves a trace takes about this many times as long.
constexpr uint64_t CostOfTracing = 2;

SmallVector<Key> rareEventsOf(const Input &Given) {
  SmallVector<Key> Names;
  for (const auto &[Name, Drawn] : Given.Draws)
    if (Drawn.Spec.For == ValueSpec::Role::RareEvent)
      Names.push_back(Name);
  return Names;
}

class Searcher {
public:
  Searcher(RefinementChecker &Checker, const Budget &Allowed,
           FunctionFilter Explores)
      : Checker(Checker), Allowed(Allowed), Explores(Explores) {}

  SearchResult run(InputProposer Propose);

private:
  /// A huge access is charged in full, but ends the run before it is made.
  uint64_t stepsOf(const Experiment &Tried) const {
    return std::min(Tried.Src.Ended.Steps, Checker.Limit.Steps);
  }
  std::optional<Input> nextCounted();
  Candidate next();
  void attempt(const Candidate &Next);
  bool raiseStepLimit();
  void noteDropped(const Experiment &Tried, unsigned Repairs);
  void tighten(const Experiment &Tried, unsigned Repairs = 0);
  void steerFrom(const Input &Given);
  void spendBudget();
  void tryWithoutProvenance();
  void tryRareEvents();
  void tryEndlessInputs();
  void tryArbitraryNumbers();

  RefinementChecker &Checker;
  const Budget &Allowed;
  FunctionFilter Explores;
  SearchResult Result;
  Random Rng{0};
  Agenda Waiting{Result.Reached, Explores, Allowed.Inputs / 2, Rng};
  /// The inputs of the corpus that were new only in code that is not explored.
  SmallVector<size_t> Unsteered;
  std::vector<Input> &Corpus = Result.Corpus;
  /// What any run has reached, dropped ones too.
  Coverage Touched;
  DenseSet<Key> Seen;
  /// The inputs that were the first to draw some rare event, and those rare
  /// events.
  std::vector<Input> Rare;
  DenseSet<Key> RareEvents;
  DenseMap<const Value *, uint64_t> Faults;
  const Value *TypicalFault = nullptr;
  uint64_t CommonestFault = 0, Runs = 0, Steps = 0, Repeats = 0, Counted = 0;
  /// The last few inputs that reached the step limit.
  std::vector<Input> TooLong;
  /// The first few on which the source had too many events.
  std::vector<Input> Endless;
  /// What had been spent when something new was last reached.
  uint64_t RunsThen = 0, StepsThen = 0;
  /// The arguments that are counted through, if they are few bits in all.
  Input Small;
  unsigned SmallBits = 0;
};

std::optional<Input> Searcher::nextCounted() {
  if (SmallBits == 0 || SmallBits > MaxCountedBits || Counted >> SmallBits)
    return std::nullopt;
  Input Derived{Small.Draws, Rng.next()};
  uint64_t Rest = Counted++;
  for (Draw &Each : make_second_range(Derived.Draws)) {
    Each.Value = {APInt(64, Rest).trunc(Each.Spec.Width)};
    Rest >>= Each.Spec.Width;
  }
  return Derived;
}

Candidate Searcher::next() {
  constexpr unsigned UsualRepairs = 8;
  if (!Waiting.hasUrgent() && !Corpus.empty() && Rng.oneIn(40))
    steerFrom(Rng.among(Corpus));
  if (Waiting.empty() && !Unsteered.empty())
    steerFrom(Corpus[Unsteered.pop_back_val()]);
  if (std::optional<Candidate> Next = Waiting.take())
    return std::move(*Next);
  if (Corpus.empty() || Rng.oneIn(3))
    return {{.Seed = Rng.next()}, Corpus.empty() ? UsualRepairs : 0};
  // The latest have got furthest.
  Input Changed =
      Corpus[std::max(Rng.below(Corpus.size()), Rng.below(Corpus.size()))];
  Checker.Values.mutate(Changed, Rng);
  return {std::move(Changed)};
}

void Searcher::steerFrom(const Input &Given) {
  ValueTrace OfSrc(Checker.Src.machine()), OfTgt(Checker.Tgt.machine());
  Experiment Tried = Checker.discover(Given, {.Tracer = &OfSrc});
  Steps += 2 * CostOfTracing * stepsOf(Tried);
  Waiting.aim(Checker.Src, OfSrc, Tried.Used);
  if (Checker.Src.machineCode())
    return;
  Checker.follow(Tried, OfTgt);
  Waiting.aim(Checker.Tgt, OfTgt, Tried.Used);
}

/// Queues the same input with each region no more aligned than it has to be.
void Searcher::tighten(const Experiment &Tried, unsigned Repairs) {
  Input Tight = Tried.Used;
  bool Any = false;
  for (const Region &Each : Tried.In.Regions) {
    auto *Skew = Tight.Draws.find(key::skew(Each.Id));
    if (Skew != Tight.Draws.end() &&
        Each.Skew % (2 * Each.Needed.value()) != Each.TightSkew) {
      Skew->second.Value.Bits = Each.TightSkew;
      Any = true;
    }
  }
  if (Any)
    Waiting.putFirst({std::move(Tight), Repairs});
}

/// While no input has come to its end, those that took too long get more steps.
bool Searcher::raiseStepLimit() {
  std::vector<Input> Again = std::exchange(TooLong, {});
  if (Again.empty() || Result.Agreed != 0 ||
      Checker.Limit.Steps >= Allowed.StepsOfOne)
    return false;
  Checker.Limit.Steps = std::min(16 * Checker.Limit.Steps, Allowed.StepsOfOne);
  Steps = StepsThen = 0;
  Seen.clear();
  for (Input &Each : reverse(Again))
    Waiting.putFirst({std::move(Each)});
  return true;
}

/// Counts an input on which the source did not finish, and queues a repaired
/// one that may get further.
void Searcher::noteDropped(const Experiment &Tried, unsigned Repairs) {
  ++Result.Dropped;
  const exec::Outcome &Ended = Tried.Src.Ended;
  if (!Tried.Obstacle.empty() && !Result.Blocked)
    Result.Blocked = Tried;
  if (Tried.Src.isUsable())
    return;
  if (constexpr size_t MaxEndless = 8;
      Tried.Src.HasTooManyEvents && Endless.size() != MaxEndless)
    Endless.push_back(Tried.Used);
  // The first inputs are the simplest, and read best.
  if (uint64_t Count = ++Faults[Ended.StoppedAt]; Count > 2 * CommonestFault) {
    if (!Result.Typical || Ended.StoppedAt != TypicalFault)
      Result.Typical = Tried.Used;
    std::tie(CommonestFault, TypicalFault) = std::pair(Count, Ended.StoppedAt);
  }
  if (Ended.Problem && Ended.Problem->Kind == Code::StepLimit) {
    TooLong.push_back(Tried.Used);
    // The trace of such a run costs as much as many other inputs.
    if (Result.Agreed != 0 || (TooLong.size() == 4 && raiseStepLimit()))
      return;
  }
  if (Repairs == 0)
    return;
  if (any_of(Tried.In.Regions, [](const Region &Each) {
        return !isAligned(Each.Needed, Each.Skew - Each.TightSkew);
      }))
    tighten(Tried, Repairs - 1);
  ValueTrace Run(Checker.Src.machine());
  Steps +=
      CostOfTracing * stepsOf(Checker.discover(Tried.Used, {.Tracer = &Run}));
  Steering Steerer(Checker.Src, Run, Tried.Used, Rng);
  // A fault deep in a callee is often on a path that handles an error, and is
  // easier to avoid than to mend.
  std::optional<Input> Repaired =
      Rng.oneIn(3) ? Steerer.offItsPath(Explores) : std::nullopt;
  if (!Repaired)
    Repaired = Steerer.pastFault(Ended.StoppedAt, Checker.Values);
  if (Repaired)
    Waiting.putFirst({std::move(*Repaired), Repairs - 1});
}

void Searcher::attempt(const Candidate &Next) {
  constexpr uint64_t StepsToStart = 100;
  constexpr unsigned RepairsOfNew = 6;
  SmallDenseSet<uintptr_t, 16> Gained;
  bool HasExplored = false;
  auto Note = [&](uintptr_t Feature, const BasicBlock &Where) {
    if (!Result.Reached.contains(Feature) && Gained.insert(Feature).second)
      HasExplored = HasExplored || Explores(*Where.getParent());
  };
  Experiment Tried = Checker.discover(Next.Given, {Note});
  Steps += stepsOf(Tried) + StepsToStart;
  if (!Seen.insert(fingerprint(Tried.Used)).second) {
    ++Repeats;
    return;
  }
  Repeats = 0;
  size_t KnownRareEvents = RareEvents.size();
  RareEvents.insert_range(rareEventsOf(Tried.Used));
  if (RareEvents.size() != KnownRareEvents)
    Rare.push_back(Tried.Used);
  Checker.check(Tried, {Note});
  Steps += Tried.Cost;
  size_t Before = Touched.size();
  Touched.insert_range(Gained);
  if (!Tried.Checked)
    return noteDropped(Tried, Touched.size() != Before
                                  ? std::max(Next.Repairs, RepairsOfNew)
                                  : Next.Repairs);
  if (!Tried.is(Refinement::Holds)) {
    if (std::optional<Experiment> &Kept =
            Tried.is(Refinement::Fails) ? Result.Wrong : Result.Undecided;
        !Kept)
      Kept = std::move(Tried);
    return;
  }

  if (++Result.Agreed == 1) {
    for (ArrayRef<EnvValue> Argument : Tried.In.Arguments)
      for (const EnvValue &Each : Argument)
        if (!Each.Ty->isPointerTy())
          SmallBits +=
              (Small.Draws[Each.Source] = Tried.Used.Draws[Each.Source])
                  .Spec.Width;
  }
  if (!Gained.empty() || Rng.oneIn(16))
    tighten(Tried);
  if (Gained.empty())
    return;
  Result.Reached.insert_range(Gained);
  Corpus.push_back(std::move(Tried.Used));
  if (!HasExplored)
    return Unsteered.push_back(Corpus.size() - 1);
  std::tie(RunsThen, StepsThen) = std::pair(Runs, Steps);
  steerFrom(Corpus.back());
}

bool isSpent(uint64_t Now, uint64_t Then, uint64_t Each) {
  constexpr uint64_t MaxGrants = 20;
  return Now - Then >= Each || Now / MaxGrants >= Each;
}

void Searcher::spendBudget() {
  // By then, a function with few inputs has most likely had them all.
  constexpr uint64_t MaxRepeats = 300;

  while (!Result.Wrong &&
         (!isSpent(Steps, StepsThen,
                   std::max(Allowed.Steps,
                            Result.Agreed ? 0 : 8 * Checker.Limit.Steps)) ||
          raiseStepLimit())) {
    if (std::optional<Input> Next = nextCounted()) {
      attempt({std::move(*Next)});
      Repeats = 0;
    } else if (!isSpent(++Runs, RunsThen, Allowed.Inputs) &&
               Repeats < MaxRepeats) {
      attempt(next());
    } else if (Repeats >= MaxRepeats && raiseStepLimit()) {
      Repeats = 0;
    } else {
      break;
    }
  }
}

/// Provenance shows only where two pointers lead to one region. So for each
/// input that reached something new, each such pointer loses its own in turn.
void Searcher::tryWithoutProvenance() {
  uint64_t StepsBefore = Steps, Left = Allowed.Inputs / ShareOfExtras;
  // The attempts may add to the corpus.
  for (const Input &Tested : std::vector(Corpus)) {
    SmallDenseMap<Key, unsigned> Pointers;
    for (const Draw &Each : make_second_range(Tested.Draws))
      Pointers[Each.Value.Region] += Each.Value.isPointer();
    for (const auto &[Name, Drawn] : Tested.Draws) {
      if (!Drawn.Value.isPointer() || Pointers[Drawn.Value.Region] < 2)
        continue;
      if (Left-- == 0 || Result.Wrong ||
          Steps - StepsBefore >= Allowed.Steps / ShareOfExtras)
        return;
      Input Derived = Tested;
      Derived.Draws[Name].Value.What = InputValue::Kind::Address;
      attempt({std::move(Derived)});
    }
  }
}

void Searcher::tryRareEvents() {
  constexpr uint64_t MaxRepeats = 100;
  uint64_t StepsBefore = Steps;
  Repeats = 0;
  for (uint64_t Left = Rare.empty() ? 0 : Allowed.Inputs / ShareOfExtras;
       Left != 0 && !Result.Wrong && Repeats < MaxRepeats &&
       Steps - StepsBefore < Allowed.Steps / ShareOfExtras;
       --Left) {
    Input Derived = Rng.among(Corpus.empty() || Rng.oneIn(2) ? Rare : Corpus);
    if (Rng.oneIn(2))
      Checker.Values.mutate(Derived, Rng);
    Derived.Seed = Rng.next();
    SmallVector<Key> Names = rareEventsOf(Derived);
    if (Names.empty())
      continue;
    // Most faults show on the first or the second call or allocation.
    auto &[Spec, Value] = Derived.Draws[Rng.among(Names)];
    uint64_t Most = maxUIntN(Rng.oneIn(3) ? Spec.Width : 1) + 1;
    Value.Bits = std::min(1 + Rng.below(Most), maxUIntN(Spec.Width));
    attempt({std::move(Derived)});
  }
  Repeats = 0;
}

/// For a function such as an event loop, which has ended on no input.
void Searcher::tryEndlessInputs() {
  Coverage Gained;
  auto Note = [&](uintptr_t Feature, const BasicBlock &) {
    Gained.insert(Feature);
  };
  for (const Input &Each : Endless) {
    Experiment Tried = Checker.discover(Each, {Note});
    if (!Tried.Src.HasTooManyEvents || !Checker.startsAlike(Tried, {Note}))
      return;
  }
  Result.Agreed += Endless.size();
  Result.Dropped -= Endless.size();
  Result.Reached.insert_range(Gained);
}

/// No solver can look for the rare numbers on which machine code rounds or
/// carries wrongly, so many are tried, for as long as most can be compared.
void Searcher::tryArbitraryNumbers() {
  constexpr uint64_t TimesTheBudget = 4, Grace = 8;
  uint64_t StepsBefore = Steps, AgreedBefore = Result.Agreed;
  for (uint64_t Tried = 0;
       Tried != TimesTheBudget * Allowed.Inputs && !Corpus.empty() &&
       !Result.Wrong && Steps - StepsBefore < Allowed.Steps &&
       Tried < Grace + (2 * (Result.Agreed - AgreedBefore));
       ++Tried) {
    Input Derived = Rng.among(Corpus);
    randomizeNumbers(Derived, Rng);
    attempt({std::move(Derived)});
  }
}

SearchResult Searcher::run(InputProposer Propose) {
  constexpr unsigned Repairs = 4;
  Checker.Limit.Steps = std::min(FirstStepLimit, Allowed.StepsOfOne);
  for (std::vector<Input> Given(1); !Given.empty();
       Given = Propose ? Propose(Result) : std::vector<Input>()) {
    for (Input &Each : Given)
      attempt({std::move(Each), Repairs});
    spendBudget();
    if (Result.Wrong)
      break;
  }
  if (Checker.Src.machineCode()) {
    tryArbitraryNumbers();
  } else if (!Result.IsProved) {
    tryWithoutProvenance();
    tryRareEvents();
    if (Result.Agreed == 0)
      tryEndlessInputs();
  }
  return std::move(Result);
}

} // namespace

SearchResult search(RefinementChecker &Checker, const Budget &Allowed,
                    InputProposer Propose, FunctionFilter Explores) {
  auto All = [](const Function &) { return true; };
  return Searcher(Checker, Allowed, Explores ? Explores : FunctionFilter(All))
      .run(Propose);
}

} // namespace irwhy::refine
