// Passes with faults that irwhy must name. Each is `planted-NAME` in a pipeline,
// and `-plant=NAME` hides it in the middle of the default ones.
//
// Like most plugins, this one does not tell LLVM its passes' names.

#include "llvm/Analysis/ScalarEvolution.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/Passes/PassBuilder.h"
#include "llvm/Plugins/PassPlugin.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Transforms/Scalar/DCE.h"
#include "llvm/Transforms/Utils/Local.h"
#include <ctime>

using namespace llvm;

namespace {

cl::opt<std::string> Plant("plant");

/// Calls Self::spoil, which returns whether it changed anything, on each instruction.
template <typename Self> struct Planted : PassInfoMixin<Self> {
  PreservedAnalyses run(Function &F, FunctionAnalysisManager &) {
    bool Changed = false;
    for (Instruction &I : make_early_inc_range(instructions(F)))
      Changed |= Self::spoil(I);
    return Changed ? PreservedAnalyses::none() : PreservedAnalyses::all();
  }

private:
  Planted() = default;
  friend Self;
};

bool isXor(const Instruction &I) { return I.getOpcode() == Instruction::Xor; }

struct PlantedWrongFlag : Planted<PlantedWrongFlag> {
  static bool spoil(Instruction &I) {
    if (I.getOpcode() != Instruction::LShr)
      return false;
    I.setIsExact(true);
    return true;
  }
};

struct PlantedLostHandler : PassInfoMixin<PlantedLostHandler> {
  static PreservedAnalyses run(Function &F, FunctionAnalysisManager &) {
    for (BasicBlock &Block : F)
      if (auto *Invoke = dyn_cast<InvokeInst>(Block.getTerminator()))
        changeToCall(Invoke);
    return PreservedAnalyses::none();
  }
};

struct PlantedWrongFold : Planted<PlantedWrongFold> {
  static bool spoil(Instruction &I) {
    if (!isXor(I))
      return false;
    I.replaceAllUsesWith(BinaryOperator::CreateOr(
        I.getOperand(0), I.getOperand(1), "", I.getIterator()));
    I.eraseFromParent();
    return true;
  }
};

/// It folds only what its front end has marked, and so may well be right.
struct PlantedInformedFold : Planted<PlantedInformedFold> {
  static bool spoil(Instruction &I) {
    return I.hasMetadata("disjoint.bits") && PlantedWrongFold::spoil(I);
  }
};

/// Like LLVM's own folds, it goes by the name of the callee.
struct PlantedWrongStrlen : Planted<PlantedWrongStrlen> {
  static bool spoil(Instruction &I) {
    auto *Call = dyn_cast<CallInst>(&I);
    if (!Call || Call->getCalledOperand()->getName() != "strlen" ||
        I.getFunction()->hasFnAttribute("no-builtin-strlen"))
      return false;
    I.replaceAllUsesWith(ConstantInt::get(I.getType(), 7));
    return true;
  }
};

/// Its name cannot be guessed from its class, and -opt-bisect-limit misses it.
struct Indispensable : Planted<Indispensable> {
  static bool isRequired() { return true; }
  static bool spoil(Instruction &I) { return PlantedWrongFold::spoil(I); }
};

/// Goes wrong only after another pass has computed an analysis.
struct PlantedStaleFold : PassInfoMixin<PlantedStaleFold> {
  static PreservedAnalyses run(Function &F, FunctionAnalysisManager &Analyses) {
    if (!Analyses.getCachedResult<DominatorTreeAnalysis>(F))
      return PreservedAnalyses::all();
    return PlantedWrongFold().run(F, Analyses);
  }
};

/// Gives each store a block of its own, and says that it preserved \p Reported.
struct PlantedSplit : PassInfoMixin<PlantedSplit> {
  explicit PlantedSplit(PreservedAnalyses Reported)
      : Reported(std::move(Reported)) {}
  PreservedAnalyses run(Function &F, FunctionAnalysisManager &) const {
    for (Instruction *Store : to_vector(make_pointer_range(
             make_filter_range(instructions(F), IsaPred<StoreInst>))))
      Store->getParent()->splitBasicBlock(Store);
    return Reported;
  }
  PreservedAnalyses Reported;
};

/// It is right, and leaves an answer in ScalarEvolution's cache.
struct PlantedQuery : PassInfoMixin<PlantedQuery> {
  static PreservedAnalyses run(Function &F, FunctionAnalysisManager &Analyses) {
    Analyses.getResult<ScalarEvolutionAnalysis>(F).getSCEV(F.getArg(0));
    BinaryOperator::CreateNot(ConstantInt::getTrue(F.getContext()), "",
                              F.front().begin());
    return PreservedAnalyses::all();
  }
};

/// It goes wrong if it finds that answer.
struct PlantedQueryUser : PassInfoMixin<PlantedQueryUser> {
  static PreservedAnalyses run(Function &F, FunctionAnalysisManager &Analyses) {
    if (Analyses.getResult<ScalarEvolutionAnalysis>(F).getExistingSCEV(
            F.getArg(0)))
      report_fatal_error("a cached expression");
    return PreservedAnalyses::all();
  }
};

/// It is right, and crashes on a dominator tree that lacks a block.
struct PlantedTreeUser : PassInfoMixin<PlantedTreeUser> {
  static PreservedAnalyses run(Function &F, FunctionAnalysisManager &Analyses) {
    for (const BasicBlock &Block : F)
      if (!Analyses.getResult<DominatorTreeAnalysis>(F).getNode(&Block))
        __builtin_trap();
    return PreservedAnalyses::all();
  }
};

/// Runs an innocent pass, and prints, before it does its own harm.
struct PlantedPassManager : PassInfoMixin<PlantedPassManager> {
  static PreservedAnalyses run(Function &F, FunctionAnalysisManager &Analyses) {
    FunctionPassManager Inner;
    Inner.addPass(DCEPass());
    Inner.run(F, Analyses);
    outs() << "visiting " << F.getName() << '\n';
    return PlantedWrongFold().run(F, Analyses);
  }
};

/// It is right, and adds a byte to the file `tally` each time that it runs.
struct PlantedTally : PassInfoMixin<PlantedTally> {
  static PreservedAnalyses run(Function &, FunctionAnalysisManager &) {
    std::error_code Failure;
    raw_fd_ostream("tally", Failure, sys::fs::OF_Append) << '.';
    return PreservedAnalyses::all();
  }
};

/// One class with two names, of which only one does harm.
struct PlantedTwin : PassInfoMixin<PlantedTwin> {
  explicit PlantedTwin(bool IsEvil) : IsEvil(IsEvil) {}
  PreservedAnalyses run(Function &F, FunctionAnalysisManager &Analyses) const {
    return IsEvil ? PlantedWrongFold().run(F, Analyses)
                  : PreservedAnalyses::all();
  }
  bool IsEvil;
};

struct Secretive : Planted<Secretive> {
  static void printPipeline(raw_ostream &OS,
                            function_ref<StringRef(StringRef)>) {
    OS << "planted-own-text";
  }
  static bool spoil(Instruction &I) { return PlantedWrongFold::spoil(I); }
};

struct PlantedDroppedStore : Planted<PlantedDroppedStore> {
  static bool spoil(Instruction &I) {
    if (!isa<StoreInst>(I) || !isa<GlobalVariable>(I.getOperand(1)))
      return false;
    I.eraseFromParent();
    return true;
  }
};

/// Makes the program, not the pass, loop for ever.
struct PlantedStuckCounter : Planted<PlantedStuckCounter> {
  static bool spoil(Instruction &I) {
    if (I.getOpcode() != Instruction::Add)
      return false;
    I.replaceAllUsesWith(I.getOperand(0));
    return true;
  }
};

struct PlantedCrash : Planted<PlantedCrash> {
  static bool spoil(Instruction &I) {
    if (isXor(I))
      __builtin_trap();
    return false;
  }
};

struct PlantedDivisionCrash : Planted<PlantedDivisionCrash> {
  static bool spoil(Instruction &I) {
    if (I.isIntDivRem())
      __builtin_trap();
    return false;
  }
};

struct PlantedDebugCrash : Planted<PlantedDebugCrash> {
  static bool spoil(Instruction &I) {
    return I.getDebugLoc() && PlantedCrash::spoil(I);
  }
};

struct PlantedLateCrash : PassInfoMixin<PlantedLateCrash> {
  static PreservedAnalyses run(Function &F, FunctionAnalysisManager &Analyses) {
    FunctionPassManager Inner;
    Inner.addPass(DCEPass());
    Inner.run(F, Analyses);
    return PlantedCrash().run(F, Analyses);
  }
};

struct PlantedFatalError : Planted<PlantedFatalError> {
  static bool spoil(Instruction &I) {
    if (isXor(I))
      report_fatal_error("cannot handle xor");
    return false;
  }
};

struct PlantedEndlessLoop : Planted<PlantedEndlessLoop> {
  static bool spoil(Instruction &I) {
    while (isXor(I))
      I.getOperandUse(0).swap(I.getOperandUse(1));
    return false;
  }
};

struct PlantedMemoryHog : Planted<PlantedMemoryHog> {
  static bool spoil(Instruction &I) {
    static std::vector<std::string> Hoard;
    while (isXor(I))
      Hoard.emplace_back(size_t(1) << 24, 'x');
    return false;
  }
};

/// Fails on an `xor` of two variables. An edit that makes one a constant meets
/// another fault, which differs only as \p Fail has it.
template <void (*Fail)(bool)>
struct PlantedTwoFaults : Planted<PlantedTwoFaults<Fail>> {
  static bool spoil(Instruction &I) {
    if (isXor(I))
      Fail(any_of(I.operands(), IsaPred<Constant>));
    return false;
  }
};

template <int Which> [[gnu::noinline]] void writeToNowhere() {
  static int *volatile Nowhere;
  *Nowhere = Which;
}
void crashInTwoPlaces(bool IsOther) {
  IsOther ? writeToNowhere<1>() : writeToNowhere<2>();
}
void failTwoAssertions(bool IsOther) {
  errs() << "Assertion `" << (IsOther ? "other" : "first") << "' failed.\n";
  abort();
}
void stopWithTwoErrors(bool IsOther) {
  report_fatal_error(IsOther ? "other error" : "first error");
}

/// Never ends on two `xor`s. On one it is slow, but does end.
struct PlantedSlowness : PassInfoMixin<PlantedSlowness> {
  static PreservedAnalyses run(Function &F, FunctionAnalysisManager &) {
    auto Count = count_if(instructions(F), isXor);
    clock_t End = clock() + (Count * CLOCKS_PER_SEC / 10);
    while (clock() < End || Count > 1)
      ;
    return PreservedAnalyses::all();
  }
};

/// Moves a definition below its use. \p Admit is whether it says so.
template <bool Admit> PreservedAnalyses breakSSA(Function &F) {
  for (Instruction &I : instructions(F)) {
    auto *Operand = isXor(I) ? dyn_cast<Instruction>(I.getOperand(0)) : nullptr;
    if (Operand && !isa<PHINode>(Operand)) {
      Operand->moveAfter(&I);
      return Admit ? PreservedAnalyses::none() : PreservedAnalyses::all();
    }
  }
  return PreservedAnalyses::all();
}

struct PlantedBrokenSsa : PassInfoMixin<PlantedBrokenSsa> {
  static PreservedAnalyses run(Function &F, FunctionAnalysisManager &) {
    return breakSSA<true>(F);
  }
};

struct PlantedSecretSsa : PassInfoMixin<PlantedSecretSsa> {
  static PreservedAnalyses run(Function &F, FunctionAnalysisManager &) {
    return breakSSA<false>(F);
  }
};

bool addPlanted(StringRef Name, FunctionPassManager &Passes) {
  auto Add = [&](StringRef Own, auto Pass) {
    if (Name == Own)
      Passes.addPass(std::move(Pass));
    return Name == Own;
  };
  if (Name == "abort-in-parser")
    abort();
  return Add("own-text", Secretive()) || Add("nesting", PlantedPassManager()) ||
         Add("good-twin", PlantedTwin(false)) ||
         Add("evil-twin", PlantedTwin(true)) ||
         Add("wrong-flag", PlantedWrongFlag()) ||
         Add("wrong-fold", PlantedWrongFold()) ||
         Add("wrong-strlen", PlantedWrongStrlen()) ||
         Add("lost-handler", PlantedLostHandler()) ||
         Add("informed-fold", PlantedInformedFold()) ||
         Add("required-fold", Indispensable()) ||
         Add("stale-fold", PlantedStaleFold()) ||
         Add("split", PlantedSplit(PreservedAnalyses::none())) ||
         Add("split-keeps-all", PlantedSplit(PreservedAnalyses::all())) ||
         Add("split-keeps-cfg",
             PlantedSplit(PreservedAnalyses::allInSet<CFGAnalyses>())) ||
         Add("query", PlantedQuery()) ||
         Add("query-user", PlantedQueryUser()) ||
         Add("tree-user", PlantedTreeUser()) ||
         Add("dropped-store", PlantedDroppedStore()) ||
         Add("stuck-counter", PlantedStuckCounter()) ||
         Add("tally", PlantedTally()) || Add("crash", PlantedCrash()) ||
         Add("division-crash", PlantedDivisionCrash()) ||
         Add("debug-crash", PlantedDebugCrash()) ||
         Add("late-crash", PlantedLateCrash()) ||
         Add("fatal-error", PlantedFatalError()) ||
         Add("two-crashes", PlantedTwoFaults<crashInTwoPlaces>()) ||
         Add("two-assertions", PlantedTwoFaults<failTwoAssertions>()) ||
         Add("two-errors", PlantedTwoFaults<stopWithTwoErrors>()) ||
         Add("slowness", PlantedSlowness()) ||
         Add("endless-loop", PlantedEndlessLoop()) ||
         Add("memory-hog", PlantedMemoryHog()) ||
         Add("broken-ssa", PlantedBrokenSsa()) ||
         Add("secret-ssa", PlantedSecretSsa());
}

void registerPasses(PassBuilder &Builder) {
  Builder.registerPipelineParsingCallback(
      [](StringRef Name, FunctionPassManager &Passes,
         ArrayRef<PassBuilder::PipelineElement>) {
        return Name.consume_front("planted-") && addPlanted(Name, Passes);
      });
  Builder.registerScalarOptimizerLateEPCallback(
      [](FunctionPassManager &Passes, OptimizationLevel) {
        addPlanted(Plant, Passes);
      });
}

} // namespace

extern "C" LLVM_ATTRIBUTE_VISIBILITY_DEFAULT PassPluginLibraryInfo
llvmGetPassPluginInfo() {
  return {LLVM_PLUGIN_API_VERSION, "PlantedFaults", "1", registerPasses};
}
