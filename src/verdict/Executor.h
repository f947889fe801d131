// Runs one version of a whole program on the user's input.

#ifndef IRWHY_VERDICT_EXECUTOR_H
#define IRWHY_VERDICT_EXECUTOR_H

#include "exec/Rules.h"
#include "exec/Run.h"
#include "finding/Diagnosis.h"
#include "llvm/ADT/StringSet.h"

namespace irwhy {

class Libraries;
class LoadedModule;
namespace codegen {
class MachineCode;
} // namespace codegen

/// What a run does at undefined behaviour.
enum class AtUndefined : uint8_t {
  Stop,
  /// It goes on as a machine would, and gives Outcome::Mistakes.
  List,
  /// It goes on in the same way, and checks as little as it can.
  Ignore,
};

struct RunRequest {
  /// No pass has touched it, so it is held to every rule.
  bool IsSource = false;
  /// Counts only if it is below the user's limit.
  uint64_t MaxSteps = UINT64_MAX;
  /// Which way of making the IR's nondeterministic choices.
  unsigned Variant = 0;
  /// As in exec::RunOptions.
  bool Record = false;
  /// No part of the program is compiled.
  bool IsInterpreted = false;
  AtUndefined OnMistake = AtUndefined::Stop;
  /// Even what the user turned off is checked.
  bool ChecksAll = false;
  /// If set, it gets the name of each function that is called.
  llvm::StringSet<> *Entered = nullptr;
  /// With AtUndefined::List, as for exec::listMistakes().
  function_ref<void(const exec::Outcome &)> OnFirstMistake = {};
  /// For a MachineExecutor: what was compiled from the IR, to run in its place.
  codegen::MachineCode *Code = nullptr;
};

class Executor {
public:
  virtual ~Executor() = default;

  virtual exec::Outcome run(const LoadedModule &IR, const RunRequest &How) = 0;
  /// Whether a run that ends has shown the program to be well defined, and can
  /// say which choices it made.
  virtual bool checksProgram() const = 0;
  virtual bool hasChecksOff() const { return false; }
  virtual unsigned countVariants() const { return 1; }
  /// Whether the program may call machine code, inside which nothing is
  /// checked.
  virtual bool hasNativeLibraries() const { return false; }
};

class InterpreterExecutor final : public Executor {
public:
  InterpreterExecutor(exec::RunOptions Options, CodeSet Unchecked,
                      exec::Rules Semantics,
                      const Libraries *LinkedWith = nullptr)
      : Options(std::move(Options)), Unchecked(Unchecked), Semantics(Semantics),
        LinkedWith(LinkedWith) {}

  exec::Outcome run(const LoadedModule &IR, const RunRequest &How) override;
  bool checksProgram() const override { return true; }
  bool hasChecksOff() const override { return !Unchecked.empty(); }
  unsigned countVariants() const override;
  bool hasNativeLibraries() const override { return bool(Options.Libraries); }

private:
  exec::RunOptions Options;
  CodeSet Unchecked;
  exec::Rules Semantics;
  const Libraries *LinkedWith;
};

/// Runs machine code, and leaves IR to \p Interpreter.
class MachineExecutor final : public Executor {
public:
  MachineExecutor(Executor &Interpreter, const exec::RunOptions &Options)
      : Interpreter(Interpreter), Options(Options) {}

  exec::Outcome run(const LoadedModule &IR, const RunRequest &How) override;
  bool checksProgram() const override { return Interpreter.checksProgram(); }
  bool hasChecksOff() const override { return Interpreter.hasChecksOff(); }
  unsigned countVariants() const override {
    return Interpreter.countVariants();
  }

private:
  Executor &Interpreter;
  const exec::RunOptions &Options;
};

/// An entry function that the optimizer may change at will cannot be compared.
std::optional<Finding> checkLastingEntry(const LoadedModule &IR,
                                         StringRef Name);

/// What one run of the source says about it.
Diagnosis diagnoseRun(const exec::Outcome &Run);

} // namespace irwhy

#endif
