// Checks the attributes and metadata that span more than one instruction, such
// as `memory`, `noalias`, `readonly`, `captures`, alias scopes and `tail`.
//
// They constrain everything that happens during a call, however deep:
//
//   define void @set(ptr %p) {
//     store i32 1, ptr %p          ; reported here
//     ret void
//   }
//   define void @get(ptr %p) memory(read) {
//     call void @set(ptr %p)
//     ret void
//   }
//
// By the LangRef ("Function Attributes"), a write to memory that `memory(...)`
// lets a function only read is undefined behaviour, and a read of memory that
// it may only write gives poison unless it has written there first. Its own
// allocas are exempt, as are reads of constants.
//
// A Contract sums up what one call must keep to. Such a call pushes an
// activation here, which lasts until the call ends, and admit() checks an
// access against all activations. An access comes here from the fast path only
// if it has such metadata itself, or if its pointer's tag fails to match its
// object's key, so other accesses pay nothing. There are three ways to cause
// that: lock the object, give the pointer a BaseId, or set
// Machine::MonitorAllMask. While there are threads that is always set, and
// admit() also asks the RaceDetector.
//
// The monitor errs toward missing a violation. hadUntrackedPointers() says when
// it may have.

#ifndef IRWHY_EXEC_MONITOR_ATTRIBUTEMONITOR_H
#define IRWHY_EXEC_MONITOR_ATTRIBUTEMONITOR_H

#include "exec/monitor/AllocatedBlocks.h"
#include "exec/monitor/BasedOnTracker.h"
#include "exec/monitor/Invariants.h"
#include "exec/monitor/Scopes.h"
#include "exec/monitor/VarArgTypes.h"

namespace irwhy::exec {

class AttributeMonitor {
  struct Activation {
    const Contract *Attrs;
    const Frame *Caller;
    /// Null for libc and the intrinsics.
    const Frame *Callee = nullptr;
    /// Its tracked arguments have the ids in (BasesBefore, LastBase].
    BaseId BasesBefore, LastBase = 0;
    /// The copies for `byval` lie between these, and are the arguments' memory.
    size_t CallersHeight, StackHeight;
    uint64_t FirstNewAddress;
    /// It, or a call further out, must see every access.
    bool WatchesAll;
    /// Other threads have run during it, so its arguments are not tracked.
    bool WasInterrupted = false;
    /// The argument that is marked `returned`, if any.
    Lanes Expected = {};
    /// What it wrote to write-only memory, and so may read back.
    ByteSet Written = {};
    std::unique_ptr<Scopes> Scoped = nullptr;

    /// Whether \p Target was allocated during the call. libc's own variables
    /// are allocated when first needed, but have always been there.
    bool allocated(const Object &Target) const {
      return Target.What == Object::Kind::Stack
                 ? Target.StackIndex >= StackHeight
                 : Target.What == Object::Kind::Heap &&
                       Target.Base >= FirstNewAddress;
    }
  };

public:
  /// \p OnlyOf is as for Contracts.
  AttributeMonitor(Machine &M, CodeSet Unchecked, const Module *OnlyOf)
      : BasedOn(M), CallContracts(Unchecked, OnlyOf), Blocks(M), M(M) {}

  BasedOnTracker BasedOn;
  Contracts CallContracts;
  Invariants InvariantMemory;
  AllocatedBlocks Blocks;
  VarArgTypes VarArgs;

  void reset();
  /// Sets Machine::MonitorAllMask.
  void updateMask();

  /// The calls that one thread has in progress.
  using CallStack = std::deque<Activation>;
  void swapCalls(CallStack &Other);
  /// Ids nest as the calls of one thread do. So before another thread runs,
  /// the arguments of the calls in progress cease to be tracked.
  void stopTracking();

  /// Starts a call, and tracks the pointers in \p Arguments. Returns whether
  /// leave() must follow. The stack from \p CallersHeight up holds the copies
  /// for `byval`.
  bool enter(const Contract &Attrs, llvm::MutableArrayRef<Lanes> Arguments,
             size_t CallersHeight);
  /// Ties the activation that was just entered to the callee's frame.
  void attach(const Frame &Callee) { Activations.back().Callee = &Callee; }
  bool isAttached(const Frame &Callee) const {
    return !Activations.empty() && Activations.back().Callee == &Callee;
  }
  void leave(Exit How, Lanes &Result);

  /// Records \p Access, or returns what it violates. It may be called again for
  /// the same access.
  std::optional<Violation> admit(const MonitoredAccess &Access);
  /// For a write that admit() refused, and that the run makes all the same.
  void goPast(const MonitoredAccess &Write);
  /// For input, output and the like. Reports it if the `memory(...)` of a call
  /// in progress forbids that. \p Action completes "@f is marked ..., but".
  void changeHiddenState(StringRef Action);
  /// For a result that comes from libc's state. Makes it poison during a
  /// `memory(none)` call.
  void readHiddenState(Scalar &Value);
  void declareScope(const llvm::MDNode &List);

  /// In a replay: what last wrote the watched address.
  const Value *lastWriter() const { return LastWriter; }
  /// Whether a violation may have gone unseen.
  bool hadUntrackedPointers() const { return WasFull || BasedOn.lostTrack(); }

private:
  /// Each access may have to visit every activation, so the attributes of
  /// deeper calls are not checked.
  static constexpr size_t MaxActivations = 512;

  bool watchesAll() const {
    return !Activations.empty() && Activations.back().WatchesAll;
  }
  void hideCallersStack(const Activation &Call, bool Hidden);
  void checkWritable(const Contract &Call, const Contract::Parameter &Attrs,
                     const Scalar &Pointer);
  void checkResult(const Activation &Call, const Lanes &Result);
  llvm::ModRefInfo allowedBy(const Activation &Call,
                             const MonitoredAccess &Access);
  std::optional<Violation> admitEffect(const MonitoredAccess &Access);
  std::optional<Violation> admitScoped(const MonitoredAccess &Access);
  Scopes *scopesOfTopFrame();

  Machine &M;
  CallStack Activations;
  const Value *LastWriter = nullptr;
  bool WasFull = false;
};

} // namespace irwhy::exec

#endif
