#include "pipeline/PassTracker.h"
#include "ir/Print.h"
#include "pipeline/PassText.h"
#include "support/Child.h"
#include "llvm/Analysis/LazyCallGraph.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/IR/DiagnosticHandler.h"
#include "llvm/IR/DiagnosticInfo.h"
#include "llvm/IR/DiagnosticPrinter.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/PassInstrumentation.h"
#include "llvm/IR/Verifier.h"

using namespace llvm;

namespace irwhy {

/// Empty for a module.
static SmallVector<const Function *, 1> functionsOf(const Any &Unit) {
  if (const auto *const *F = any_cast<const Function *>(&Unit))
    return {*F};
  if (const auto *const *L = any_cast<const Loop *>(&Unit))
    return {(*L)->getHeader()->getParent()};
  SmallVector<const Function *, 1> Functions;
  if (const auto *const *Component =
          any_cast<const LazyCallGraph::SCC *>(&Unit))
    for (const LazyCallGraph::Node &Node : **Component)
      Functions.push_back(&Node.getFunction());
  return Functions;
}

[[noreturn]] static void stopWith(PassLog &Log, PassLog::Phase Why,
                                  StringRef Message) {
  Log.Now = Why;
  Log.Message.assign(Message);
  exitChild(1);
}

static void catchErrors(LLVMContext &Context, PassLog &Log) {
  install_fatal_error_handler(
      [](void *Shared, const char *Reason, bool IsBug) {
        stopWith(*static_cast<PassLog *>(Shared),
                 IsBug ? PassLog::Phase::Aborted : PassLog::Phase::Refused,
                 Reason);
      },
      &Log);
  Context.setDiagnosticHandlerCallBack(
      [](const DiagnosticInfo *Info, void *Shared) {
        if (Info->getSeverity() != DS_Error)
          return;
        std::string Message;
        raw_string_ostream OS(Message);
        DiagnosticPrinterRawOStream Printer(OS);
        Info->print(Printer);
        stopWith(*static_cast<PassLog *>(Shared), PassLog::Phase::Refused,
                 Message);
      },
      &Log);
}

PassTracker::PassTracker(PassInstrumentationCallbacks &Callbacks,
                         const Module &M, PassLog &Log, Options Given)
    : M(M), Log(Log), Chosen(std::move(Given)) {
  catchErrors(M.getContext(), Log);
  Callbacks.registerShouldRunOptionalPassCallback(
      [this, &Callbacks](StringRef Class, const Any &) {
        // opt's own count passes over the containers that have no name.
        OptionalPasses += !isContainer(Class) ||
                          !Callbacks.getPassNameForClassName(Class).empty();
        return true;
      });
  Callbacks.registerBeforeNonSkippedPassCallback(
      [this](StringRef Class, const Any &Unit) {
        if (isContainer(Class))
          return;
        if (OpenPasses++ == 0)
          begin(Class, Unit);
        this->Log.BisectLimit = OptionalPasses;
        restartChildClock(Chosen.SecondsPerPass);
      });
  Callbacks.registerAfterPassCallback(
      [this](StringRef Class, const Any &Unit,
             const PreservedAnalyses &Preserved) {
        if (isContainer(Class) || --OpenPasses != 0)
          return;
        if (Chosen.VerifyEachChange && !Preserved.areAllPreserved())
          end(Unit);
        if (Chosen.Observer.Left)
          Chosen.Observer.Left(!Preserved.areAllPreserved());
      });
  Callbacks.registerAfterPassInvalidatedCallback(
      [this](StringRef Class, const PreservedAnalyses &) {
        if (!isContainer(Class) && --OpenPasses == 0 && Chosen.Observer.Left)
          Chosen.Observer.Left(/*AdmitsChange=*/true);
      });
}

void PassTracker::begin(StringRef Class, const Any &Unit) {
  Chosen.BeforePass();
  SmallVector<const Function *, 1> Functions = functionsOf(Unit);
  std::string Name =
      Functions.size() == 1 ? functionName(*Functions.front()) : "";
  ++Log.PassesBegun;
  Log.Class.assign(Class);
  Log.Function.assign(Name);
  Log.Instance = ++Instances[(Class + "@" + Name).str()];
  Log.IsOnLoop = any_cast<const Loop *>(&Unit);
  if (Chosen.Observer.Entering)
    Chosen.Observer.Entering(Functions, !any_cast<const Function *>(&Unit) &&
                                            !Log.IsOnLoop);
}

void PassTracker::end(const Any &Unit) {
  SmallVector<const Function *, 1> Functions = functionsOf(Unit);
  // Verifying a large function once for each of its loops would be quadratic.
  constexpr size_t MaxBlocksForLoops = 200;
  if (any_cast<const Loop *>(&Unit) &&
      hasNItemsOrMore(*Functions.front(), MaxBlocksForLoops))
    return;
  if (Functions.empty())
    verify();
  for (const Function *F : Functions)
    verify(F);
}

void PassTracker::finish() {
  Log.Now = PassLog::Phase::Done;
  restartChildClock(Chosen.SecondsPerPass);
}

void PassTracker::verify(const Function *Only) {
  Log.Now = PassLog::Phase::Verifying;
  restartChildClock(Chosen.SecondsPerPass);
  std::string Complaint;
  raw_string_ostream OS(Complaint);
  if (Only ? verifyFunction(*Only, &OS) : verifyModule(M, &OS))
    stopWith(Log, PassLog::Phase::FoundInvalid, Complaint);
  Log.Now = PassLog::Phase::Running;
}

} // namespace irwhy
