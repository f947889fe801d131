#include "exec/Machine.h"
#include "exec/Coroutines.h"
#include "exec/HarnessCallbacks.h"
#include "exec/Linker.h"
#include "exec/LoopAllocas.h"
#include "exec/Repetition.h"
#include "exec/jit/JIT.h"
#include "exec/libc/State.h"
#include "exec/lower/Lower.h"
#include "exec/monitor/AttributeMonitor.h"
#include "exec/monitor/TypeTags.h"
#include "exec/native/NativeCalls.h"
#include "exec/semantics/FloatHints.h"
#include "exec/semantics/Semantics.h"
#include "exec/threads/Context.h"
#include "exec/threads/RaceDetector.h"
#include "exec/threads/Scheduler.h"
#include "ir/Print.h"
#include "support/Stop.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/Support/Allocator.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace llvm;

namespace irwhy::exec {

/// Handlers return after this many steps. That bounds the host's stack even
/// where its compiler does not turn their tail calls into jumps.
static constexpr uint64_t StepsPerFuelling = 4096;

static constexpr uint64_t FirstLookForRepetition = 1 << 20;

struct Machine::Parts {
  Parts(Machine &M, const Module &IR, const InterpreterOptions &Built)
      // The optimizer inferred the attributes of cxxlib/, and no pass reads
      // them.
      : Monitor(M, Built.Unchecked, Built.LinkedWith ? nullptr : &IR),
        Tags(Built.Unchecked.contains(Code::BrokenTBAA) ? nullptr : &IR),
        Hints(IR, Built.Semantics),
        Linked(IR, /*UsesLibrary=*/!Built.Alone, Built.LinkedWith),
        StackGrowth(M), Coros(M), Threads(M), Races(M), Compiled(M) {}

