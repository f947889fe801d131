// The state of one run, which the handlers, the semantics and libc all share.
//
// Failure is sticky, like a stream's. The first fault stops the machine and
// later ones are ignored, so code may carry on with dummy values to the end of
// its instruction, and need test stopped() only where it loops.

#ifndef IRWHY_EXEC_MACHINE_H
#define IRWHY_EXEC_MACHINE_H

#include "exec/Globals.h"
#include "exec/HarnessCallbacks.h"
#include "exec/Interpreter.h"
#include "exec/Linker.h"
#include "exec/Origin.h"
#include "exec/libc/Library.h"
#include "exec/libc/State.h"
#include "exec/lower/Code.h"
#include "exec/monitor/AttributeMonitor.h"
#include "exec/monitor/TypeTags.h"
#include "exec/semantics/FloatHints.h"
#include "ir/LoadedModule.h"
#include "llvm/Support/Allocator.h"

namespace irwhy::exec {

class Machine {
public:
  Machine(const LoadedModule &Program, const InterpreterOptions &Built);

  TypeTags Tags;
  Memory Objects;
  /// Where to go on from, whenever no handler is running.
  const Op *PC = nullptr;
  Frame *Top = nullptr;
  int64_t Fuel = 0;
  /// How many more frames the stack may hold.
  uint64_t DepthLeft = 0;
  bool Recording = false;
  AttributeMonitor Monitor;

  const LoadedModule &Program;
  const DataLayout &Layout;
  const InterpreterOptions Built;
  const Linker Linked;
  Shapes Types;
  ValueAttributeCache ValueAttrs;
  const FloatHints Hints{Program.module(), Built.Follows};
  Globals Symbols;
  libc::State Libc;
  /// Null unless a function runs alone.
  HarnessCallbacks *Harness = nullptr;
  /// The instruction being executed, or the global being initialized.
  const Value *Current = nullptr;

  //--- Running (Machine.cpp).

  /// \p NewOptions must outlive the run.
  void reset(const RunOptions &NewOptions, const Function &Entry);
  const RunOptions &options() const { return *Options; }
  bool checks(Code Kind) const { return !Built.Unchecked.contains(Kind); }
  Routine &routineFor(const Function &F);
  /// Runs \p F to its return. Does nothing once the machine has stopped.
  Lanes callFromHost(const Function &F, ArrayRef<Lanes> Arguments);

  /// The plain path: executes the instruction that the op at PC came from.
  void executePlainly();
  Lanes read(const llvm::Use &Operand);
  Lanes read(const Value &Local);
  void write(const Value &Local, const Lanes &Result);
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
    if (Fuel < 0 && StepsIssued - Fuel > Options->Limit.Steps)
      reachLimit(Code::StepLimit);
  }

  /// Pushes a frame for \p F, to return after \p Call. Null at a limit.
  Frame *pushFrame(const Function &F, const Op *Call);
  void popFrame() {
    Frame *Done = std::exchange(Top, Top->Caller);
    Done->Caller = std::exchange(Done->Code->SpareFrames, Done);
    ++DepthLeft;
  }
  /// Ends a call that callFromHost() made.
  void returnToHost(Lanes Value);

  /// Counts bytes against the memory limit. Returns whether the run goes on.
  bool charge(uint64_t Bytes);
  /// Returns null, and stops, at the memory limit.
  Scalar allocate(const Memory::Request &Req);
  Scalar pointerTo(const Object &Target) const;
  unsigned pointerWidth() const { return Layout.getPointerSizeInBits(); }

  //--- Values that are not plain (Marks.cpp).

