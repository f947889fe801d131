// Holds a running program to the promises that span more than one instruction.
//
// A call with a contract opens an activation, which ends with the call. Three
// things then send an access here, and the rest pay nothing: its object is
// locked, its pointer is lent, or the alert is on.

#ifndef IRWHY_EXEC_MONITOR_ATTRIBUTEMONITOR_H
#define IRWHY_EXEC_MONITOR_ATTRIBUTEMONITOR_H

#include "exec/monitor/BasedOnTracker.h"
#include "exec/monitor/Invariants.h"
#include "exec/monitor/Scopes.h"

namespace irwhy::exec {

class AttributeMonitor {
public:
  AttributeMonitor(Machine &M, CodeSet Unchecked)
      : BasedOn(M), CallContracts(Unchecked), M(M) {}

  BasedOnTracker BasedOn;
  Contracts CallContracts;
  Invariants InvariantMemory;

  void reset();

  /// Lends the pointers in \p Arguments, and returns whether a leave() is due.
  /// The stack from \p CallersHeight up holds the copies for `byval`.
  bool enter(const Contract &Attrs, llvm::MutableArrayRef<Lanes> Arguments,
             size_t CallersHeight);
  /// Ties the activation that was just entered to the callee's frame.
  void attach(const Frame &Callee) { Activations.back().Callee = &Callee; }
  bool isAttached(const Frame &Callee) const {
    return !Activations.empty() && Activations.back().Callee == &Callee;
  }
  void leave(Exit How, Lanes &Result);

  /// Records \p Access, unless it is a breach. It may be asked again.
  std::optional<Violation> admit(const Touch &Access);
  /// Reports it if a call has promised not to do input, output or the like.
  /// \p Action follows the name of the function.
  void changeHiddenState(StringRef Action);
  /// Makes \p Value poison if a call has promised not to read libc's state.
  void readHiddenState(Scalar &Value);
  void declareScope(const llvm::MDNode &List);

  /// In a replay: what last wrote the watched address.
  const Value *lastWriter() const { return LastWriter; }
  /// Whether a breach may have gone unseen.
  bool hadUntrackedPointers() const { return WasFull || BasedOn.lostTrack(); }

private:
  /// Each access may have to visit them all. Deeper calls are held only to the
  /// promises of these.
  static constexpr size_t MaxActivations = 512;

  struct Activation {
    const Contract *Attrs;
    const Frame *Caller;
    /// Null for libc and the intrinsics.
    const Frame *Callee = nullptr;
    /// Its loans are those in (BasesBefore, LastBase].
    BaseId BasesBefore, LastBase = 0;
    /// The copies for `byval` lie between these, and are the arguments' memory.
    size_t CallersHeight, StackHeight;
    uint64_t FirstNewAddress;
    uint64_t MaskBefore;
    /// With `returned`.
    Lanes Expected = {};
    /// Where it may read only what it wrote.
    ByteSet Written = {};
    std::unique_ptr<Scopes> Scoped = nullptr;

    /// Whether \p Target came to be during the call. libc's own variables are
    /// allocated when first needed, but have always been there.
    bool allocated(const Object &Target) const {
      return Target.What == Object::Kind::Stack
                 ? Target.StackIndex >= StackHeight
                 : Target.What == Object::Kind::Heap &&
                       Target.Base >= FirstNewAddress;
    }
  };

  void hideCallersStack(const Activation &Call, bool Hidden);
  void checkWritable(const Contract &Call, const Contract::Parameter &Attrs,
                     const Scalar &Pointer);
  void checkResult(const Activation &Call, const Lanes &Result);
  llvm::ModRefInfo allowedBy(const Activation &Call, const Touch &Access);
  std::optional<Violation> admitEffect(const Touch &Access);
  std::optional<Violation> admitScoped(const Touch &Access);
  Scopes *scopesOfTopFrame();

  Machine &M;
  std::deque<Activation> Activations;
  const Value *LastWriter = nullptr;
  bool WasFull = false;
};

} // namespace irwhy::exec

#endif
