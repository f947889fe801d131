// Runs one function by itself, and stands in for its caller and for every
// callee that has no body.
//
//   define i32 @f(ptr %p) {
//     store i32 1, ptr %p
//     call void @log(i32 5)      ; an event: @log sees 5, and the 1 at %p
//     %v = load i32, ptr %p      ; 1, or what the stub of @log wrote there
//     ret i32 %v                 ; the caller sees %v, and all of its memory
//   }
//
// There is one harness for each version. record() runs the source, and keeps a
// Record: each event with a Snapshot of what was visible at that point, and a
// last snapshot at the return. check() runs the target against that record, and
// stops at the first mismatch.
//
// A call that may write memory is an event, since the LangRef lets an unknown
// callee do whatever its attributes allow. So is a volatile access, whose
// number and order passes must keep ("Volatile Memory Accesses"). The target
// must have the same events in the same order. Between them it may do as it
// likes: above, it may not sink the store past the call, since @log may read
// %p.
//
// The class is implemented in several files, which are named below.

#ifndef IRWHY_REFINE_HARNESS_FUNCTIONHARNESS_H
#define IRWHY_REFINE_HARNESS_FUNCTIONHARNESS_H

#include "refine/harness/DifferenceText.h"
#include "refine/harness/RootInfo.h"
#include "refine/harness/Unmodelled.h"
#include "llvm/Analysis/TargetLibraryInfo.h"

namespace irwhy::refine {

/// A call with effects, a volatile access, or the return from a callback.
struct Event {
  const Instruction *At;
  /// The callee's name, or else what kind of event it is.
  std::string Name;
  Snapshot Shown = {};
  size_t Printed = 0;
  /// Correct passes may delete it, or put another in its place.
  bool MayChange = false;
  bool IsLibc = false;
};

/// A call to a function with no body, for machine code to make again.
struct OutsideCall {
  const CallBase *At;
  /// Null for a call to the address Target.
  const Function *Callee;
  uint64_t Target;
  /// Its index among the events, if it has effects.
  std::optional<size_t> Event;
  /// An index into Environment::Calls, or else a key of ReadOnlyCalls.
  Key Stub;
  /// Its arguments, if it is no event.
  Snapshot Shown = {};
};

struct Record {
  exec::Outcome Ended;
  /// Of the source only.
  std::vector<Event> Events = {};
  /// Only where the target is machine code.
  std::vector<OutsideCall> Calls = {};
  Snapshot Last = {};
  const Instruction *Return = nullptr;
  /// The keys of the Environment::ReadOnlyCalls that this run made.
  llvm::SmallDenseSet<Key> UsedStubs = llvm::SmallDenseSet<Key>();
  /// A read-only call had undef, poison or nondeterministic arguments, so the
  /// other version may rightly make it with different ones.
  bool HasInexactCallKey = false;
  /// It used pointers with no known provenance, and so may have violated
  /// `noalias` or the like undetected.
  bool HadUntrackedPointers = false;
  UnmodelledEffects Unmodelled = {};
  /// How many allocations could have failed, and whether one did.
  unsigned Allocations = 0;
  bool FailedToAllocate = false;
  /// Arithmetic made a NaN from numbers.
  bool MadeNaN = false;
  /// The rounding mode that was last stated, and after how many events.
  std::optional<std::pair<llvm::RoundingMode, size_t>> Rounding = {};
  /// Any of them was other than the one that a process starts with.
  bool StatedOtherRounding = false;
  /// It was stopped for the number of its events, at one that it was repeating.
  bool HasTooManyEvents = false;
  /// It computed an address from null.
  bool LeftNull = false;
  /// Of the source only, as in RootInfo.
  bool HasNoAliasResult = false, HasCapturesMetadata = false;

  /// The rest is of the target only.
  Difference Mismatch = {};
  /// Why that is unknown, if it is for something that is not modelled.
  std::optional<Uncertainty> Uncertain = {};
  /// Where the run ended: in a call before the one being compared, in that
  /// call, or in a callback from a stub.
  enum class Phase : uint8_t { Prior, Root, Callback };
  Phase EndedIn = Phase::Root;

