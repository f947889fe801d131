// One version of a module, with the world round it.
//
// The earlier version's run leaves a record of what the outside saw. The later
// one is held to that record as it goes, and is stopped where it first departs.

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

struct Record {
  exec::Outcome Ended;
  /// Of the earlier version only.
  std::vector<Event> Events = {};
  Snapshot Last = {};
  const Instruction *Return = nullptr;
  /// The world's ReadOnlyCalls that were asked for.
  llvm::SmallDenseSet<Key> UsedStubs = llvm::SmallDenseSet<Key>();
  /// An answer was for arguments that another version need not have.
  bool HasInexactCallKey = false;
  /// It may have broken a promise about pointers unseen.
  bool HadUntrackedPointers = false;
  UnmodelledEffects Unmodelled = {};
  /// How many allocations could have failed, and whether one did.
  unsigned Allocations = 0;
  bool FailedToAllocate = false;
  /// Arithmetic made a NaN from numbers.
  bool MadeNaN = false;
  /// The rounding mode that was last stated, and after how many events.
  std::optional<std::pair<llvm::RoundingMode, size_t>> Rounding = {};
  /// It computed an address from null.
  bool LeftNull = false;
  /// Of the earlier version only, as in RootInfo.
  bool HasNoAliasResult = false, HasCapturesMetadata = false;

  /// The rest is of the later version only.
  Difference Mismatch = {};
  /// Why that is unknown, if it is for something that is not modelled.
  std::optional<Uncertainty> Uncertain = {};
  /// Which of the outside's calls to the module the run ended in.
  enum class Phase : uint8_t { Prior, Root, Callback };
  Phase EndedIn = Phase::Root;

  /// Whether a later version can be held to it.
  bool isUsable() const {
    return Ended.finished() ||
           (Ended.NeverEnds && Ended.How == exec::Outcome::Ending::GaveUp);
  }
};

struct HarnessOptions {
  CodeSet Unchecked;
  exec::Rules Follows;
};

/// What is told of a run. Each may be left out.
struct RunListener {
  /// Gets each block, and each comparison with its outcome in the low bit.
  function_ref<void(uintptr_t)> Covered = {};
  ValueTrace *Tracer = nullptr;
  function_ref<void(const BasicBlock &)> Entered = {};
};

class FunctionHarness final : exec::HarnessCallbacks, exec::Observer {
public:
  FunctionHarness(const Pairing &Pair, bool IsSrc,
                  const HarnessOptions &Options);

  /// Runs the earlier version. With a source, \p In is made as it goes.
  Record record(const Function &Root, Environment &In, ValueProvider From,
                exec::RunOptions Options, RunListener Hooks = {});
  /// Runs the later version.
  Record check(const Function &Root, Environment &In, const Record &Expected,
               exec::RunOptions Options, RunListener Hooks = {});

  /// In all its runs, with some for starting each.
  uint64_t stepsSoFar() const { return Steps; }
  exec::Machine &machine() { return M; }
  Regions &memory() { return Memory; }

private:
  /// One call to something unknown, as the outside is given it.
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
  /// Records \p NewEvent, or holds it to the record. \p Look fills in its
  /// sight.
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
  exec::Lanes runStub(const CalleeStub &Stub, const UnknownCall &Req);

  // ReadOnlyCalls.cpp
  exec::Lanes callWithoutEffects(const UnknownCall &Req);
  std::optional<Key> keyOfCall(const UnknownCall &Req);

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
  exec::Machine M;
  Regions Memory;
  llvm::TargetLibraryInfoImpl Library;
  uint64_t Steps = 0;
  /// As in Environment, for the constants that the machine has evaluated.
  bool LacksWeakSymbols = false;
  /// The blocks with an instruction that UnmodelledEffects must hear of.
  llvm::DenseSet<const BasicBlock *> Unmodelled;
  /// Of the source's last root.
  RootInfo Info;

  // The rest is about the current run.
  const Function *Root = nullptr;
  Environment *Env = nullptr;
  RunListener Listener;
  /// Null for the earlier version.
  const Record *SrcRecord = nullptr;
  Record ThisRun;
  /// The values of each event.
  std::vector<exec::Lanes> Passed;
  /// Events and lanes whose pointers the callee may have kept.
  SmallVector<std::pair<unsigned, unsigned>> Captured;
  unsigned CallsMade = 0, Epoch = 0;
};

/// Whether \p Call may \p Access what argument \p Index points to.
bool mayAccessThrough(const CallBase &Call, unsigned Index,
                      llvm::ModRefInfo Access);
/// Whether metadata keeps \p Call, or a call that led to it, from some memory.
bool hasAliasMetadata(const exec::Machine &M, const CallBase &Call);

} // namespace irwhy::refine

#endif
