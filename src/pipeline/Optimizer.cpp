#include "pipeline/Optimizer.h"
#include "llvm/Analysis/AliasAnalysis.h"
#include "llvm/Analysis/RuntimeLibcallInfo.h"
#include "llvm/Analysis/TargetLibraryInfo.h"
#include "llvm/CodeGen/CommandFlags.h"
#include "llvm/IR/DebugInfo.h"
#include "llvm/Passes/PassBuilder.h"
#include "llvm/Passes/StandardInstrumentations.h"
#include "llvm/Support/TargetSelect.h"
#include "llvm/Target/TargetMachine.h"

using namespace llvm;

namespace irwhy {
namespace {

/// Calls \p Visit with each extension point's name, and the way to register
/// there.
void forEachExtensionPoint(auto Visit) {
  using PB = PassBuilder;
  Visit("peephole", &PB::registerPeepholeEPCallback);
  Visit("late-loop-optimizations",
        &PB::registerLateLoopOptimizationsEPCallback);
  Visit("loop-optimizer-end", &PB::registerLoopOptimizerEndEPCallback);
  Visit("scalar-optimizer-late", &PB::registerScalarOptimizerLateEPCallback);
  Visit("cgscc-optimizer-late", &PB::registerCGSCCOptimizerLateEPCallback);
  Visit("vectorizer-start", &PB::registerVectorizerStartEPCallback);
  Visit("vectorizer-end", &PB::registerVectorizerEndEPCallback);
  Visit("pipeline-start", &PB::registerPipelineStartEPCallback);
  Visit("pipeline-early-simplification",
        &PB::registerPipelineEarlySimplificationEPCallback);
  Visit("optimizer-early", &PB::registerOptimizerEarlyEPCallback);
  Visit("optimizer-last", &PB::registerOptimizerLastEPCallback);
  Visit("full-link-time-optimization-early",
        &PB::registerFullLinkTimeOptimizationEarlyEPCallback);
  Visit("full-link-time-optimization-last",
        &PB::registerFullLinkTimeOptimizationLastEPCallback);
}

class LinkedOptimizer final : public Optimizer {
public:
  LinkedOptimizer(Module &M, const OptFlags &Flags)
      : M(M), Flags(Flags), Standard(M.getContext(), /*DebugLogging=*/false) {}

  Error build(StringRef Text);

  PassInstrumentationCallbacks &callbacks() override { return Callbacks; }
  void run() override;
  void refreshAnalyses(Function &F, ArrayRef<StringRef> Cached,
                       ArrayRef<std::string> Only) override;
  std::string print(function_ref<StringRef(StringRef)> NameOf) override;
  bool holdsClass(StringRef Text, StringRef Class, bool IfHidden) override;

private:
  Error createTarget();
  Error registerAnalyses();
  void registerExtensions();