  /// Whether a target can be checked against it.
  bool isUsable() const {
    return Ended.finished() ||
           (Ended.NeverEnds && Ended.How == exec::Outcome::Ending::GaveUp);
  }
};

class MachineTarget;

/// Such as "returns" or "traps".
std::string describeEnd(const exec::Outcome &Ended);

struct HarnessOptions {
  CodeSet Unchecked;
  exec::Rules Semantics;
  /// Internal variables of the source that were external while the passes ran.
  /// Their contents are part of the input.
  std::vector<std::string> Exposed = {};
  /// No other variable that the module defines is part of the input either.
  bool KeepsInitializers = false;
  /// If set, this is what is checked. The target's IR is then only a copy of
  /// the source.
  MachineTarget *Machine = nullptr;
};

/// Callbacks that observe a run. Each may be left out.
struct RunListener {
  /// Gets each block, and each comparison with its outcome in the low bit.
  function_ref<void(uintptr_t, const BasicBlock &Where)> Covered = {};
  ValueTrace *Tracer = nullptr;
  function_ref<void(const BasicBlock &)> Entered = {};
};

class FunctionHarness final : exec::HarnessCallbacks, exec::Observer {
public:
  FunctionHarness(const Pairing &Pair, bool IsSrc,
                  const HarnessOptions &Options);
  ~FunctionHarness() override;

  /// Runs the source. With \p From, \p In starts empty and is built during the
  /// run.
  Record record(const Function &Root, Environment &In, ValueProvider From,
                exec::RunOptions Options, RunListener Hooks = {});
  /// Runs the target.
  Record check(const Function &Root, Environment &In, const Record &Expected,
               exec::RunOptions Options, RunListener Hooks = {});

  /// In all its runs, with some for starting each.
  uint64_t stepsSoFar() const { return Steps; }
  exec::Machine &machine() { return M; }
  Regions &memory() { return Memory; }
  MachineTarget *machineCode() const { return MachineCode; }

private:
  /// A call to a function with no body and no model, with its operands
  /// evaluated.
  struct UnknownCall {
    const CallBase &Call;
    const Function *Callee;
    const exec::Scalar *Target;
    ArrayRef<exec::Lanes> Arguments;
    std::string Name;
    bool IsKnownToLLVM;
  };

  // FunctionHarness.cpp
  void perform(const Function &F, Environment &In, ValueProvider From,
               exec::RunOptions &Options);
  void snapshotEnd(const exec::Lanes &Result);
  void checkEnd(const exec::Lanes &Result);
  void checkUnmodelled();
  void stopAtMismatch(Difference Found);
  /// In the source, records \p NewEvent, with the snapshot that \p Look fills
  /// in. In the target, checks it against the record.
  void handleEvent(Event NewEvent, exec::Lanes Values,
                   function_ref<void(Snapshot &)> Look);
  void noteVolatile(const exec::Access &Attempt);

  // Invocations.cpp
  using Arguments = std::vector<SmallVector<EnvValue, 1>>;
  /// \p Name is zero for the call that is being compared.
  Arguments drawArguments(const Function &Callee, Key Name);
  exec::Lanes invoke(const Function &Callee, const Arguments &Given);
  Invocation drawInvocation(Key Name);
  const Function *calleeOf(const Invocation &Call);
  void makePriorCalls();
  void drawCallback(const UnknownCall &Req, Key Name, CalleeStub &Stub);
  void callBack(const Invocation &Call);

  // Callbacks.cpp
  void setUpEnvironment(ValueProvider From);
  unsigned drawRareEvent(Key Name, unsigned Width);
  exec::Provenance offsetFromNull(const exec::Scalar &Pointer) override;
  bool isUndefinedWeak(const llvm::GlobalValue &Global) override;
  bool isStdout(const exec::Scalar &Stream) override;
  exec::Scalar variableArguments() override;
  bool flushesDenormals() override { return Env->FlushesDenormals; }
  bool choosesNegativeNaN() override;
  /// LLVM 22's LangRef allows it, and later ones do not. So the source may, and
  /// the target is not blamed for it.
  bool flipsZeroResults() override { return !SrcRecord; }

  // Constrained.cpp
  void stateRounding(llvm::RoundingMode Mode);
  std::optional<exec::Lanes> computeConstrained(const UnknownCall &Req);

  // Callees.cpp
  exec::Lanes callWithEffects(const UnknownCall &Req);