  /// Zero unless recording. The origin is the current instruction's.
  OriginId record(Origin MadeBy);
  const Origin *findOrigin(OriginId Id) const { return Origins.find(Id); }
  const Origin *originOf(const Scalar &Value) const {
    return findOrigin(Value.Origin);
  }
  /// Makes it undef instead where the release that is followed did.
  void makePoison(Scalar &Value, const Origin &MadeBy);
  void makeUndef(Scalar &Value, Origin MadeBy);
  /// \p What completes "the IR leaves open ...".
  void makeNondet(Scalar &Value, std::string_view What,
                  MarkSet How = mark::Nondet);
  /// \p Bits, with the marks of \p Operands: poison if one is poison, and if
  /// one is undef, approximately undef in every bit.
  Scalar derive(APInt Bits, ArrayRef<const Scalar *> Operands) const;
  /// One value that \p Value can take at this use.
  APInt concrete(const Scalar &Value);
  Scalar freeze(const Scalar &Value);
  /// Has \p Free bits of \p Value picked, which the IR leaves open as \p What.
  void choose(Scalar &Value, const APInt &Free, std::string_view What);
  /// Notes that another choice might have made the current value poison.
  void noteRiskOfPoison() { Result.ChoiceMayPoison = true; }
  /// Notes that \p Approximate, which is partly undef, is compared to \p Bound.
  void hintAtUndef(const APInt &Approximate, const APInt &Bound);

  /// For a use that is undefined behaviour unless \p Value is well defined.
  /// \p Use is such as "the condition of the branch".
  void requireDefined(const Scalar &Value, const Twine &Use) {
    if (Value.has(mark::IllDefined))
      reportIllDefined(Value, Use);
  }
  /// For a use whose value changes what the program does.
  void dependOn(const Scalar &Value, const Twine &Use) {
    if (Value.Marks)
      noteDecision(Value, Use);
  }
  void settle(const Scalar &Value, const Twine &Use) {
    requireDefined(Value, Use);
    dependOn(Value, Use);
  }

  //--- Stopping (Stop.cpp).

  bool stopped() const { return Stopped; }
  /// Reports undefined behaviour that a real machine would run past.
  /// \p Describe is called only while recording.
  void undefined(Code Kind, function_ref<void(Finding &)> Describe,
                 uint64_t Address = 0);
  /// Reports undefined behaviour after which there is no way on.
  void fatal(Code Kind, function_ref<void(Finding &)> Describe);
  void giveUp(Code Kind, const Twine &Message, const Twine &Help = "");
  /// \p Otherwise goes before the advice to use `--test`.
  void unsupported(const Twine &What, StringRef Otherwise = "");
  /// Lets \p Describe add to the finding for undefined behaviour, if there is
  /// one.
  void amend(function_ref<void(Finding &)> Describe);
  void reachLimit(Code Kind);
  void exit(int Status, bool RunHandlers);
  void abort();
  void stop(Outcome::Ending How);
  /// Returns whether exit handlers are due, and if so lets the machine go on.
  bool resumeAfterExit();

  void print(Stream To, StringRef Bytes);
  size_t printedSoFar() const {
    return Result.Stdout.size() + Result.Stderr.size();
  }
  void setResult(Lanes Value, Type *Ty);
  Outcome takeOutcome();

private:
  void resetMemory(const Function &Entry);
  void runToHost();
  void refuel();
  void lookForRepetition(uint64_t Effort, bool IsPastLimit);
  void stopAtStepLimit();
  void reportIllDefined(const Scalar &Value, const Twine &Use);
  void noteDecision(const Scalar &Value, const Twine &Use);
  void noteCallStack(Finding &Problem) const;
  void moveOutOfRuntime(Finding &Problem) const;

  const RunOptions *Options = nullptr;
  Outcome Result;
  Choices ForFreeze, ForUndef;
  OriginTable Origins;
  Lanes HostResult;
  /// The steps handed out as fuel so far.
  uint64_t StepsIssued = 0;
  uint64_t NextLookForRepetition = 0;
  unsigned HostCalls = 0;
  bool Stopped = false;
  bool ExitHandlersDue = false;

  llvm::DenseMap<const Function *, std::unique_ptr<Routine>> Routines;
  llvm::BumpPtrAllocator FrameArena;
};

} // namespace irwhy::exec

#endif