  Module &M;
  const OptFlags &Flags;
  std::unique_ptr<TargetMachine> Target;
  std::optional<TargetLibraryInfoImpl> Library;
  LoopAnalysisManager Loops;
  FunctionAnalysisManager Functions;
  CGSCCAnalysisManager Components;
  ModuleAnalysisManager Modules;
  PassInstrumentationCallbacks Callbacks;
  StandardInstrumentations Standard;
  std::optional<PassBuilder> Builder;
  ModulePassManager Passes;
  std::string ExtensionFailure;
};

Error LinkedOptimizer::createTarget() {
  const Triple &TargetTriple = M.getTargetTriple();
  if (!TargetTriple.getArch()) {
    if (TargetTriple.getArchName().empty() ||
        TargetTriple.getArchName() == "unknown")
      return Error::success();
    return createStringError("unknown architecture `" +
                             TargetTriple.getArchName() + "`");
  }
  InitializeAllTargets();
  InitializeAllTargetMCs();
  InitializeAllAsmParsers();
  // Like opt, go on with no target where this LLVM was built without it.
  consumeError(
      codegen::createTargetMachineForTriple(
          TargetTriple.str(), CodeGenOptLevel(std::min(Flags.CodeGenLevel, 3U)))
          .moveInto(Target));
  return Error::success();
}

Error LinkedOptimizer::registerAnalyses() {
  const Triple &TargetTriple = M.getTargetTriple();
  TargetOptions Options =
      Target ? Target->Options
             : codegen::InitTargetOptionsFromCodeGenFlags(TargetTriple);
  Library.emplace(TargetTriple, Options.VecLib);
  if (Flags.DisableAllBuiltins)
    Library->disableAllFunctions();
  for (const std::string &Name : Flags.DisabledBuiltins) {
    LibFunc Builtin = NotLibFunc;
    if (!Library->getLibFunc(Name, Builtin))
      return createStringError("there is no builtin `" + Name + "` to disable");
    Library->setUnavailable(Builtin);
  }
  AAManager Aliases;
  if (Error Failure = Builder->parseAAPipeline(Aliases, Flags.AliasAnalyses))
    return Failure;

  // The first registration of an analysis is the one that counts.
  Functions.registerPass([&] { return std::move(Aliases); });
  Functions.registerPass([&] { return TargetLibraryAnalysis(*Library); });
  Modules.registerPass([&] {
    return RuntimeLibraryAnalysis(TargetTriple, Options.ExceptionModel,
                                  Options.FloatABIType, Options.EABIVersion,
                                  Options.MCOptions.ABIName, Options.VecLib);
  });
  Builder->registerModuleAnalyses(Modules);
  Builder->registerCGSCCAnalyses(Components);
  Builder->registerFunctionAnalyses(Functions);
  Builder->registerLoopAnalyses(Loops);
  Builder->crossRegisterProxies(Loops, Functions, Components, Modules);
  return Error::success();
}

void LinkedOptimizer::registerExtensions() {
  forEachExtensionPoint([&](StringRef Name, auto Register) {
    std::string Text = Flags.ExtensionPoints.lookup(Name);
    if (!Text.empty())
      (*Builder.*Register)([this, Text](auto &Manager, auto...) {
        if (Error Failure = Builder->parsePassPipeline(Manager, Text))
          ExtensionFailure = toString(std::move(Failure));
      });
  });
  for (const PassPlugin &Plugin : Flags.Plugins)
    Plugin.registerPassBuilderCallbacks(*Builder);
}

Error LinkedOptimizer::build(StringRef Text) {
  if (Error Failure = createTarget())
    return Failure;
  Standard.registerCallbacks(Callbacks, &Modules);
  PipelineTuningOptions Tuning;
  Tuning.LoopUnrolling = !Flags.DisableLoopUnrolling;
  Tuning.LoopFusion = Flags.EnableLoopFusion;
  Builder.emplace(Target.get(), Tuning, std::nullopt, &Callbacks);
  registerExtensions();
  if (Error Failure = registerAnalyses())
    return Failure;
  if (!Text.empty())
    if (Error Failure = Builder->parsePassPipeline(Passes, Text))
      return Failure;
  return ExtensionFailure.empty() ? Error::success()
                                  : createStringError(ExtensionFailure);
}

void LinkedOptimizer::run() {
  if (Flags.StripDebugInfo)
    StripDebugInfo(M);
  bool HasArch = M.getTargetTriple().getArch();
  codegen::setFunctionAttributes(HasArch ? codegen::getCPUStr() : "",
                                 HasArch ? codegen::getFeaturesStr() : "", M);
  Passes.run(M, Modules);
}

void LinkedOptimizer::refreshAnalyses(Function &F, ArrayRef<StringRef> Cached,
                                      ArrayRef<std::string> Only) {
  // Only through its name can one get at an analysis whose type is not known. A
  // plugin's may have none.
  auto Run = [&](StringRef Verb, StringRef Class) {
    FunctionPassManager One;
    if (!errorToBool(Builder->parsePassPipeline(
            One, (Verb + "<" + Callbacks.getPassNameForClassName(Class) + ">")
                     .str())))
      One.run(F, Functions);
  };
  if (Only.empty())
    Functions.invalidate(F, PreservedAnalyses::none());
  for (StringRef Class : Only)
    Run("invalidate", Class);
  for (StringRef Class : Cached)
    Run("require", Class);
}

std::string LinkedOptimizer::print(function_ref<StringRef(StringRef)> NameOf) {
  std::string Text;
  raw_string_ostream OS(Text);
  Passes.printPipeline(OS, NameOf);
  return Text;
}

bool LinkedOptimizer::holdsClass(StringRef Text, StringRef Class,
                                 bool IfHidden) {
  ModulePassManager Scratch;
  if (errorToBool(Builder->parsePassPipeline(Scratch, Text)))
    return false;
  SmallVector<StringRef> Classes;
  Scratch.printPipeline(
      nulls(), [&](StringRef Each) { return Classes.emplace_back(Each); });
  return Classes.empty() ? IfHidden : is_contained(Classes, Class);
}

} // namespace

Expected<std::unique_ptr<Optimizer>>
Optimizer::create(Module &M, const OptFlags &Flags, StringRef Passes) {
  auto Result = std::make_unique<LinkedOptimizer>(M, Flags);
  if (Error Failure = Result->build(Passes))
    return badUsage(toString(std::move(Failure)));
  return Result;
}

SmallVector<StringRef> extensionPointNames() {
  SmallVector<StringRef> Names;
  forEachExtensionPoint([&](StringRef Name, auto) { Names.push_back(Name); });
  return Names;
}

std::string passNameOf(StringRef Class) {
  static PassInstrumentationCallbacks Names;
  static const PassBuilder Registrar(nullptr, {}, std::nullopt, &Names);
  StringRef Name = Names.getPassNameForClassName(Class);
  return (Name.empty() ? Names.getPassNameForClassName((Class + "Pass").str())
                       : Name)
      .str();
}

bool isPassName(StringRef Name) {
  ModulePassManager Scratch;
  return !errorToBool(PassBuilder().parsePassPipeline(Scratch, Name));
}

} // namespace irwhy
