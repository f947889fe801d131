#include "refine/RefinementChecker.h"
#include "exec/Examine.h"
#include "refine/search/ValueTrace.h"
#include "llvm/ADT/ScopeExit.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;
using namespace irwhy::exec;

namespace irwhy::refine {

using Ending = Outcome::Ending;

RefinementChecker::RefinementChecker(const Pairing &Pair, FunctionHarness &Src,
                                     FunctionHarness &Tgt, const Function &Root)
    : Pair(Pair), Src(Src), Tgt(Tgt), Root(Root),
      TgtRoot(*Pair.counterpart(Root)), Values(Pair, Root, TgtRoot) {}

RunOptions RefinementChecker::optionsForSrc(bool Records) const {
  static const RunOptions Usual;
  RunOptions Options = Usual;
  Options.Limit = Limit;
  Options.Record = Records;
  return Options;
}

/// How many ways there are of making the target's own choices.
static constexpr unsigned Variants = 4;

RunOptions RefinementChecker::optionsForTgt(const Record &Expected,
                                            unsigned Variant) const {
  constexpr uint64_t SpareSteps = 20'000;
  RunOptions Options = optionsForSrc(false);
  Options.Limit.Steps = (8 * Expected.Ended.Steps) + SpareSteps;
  Options.Limit.StackDepth *= 2;
  if (Variant != 0)
    Options.ForFreeze = Options.ForUndef =
        Variant == 1
            ? Choices::fixed(-1)
            : Choices::random((Variant * 0x9E3779B9) + Expected.Ended.Steps);
  return Options;
}

/// Whether a value that was drawn before can serve for \p Spec. On another
/// path, the same place may be read with another type.
static bool fits(const Draw &Known, const ValueSpec &Spec) {
  const auto &[Before, Value] = Known;
  if (Before.Width != Spec.Width ||
      !(Spec.MayBePoison || Value.isNumber() || Value.isPointer()))
    return false;
  if (Before.Ty == Spec.Ty || Before.For != ValueSpec::Role::Proposed)
    return Before.Ty == Spec.Ty;
  return Spec.Ty->isPointerTy() ? !Value.isNumber() || Value.Bits.isZero()
                                : !Value.isPointer();
}

Experiment
RefinementChecker::discover(const Input &Given, RunListener Hooks,
                            bool Describes,
                            std::optional<unsigned> FailingInSource) {
  Experiment Tried;
  Tried.Used.Seed = Given.Seed;
  auto Draw = [&](Key Name, const ValueSpec &Spec) {
    const auto *Known = Given.Draws.find(Name);
    bool Fits = Known != Given.Draws.end() && fits(Known->second, Spec);
    InputValue Value = Fits ? Known->second.Value
                            : Values.first(Name, Spec, Given.Seed, Tried.Used);
    if (AvoidsSpecialValues && !specialValueIn({Spec, Value}).empty())
      Value = simplest(Name, Spec);
    Tried.Used.Draws[Name] = {Spec, Value};
    return Value;
  };
  auto Run = [&](const RunOptions &Options) {
    Tried.Used.Draws.clear();
    Tried.In = Environment();
    Tried.In.Filler = Given.Seed;
    Tried.In.FailingInSource = FailingInSource;
    Tried.Src = Src.record(Root, Tried.In, Draw, Options, Hooks);
    return Tried.Src.Ended;
  };
  if (Describes)
    Tried.Src.Ended = examine(Run, optionsForSrc(true));
  else
    Run(optionsForSrc(false));
  return Tried;
}

/// LLVM takes memory that was once `dereferenceable` to stay so, and may move a
/// load past the `free`.
static bool mayRelyOnDereferenceable(const Environment &In,
                                     const Finding &Problem) {
  return Problem.Kind == Code::UseAfterFree &&
         any_of(In.Regions, [](const Region &Each) {
           return Each.IsBlock && Each.WasDereferenceable;
         });
}

/// Whether the target has added or removed a read-only call to a function that
/// LLVM knows, such as `strlen`. A pass may rightly do either, but the stub's
/// made-up result would then differ.
static bool changesKnownCalls(const Environment &In, const Record &Src,
                              const Record &Tgt) {
  return Tgt.HasInexactCallKey || any_of(Src.UsedStubs, [&](Key CallKey) {
           return In.ReadOnlyCalls.find(CallKey)->second.IsKnownToLLVM &&
                  !Tgt.UsedStubs.contains(CallKey);
         });
}

static bool anyInstruction(const Function &Root,
                           function_ref<bool(const Instruction &)> Holds) {
  return any_of(closureOf(Root), [&](const GlobalValue *Each) {
    return isa<Function>(Each) &&
           any_of(instructions(cast<Function>(Each)), Holds);
  });
}

/// Whether it assumes more alignment than its object has. It is then well
/// defined only by the luck of where that lies.
static bool assumesTooMuchAlignment(const Instruction &I) {
  if (!isa<LoadInst, StoreInst>(I))
    return false;
  SmallVector<const Value *> Objects;
  getUnderlyingObjects(getLoadStorePointerOperand(&I), Objects);
  return any_of(Objects, [&](const Value *Each) {
    return isa<AllocaInst, GlobalVariable>(Each) &&
           Each->getPointerAlignment(I.getDataLayout()) <
               getLoadStoreAlignment(&I);
  });
}

/// The LangRef leaves open into which accesses such a one is split.
static bool isVolatileTransfer(const Instruction &I) {
  return isa<MemIntrinsic>(I) && I.isVolatile();
}

RefinementResult RefinementChecker::unknown(const Uncertainty &Why) const {
  return {.Found = {Refinement::Unknown, Difference::Kind::Call, Why.Change,
                    Why.At},
          .Cause = Finding{
              .Kind = Code::NotCompared,
              .Message = Why.Because.str(),
              .Level = Severity::Warning,
              .Where = Pair.Src.locate(Why.At ? *cast<Value>(Why.At) : Root)}};
}

RefinementResult
RefinementChecker::cannotCheck(const std::string &Change) const {
  RefinementResult Checked =
      unknown({"may be correct, but no run can check that annotation",
               "the transformation " + Change, nullptr});
  Checked.Cause->Kind = Code::UncheckedAnnotation;
  return Checked;
}

/// Runs the target against \p Expected, with enough recording to describe what
/// goes wrong. A failure that a correct pass could cause becomes Unknown.
RefinementResult RefinementChecker::checkRecorded(Environment &In,
                                                  const Record &Expected,
                                                  unsigned Variant) {
  Record Last;
  auto Run = [&](const RunOptions &Options) {
    Last = Tgt.check(TgtRoot, In, Expected, Options);
    return Last.Ended;
  };
  RunOptions Options = optionsForTgt(Expected, Variant);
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

  if (Last.Uncertain)
    return unknown(*Last.Uncertain);
  RefinementResult Checked{.Found = std::move(Last.Mismatch),
                           .Cause = Ended.Problem,
                           .Variant = Variant};
  if (Checked.Found.Is != Refinement::Fails)
    return Checked;
  bool IsUndefined = Checked.Found.What == Difference::Kind::Undefined;
  const auto *Call =
      IsUndefined ? dyn_cast_or_null<CallBase>(Checked.Found.Tgt) : nullptr;
  // Passes add the attributes that they know a function of libc to have.
  bool IsInKnownCallee =
      Call && any_of(In.Calls, [&](const CalleeStub &Each) {
        return Each.IsKnownToLLVM && !Each.Writes.empty() &&
               Each.Callee == Call->getCalledOperand()->getName();
      });
  if (IsInKnownCallee || changesKnownCalls(In, Expected, Last) ||
      (IsUndefined && (Ended.How != Ending::Undefined ||
                       mayRelyOnDereferenceable(In, *Ended.Problem))))
    Checked.Found.Is = Refinement::Unknown;
  if (IsUndefined && Ended.Problem->Kind == Code::MisalignedAccess &&
      anyInstruction(Root, assumesTooMuchAlignment))
    return unknown({"makes a misaligned access",
                    "the original assumes more alignment than an object of "
                    "its own has, and so may be misaligned too",
                    Checked.Found.Src});
  if (Checked.Found.What == Difference::Kind::Call && Checked.Found.Tgt &&
      Checked.Found.Tgt->isVolatile() &&
      anyInstruction(Root, isVolatileTransfer))
    return unknown({"makes other volatile accesses",
                    "a volatile memcpy or memset may be made of any accesses",
                    Checked.Found.Src});
  return Checked;
}

/// A stub for a libc function or an intrinsic returns made-up values, and LLVM
/// may know that the real one never would. So the target must also be wrong
/// when such stubs return 0, 1 or -1, and write nothing.
bool RefinementChecker::dependsOnGuessedResult(const Environment &In,
                                               unsigned Variant) {
  for (int64_t Pattern : {0, 1, -1}) {
    Environment Other = In;
    bool Any = false;
    auto Replace = [&](CalleeStub &Stub) {
      if (Stub.IsKnownToLLVM)
        Any |= !std::exchange(Stub.Writes, {}).empty();
      for (EnvValue &Each : Stub.Result) {
        if (Stub.IsKnownToLLVM && Each.Value.isNumber() &&
            !Each.Ty->isPointerTy()) {
          Each.Value.Bits = APInt(64, Pattern).sextOrTrunc(Each.Value.width());
          Any = true;
        }
      }
    };
    for_each(Other.Calls, Replace);
    for_each(make_second_range(Other.ReadOnlyCalls), Replace);
    if (!Any)
      return false;
    if (checkWithChoices(Other, Variant).Found.Is != Refinement::Fails)
      return true;
  }
  return false;
}

/// Whether other functions of the module ran, which have their own comparison.
static bool involvesOthers(const Environment &In) {
  auto IsOther = [](const Invocation &Each) { return !Each.Callee.empty(); };
  return any_of(In.PriorCalls, IsOther) ||
         any_of(In.Calls, [&](const CalleeStub &Each) {
           return Each.CallsBack && IsOther(*Each.CallsBack);
         });
}

/// Whether the source may have made a usable pointer from an input that has
/// only an address, by way of an integer. Passes fold such a round trip away.
static bool maySupplyProvenance(RefinementChecker &Checker,
                                const Input &Given) {
  if (none_of(make_second_range(Given.Draws), [](const Draw &Each) {
        return Each.Value.What == InputValue::Kind::Address;
      }))
    return false;
  ValueTrace Run(Checker.Src.machine());
  Checker.discover(Given, {.Tracer = &Run});
  return Run.isFull() || any_of(Run.nodes(), [](const ValueTrace::Node &Each) {
           return Each.I && Each.I->getType()->isPtrOrPtrVectorTy() &&
                  any_of(Each.Value, [](const Scalar &Lane) {
                    return !Lane.Object && !Lane.Bits.isZero();
                  });
         });
}

/// Decides what a difference in \p Quick, the target's first and unrecorded
/// run, is worth.
RefinementResult RefinementChecker::checkRun(Experiment &Tried,
                                             const Record &Quick,
                                             unsigned Variant) {
  if (Quick.Mismatch.Is == Refinement::Holds)
    return {};
  RefinementResult Discarded{.Found = {}, .IsDiscarded = true};
  // A shorter sequence of calls shows whatever this one does.
  if (Quick.EndedIn == Record::Phase::Prior)
    return Discarded;
  if (maySupplyProvenance(*this, Tried.Used))
    return Discarded;
  RefinementResult Checked = checkWithChoices(Tried.In, Variant);
  Refinement &Is = Checked.Found.Is;
  if (Is == Refinement::Fails && dependsOnGuessedResult(Tried.In, Variant))
    Is = Refinement::Unknown;
  if (Is == Refinement::Holds)
    return Checked;
  if ((Quick.FailedToAllocate || Tried.Src.FailedToAllocate) &&
      (Is != Refinement::Fails || otherFailureExplains(Tried, Variant)))
    return Discarded;
  if (Is != Refinement::Fails && involvesOthers(Tried.In) &&
      (Is == Refinement::Nondeterministic ||
       Quick.EndedIn == Record::Phase::Callback))
    return Discarded;
  return Checked;
}

/// For a target that behaved as the source did, but whose accesses seem to
/// violate their metadata.
RefinementResult
RefinementChecker::checkMetadata(Environment &In,
                                 ArrayRef<Regions::Violation> Found) {
  Record Expected = Src.record(Root, In, nullptr, optionsForSrc(true));
  const Outcome &Ended = Expected.Ended;
  // With other choices, the source might break its own metadata.
  if (!Expected.isUsable() || Expected.HadUntrackedPointers || Ended.Decided ||
      Ended.Froze || Ended.ReadUndef)
    return {};
  const Regions &Memory = Src.memory();
  RefinementResult Checked;
  for (const Regions::Violation &Each : Found) {
    if (!Memory.confirms(Each))
      continue;
    // That the caller could write it later is no counterexample.
    if (Each.Problem.Kind == Code::BrokenInvariant &&
        !Memory.all()[*Memory.find(Each.Region)]
             .Bytes.lookup(Each.Offset)
             .IsWritten) {
      Checked = unknown({"adds `!invariant.load` to a load",
                         "`!invariant.load` was added to a load of memory that "
                         "the caller may later change",
                         nullptr});
      continue;
    }
    Finding Cause = Each.Problem;
    Cause.Where = Pair.Tgt.locate(*Each.At);
    return {.Found = {Refinement::Fails, Difference::Kind::Undefined,
                      "has undefined behaviour", nullptr, Each.At},
            .Cause = std::move(Cause)};
  }
  return Checked;
}

void RefinementChecker::check(Experiment &Tried, RunListener Hooks) {
  if (!Tried.Src.isUsable())
    return;
  if (Src.machineCode())
    return checkMachineCode(Tried);
  uint64_t Before = Src.stepsSoFar() + Tgt.stepsSoFar();
  scope_exit Charge(
      [&] { Tried.Cost = Src.stepsSoFar() + Tgt.stepsSoFar() - Before; });
  RefinementResult Worst;
  auto IsRight = [&] { return Worst.Found.Is == Refinement::Holds; };
  // The target must be right however its own undef and `freeze` turn out, so
  // one that has any is run in several ways.
  for (unsigned Variant = 0; Variant != Variants; ++Variant) {
    Record Quick = Tgt.check(TgtRoot, Tried.In, Tried.Src,
                             optionsForTgt(Tried.Src, Variant), Hooks);
    std::vector<Regions::Violation> Violations = Tgt.memory().violations();
    RefinementResult Checked = checkRun(Tried, Quick, Variant);
    if (Checked.IsDiscarded)
      return;
    if (Checked.Found.Is == Refinement::Fails || IsRight())
      Worst = std::move(Checked);
    if (Variant == 0 && !Quick.FailedToAllocate) {
      if (IsRight() && !Violations.empty())
        Worst = checkMetadata(Tried.In, Violations);
      if (IsRight() && Quick.MadeNaN)
        Worst = checkNegativeNaNs(Tried);
      if (IsRight() && Quick.Mismatch.Is == Refinement::Holds)
        if (auto Why = Threads.add(Tried.Src.Unmodelled, Quick.Unmodelled))
          Worst = unknown(*Why);
    }
    if (Worst.Found.Is == Refinement::Fails ||
        !(Quick.Ended.Froze || Quick.Ended.ReadUndef))
      break;
  }
  Tried.Checked = std::move(Worst);
}

bool RefinementChecker::startsAlike(Experiment &Tried, RunListener Hooks) {
  return Tgt
      .check(TgtRoot, Tried.In, Tried.Src, optionsForTgt(Tried.Src, 0), Hooks)
      .HasTooManyEvents;
}

Experiment RefinementChecker::tryEnvironment(const Experiment &Other) {
  Experiment Tried;
  Tried.Used = Other.Used;
  Tried.In = Other.In;
  Tried.Src = Src.record(Root, Tried.In, nullptr, optionsForSrc(false));
  check(Tried);
  return Tried;
}

} // namespace irwhy::refine
