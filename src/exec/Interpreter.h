// The checking interpreter.
//
// It runs a verified module, detects undefined behaviour, and cannot
// touch the host. docs/architecture.md says how its parts fit together.

#ifndef IRWHY_EXEC_INTERPRETER_H
#define IRWHY_EXEC_INTERPRETER_H

#include "exec/Rules.h"
#include "exec/Run.h"
#include "exec/memory/Memory.h"

namespace irwhy {
class Libraries;
class LoadedModule;
} // namespace irwhy

namespace irwhy::exec {

class Machine;
class SymbolPlan;

/// How far code is sped up. The tests compare these.
enum class Tier : uint8_t {
  /// Every instruction takes the plain path.
  Plain,
  Handlers,
  /// Functions that run for long are compiled. See jit/JIT.h.
  CompileHot,
  CompileAll,
};

/// What is built into the lowered code, and so holds for every run.
struct InterpreterOptions {
  Placement Addresses = Placement::Skewed;
  Tier Speed = Tier::CompileHot;
  Observer *Observing = nullptr;
  /// Some of optionalChecks(). The run goes on past these as a machine would.
  CodeSet Unchecked = {};
  /// Passes speculate loads. So in their output, a load that violates `noalias`
  /// yields poison, and is not undefined behaviour in itself. Nor is the TBAA
  /// tag of a vector load checked, as it may be several loads combined.
  bool IsOptimized = false;
  /// The LLVM release whose semantics apply.
  Rules Semantics = {};
  /// Not null if single functions are run, and not a program. Each run then has
  /// a Harness.
  const SymbolPlan *Alone = nullptr;
  const Libraries *LinkedWith = nullptr;
};

/// For a module that no pass has touched here, though one may have before.
InterpreterOptions forInput(const LoadedModule &IR, CodeSet Unchecked,
                            Rules Semantics,
                            const Libraries *LinkedWith = nullptr);
/// For what passes have made.
InterpreterOptions forOutput(CodeSet Unchecked, Rules Semantics,
                             const Libraries *LinkedWith = nullptr);

class Interpreter {
public:
  explicit Interpreter(const LoadedModule &Program,
                       const InterpreterOptions &Options = {});
  ~Interpreter();

  /// Runs the constructors, the entry function and the destructors. Each run
  /// starts from fresh memory and keeps the lowered code.
  Outcome run(const RunOptions &Options);

  /// Runs \p F alone, from fresh memory.
  Outcome call(const Function &F, ArrayRef<Lanes> Arguments,
               const RunOptions &Options);

  /// Whether any run so far has called \p F.
  bool hasEntered(const Function &F);

  /// For an observer to read values from.
  Machine &machine() { return *M; }

private:
  std::unique_ptr<Machine> M;
};

/// Calls the exit handlers and the destructors, if the program has not ended in
/// a way that skips them.
void finishProgram(Machine &M);

/// Says why \p Name cannot be where a run starts, if it cannot.
std::optional<Finding> checkEntry(const LoadedModule &Program, StringRef Name);

} // namespace irwhy::exec

#endif