  AttributeMonitor Monitor;
  TypeTags Tags;
  FloatHints Hints;
  Linker Linked;
  libc::State Libc;
  LoopAllocas StackGrowth;
  Coroutines Coros;
  Scheduler Threads;
  RaceDetector Races;
  DenseMap<const Function *, std::unique_ptr<Routine>> Routines;
  BumpPtrAllocator FrameArena;
  jit::JIT Compiled;
};

Machine::Machine(const LoadedModule &Program, const InterpreterOptions &Built)
    : MarkTracker(Program, Built),
      Owned(std::make_unique<Parts>(*this, Program.module(), Built)),
      Objects(
          std::clamp(Program.module().getDataLayout().getPointerSizeInBits(),
                     8U, 64U),
          Built.Addresses, !Owned->Tags.empty()),
      Layout(Program.module().getDataLayout()), Types(Layout),
      ValueAttrs(Layout, Built.Semantics), Symbols(*this),
      Monitor(Owned->Monitor), Tags(Owned->Tags), Hints(Owned->Hints),
      Linked(Owned->Linked), Libc(Owned->Libc), StackGrowth(Owned->StackGrowth),
      Coros(Owned->Coros), Threads(Owned->Threads), Races(Owned->Races) {}

Machine::~Machine() {
  // An Outcome outlives its machine, and a mistake may be in the library.
  if (HadMistakes)
    Owned->Linked.leaveToContext();
}

void Machine::reset(const RunOptions &NewOptions, const Function &Entry) {
  Coros.reset();
  Native.reset();
  while (Top)
    popFrame();
  resetStatus(NewOptions);
  Owned->Compiled.discard();
  Libc = libc::State();
  IsConcurrent = false;
  Threads.reset();
  Races.reset();
  bool AnyIsLocked =
      Monitor.BasedOn.height() || !Monitor.InvariantMemory.empty();
  Monitor.reset();
  StackGrowth.reset();
  PC = nullptr;
  Fuel = 0;
  StepsIssued = SlowOps = 0;
  NextLookForRepetition = FirstLookForRepetition;
  DepthLeft = options().Limit.StackDepth;
  Interactions = HiddenChanges = 0;
  Transfer = nullptr;
  ForFreeze = options().ForFreeze;
  ForUndef = options().ForUndef;
  Current = &Entry;
  if (Types.of(PointerType::getUnqual(Entry.getContext())).Supported &&
      !(Harness && pointerWidth() < Windows::MinPointerWidth))
    resetMemory(Entry, AnyIsLocked);
  else
    unsupported("pointers of this data layout");
  Current = &Entry;
}

void Machine::resetMemory(const Function &Entry, bool AnyIsLocked) {
  if (Objects.hasPersistent()) {
    Objects.rewind(options().WatchedAddress, AnyIsLocked);
    return Symbols.restore();
  }
  Objects.reset(options().Limit.MemoryBytes, options().WatchedAddress,
                /*KeepFreed=*/options().RunPastUndefined);
  if (Harness)
    Objects.openWindows(Entry.getEntryBlock(), Built.Alone->endOfAddresses());
  else if (options().Libraries)
    Native = NativeCalls::start(*this, *options().Libraries);
  Symbols.create();
  // One function is run many times, and touches few of the globals.
  if (Harness && !Stopped)
    Objects.makePersistent();
}

void Machine::setConcurrent(bool Is) {
  IsConcurrent = Is;
  Races.forgetAccesses();
  Monitor.updateMask();
}

void Machine::swapContext(ThreadContext &Other) {
  Monitor.swapCalls(Other.MonitoredCalls);
  std::swap(Top, Other.Top);
  std::swap(PC, Other.PC);
  std::swap(Current, Other.Current);
  std::swap(DepthLeft, Other.DepthLeft);
  std::swap(HostCalls, Other.HostCalls);
  Objects.swapStack(Other.Stack);
  StackGrowth.swapAllocations(Other.StackGrowth);
  Symbols.swapThreadLocals(Other.Variables);
  std::swap<libc::ThreadState>(Libc, Other.Libc);
}

void Machine::endThread() {
  Monitor.stopTracking();
  while (Top)
    popFrame();
  if (!Stopped)
    Symbols.freeThreadLocals();
}

Routine &Machine::routineFor(const Function &F) {
  std::unique_ptr<Routine> &Known = Owned->Routines[&F];
  if (!Known) {
    Known = std::make_unique<Routine>();
    Known->Source = &F;
  }
  return *Known;
}

Frame *Machine::pushFrame(const Function &F, const Op *Call) {
  if (DepthLeft == 0) {
    reachLimit(Code::StackLimit);
    return nullptr;
  }
  Routine &Callee = routineFor(F);
  if (Callee.Ops.empty()) {
    lower(*this, Callee);
    // Do not leave a half-lowered function for the next run.
    if (Stopped) {
      Callee = Routine();
      Callee.Source = &F;
      return nullptr;
    }
  }

  if (Built.Speed == Tier::CompileAll)
    Owned->Compiled.compile(Callee);

  Frame *New = Callee.SpareFrames;
  if (New) {
    Callee.SpareFrames = New->Caller;
  } else {
    size_t Size = advance(FirstRegister, Callee.InitialSlots.size());
    if (Stopped || !Objects.charge(Size)) {
      reachLimit(Code::MemoryLimit);
      return nullptr;
    }
    New = new (Owned->FrameArena.Allocate(Size, Align::Of<Frame>())) Frame;
    uninitialized_copy(Callee.InitialSlots, &(*New)[FirstRegister]);
  }
  *New = {.Code = &Callee,
          .Caller = Top,
          .Call = Call,
          .StackHeight = Objects.stackHeight()};
  --DepthLeft;
  Fuel -= Callee.EntrySteps;
  PC = Callee.Ops.data();
  return Top = New;
}

void Machine::popFrame() {
  Coros.leave(*Top);
  Top = recycleFrame(*Top);
  ++DepthLeft;
}

Lanes Machine::callFromHost(const Function &F, ArrayRef<Lanes> Arguments) {
  if (Stopped)
    return {};
  // Each takes some of the host's stack.
  constexpr unsigned MaxHostCalls = 100;
  SaveAndRestore ResumeAt(PC);
  SaveAndRestore Nested(HostCalls, HostCalls + 1);
  const Value *Caller = Current;
  const Op *ModelEnd = PC;
  if (HostCalls > MaxHostCalls)
    unsupported("calls through libc that are nested so deeply");
  if (F.isDeclaration() || F.arg_size() != Arguments.size() ||
      !Types.of(F.getReturnType()).Supported)
    unsupported("a call from the C runtime to " + operandName(F));
  else
    enterFunction(*this, F, Arguments, nullptr);
  if (!Stopped && Top->Caller && ModelEnd && isa<CallBase>(ModelEnd[-1].Source))
    Top->ModelCall = ModelEnd - 1;
  runToHost();
  if (Top && !Stopped)
    Current = Caller;
  return std::exchange(HostResult, {});
}

void Machine::returnToHost(Lanes Value) {
  HostResult = std::move(Value);
  PC = nullptr;
}

void Machine::runToHost() {
  while (PC && !Stopped) {
    if (Fuel >= 0)
      PC->Run(PC, Top, *this, Fuel);
    else
      refuel();
  }
}

/// The limit on steps allows for compiled code, so a slow op counts as many. A
/// replay has more of those than the run that it must follow to its end.
bool Machine::hasRunTooSlowly() {
  constexpr uint64_t StepsOfSlowOp = 200, StepsOfMonitoredStep = 20,
                     LeastLimit = 2'000'000'000;
  if (MonitorAllMask)
    SlowOps += StepsPerFuelling * StepsOfMonitoredStep / StepsOfSlowOp;
  return !options().Record &&
         SlowOps > std::max(options().Limit.Steps, LeastLimit) / StepsOfSlowOp;
}

void Machine::refuel() {
  stop::poll();
  uint64_t Spent = StepsIssued - Fuel;
  if (Spent > options().Limit.Steps)
    return stopAtStepLimit();
  if (hasRunTooSlowly()) {
    stopAtStepLimit();
    return addNote("calls into libc, threads and other slow work count as more "
                   "than one step");
  }
  if (options().GoesOn && !options().GoesOn(Spent, Result))
    return stop(Outcome::Ending::GaveUp);
  if (IsConcurrent && Threads.checkSteps(Spent))
    return;
  if (Spent >= NextLookForRepetition &&
      (!IsConcurrent || Threads.runsAlone())) {
    // Looking costs a fixed, small share of the run.
    NextLookForRepetition = 4 * Spent;
    return lookForRepetition(Spent / 4, /*IsPastLimit=*/false);
  }
  // Where the fuel runs out is a fair sample of where the steps are spent.
  if (Built.Speed >= Tier::CompileHot)
    Owned->Compiled.noteSteps(*Top->Code, StepsPerFuelling);
  Fuel = int64_t(std::min(StepsPerFuelling, options().Limit.Steps - Spent));
  StepsIssued = Spent + Fuel;
}

void Machine::lookForRepetition(uint64_t Effort, bool IsPastLimit) {
  // An alarm may end any loop.
  if (Libc.Alarm)
    return;
  RepetitionFinder Finder(*this, Effort);
  uint64_t Switches = Threads.countSwitches();
  do {
    if (!Finder.isWorthGoingOn() ||
        (!IsPastLimit && StepsIssued - Fuel > options().Limit.Steps))
      return;
    // With no fuel, each turn runs one block.
    StepsIssued -= std::exchange(Fuel, 0);
    while (PC && !Stopped && Fuel >= 0)
      PC->Run(PC, Top, *this, Fuel);
    // Another thread that can run may yet end the loop.
    if (!PC || Stopped || Threads.countSwitches() != Switches ||
        !Threads.runsAlone())
      return;
  } while (!Finder.isBackAtStart());

  // A loop that prints is left to print until it reaches a limit.
  Finder.checkProgress();
  Result.NeverEnds = Stopped || IsPastLimit || !Finder.interacts();
  if (Result.NeverEnds && !Stopped) {
    Current = PC->Source;
    reachLimit(Code::StepLimit);
  }
}

void Machine::stopAtStepLimit() {
  // Many generated inputs end here, and few of those are endless.
  constexpr uint64_t EffortPerStep = 16;
  lookForRepetition(Harness ? EffortPerStep * options().Limit.Steps
                            : RepetitionFinder::MaxEffort,
                    /*IsPastLimit=*/true);
  if (Result.NeverEnds)
    return;
  // A run that stopped in a function's last op has no next one.
  if (PC && !Stopped)
    Current = PC->Source;
  // Whatever else happened past the limit does not count.
  Stopped = false;
  Result.Problem.reset();
  reachLimit(Code::StepLimit);
}

void Machine::executePlainly() {
  const Instruction &I = *PC->Source;
  Current = &I;
  ++SlowOps;
  if (IsConcurrent && (I.isAtomic() || I.isVolatile()))
    Threads.beforeSynchronizing();
  PC += 1 + PC->Rest;
  execute(*this, I);
}

Lanes Machine::read(const Use &Operand) {
  const auto *Known = dyn_cast<Constant>(Operand);
  if (!Known)
    return read(*Operand);
  std::optional<Lanes> Value = Symbols.evaluate(*Known, *Operand.getUser());
  if (!Value)
    unsupported("the constant " + operandName(*Known));
  return std::move(Value).value_or(Lanes());
}

Lanes Machine::read(const Value &Local) {
  const Shape &Form = Types.of(Local.getType());
  if (Form.Slots == 0)
    return {};
  return readSlots(&(*Top)[Top->Code->Registers.lookup(&Local)], Form);
}

void Machine::write(const Value &Local, const Lanes &Value) {
  if (Recording && Harness && isa<Instruction>(Local) &&
      !isa<LoadInst>(Local) &&
      any_of(Value,
             [](const Scalar &Lane) { return Lane.has(mark::Nondet); }) &&
      canCreatePoison(cast<Operator>(&Local)))
    noteRiskOfPoison();
  if (Stopped || Value.empty())
    return;
  auto *Slots = &(*Top)[Top->Code->Registers.lookup(&Local)];
  auto IsUndef = [](const Scalar &Lane) { return Lane.has(mark::Undef); };
  if (!Recording || !Harness || none_of(Value, IsUndef) ||
      !isa<CastInst, CmpInst, FPMathOperator, IntrinsicInst, GetElementPtrInst,
           ExtractElementInst, InsertElementInst>(Local) ||
      !canCreatePoison(cast<Operator>(&Local)))
    return writeSlots(Slots, Value);
  // No operation on undef is taken to give poison, though it may.
  Lanes Marked = Value;
  for (Scalar &Lane : make_filter_range(Marked, IsUndef))
    makeMaybePoison(Lane);
  writeSlots(Slots, Marked);
}

Scalar Machine::pointerTo(const Object &Target) const {
  return {.Bits = APInt(pointerWidth(), Target.Base), .Object = Target.Id};
}

bool Machine::charge(uint64_t Bytes) {
  if (!Objects.charge(Bytes))
    reachLimit(Code::MemoryLimit);
  return !Stopped;
}

Scalar Machine::allocate(const Memory::Request &Req) {
  Object *New = Req.What == Object::Kind::Stack
                    ? Objects.push(Req, Objects.poolFor(*Req.Site))
                    : Objects.allocate(Req);
  if (!New) {
    reachLimit(Code::MemoryLimit);
    return Scalar::integer(pointerWidth(), 0);
  }
  spend(New->Bytes.footprint());
  return pointerTo(*New);
}

} // namespace irwhy::exec
