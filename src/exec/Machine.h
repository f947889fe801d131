// The state of one run, which the handlers, the semantics and libc all share.
//
// It is built in three layers:
//
//   RunStatus     where the run is; stopping it, and reporting why
//   MarkTracker   undef, poison and nondeterministic values
//   Machine       memory, frames, registers and the run loop
//
// Most of the interpreter includes this header, so it only declares the parts
// that few files need. A file that uses one includes that part's own header.

#ifndef IRWHY_EXEC_MACHINE_H
#define IRWHY_EXEC_MACHINE_H

#include "exec/Globals.h"
#include "exec/Marks.h"
#include "exec/ValueAttributes.h"

namespace irwhy::exec {

class AttributeMonitor;
class Coroutines;
class FloatHints;
class Linker;
class LoopAllocas;
class NativeCalls;
class RaceDetector;
class Scheduler;
class TypeTags;
struct ThreadContext;
namespace libc {
struct State;
} // namespace libc

class Machine : public MarkTracker {
  /// What the references below refer to, and the lowered code.
  struct Parts;
  const std::unique_ptr<Parts> Owned;

public:
  Machine(const LoadedModule &Program, const InterpreterOptions &Built);
  ~Machine();

  // The fast handlers use these, which are therefore held in place.

  Memory Objects;
  /// The next op, whenever no handler is running.
  const Op *PC = nullptr;
  /// How many steps may run before the run loop checks the limits again.
  int64_t Fuel = 0;
  /// How many more frames the stack may hold.
  uint64_t DepthLeft = 0;
  /// Not zero while the monitor must see every access. Handlers OR it into a
  /// pointer's tag, which then matches no object's key.
  uint64_t MonitorAllMask = 0;
  /// Set from the start of a second thread until all others have been joined.
  bool IsConcurrent = false;
  /// Counts the ops that no handler could do by itself.
  uint64_t SlowOps = 0;

  const DataLayout &Layout;
  Shapes Types;
  ValueAttributeCache ValueAttrs;
  Globals Symbols;
  AttributeMonitor &Monitor;
  TypeTags &Tags;
  const FloatHints &Hints;
  const Linker &Linked;
  libc::State &Libc;
  LoopAllocas &StackGrowth;
  Coroutines &Coros;
  Scheduler &Threads;
  RaceDetector &Races;
  /// Null unless the program is linked with machine code.
  std::unique_ptr<NativeCalls> Native;

  /// Counts the calls that did input or output, or tried to.
  uint64_t Interactions = 0;
  /// Counts the changes to state that a program can observe, but that is in
  /// none of its own objects: libc's, or a harness's.
  uint64_t HiddenChanges = 0;
  /// Set by a call that does not return to its caller, such as longjmp. It runs
  /// once the call is over, and moves PC.
  std::function<void()> Transfer;
  /// See jit/Inline.cpp.
  std::array<Slot, 128> InlinedSlots;

  //--- Running (Machine.cpp).

  /// \p NewOptions must outlive the run.
  void reset(const RunOptions &NewOptions, const Function &Entry);
  /// Runs \p F to its return. Does nothing once the machine has stopped. If an
  /// exception or a longjmp leaves \p F, see interruptModel().
  Lanes callFromHost(const Function &F, ArrayRef<Lanes> Arguments);
  /// Ends a call that callFromHost() made.
  void returnToHost(Lanes Value);
  /// The plain path: executes the instruction that the op at PC came from.
  void executePlainly();

  /// It lags while a handler is running.
  uint64_t countSteps() const { return StepsIssued - Fuel; }
  /// Counts the steps for work on \p Bytes. Handlers count none, so they leave
  /// work past MaxFreeBytes to the plain path.
  void spend(uint64_t Bytes) {
    if (Bytes > MaxFreeBytes)
      Fuel -= int64_t(Bytes / 16);
  }
  static constexpr uint64_t MaxFreeBytes = 1024;
  /// Counts one step of a loop in libc, which no branch would interrupt.
  void spendStep() {
    --Fuel;
    if (Fuel < 0 && StepsIssued - Fuel > options().Limit.Steps)
      reachLimit(Code::StepLimit);
  }

  //--- What the scheduler asks for (Machine.cpp).

  void setConcurrent(bool Is);
  /// Exchanges what the running thread has for what is in \p Other.
  void swapContext(ThreadContext &Other);
  /// Drops the running thread's frames and variables.
  void endThread();

  //--- Frames, registers and memory (Machine.cpp).

  /// It has no ops until \p F is first called.
  Routine &routineFor(const Function &F);
  /// Pushes a frame for \p F, to return after \p Call. Null at a limit.
  Frame *pushFrame(const Function &F, const Op *Call);
  void popFrame();
  Lanes read(const llvm::Use &Operand);
  Lanes read(const Value &Local);
  void write(const Value &Local, const Lanes &Result);

  /// Counts bytes against the memory limit. Returns whether the run goes on.
  bool charge(uint64_t Bytes);
  /// Returns null, and stops, at the memory limit.
  Scalar allocate(const Memory::Request &Req);
  Scalar pointerTo(const Object &Target) const;
  unsigned pointerWidth() const { return Layout.getPointerSizeInBits(); }

  //--- What a run leaves behind (Outcome.cpp).

  void print(Stream To, StringRef Bytes);
  size_t printedSoFar() const {
    return Result.Stdout.size() + Result.Stderr.size();
  }
  void exit(int Status, bool RunHandlers);
  /// The handler of SIGABRT runs first, and may jump out.
  void abort();
  void trap();
  void endBySignal(int Signal);
  /// Records what an entry function other than main returned.
  void setResult(Lanes Value, Type *Ty);
  Outcome takeOutcome();

private:
  void resetMemory(const Function &Entry, bool AnyIsLocked);
  void runToHost();
  void refuel();
  void lookForRepetition(uint64_t Effort, bool IsPastLimit);
  bool hasRunTooSlowly();
  void stopAtStepLimit();

  Lanes HostResult;
  /// The steps handed out as fuel so far.
  uint64_t StepsIssued = 0;
  uint64_t NextLookForRepetition = 0;
  unsigned HostCalls = 0;
  /// In any run.
  bool HadMistakes = false;
};

} // namespace irwhy::exec

#endif
