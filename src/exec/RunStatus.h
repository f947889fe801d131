// Where a run is, whether it has stopped, and why. This is the part of the
// Machine that turns undefined behaviour, a limit or an unsupported feature
// into a Finding.
//
// Failure is sticky, like a stream's. The first fault stops the run and later
// ones are ignored, so code may carry on with dummy values to the end of its
// instruction, and need test stopped() only where it loops.

#ifndef IRWHY_EXEC_RUNSTATUS_H
#define IRWHY_EXEC_RUNSTATUS_H

#include "exec/Frame.h"
#include "exec/Interpreter.h"
#include "exec/MistakeLog.h"
#include "ir/LoadedModule.h"

namespace irwhy::exec {

class RunStatus {
public:
  /// The innermost frame, or null outside any function.
  Frame *Top = nullptr;
  /// Whether this run tracks origins and words its finding. See examine().
  bool Recording = false;
  /// The instruction being executed, or the global being initialized.
  const Value *Current = nullptr;
  /// Null when a whole program runs, and not one function in a harness.
  HarnessCallbacks *Harness = nullptr;

  const LoadedModule &Program;
  /// The options that hold for every run. options() has those of this one.
  const InterpreterOptions Built;

  const RunOptions &options() const { return *Options; }
  bool checks(Code Kind) const { return !Built.Unchecked.contains(Kind); }
  /// Whether \p Code, an instruction or a function, may be the work of passes.
  bool mayBeOptimized(const Value &Code) const;
  bool stopped() const { return Stopped; }

  /// Reports undefined behaviour that a real machine would run past, so the
  /// caller must be ready to go on as a machine would. \p Cause is at the
  /// current instruction unless it says otherwise. If it is a false annotation,
  /// its Reason is the spelling, and its Subject is what has it. \p Describe is
  /// called only while recording. \p Address is the byte for a replay to watch.
  void undefined(Origin Cause, function_ref<void(Finding &)> Describe,
                 uint64_t Address = 0);
  /// Reports undefined behaviour that no run can continue from.
  void fatal(Origin Cause, function_ref<void(Finding &)> Describe,
             uint64_t Address = 0);
  /// Whether \p Cause is a mistake that an earlier run has found, and that this
  /// one only counts.
  bool countIfKnown(Origin Cause) {
    return Options->Log && Options->Log->goesPast(placed(Cause));
  }
  /// Lets \p Describe add to the finding that the last call of undefined()
  /// made, if it made one.
  void amend(function_ref<void(Finding &)> Describe);

  /// Stops the run for a reason that is not the program's fault.
  void giveUp(Code Kind, const Twine &Message, const Twine &Help = "");
  /// \p What completes "the interpreter does not support ...". \p Otherwise
  /// goes before the advice to use `--test`.
  void unsupported(const Twine &What, StringRef Otherwise = "");
  /// Adds a remark to the finding that has just stopped the run.
  void addNote(const Twine &Message);
  void reachLimit(Code Kind);

  void stop(Outcome::Ending How);
  bool areExitHandlersDue() const { return ExitHandlersDue; }
  /// Returns whether the run can go on, as it can after exit() in order to call
  /// the exit handlers.
  bool resumeAfterExit();
  /// For an exception or a longjmp that leaves a callback of a model. The run
  /// counts as stopped, so the model returns as it would after a fault.
  void interruptModel(Exit How);
  /// Lets the run go on if that is why it has stopped, and says what left.
  std::optional<Exit> resumeAfterModel();

protected:
  RunStatus(const LoadedModule &Program, const InterpreterOptions &Built)
      : Program(Program), Built(Built) {}
  void resetStatus(const RunOptions &NewOptions);

  Outcome Result;
  bool Stopped = false;
  bool ExitHandlersDue = false;
  /// What the last call of undefined() added to the log, if anything.
  MistakeLog::Entry *JustLogged = nullptr;

private:
  Origin placed(Origin Cause) const {
    Cause.At = Cause.At ? Cause.At : Current;
    return Cause;
  }
  Finding describe(const Origin &Cause,
                   function_ref<void(Finding &)> Describe) const;
  void noteCallStack(Finding &Problem) const;
  void moveOutOfRuntime(Finding &Problem) const;

  const RunOptions *Options = nullptr;
  std::optional<Exit> Interruption;
};

} // namespace irwhy::exec

#endif
