#include "refine/Judge.h"
#include "exec/Examine.h"
#include "refine/GainedAnnotations.h"
#include "refine/search/Trail.h"
#include "refine/smt/Prover.h"
#include "llvm/ADT/ScopeExit.h"
#include "llvm/IR/InstrTypes.h"

using namespace llvm;
using namespace irwhy::exec;

namespace irwhy::refine {

using Ending = Outcome::Ending;

Judge::Judge(const Pairing &Pair, Stage &Earlier, Stage &Later,
             const Function &Root)
    : Pair(Pair), Earlier(Earlier), Later(Later), Root(Root),
      LaterRoot(*Pair.counterpart(Root)), Values(Pair, Root, LaterRoot) {}

RunOptions Judge::optionsForEarlier(bool Records) const {
  static const RunOptions Usual;
  RunOptions Options = Usual;
  Options.Limit = Limit;
  Options.Record = Records;
  return Options;
}

/// How many ways there are of making the later version's own choices.
static constexpr unsigned Variants = 4;

RunOptions Judge::optionsForLater(const Record &Expected,
                                  unsigned Variant) const {
  constexpr uint64_t SpareSteps = 20'000;
  RunOptions Options = optionsForEarlier(false);
  Options.Limit.Steps = (8 * Expected.Ended.Steps) + SpareSteps;
  Options.Limit.StackDepth *= 2;
  if (Variant != 0)
    Options.ForFreeze = Options.ForUndef =
        Variant == 1
            ? Choices::fixed(-1)
            : Choices::random((Variant * 0x9E3779B9) + Expected.Ended.Steps);
  return Options;
}

/// The same place may be read for another purpose on another path.
static bool fits(const Draw &Known, const Need &Wanted) {
  const auto &[Before, Value] = Known;
  if (Before.Width != Wanted.Width ||
      !(Wanted.MayBePoison || Value.isNumber() || Value.isPointer()))
    return false;
  if (Before.Ty == Wanted.Ty || Before.For != Need::Role::Proposed)
    return Before.Ty == Wanted.Ty;
  return Wanted.Ty->isPointerTy() ? !Value.isNumber() || Value.Bits.isZero()
                                  : !Value.isPointer();
}

Experiment Judge::discover(const Input &Given, Audience Told, bool Describes,
                           std::optional<unsigned> FailingInSource) {
  Experiment Tried;
  Tried.Used.Seed = Given.Seed;
  auto Draw = [&](Key Name, const Need &Wanted) {
    const auto *Known = Given.Draws.find(Name);
    bool Fits = Known != Given.Draws.end() && fits(Known->second, Wanted);
    Pick Value = Fits ? Known->second.Value
                      : Values.first(Name, Wanted, Given.Seed, Tried.Used);
    Tried.Used.Draws[Name] = {Wanted, Value};
    return Value;
  };
  auto Run = [&](const RunOptions &Options) {
    Tried.Used.Draws.clear();
    Tried.In = World();
    Tried.In.Filler = Given.Seed;
    Tried.In.FailingInSource = FailingInSource;
    Tried.Earlier = Earlier.record(Root, Tried.In, Draw, Options, Told);
    return Tried.Earlier.Ended;
  };
  if (Describes)
    Tried.Earlier.Ended = examine(Run, optionsForEarlier(true));
  else
    Run(optionsForEarlier(false));
  return Tried;
}

/// A promise that memory is dereferenceable is taken by LLVM to last.
static bool mayRelyOnPromise(const World &In, const Finding &Problem) {
  return Problem.Kind == Code::UseAfterFree &&
         any_of(In.Regions, [](const Region &Each) {
           return Each.IsBlock && Each.WasPromised;
         });
}

/// Whether the later version has put a question of its own to a function that
/// LLVM knows better, or has answered one itself.
static bool asksOtherwise(const World &In, const Record &Earlier,
                          const Record &Later) {
  return Later.AskedVaguely || any_of(Earlier.Asked, [&](Key Question) {
           return In.Answers.find(Question)->second.IsHalfKnown &&
                  !Later.Asked.contains(Question);
         });
}

Ruling Judge::unknown(const Uncertainty &Why) const {
  return {.Found = {Refinement::Unknown, Difference::Kind::Call, Why.Change,
                    Why.At},
          .Cause = Finding{.Kind = Code::NotCompared,
                           .Message = Why.Because.str(),
                           .Level = Severity::Warning,
                           .Where = Pair.Earlier.locate(
                               Why.At ? *cast<Value>(Why.At) : Root)}};
}

std::optional<Ruling> Judge::ruleOnAnnotations() const {
  std::optional<std::string> Change = findGainedAnnotation(Root, LaterRoot);
  if (!Change)
    return std::nullopt;
  Ruling Ruled = unknown({"may be right, but no run checks that",
                          "the later version " + *Change, nullptr});
  Ruled.Cause->Kind = Code::UncheckedPromise;
  return Ruled;
}

Ruling Judge::checkCarefully(World &In, const Record &Expected,
                             unsigned Variant) {
  Record Last;
  auto Run = [&](const RunOptions &Options) {
    Last = Later.check(LaterRoot, In, Expected, Options);
    return Last.Ended;
  };
  RunOptions Options = optionsForLater(Expected, Variant);
  Outcome Ended = examine(Run, Options);
  if (Ended.Problem && Ended.Problem->Kind == Code::StepLimit &&
      !Ended.NeverEnds) {
    Options.Limit.Steps *= 64;
    Ended = examine(Run, Options);
  }
  if (Ended.How == Ending::GaveUp && !Ended.Problem->Where) {
    Options.Record = true;
    Ended = Run(Options);
  }

  if (Last.Doubt)
    return unknown(*Last.Doubt);
  Ruling Ruled{.Found = std::move(Last.Departure),
               .Cause = Ended.Problem,
               .Variant = Variant};
  if (Ruled.Found.Is != Refinement::Fails)
    return Ruled;
  bool IsUndefined = Ruled.Found.What == Difference::Kind::Undefined;
  const auto *Call =
      IsUndefined ? dyn_cast_or_null<CallBase>(Ruled.Found.Later) : nullptr;
  // Passes add the attributes that they know a function of libc to have.
  bool IsInHalfKnown =
      Call && any_of(In.Calls, [&](const Script &Each) {
        return Each.IsHalfKnown && !Each.Writes.empty() &&
               Each.Callee == Call->getCalledOperand()->getName();
      });
  if (IsInHalfKnown || asksOtherwise(In, Expected, Last) ||
      (IsUndefined && (Ended.How != Ending::Undefined ||
                       mayRelyOnPromise(In, *Ended.Problem))))
    Ruled.Found.Is = Refinement::Unknown;
  return Ruled;
}

/// Goes on to the next of all the lists, or returns false after the last.
static bool advance(ChoiceList &List) {
  while (!List.Entries.empty()) {
    ChoiceList::Entry &Last = List.Entries.back();
    if (Last.Width < 63 && (++Last.Picked >> Last.Width) == 0)
      return true;
    if (Last.Width >= 63)
      return false;
    List.Entries.pop_back();
  }
  return false;
}

/// With few choices, all are tried. With many, those that a pass would make.
Ruling Judge::tryOtherChoices(World &In, const Record &Natural, Ruling First) {
  constexpr unsigned MaxBits = 12, MaxRuns = 1 << MaxBits;
  bool IsSure = true, IsWide = false;
  std::optional<Ruling> Excuse;
  auto Try = [&](ChoiceList &List) {
    RunOptions Options = optionsForEarlier(true);
    Options.ForFreeze = Choices::listed(List);
    Options.ForUndef = Choices::fixed(List.Otherwise);
    Record Other = Earlier.record(Root, In, nullptr, Options);
    unsigned Bits = 0;
    for (const ChoiceList::Entry &Each : List.Entries)
      Bits += Each.Width;
    IsWide |= Bits > MaxBits;
    Refinement Is = Refinement::Unknown;
    if (Other.isUsable())
      Is = Later
               .check(LaterRoot, In, Other,
                      optionsForLater(Natural, First.Variant))
               .Departure.Is;
    if (Is == Refinement::Holds || Other.Ended.How == Ending::Undefined)
      Excuse = {.Found = {}, .IsVoid = Is != Refinement::Holds};
    IsSure &= Is == Refinement::Fails && !Other.Ended.Decided;
  };

  ChoiceList All;
  bool IsComplete = false;
  for (unsigned Runs = 0; Runs != MaxRuns && !Excuse && !IsWide && !IsComplete;
       ++Runs) {
    Try(All);
    IsComplete = !IsWide && !advance(All);
  }
  SmallVector<int64_t> Likely = {0, -1, 1, First.Found.LaterBits};
  for (const APInt &Each : Values.constants().take_front(16))
    Likely.push_back(Each.sextOrTrunc(64).getSExtValue());
  for (int64_t Pattern : Likely) {
    if (ChoiceList List{{}, Pattern};
        !Excuse && (!IsComplete || Natural.Ended.ReadUndef))
      Try(List);
  }
  if (Excuse)
    return *Excuse;
  bool IsIndependent =
      !Natural.Ended.Decided &&
      (First.Found.Is == Refinement::Fails ||
       (First.Found.IsPoison && !Natural.Ended.ChoiceMayPoison));
  First.Found.Is = IsIndependent || (IsComplete && IsSure)
                       ? Refinement::Fails
                       : Refinement::Nondeterministic;
  return First;
}

Ruling Judge::ruleOn(World &In, unsigned Variant) {
  RunOptions Options = optionsForEarlier(true);
  Record Expected = Earlier.record(Root, In, nullptr, Options);
  if (!Expected.isUsable())
    return {.Found = {}, .IsVoid = true};
  Ruling Ruled = checkCarefully(In, Expected, Variant);
  if (Ruled.Found.Is == Refinement::Holds ||
      Ruled.Found.Is == Refinement::Unknown)
    return Ruled;
  if (Expected.HadBlindSpots) {
    Ruled.Found.Is = Refinement::Unknown;
    Ruled.Cause = {.Kind = Code::UncheckedPromise,
                   .Message =
                       "a pointer that is made from an integer or from null "
                       "may break a promise such as `noalias` unseen",
                   .Level = Severity::Warning,
                   .Where = Earlier.machine().Program.locate(Root)};
    return Ruled;
  }
  const Origin *Birth = Earlier.machine().findOrigin(Ruled.Found.Origin);
  std::optional<Finding> Choice;
  if (Ruled.Found.Is == Refinement::Nondeterministic && Birth &&
      Birth->Kind == Code::OpenChoice)
    Choice = describeBirth(*Birth, Earlier.machine().Program);
  else if (Expected.Ended.Decided)
    Choice = Expected.Ended.Decided->Choice;

  if (Expected.Ended.Froze || Expected.Ended.ReadUndef)
    Ruled = tryOtherChoices(In, Expected, std::move(Ruled));
  else if (Expected.Ended.Decided)
    Ruled.Found.Is = Refinement::Nondeterministic;
  if (Ruled.Found.Is == Refinement::Nondeterministic && Settling)
    Ruled.Found.Is = smt::settle(*this, In, Ruled.Found, *Settling);
  if (Ruled.Found.Is == Refinement::Nondeterministic)
    Ruled.Cause = Choice;
  return Ruled;
}

/// LLVM may know that such a function never gives the result that was drawn. So
/// the later version must be wrong with the plainest results too, and no
/// writes.
bool Judge::restsOnHalfKnown(const World &In, unsigned Variant) {
  for (int64_t Pattern : {0, 1, -1}) {
    World Other = In;
    bool Any = false;
    auto Replace = [&](Script &Told) {
      if (Told.IsHalfKnown)
        Any |= !std::exchange(Told.Writes, {}).empty();
      for (Datum &Each : Told.Result) {
        if (Told.IsHalfKnown && Each.Value.isNumber() &&
            !Each.Ty->isPointerTy()) {
          Each.Value.Bits = APInt(64, Pattern).sextOrTrunc(Each.Value.width());
          Any = true;
        }
      }
    };
    for_each(Other.Calls, Replace);
    for_each(make_second_range(Other.Answers), Replace);
    if (!Any)
      return false;
    if (ruleOn(Other, Variant).Found.Is != Refinement::Fails)
      return true;
  }
  return false;
}

/// A pass may delete an allocation, so the one that fails in the target may be
/// any of the source's, or none of them.
bool Judge::otherFailureExplains(const Experiment &Tried, unsigned Variant) {
  constexpr unsigned MaxAllocations = 16;
  unsigned Count = Tried.Earlier.Allocations;
  for (unsigned Failing = 0; Failing <= Count; ++Failing) {
    if (Failing == Tried.In.FailingAllocation)
      continue;
    Experiment Other = discover(Tried.Used, {}, /*Describes=*/false, Failing);
    Count = std::max(Count, Other.Earlier.Allocations);
    if (Count > MaxAllocations ||
        ruleOn(Other.In, Variant).Found.Is != Refinement::Fails)
      return true;
  }
  return false;
}

/// Whether other functions of the module ran, which have their own comparison.
static bool involvesOthers(const World &In) {
  auto IsOther = [](const Invocation &Each) { return !Each.Callee.empty(); };
  return any_of(In.PriorCalls, IsOther) ||
         any_of(In.Calls, [&](const Script &Each) {
           return Each.CallsBack && IsOther(*Each.CallsBack);
         });
}

/// Whether the source may have made a usable pointer from an input that has
/// only an address, by way of an integer. Passes fold such a round trip away.
static bool maySupplyProvenance(Judge &Checker, const Input &Given) {
  if (none_of(make_second_range(Given.Draws), [](const Draw &Each) {
        return Each.Value.What == Pick::Kind::Address;
      }))
    return false;
  Trail Run(Checker.Earlier.machine());
  Checker.discover(Given, {.Follower = &Run});
  return Run.isFull() || any_of(Run.nodes(), [](const Trail::Node &Each) {
           return Each.I && Each.I->getType()->isPtrOrPtrVectorTy() &&
                  any_of(Each.Value, [](const Scalar &Lane) {
                    return !Lane.Object && !Lane.Bits.isZero();
                  });
         });
}

/// \p Quick is the target's run, without recording.
Ruling Judge::ruleOnRun(Experiment &Tried, const Record &Quick,
                        unsigned Variant) {
  if (Quick.Departure.Is == Refinement::Holds)
    return {};
  Ruling Void{.Found = {}, .IsVoid = true};
  // A shorter sequence of calls shows whatever this one does.
  if (Quick.EndedIn == Record::Phase::Prior)
    return Void;
  if (maySupplyProvenance(*this, Tried.Used))
    return Void;
  Ruling Ruled = ruleOn(Tried.In, Variant);
  Refinement &Is = Ruled.Found.Is;
  if (Is == Refinement::Fails && restsOnHalfKnown(Tried.In, Variant))
    Is = Refinement::Unknown;
  if (Is == Refinement::Holds)
    return Ruled;
  if ((Quick.FailedToAllocate || Tried.Earlier.FailedToAllocate) &&
      (Is != Refinement::Fails || otherFailureExplains(Tried, Variant)))
    return Void;
  if (Is != Refinement::Fails && involvesOthers(Tried.In) &&
      (Is == Refinement::Nondeterministic ||
       Quick.EndedIn == Record::Phase::Callback))
    return Void;
  return Ruled;
}

/// For a target that did as the source did, but made these accesses.
Ruling Judge::ruleOnMetadata(World &In, ArrayRef<Regions::Violation> Found) {
  Record Expected = Earlier.record(Root, In, nullptr, optionsForEarlier(true));
  const Outcome &Ended = Expected.Ended;
  // With other choices, the source might break its own metadata.
  if (!Expected.isUsable() || Expected.HadBlindSpots || Ended.Decided ||
      Ended.Froze || Ended.ReadUndef)
    return {};
  const Regions &Memory = Earlier.memory();
  Ruling Ruled;
  for (const Regions::Violation &Each : Found) {
    if (!Memory.confirms(Each))
      continue;
    // That the caller could write it later is no counterexample.
    if (Each.Problem.Kind == Code::BrokenInvariant &&
        !Memory.all()[*Memory.find(Each.Region)]
             .Bytes.lookup(Each.Offset)
             .IsWritten) {
      Ruled =
          unknown({"adds `!invariant.load` to a load",
                   "the caller may change memory that is loaded as invariant",
                   nullptr});
      continue;
    }
    Finding Cause = Each.Problem;
    Cause.Where = Pair.Later.locate(*Each.At);
    return {.Found = {Refinement::Fails, Difference::Kind::Undefined,
                      "has undefined behaviour", nullptr, Each.At},
            .Cause = std::move(Cause)};
  }
  return Ruled;
}

/// The source could make the same NaNs, which is not tried. So only what is
/// wrong counts, and not what is open.
Ruling Judge::ruleOnNegativeNaNs(Experiment &Tried) {
  Tried.In.HasNegativeNaNs = true;
  Ruling Ruled = ruleOnRun(Tried,
                           Later.check(LaterRoot, Tried.In, Tried.Earlier,
                                       optionsForLater(Tried.Earlier, 0)),
                           0);
  Tried.In.HasNegativeNaNs = Ruled.Found.Is == Refinement::Fails;
  return Tried.In.HasNegativeNaNs ? Ruled : Ruling();
}

void Judge::rule(Experiment &Tried, Audience Told) {
  if (!Tried.Earlier.isUsable())
    return;
  uint64_t Before = Earlier.stepsSoFar() + Later.stepsSoFar();
  scope_exit Charge(
      [&] { Tried.Cost = Earlier.stepsSoFar() + Later.stepsSoFar() - Before; });
  Ruling Worst;
  auto IsRight = [&] { return Worst.Found.Is == Refinement::Holds; };
  for (unsigned Variant = 0; Variant != Variants; ++Variant) {
    Record Quick = Later.check(LaterRoot, Tried.In, Tried.Earlier,
                               optionsForLater(Tried.Earlier, Variant), Told);
    std::vector<Regions::Violation> Violations = Later.memory().violations();
    Ruling Ruled = ruleOnRun(Tried, Quick, Variant);
    if (Ruled.IsVoid)
      return;
    if (Ruled.Found.Is == Refinement::Fails || IsRight())
      Worst = std::move(Ruled);
    if (Variant == 0 && !Quick.FailedToAllocate) {
      if (IsRight() && !Violations.empty())
        Worst = ruleOnMetadata(Tried.In, Violations);
      if (IsRight() && Quick.MadeNaN)
        Worst = ruleOnNegativeNaNs(Tried);
      if (IsRight() && Quick.Departure.Is == Refinement::Holds)
        if (auto Why = Threads.add(Tried.Earlier.Unmodelled, Quick.Unmodelled))
          Worst = unknown(*Why);
    }
    if (Worst.Found.Is == Refinement::Fails ||
        !(Quick.Ended.Froze || Quick.Ended.ReadUndef))
      break;
  }
  Tried.Ruled = std::move(Worst);
}

} // namespace irwhy::refine
