#ifndef IRWHY_EXPLAIN_EXPLAIN_H
#define IRWHY_EXPLAIN_EXPLAIN_H

#include "codegen/Llc.h"
#include "exec/Rules.h"
#include "exec/Run.h"
#include "finding/Settled.h"
#include "ir/Load.h"
#include "pipeline/Pipeline.h"

namespace irwhy {

struct CodeGenOptions {
  codegen::Llc Program;
  codegen::LlcFlags Flags;
  /// With few inputs, and no machine verifier.
  bool IsQuick = false;
};

struct ExplainOptions {
  exec::RunOptions Run;
  /// Some of optionalChecks().
  CodeSet Unchecked;
  /// `run` lists every mistake, as `explain` always does.
  bool KeepsGoing = false;
  exec::Rules Semantics;
  /// Those of the input, which each version of it needs.
  const Libraries *LinkedWith = nullptr;
  PassLimits Passes;
  /// Those to compare, though there may be a program to run. `*` is all.
  std::vector<std::string> Functions;
  /// How many are generated for each function. Zero to go by the module's size.
  uint64_t Inputs = 0;
  /// Multiplies what the solver may spend. Zero turns it off.
  uint16_t SolverEffort = 1;
  /// The functions are not compared, so `ok` is about the program's run alone.
  bool ChecksOnlyRun = false;
  /// A mistake in the input is no verdict, since a test may have it on purpose.
  bool AsksOnlyAboutPasses = false;
  /// So many miscompiled functions are explained, before the rest are left.
  unsigned MaxFaults = 1;
  /// Every pass execution is checked, and not only the end.
  bool ChecksEach = false;
  /// Whether to go on into the code generator. By default, at -O1 and up.
  std::optional<bool> ChecksCodeGen;
  /// If set, no pass is run, and the input goes straight to this llc.
  std::optional<CodeGenOptions> OnlyCodeGen;
  /// Where a counterexample is written as a program, if anywhere.
  std::string TestFile;
  /// A shell command that exits 0 on IR that works, if the user has one.
  std::string Test;
  double TestSeconds = 600;
  /// Where the IR for a reproducing command goes. Empty for nowhere.
  std::string SaveDirectory = "irwhy-out";
  /// Whether such a command is looked for, where no verdict rests on it.
  bool TriesCommands = true;
  /// Whether what `check` only warns of is among the findings.
  bool ShowsWarnings = true;
  /// Gets each result as soon as it is sure. Copies of the options share it.
  std::shared_ptr<Settled> SoFar = std::make_shared<Settled>();
};

/// The verdict on a file that fails the verifier.
Diagnosis diagnoseInvalid(const InputFile &Invalid);

/// Says whether \p Input, which has passed the verifier, is at fault when run.
Diagnosis runInput(const InputFile &Input, const ExplainOptions &Options);

/// Says whose fault it is if the pipeline in \p Flags breaks \p Input. An error
/// means that the pipeline cannot be built.
Expected<Diagnosis> explain(const InputFile &Input, const OptFlags &Flags,
                            const ExplainOptions &Options);

/// Runs opt itself with OptFlags::Printing, and gives what that prints. Nothing
/// if there are no such flags. An error means that it does not take them.
Expected<std::optional<std::string>> collectOptOutput(const InputFile &Input,
                                                      const OptFlags &Flags,
                                                      PassLimits Limits);

/// What is known of how a target was made from its source.
struct PairOrigin {
  /// How many pairs, this one too, share the effort of one.
  size_t Peers = 1;
  /// Whether it was by passes that see one function at a time.
  bool IsFunctionPass = false;
};

/// Says whether each function of \p Tgt keeps the meaning that it has in
/// \p Src, which must be valid. If they are one file, whether each @tgtNAME
/// keeps that of its @srcNAME. An error means that they cannot be compared.
Expected<Diagnosis> compareInputs(const InputFile &Src, const InputFile &Tgt,
                                  const ExplainOptions &Options,
                                  const PairOrigin &Origin = {});

/// The same for each change that \p Text shows. See ir/Dump.h.
Expected<Diagnosis> compareDump(StringRef Text, StringRef Name, Parser Parse,
                                const ExplainOptions &Options);

} // namespace irwhy

#endif
