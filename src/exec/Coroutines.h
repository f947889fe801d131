// LLVM's switched-resume coroutines, which are those of C++20.
//
// A module may be at any stage of their lowering, and its functions at
// different stages. So a coroutine that has not been split is run as it stands,
// with a frame that starts as CoroSplit would lay it out:
//
//   resume function, or null once it is done | destroy function | promise
//
// All the rest is kept here: a copy of its registers, and its allocas, which
// are taken off the stack. The two functions are addresses that stand for "go
// on from the suspend point", where llvm.coro.suspend then returns 0 or 1.
//
// A coroutine counts as suspended from llvm.coro.save on. Its awaiter may
// resume or destroy it, on any thread, before the call that saved it has
// returned. So one coroutine may have several activations, each with registers
// of its own.

#ifndef IRWHY_EXEC_COROUTINES_H
#define IRWHY_EXEC_COROUTINES_H

#include "exec/Frame.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/Support/Alignment.h"
#include <array>
#include <memory>
#include <vector>

namespace irwhy::exec {

class Machine;

class Coroutines {
public:
  explicit Coroutines(Machine &M) : M(M) {}
  void reset();

  /// Executes \p Call, if \p Callee is one of the intrinsics.
  bool callIntrinsic(const CallBase &Call, const Function &Callee,
                     ArrayRef<Lanes> In);
  /// Executes the indirect \p Call, if it goes to a coroutine that has not been
  /// split. The last of \p In is the callee.
  bool callThrough(const CallBase &Call, ArrayRef<Lanes> In);
  /// \p Callee has returned \p Result to \p Site. Returns true if that was a
  /// symmetric transfer, which has then been made.
  bool finishAwait(const CallBase &Site, const Function &Callee,
                   const Lanes &Result);
  /// The top frame goes on, whether or not it had saved its coroutine.
  void cancelSave();
  /// \p Done is about to be popped.
  void leave(const Frame &Done);

private:
  /// The first two are the places of these functions in a frame.
  enum Entry : uint8_t { Resume, Destroy, DoNothing };

  /// Of a function that has not been split.
  struct FrameLayout {
    const CallBase *Begin = nullptr, *FinalSuspend = nullptr;
    const Value *Promise = nullptr;
    uint64_t PromiseOffset = 0, Size = 0;
    llvm::Align Alignment;
    bool UsesPromiseEarly = false;
  };

  struct Coroutine {
    Scalar Handle;
    /// The llvm.coro.suspend that it was last saved for.
    const CallBase *Point = nullptr;
    bool IsSuspended = false;
    uint64_t Resumptions = 0;
    std::vector<Slot> Registers = {};
    SmallVector<Provenance, 0> Locals = {};
  };

  struct Activation {
    std::shared_ptr<Coroutine> Of;
    /// Coroutine::Resumptions when it started, and so zero for the ramp.
    uint64_t Number = 0;

    bool isLatest() const { return Of && Of->Resumptions == Number; }
  };

  const FrameLayout &layoutOf(const Function &F);
  Scalar addressOf(Entry Which);
  std::optional<Entry> entryAt(const Scalar &Target);
  Scalar loadEntry(const Scalar &Handle, uint64_t Index);
  void storeEntry(const Scalar &Handle, Entry Which, const Scalar &Target);

  void begin(const CallBase &Call, const Scalar &Memory);
  void save(const CallBase &Point);
  bool isInRamp() const;
  void endByUnwinding();
  void await(const CallBase &Call, ArrayRef<Lanes> In);
  void enter(const CallBase &Site, const Scalar &Target, const Scalar &Handle);
  void resume(const Scalar &Handle, Entry How);
  Scalar noopFrame();
  Scalar frameSize(const CallBase &Call);

  Machine &M;
  // These two outlast a run.
  llvm::DenseMap<const Function *, FrameLayout> Layouts;
  llvm::DenseMap<const Value *, const Op *> OpAfter;

  /// By the address of its frame, until llvm.coro.free.
  llvm::DenseMap<uint64_t, std::shared_ptr<Coroutine>> Live;
  llvm::DenseMap<const Frame *, Activation> Active;
  std::array<std::optional<Scalar>, 3> Entries;
  std::optional<Scalar> Noop;
};

/// Whether \p Local is the promise of a coroutine that has not been split.
bool isPromise(const Value &Local);
/// Whether it is the tail call by which a split coroutine resumes another.
bool isSymmetricTransfer(const CallBase &Call);

} // namespace irwhy::exec

#endif
