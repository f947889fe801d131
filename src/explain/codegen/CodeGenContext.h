// The state of one `codegen` command, and the functions that its files share.

#ifndef IRWHY_EXPLAIN_CODEGEN_CODEGENCONTEXT_H
#define IRWHY_EXPLAIN_CODEGEN_CODEGENCONTEXT_H

#include "codegen/LlcLog.h"
#include "codegen/MachineCode.h"
#include "explain/Explain.h"
#include "refine/ModuleComparison.h"
#include "verdict/Confirmation.h"

namespace irwhy {

struct CodeGenContext {
  const InputFile &Input;
  const ExplainOptions &Options;
  codegen::CodeGenerator &Generator;
  /// A run of the input, if one is known already.
  const exec::Outcome *Reference = nullptr;
  /// With the user's flags.
  std::shared_ptr<codegen::MachineCode> Code = nullptr;
  /// The same IR again, where functions are compared: that takes two modules.
  std::unique_ptr<LoadedModule> Copy = nullptr;

  const LoadedModule &source() const { return *Input.Loaded; }
  /// What an oracle takes for \p Compiled.
  Version versionOf(std::shared_ptr<codegen::MachineCode> Compiled) const;
};

/// A pass of llc, as something that Confirmation can experiment on.
class LlcPass : public Transformation {
public:
  LlcPass(const CodeGenContext &Context, Version Tgt)
      : Context(Context), Src(Version::given(Context.source())),
        Tgt(std::move(Tgt)) {}

  const Version &source() override { return Src; }
  const Version &target() override { return Tgt; }
  std::optional<Culprit> pass() override { return Pass; }
  std::vector<std::string> diff() override { return Diff; }
  std::optional<Finding> findUnmetPrecondition() override { return {}; }
  bool mayChangeInternals() override { return false; }
  bool isExact() override { return false; }

  bool hasAnnotation(const AnnotationFilter &Among) override;
  /// No pass of llc can be run alone, so it is always all of them.
  bool failsAgain(Scope, const AnnotationFilter &Withheld,
                  RefinementOracle &Oracle) override;
  Suspects findSuspects(const AnnotationFilter &Among,
                        RefinementOracle &) override;
  std::optional<StaleCause> findStaleCause(RefinementOracle &) override {
    return std::nullopt;
  }

  Culprit Pass;
  std::vector<std::string> Diff;

protected:
  const CodeGenContext &Context;

private:
  Version Src, Tgt;
};

// CodeGen.cpp

/// For comparing the functions of \p IR with \p Code.
refine::ComparisonOptions machineComparison(const Module &IR,
                                            const ExplainOptions &Options,
                                            refine::MachineTarget &Code);

// InlineAssembly.cpp

/// These are for what the interpreter could not run. Nothing unless the module
/// has inline assembly, and a more cautious build disagrees.
std::optional<Diagnosis> compareBuildsOfProgram(const CodeGenContext &Context);
std::optional<Diagnosis>
compareBuildsOfFunctions(const CodeGenContext &Context,
                         refine::ComparisonOptions Options);

// LlcFailure.cpp

/// How a run of llc ended, as for a pipeline of `opt`.
PipelineRun classifyRun(const ChildResult &Ran);

/// For a run that did not end well. An error means that llc refuses the input.
Expected<Diagnosis>
explainLlcFailure(const CodeGenContext &Context,
                  const std::shared_ptr<codegen::MachineCode> &Failed);

// Contrast.cpp

/// Other ways to compile the same IR that \p Oracle accepts.
struct Contrast {
  /// Flags to add, for the first of each kind that helps.
  std::vector<std::string> OtherSelector, OtherAllocator, OtherLevel;
  bool IsRightInLLVM22 = false;

  bool isEmpty() const {
    return OtherSelector.empty() && OtherAllocator.empty() &&
           OtherLevel.empty() && !IsRightInLLVM22;
  }
};

/// "SelectionDAG", "FastISel" or "GlobalISel".
StringRef selectorOf(const codegen::CodeGenerator &Generator);

Contrast findContrast(const CodeGenContext &Context, RefinementOracle &Oracle);

// Stage.cpp

/// The passes that llc runs with the user's flags. They point into \p Log.
std::vector<codegen::Dump> listPasses(const codegen::CodeGenerator &Generator,
                                      std::string &Log);

CodeGenFault::Stage stageOf(const Culprit &Pass,
                            const codegen::CodeGenerator &Generator);

struct FaultyStage {
  Culprit Pass;
  CodeGenFault::Stage In;
  std::vector<std::string> Diff = {};
};

/// For machine code that \p Oracle has rejected with \p AtEnd. \p Function is
/// the one that is wrong, if that is known.
FaultyStage findStage(const CodeGenContext &Context, RefinementOracle &Oracle,
                      const OracleResult &AtEnd, const Contrast &Others,
                      StringRef Function);

// WrongCode.cpp

/// Finds whose fault it is that \p Oracle rejects the machine code. \p Root is
/// null for a run of the program.
Diagnosis explainWrongCode(const CodeGenContext &Context,
                           RefinementOracle &Oracle, const OracleResult &AtEnd,
                           const Function *Root);

// LlcCommand.cpp

/// A command that has llc compile the input with \p Flags.
Reproducer reproduceWithLlc(const CodeGenContext &Context,
                            const codegen::LlcFlags &Flags,
                            CommandEffect Effect);

/// Commands that build and run a program. That is \p Test, which is then saved,
/// or with none, the input. Nothing if \p Test does not fail.
std::optional<Reproducer> reproduceWithProgram(const CodeGenContext &Context,
                                               StringRef Test);

} // namespace irwhy

#endif
