#include "refine/harness/FunctionHarness.h"
#include "exec/semantics/Semantics.h"
#include "ir/Print.h"
#include "refine/search/Trail.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;
using namespace irwhy::exec;

namespace irwhy::refine {

using Ending = Outcome::Ending;

static InterpreterOptions buildOptions(const Pairing &Pair, bool IsSrc,
                                       const HarnessOptions &Options,
                                       Observer &Watcher) {
  InterpreterOptions Built =
      IsSrc ? forInput(Pair.Src, Options.Unchecked, Options.Follows)
            : forOutput(Options.Unchecked, Options.Follows);
  Built.Watcher = &Watcher;
  Built.Alone = &Pair;
  return Built;
}

FunctionHarness::FunctionHarness(const Pairing &Pair, bool IsSrc,
                                 const HarnessOptions &Options)
    : Pair(Pair), OtherVersion((IsSrc ? Pair.Tgt : Pair.Src).module()),
      M(IsSrc ? Pair.Src : Pair.Tgt, buildOptions(Pair, IsSrc, Options, *this)),
      Memory(M, Pair, IsSrc), Library(M.Program.module().getTargetTriple()) {
  for (const Function &F : M.Program.module())
    for (const Instruction &I : instructions(F))
      if (UnmodelledEffects::mayConcern(I, OtherVersion))
        Unmodelled.insert(I.getParent());
}

void FunctionHarness::perform(const Function &F, Environment &In, Source From,
                              RunOptions &Options) {
  Root = &F;
  W = &In;
  Made = Record();
  Passed.clear();
  Captured.clear();
  CallsMade = Epoch = 0;
  SeesAll = Listener.Follower;
  Options.Harness = this;
  setUpEnvironment(From);
  M.reset(Options, F);
  if (!M.stopped())
    Memory.begin(In, From, Listener.Follower);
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
  if (Memory.isDiscovering())
    In.Arguments = drawArguments(F, 0);
  Lanes Result = invoke(F, In.Arguments);
  bool HasReturned = !M.stopped();
  Made.Ended = M.takeOutcome();
  constexpr uint64_t StepsToStart = 50;
  Steps += Made.Ended.Steps + StepsToStart;
  if (HasReturned)
    Made.Return = dyn_cast<Instruction>(M.Current);
  if (!Wanted)
    return lookAtEnd(Result);
  checkEnd(Result);
  checkUnmodelled();
}

Record FunctionHarness::record(const Function &F, Environment &In, Source From,
                               RunOptions Options, RunListener Told) {
  Listener = Told;
  Wanted = nullptr;
  if (Facts.Root != &F)
    Facts = RootFacts(F);
  perform(F, In, From, Options);
  return std::move(Made);
}

Record FunctionHarness::check(const Function &F, Environment &In,
                              const Record &Expected, RunOptions Options,
                              RunListener Told) {
  Listener = Told;
  Wanted = &Expected;
  perform(F, In, nullptr, Options);
  return std::move(Made);
}

static bool leavesMemoryToCaller(const Outcome &Ended) {
  return Ended.How == Ending::Exited || Ended.How == Ending::Unwound;
}

void FunctionHarness::lookAtEnd(const Lanes &Result) {
  Outcome &Ended = Made.Ended;
  // What is only read breaks no promise.
  Made.HadUntrackedPointers =
      any_of(M.Monitor.BasedOn.lostObjects(), [&](Provenance Id) {
        const Object &Target = M.Objects.entry(Id);
        std::optional<unsigned> Index =
            Target.IsGiven ? Memory.indexOf(Target) : std::nullopt;
        return Index ? !Memory.all()[*Index].Written.empty()
                     : Target.What != Object::Kind::Constant;
      });
  Made.HasNoAliasResult = Facts.HasNoAliasResult;
  Made.HasCapturesMetadata = Facts.HasCapturesMetadata;
  Made.HadUntrackedPointers |=
      Made.LeftNull && M.Objects.anyWasReachedByAddress();
  Ended.NeverEnds &= !M.Built.Follows.assumesProgress();
  // The call that is to be compared was never made.
  if (Made.EndedIn == Record::Phase::Prior && Made.isUsable())
    Ended = Outcome::neverBegun(
        {.Kind = Code::NotCompared,
         .Message = "an earlier call to the module does not return",
         .Level = Severity::Warning,
         .Where = M.Program.locate(*Root)});
  if (!leavesMemoryToCaller(Ended))
    return;
  SnapshotBuilder Caller(M, Memory, Made.Last, /*SeesShared=*/true);
  for (auto [Lane, Leaf] :
       zip(Result, M.Types.of(Root->getReturnType()).Leaves))
    Made.Last.Values.push_back(Caller.look(Lane, Leaf.Ty));
  for (Provenance Id : M.Symbols.written())
    if (const Object &Global = M.Objects.entry(Id);
        Pair.isCompared(*Global.Site))
      if (Seen Whole = Caller.lookAtCopy(
              M.pointerTo(Global),
              std::min(Global.size(), SnapshotBuilder::MaxOwnBytes));
          Whole.Contents)
        Made.Last.OwnGlobals.push_back(std::move(Whole));
  Caller.finish();
}

static std::string describeEvent(const Event &Happening) {
  if (const auto *Call = dyn_cast<CallBase>(Happening.At))
    return "calls " + calleeName(*Call);
  return "makes a " + Happening.Name;
}

static std::string describeEnd(const Outcome &Ended) {
  if (Ended.NeverEnds)
    return "never ends";
  return Ended.How == Ending::Exited    ? "returns"
         : Ended.How == Ending::Unwound ? "lets an exception out"
         : Ended.How == Ending::Aborted ? "traps"
                                        : "stays in a call";
}

void FunctionHarness::checkEnd(const Lanes &Result) {
  const Outcome &Ended = Made.Ended, &Before = Wanted->Ended;
  Difference &Found = Made.Departure;
  if (Found.Is != Refinement::Holds)
    return;
  if (Ended.How == Ending::Undefined || Ended.How == Ending::Suspect) {
    Found = {Refinement::Fails, Difference::Kind::Undefined,
             "has undefined behaviour", nullptr,
             dyn_cast_or_null<Instruction>(Ended.StoppedAt)};
    return;
  }
  if (!Made.isUsable()) {
    Found = {Refinement::Unknown, Difference::Kind::Call,
             "cannot be run to its end"};
    return;
  }
  const Event *Missed = Passed.size() < Wanted->Events.size()
                            ? &Wanted->Events[Passed.size()]
                            : nullptr;
  if (Missed || Ended.How != Before.How) {
    Found = {Missed && Missed->MayChange ? Refinement::Unknown
                                         : Refinement::Fails,
             Difference::Kind::Call,
             describeEnd(Ended) + ", where it first " +
                 (Missed ? describeEvent(*Missed) : describeEnd(Before)),
             Missed ? Missed->At : Wanted->Return, Made.Return};
    if (Missed && isa<CallBase>(Missed->At) && Made.Return)
      Found.Shown = {.Call = CallsMade, .Lane = {}};
    return;
  }
  if (leavesMemoryToCaller(Ended))
    Found = match(Wanted->Last, {M, Memory, *W, *Root, Result, Passed, nullptr,
                                 !Wanted->HasCapturesMetadata});
  if (Found.Is == Refinement::Holds && Ended.How == Ending::Exited)
    checkNoAliasResult();
  if (!Found.Src && !Found.Tgt && Found.What != Difference::Kind::Memory)
    std::tie(Found.Src, Found.Tgt) = std::pair(Wanted->Return, Made.Return);
  if (std::optional<std::string> Change = compareOutput(Before, Ended);
      Change && Found.Is == Refinement::Holds && !Ended.NeverEnds)
    Found = {Refinement::Fails, Difference::Kind::Call, *Change};
}

void FunctionHarness::checkUnmodelled() {
  Difference &Found = Made.Departure;
  // A run that never ends is cut off at no particular point.
  if (Found.Is == Refinement::Holds && !Made.Ended.NeverEnds)
    Made.Doubt = Made.Unmodelled.compareTo(Wanted->Unmodelled);
  else if (Found.Is == Refinement::Fails ||
           Found.Is == Refinement::Nondeterministic)
    Made.Doubt =
        Made.Unmodelled.mayExplain(Wanted->Unmodelled, Found, Passed.size());
  if (Made.Doubt)
    Found = {Refinement::Unknown, Difference::Kind::Call, Made.Doubt->Change,
             Made.Doubt->At};
}

void FunctionHarness::depart(Difference Found) {
  Made.Departure = std::move(Found);
  M.stop(Ending::Halted);
}

void FunctionHarness::announce(Event Happening, Lanes Values,
                               function_ref<void(Snapshot &)> Look) {
  constexpr size_t MaxEvents = 1000;
  ++M.Libc.Interactions;
  ++M.Libc.Changes;
  Happening.Printed = M.printedSoFar();
  size_t Index = Passed.size();
  Passed.push_back(std::move(Values));
  if (!Wanted) {
    if (Index == MaxEvents)
      return M.giveUp(Code::StepLimit,
                      "it makes more than 1,000 calls and volatile accesses");
    Look(Happening.Shown);
    return Made.Events.push_back(std::move(Happening));
  }

  const Event *Due =
      Index < Wanted->Events.size() ? &Wanted->Events[Index] : nullptr;
  auto IsAsWide = [](const Seen &Src, const Scalar &Tgt) {
    return Src.Value.width() == Tgt.width();
  };
  if (!Due || Due->Name != Happening.Name ||
      !equal(Due->Shown.Values, Passed.back(), IsAsWide) ||
      Due->Printed != Happening.Printed) {
    bool IsSameKind = Due && Due->Name == Happening.Name;
    Difference Found{
        Happening.MayChange || (Due && Due->MayChange) ? Refinement::Unknown
                                                       : Refinement::Fails,
        Difference::Kind::Call,
        describeEvent(Happening) +
            (!IsSameKind
                 ? ", where it first " +
                       (Due ? describeEvent(*Due) : describeEnd(Wanted->Ended))
             : Due->Printed != Happening.Printed
                 ? " after printing something else"
                 : " with arguments of other types"),
        Due ? Due->At : Wanted->Return, Happening.At};
    if (!IsSameKind && isa<CallBase>(Happening.At))
      Found.Shown = {.Call = CallsMade, .Lane = {}};
    return depart(std::move(Found));
  }
  Difference Found =
      match(Due->Shown, {M, Memory, *W, *Root, Passed.back(), Passed,
                         Happening.At, !Wanted->HasCapturesMetadata});
  if (Found.Is == Refinement::Holds)
    return;
  if (!Found.Src && !Found.Tgt)
    std::tie(Found.Src, Found.Tgt) = std::pair(Due->At, Happening.At);
  // The call that is due may be one that was dropped, and this the next like
  // it.
  if (Due->MayChange && (!Due->IsLibc || Index + 1 != Wanted->Events.size()))
    Found.Is = Refinement::Unknown;
  if (Found.Shown)
    Found.Shown->Call = CallsMade;
  if (!isa<CallBase>(Happening.At))
    Found.Shown.reset();
  depart(std::move(Found));
}

void FunctionHarness::noteVolatile(const Access &Attempt) {
  const auto *Store = dyn_cast<StoreInst>(M.Current);
  Lanes Values = Store ? M.read(Store->getOperandUse(0)) : Lanes();
  Values.push_back(Attempt.Pointer);
  announce({cast<Instruction>(M.Current),
            Store ? "volatile store" : "volatile load"},
           Values, [&](Snapshot &Shown) {
             SnapshotBuilder Device(M, Memory, Shown, /*SeesShared=*/false);
             ArrayRef Leaves = M.Types.of(Attempt.Ty).Leaves;
             for (auto [Index, Lane] : enumerate(Values))
               Shown.Values.push_back(Device.look(
                   Lane,
                   Index + 1 == Values.size()
                       ? getLoadStorePointerOperand(M.Current)->getType()
                       : Leaves[Index].Ty,
                   /*LooksBehind=*/false));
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
    Listener.Covered(reinterpret_cast<uintptr_t>(&Block));
  if (Listener.Follower)
    Listener.Follower->entered(Block);
  if (Listener.Entered)
    Listener.Entered(Block);
}

void FunctionHarness::compared(const Instruction &Comparison, bool Holds) {
  if (Listener.Covered)
    Listener.Covered(reinterpret_cast<uintptr_t>(&Comparison) | Holds);
}

void FunctionHarness::executing(const Instruction &I) {
  if (Listener.Follower)
    Listener.Follower->executing(I);
  Made.Unmodelled.note(M, Pair, OtherVersion, I, Passed.size());
}

} // namespace irwhy::refine