  void snapshotCall(const UnknownCall &Req, Snapshot &Shown);
  bool mayChange(const UnknownCall &Req);
  bool isNew(const UnknownCall &Req) const;
  /// Returns whether it is allowed. With \p Reports, if not, the run stops.
  bool admit(CalleeStub::Access Planned, const UnknownCall &Req, bool Reports);
  void listCall(const UnknownCall &Req, std::optional<size_t> Event, Key Stub);
  exec::Lanes runStub(const CalleeStub &Stub, const UnknownCall &Req);

  // ReadOnlyCalls.cpp
  exec::Lanes callWithoutEffects(const UnknownCall &Req);
  std::optional<Key> keyOfCall(const UnknownCall &Req, bool MayRead);

  // Allocators.cpp
  std::optional<exec::Lanes> allocateOrFree(const UnknownCall &Req);
  bool failsToAllocate(const Function &Callee) override;
  void checkNoAliasResult();

  // Stubs.cpp
  CalleeStub drawStub(const UnknownCall &Req, Key Name, bool HasEffects);
  CallEffect drawCallEffect(const UnknownCall &Req, Key Name, bool HasEffects);
  void drawResult(const UnknownCall &Req, Key Name, CalleeStub &Stub);
  /// \p Way says how the callee comes by \p Pointer.
  void drawWritesTo(const exec::Scalar &Pointer, uint64_t Declared,
                    CalleeStub::Write Way, Key Name, CalleeStub &Stub);
  void drawAccesses(const UnknownCall &Req, CalleeStub &Stub);
  void expose(const UnknownCall &Req);

  bool encloses(const exec::Object &Given, uint64_t Address,
                uint64_t Size) override {
    return Memory.encloses(Given, Address, Size);
  }
  void expectAlignment(const exec::Object &Given, uint64_t Address,
                       llvm::Align Alignment) override {
    Memory.expectAlignment(Given, Address, Alignment);
  }
  void touch(exec::Object &Given, const exec::Access &Attempt) override;
  bool mayFree(const exec::Object &Given, uint64_t Address) override {
    return Memory.mayFree(Given, Address);
  }
  void noteAnnotation(const exec::Object &Given, uint64_t Address,
                      const exec::ValueAttributes &Attrs) override {
    Memory.noteAnnotation(Given, Address, Attrs);
  }
  void refuse(const exec::Object &Given, const exec::Access &Attempt) override {
    Memory.refuse(Given, Attempt);
  }
  exec::Lanes call(const CallBase &Call, const Function *Callee,
                   const exec::Scalar *Target,
                   ArrayRef<exec::Lanes> Arguments) override;

  void entered(const BasicBlock &Block) override;
  void compared(const Instruction &Comparison, bool Holds) override;
  void executing(const Instruction &I) override;

  const Pairing &Pair;
  const Module &OtherVersion;
  MachineTarget *const MachineCode;
  /// On the heap, so that this header needs no exec/Machine.h.
  const std::unique_ptr<exec::Machine> OwnedMachine;
  exec::Machine &M;
  Regions Memory;
  llvm::TargetLibraryInfoImpl Library;
  uint64_t Steps = 0;
  /// As in Environment, for the constants that the machine has evaluated.
  bool LacksWeakSymbols = false;
  /// The blocks with an instruction that UnmodelledEffects must hear of.
  llvm::DenseSet<const BasicBlock *> Unmodelled;
  /// For the source only, and of its last root.
  std::optional<RootScanner> Scanner;
  RootInfo Info;

  // The rest is about the current run.
  const Function *Root = nullptr;
  Environment *Env = nullptr;
  RunListener Listener;
  /// What the target is checked against. Null while the source runs.
  const Record *SrcRecord = nullptr;
  Record ThisRun;
  /// The values of each event.
  std::vector<exec::Lanes> Passed;
  /// Events and lanes whose pointers the callee may have kept.
  SmallVector<std::pair<unsigned, unsigned>> Captured;
  /// Epoch counts the calls so far that may have changed any state.
  unsigned CallsMade = 0, Epoch = 0;
};

/// Whether \p Call may \p Access what argument \p Index points to.
bool mayAccessThrough(const CallBase &Call, unsigned Index,
                      llvm::ModRefInfo Access);
/// Whether \p Call, or a call that led to it, has `!tbaa` or alias scopes.
/// Those limit what it may access in ways that a stub cannot follow.
bool hasAliasMetadata(const exec::Machine &M, const CallBase &Call);

} // namespace irwhy::refine

#endif
