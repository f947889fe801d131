// `irwhy-check` and `irwhy-flatten` as passes for opt. Under clang, the first
// also runs by itself, before any other pass, unless fields are to be counted.

#include "check/Check.h"
#include "fields/Counters.h"
#include "finding/UserTerms.h"
#include "ir/Flatten.h"
#include "support/Text.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/DiagnosticInfo.h"
#include "llvm/Passes/PassBuilder.h"
#include "llvm/Plugins/PassPlugin.h"

using namespace llvm;

namespace irwhy {
namespace {

cl::list<std::string> Unchecked("irwhy-no-check", cl::CommaSeparated,
                                cl::desc("Codes that irwhy-check leaves out"));
cl::list<std::string> Errors("irwhy-error", cl::CommaSeparated,
                             cl::desc("Codes whose warnings are errors"));

cl::opt<fields::Basis>
    Counted("irwhy-count-fields",
            cl::desc("Count the accesses to struct members"),
            cl::values(clEnumValN(fields::Basis::Source, "source",
                                  "as the source wrote them"),
                       clEnumValN(fields::Basis::Optimized, "optimized",
                                  "that are left after optimization")));

CodeSet codesOf(const cl::list<std::string> &Names, LLVMContext &Context) {
  CodeSet Codes;
  for (const std::string &Name : Names) {
    if (std::optional<Code> Named = codeNamed(Name))
      Codes.insert(*Named);
    else if (&Names == &Errors && Name == "all")
      Codes.insertAll();
    else
      Context.emitError("-" + Names.ArgStr + ": irwhy has no code `" + Name +
                        "`");
  }
  return Codes;
}

std::string wordsFor(Finding Problem) {
  putInUserTerms(Problem);
  std::string Text = printable(Problem.Message) +
                     " [irwhy:" + nameOf(Problem.Kind).str() + "]";
  Text += "\n  at: " + printable(StringRef(Problem.Where->Text).trim());
  for (const Note &Each : Problem.Notes)
    Text += "\n  note: " +
            printable(Each.Message + (Each.Shown == Note::Style::Label
                                          ? ", " + Each.Where->inWords()
                                          : ""));
  return Text + "\n  help: " + printable(Problem.Help);
}

struct CheckPass : PassInfoMixin<CheckPass> {
  static bool isRequired() { return true; }

  static PreservedAnalyses run(Module &M, ModuleAnalysisManager &) {
    LLVMContext &Context = M.getContext();
    LoadedModule IR(M);
    for (const auto &[Problem, At] :
         runChecks(IR, {codesOf(Unchecked, Context), codesOf(Errors, Context)}))
      // This is the kind that clang shows at its place in the source.
      Context.diagnose(DiagnosticInfoUnsupported(
          *At->getFunction(), wordsFor(Problem), At->getDebugLoc(),
          Problem.Level == Severity::Error ? DS_Error : DS_Warning));
    return PreservedAnalyses::all();
  }
};

struct FlattenPass : PassInfoMixin<FlattenPass> {
  static bool isRequired() { return true; }

  static PreservedAnalyses run(Module &M, ModuleAnalysisManager &) {
    return flatten(M) ? PreservedAnalyses::none() : PreservedAnalyses::all();
  }
};

struct CountFieldsPass : PassInfoMixin<CountFieldsPass> {
  explicit CountFieldsPass(bool IsLast) : IsLast(IsLast) {}
  static bool isRequired() { return true; }

  PreservedAnalyses run(Module &M, ModuleAnalysisManager &) const {
    if (IsLast || Counted == fields::Basis::Source)
      fields::addCounters(M, Counted);
    if (IsLast)
      fields::lowerCounters(M);
    return PreservedAnalyses::none();
  }

  bool IsLast;
};

void registerCounting(PassBuilder &Builder) {
  Builder.registerPipelineStartEPCallback(
      [](ModulePassManager &Passes, OptimizationLevel) {
        Passes.addPass(CountFieldsPass(/*IsLast=*/false));
      });
  Builder.registerOptimizerLastEPCallback(
      [](ModulePassManager &Passes, OptimizationLevel, ThinOrFullLTOPhase) {
        Passes.addPass(CountFieldsPass(/*IsLast=*/true));
      });
}

void registerPasses(PassBuilder &Builder) {
  if (PassInstrumentationCallbacks *Names =
          Builder.getPassInstrumentationCallbacks()) {
    Names->addClassToPassName(CheckPass::name(), "irwhy-check");
    Names->addClassToPassName(FlattenPass::name(), "irwhy-flatten");
  }
  Builder.registerPipelineParsingCallback(
      [](StringRef Name, ModulePassManager &Passes,
         ArrayRef<PassBuilder::PipelineElement>) {
        if (Name == "irwhy-check")
          Passes.addPass(CheckPass());
        else if (Name == "irwhy-flatten")
          Passes.addPass(FlattenPass());
        return Name == "irwhy-check" || Name == "irwhy-flatten";
      });
  if (Counted.getNumOccurrences())
    registerCounting(Builder);
  // Under opt, which alone has this option, a pipeline names its own passes.
  else if (!cl::getRegisteredOptions().contains("passes"))
    Builder.registerPipelineStartEPCallback(
        [](ModulePassManager &Passes, OptimizationLevel) {
          Passes.addPass(CheckPass());
        });
}

} // namespace
} // namespace irwhy

extern "C" LLVM_ATTRIBUTE_VISIBILITY_DEFAULT PassPluginLibraryInfo
llvmGetPassPluginInfo() {
  return {LLVM_PLUGIN_API_VERSION, "irwhy", IRWHY_VERSION,
          irwhy::registerPasses};
}
