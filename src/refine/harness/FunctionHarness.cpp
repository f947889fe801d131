#include "refine/harness/FunctionHarness.h"
#include "exec/Machine.h"
#include "exec/monitor/AttributeMonitor.h"
#include "exec/semantics/Semantics.h"
#include "ir/Print.h"
#include "refine/search/ValueTrace.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;
using namespace irwhy::exec;

namespace irwhy::refine {

using Ending = Outcome::Ending;

static InterpreterOptions buildOptions(const Pairing &Pair, bool IsSrc,
                                       const HarnessOptions &Options,
                                       Observer &Harness) {
  InterpreterOptions Built =
      IsSrc ? forInput(Pair.Src, Options.Unchecked, Options.Semantics)
            : forOutput(Options.Unchecked, Options.Semantics);
  if (!IsSrc && Options.Machine)
    Built.Addresses = Placement::Aligned;
  Built.Observing = &Harness;
  Built.Alone = &Pair;
  return Built;
}

FunctionHarness::FunctionHarness(const Pairing &Pair, bool IsSrc,
                                 const HarnessOptions &Options)
    : Pair(Pair), OtherVersion((IsSrc ? Pair.Tgt : Pair.Src).module()),
      MachineCode(Options.Machine),
      OwnedMachine(
          std::make_unique<Machine>(IsSrc ? Pair.Src : Pair.Tgt,
                                    buildOptions(Pair, IsSrc, Options, *this))),
      M(*OwnedMachine), Memory(M, Pair, IsSrc),
      Library(M.Program.module().getTargetTriple()) {
  if (IsSrc)
    Scanner.emplace(Pair);
  for (const Function &F : M.Program.module())
    for (const Instruction &I : instructions(F))
      if (UnmodelledEffects::mayConcern(I, OtherVersion))
        Unmodelled.insert(I.getParent());
}

FunctionHarness::~FunctionHarness() = default;

/// One whole run of either version: the constructors and the prior calls, if
/// any, and then \p F.
void FunctionHarness::perform(const Function &F, Environment &In,
                              ValueProvider From, RunOptions &Options) {
  Root = &F;
  Env = &In;
  ThisRun = Record();
  Passed.clear();
  Captured.clear();
  CallsMade = Epoch = 0;
  SeesAll = Listener.Tracer;
  Options.Harness = this;
  setUpEnvironment(From);
  M.reset(Options, F);
  // Only the first run makes the globals, and a replay must count the same.
  M.Fuel = 0;
  if (!M.stopped())
    Memory.begin(In, From, Listener.Tracer);
  if (Pair.runsConstructors()) {
    for (const Structor &Each : listConstructors(M.Program.module())) {
      if (Each.Callee && Each.Callee->arg_empty())
        M.callFromHost(*Each.Callee, {});
      else
        M.unsupported("the constructors in " + operandName(*Each.List));
    }
  }
  makePriorCalls();
  M.Current = &F;
  // Nothing here would resume it, so its body would not be tested.
  if (F.isPresplitCoroutine())
    M.unsupported("a coroutine without a caller that resumes it");
  if (Memory.isDiscovering())
    In.Arguments = drawArguments(F, 0);
  Lanes Result = invoke(F, In.Arguments);
  bool HasReturned = !M.stopped();
  ThisRun.Ended = M.takeOutcome();
  constexpr uint64_t StepsToStart = 50;
  Steps += ThisRun.Ended.Steps + StepsToStart;
  if (HasReturned)
    ThisRun.Return = dyn_cast<Instruction>(M.Current);
  if (!SrcRecord)
    return snapshotEnd(Result);
  checkEnd(Result);
  checkUnmodelled();
}

Record FunctionHarness::record(const Function &F, Environment &In,
                               ValueProvider From, RunOptions Options,
                               RunListener Hooks) {
  Listener = Hooks;
  SrcRecord = nullptr;
  // The target is recorded only in an environment that is already built.
  if (Scanner && Info.Root != &F)
    Info = Scanner->scan(F);
  perform(F, In, From, Options);
  return std::move(ThisRun);
}

Record FunctionHarness::check(const Function &F, Environment &In,
                              const Record &Expected, RunOptions Options,
                              RunListener Hooks) {
  Listener = Hooks;
  SrcRecord = &Expected;
  perform(F, In, nullptr, Options);
  return std::move(ThisRun);
}

static bool leavesMemoryToCaller(const Outcome &Ended) {
  return Ended.How == Ending::Exited || Ended.How == Ending::Unwound;
}

void FunctionHarness::snapshotEnd(const Lanes &Result) {
  Outcome &Ended = ThisRun.Ended;
  // An object that is only read cannot violate `noalias`.
  ThisRun.HadUntrackedPointers =
      any_of(M.Monitor.BasedOn.lostObjects(), [&](Provenance Id) {
        const Object &Target = M.Objects.entry(Id);
        std::optional<unsigned> Index =
            Target.IsFromHarness ? Memory.indexOf(Target) : std::nullopt;
        return Index ? !Memory.all()[*Index].Written.empty()
                     : Target.What != Object::Kind::Constant;
      });
  ThisRun.HasNoAliasResult = Info.HasNoAliasResult;
  ThisRun.HasCapturesMetadata = Info.HasCapturesMetadata;
  ThisRun.HadUntrackedPointers |=
      ThisRun.LeftNull && M.Objects.anyWasReachedByAddress();
  Ended.NeverEnds &= !M.Built.Semantics.assumesProgress();
  // The call that is to be compared was never made.
  if (ThisRun.EndedIn == Record::Phase::Prior && ThisRun.isUsable())
    Ended = Outcome::notStarted(
        {.Kind = Code::NotCompared,
         .Message = "a previous call into the module does not return",
         .Level = Severity::Warning,
         // A location is costly, and only a recorded run is shown.
         .Where = M.Recording ? std::optional(M.Program.locate(*Root))
                              : std::nullopt});
  if (!leavesMemoryToCaller(Ended))
    return;
  SnapshotBuilder Caller(M, Memory, ThisRun.Last, /*SeesShared=*/true);
  for (auto [Lane, Leaf] :
       zip(Result, M.Types.of(Root->getReturnType()).Leaves))
    ThisRun.Last.Values.push_back(Caller.observe(Lane, Leaf.Ty));
  for (Provenance Id : M.Symbols.written())
    if (const Object &Global = M.Objects.entry(Id);
        Pair.isCompared(*Global.Site))
      if (ObservedValue Whole = Caller.observeCopy(
              M.pointerTo(Global),
              std::min(Global.size(), SnapshotBuilder::MaxOwnBytes));
          Whole.Contents)
        ThisRun.Last.OwnGlobals.push_back(std::move(Whole));
  Caller.finish();
}

static std::string describeEvent(const Event &NewEvent) {
  if (const auto *Call = dyn_cast<CallBase>(NewEvent.At))
    return "calls " + calleeName(*Call);
  return "makes a " + NewEvent.Name;
}

std::string describeEnd(const Outcome &Ended) {
  if (Ended.NeverEnds)
    return "never ends";
  return Ended.How == Ending::Exited    ? "returns"
         : Ended.How == Ending::Unwound ? "throws an exception"
         : Ended.How == Ending::Aborted ? "traps"
                                        : "never returns from a call";
}

/// Compares how the target ended with how the source did: undefined behaviour
/// first, then missing events, then the result, memory and output.
void FunctionHarness::checkEnd(const Lanes &Result) {
  const Outcome &Ended = ThisRun.Ended, &Before = SrcRecord->Ended;
  Difference &Found = ThisRun.Mismatch;
  if (Found.Is != Refinement::Holds)
    return;
  if (Ended.How == Ending::Undefined || Ended.How == Ending::PossiblyUndef) {
    Found = {Refinement::Fails, Difference::Kind::Undefined,
             "has undefined behaviour", nullptr,
             dyn_cast_or_null<Instruction>(Ended.StoppedAt)};
    return;
  }
  if (!ThisRun.isUsable()) {
    Found = {Refinement::Unknown, Difference::Kind::Call,
             "cannot be run to its end"};
    return;
  }
  const Event *Missed = Passed.size() < SrcRecord->Events.size()
                            ? &SrcRecord->Events[Passed.size()]
                            : nullptr;
  if (Missed || Ended.How != Before.How) {
    Found = {Missed && Missed->MayChange ? Refinement::Unknown
                                         : Refinement::Fails,
             Difference::Kind::Call,
             describeEnd(Ended) + ", where the original " +
                 (Missed ? describeEvent(*Missed) : describeEnd(Before)),
             Missed ? Missed->At : SrcRecord->Return, ThisRun.Return};
    if (Missed && isa<CallBase>(Missed->At) && ThisRun.Return)
      Found.Shown = {.Call = CallsMade, .Lane = {}};
    return;
  }
  if (leavesMemoryToCaller(Ended))
    Found = match(SrcRecord->Last, {M, Memory, *Env, *Root, Result, Passed,
                                    nullptr, !SrcRecord->HasCapturesMetadata});
  if (Found.Is == Refinement::Holds && Ended.How == Ending::Exited)
    checkNoAliasResult();
  if (!Found.Src && !Found.Tgt && Found.What != Difference::Kind::Memory)
    std::tie(Found.Src, Found.Tgt) =
        std::pair(SrcRecord->Return, ThisRun.Return);
  if (std::optional<std::string> Change = compareOutput(Before, Ended);
      Change && Found.Is == Refinement::Holds && !Ended.NeverEnds)
    Found = {Refinement::Fails, Difference::Kind::Call, *Change};
}

void FunctionHarness::checkUnmodelled() {
  Difference &Found = ThisRun.Mismatch;
  // A run that never ends is cut off at no particular point.
  if (Found.Is == Refinement::Holds && !ThisRun.Ended.NeverEnds)
    ThisRun.Uncertain = ThisRun.Unmodelled.compareTo(SrcRecord->Unmodelled);
  else if (Found.Is == Refinement::Fails ||
           Found.Is == Refinement::Nondeterministic)
    ThisRun.Uncertain = ThisRun.Unmodelled.mayExplain(SrcRecord->Unmodelled,
                                                      Found, Passed.size());
  if (ThisRun.Uncertain)
    Found = {Refinement::Unknown, Difference::Kind::Call,
             ThisRun.Uncertain->Change, ThisRun.Uncertain->At};
}

void FunctionHarness::stopAtMismatch(Difference Found) {
  ThisRun.Mismatch = std::move(Found);
  M.stop(Ending::Halted);
}

void FunctionHarness::handleEvent(Event NewEvent, Lanes Values,
                                  function_ref<void(Snapshot &)> Look) {
  constexpr size_t MaxEvents = 1000;
  ++M.Interactions;
  ++M.HiddenChanges;
  NewEvent.Printed = M.printedSoFar();
  size_t Index = Passed.size();
  Passed.push_back(std::move(Values));
  if (Index == MaxEvents && (!SrcRecord || SrcRecord->HasTooManyEvents)) {
    ThisRun.HasTooManyEvents =
        SrcRecord ||
        is_contained(map_range(ThisRun.Events, std::mem_fn(&Event::At)),
                     NewEvent.At);
    return M.giveUp(Code::StepLimit,
                    "it makes more than 1,000 calls and volatile accesses");
  }
  if (!SrcRecord) {
    Look(NewEvent.Shown);
    return ThisRun.Events.push_back(std::move(NewEvent));
  }

  const Event *Due =
      Index < SrcRecord->Events.size() ? &SrcRecord->Events[Index] : nullptr;
  auto IsAsWide = [](const ObservedValue &Src, const Scalar &Tgt) {
    return Src.Value.width() == Tgt.width();
  };
  if (!Due || Due->Name != NewEvent.Name ||
      !equal(Due->Shown.Values, Passed.back(), IsAsWide) ||
      Due->Printed != NewEvent.Printed) {
    bool IsSameKind = Due && Due->Name == NewEvent.Name;
    Difference Found{
        NewEvent.MayChange || (Due && Due->MayChange) ? Refinement::Unknown
                                                      : Refinement::Fails,
        Difference::Kind::Call,
        describeEvent(NewEvent) +
            (!IsSameKind ? ", where the original " +
                               (Due ? describeEvent(*Due)
                                    : describeEnd(SrcRecord->Ended))
             : Due->Printed != NewEvent.Printed
                 ? " after printing something else"
                 : " with arguments of other types"),
        Due ? Due->At : SrcRecord->Return, NewEvent.At};
    if (!IsSameKind && isa<CallBase>(NewEvent.At))
      Found.Shown = {.Call = CallsMade, .Lane = {}};
    return stopAtMismatch(std::move(Found));
  }
  Difference Found =
      match(Due->Shown, {M, Memory, *Env, *Root, Passed.back(), Passed,
                         NewEvent.At, !SrcRecord->HasCapturesMetadata});
  if (Found.Is == Refinement::Holds)
    return;
  if (!Found.Src && !Found.Tgt)
    std::tie(Found.Src, Found.Tgt) = std::pair(Due->At, NewEvent.At);
  // A pass may have deleted the expected call, in which case this is the next
  // one to the same callee.
  if (Due->MayChange && (!Due->IsLibc || Index + 1 != SrcRecord->Events.size()))
    Found.Is = Refinement::Unknown;
  if (Found.Shown)
    Found.Shown->Call = CallsMade;
  if (!isa<CallBase>(NewEvent.At))
    Found.Shown.reset();
  stopAtMismatch(std::move(Found));
}

void FunctionHarness::noteVolatile(const Access &Attempt) {
  const auto *Store = dyn_cast<StoreInst>(M.Current);
  Lanes Values = Store ? M.read(Store->getOperandUse(0)) : Lanes();
  Values.push_back(Attempt.Pointer);
  handleEvent({cast<Instruction>(M.Current),
               Store ? "volatile store" : "volatile load"},
              Values, [&](Snapshot &Shown) {
                SnapshotBuilder Device(M, Memory, Shown, /*SeesShared=*/false);
                ArrayRef Leaves = M.Types.of(Attempt.Ty).Leaves;
                for (auto [Index, Lane] : enumerate(Values))
                  Shown.Values.push_back(Device.observe(
                      Lane,
                      Index + 1 == Values.size()
                          ? getLoadStorePointerOperand(M.Current)->getType()
                          : Leaves[Index].Ty,
                      /*ObservesPointee=*/false));
                Device.finish();
              });
}

void FunctionHarness::touch(Object &Given, const Access &Attempt) {
  if (isa<LoadInst, StoreInst>(M.Current) &&
      cast<Instruction>(M.Current)->isVolatile() && Attempt.Ty)
    noteVolatile(Attempt);
  Memory.touch(Given, Attempt);
}

void FunctionHarness::entered(const BasicBlock &Block) {
  SeesAll = SeesAll || Unmodelled.contains(&Block);
  if (Listener.Covered)
    Listener.Covered(reinterpret_cast<uintptr_t>(&Block), Block);
  if (Listener.Tracer)
    Listener.Tracer->entered(Block);
  if (Listener.Entered)
    Listener.Entered(Block);
}

void FunctionHarness::compared(const Instruction &Comparison, bool Holds) {
  if (Listener.Covered)
    Listener.Covered(reinterpret_cast<uintptr_t>(&Comparison) | Holds,
                     *Comparison.getParent());
}

void FunctionHarness::executing(const Instruction &I) {
  if (Listener.Tracer)
    Listener.Tracer->executing(I);
  ThisRun.Unmodelled.note(M, Pair, OtherVersion, I, Passed.size());
}

} // namespace irwhy::refine
