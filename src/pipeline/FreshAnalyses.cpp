// Runs a pipeline with the cached analyses of a function computed anew at one
// point.
//
// They are computed again and not merely dropped. Some passes use an analysis
// only if it is cached, and would otherwise take another path for that reason.

#include "ir/Print.h"
#include "pipeline/LinkedPipeline.h"
#include "llvm/ADT/Any.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/Bitcode/BitcodeWriter.h"
#include "llvm/IR/PassInstrumentation.h"

using namespace llvm;

namespace irwhy {
namespace {

/// Mirrors the function analysis manager, which cannot list what it holds.
class AnalysisCache {
public:
  void follow(PassInstrumentationCallbacks &Callbacks) {
    Callbacks.registerAfterAnalysisCallback(
        [this](StringRef Class, const Any &Unit) {
          if (const auto *const *F = any_cast<const Function *>(&Unit))
            Classes[(*F)->getName()].insert(Class);
        });
    Callbacks.registerAnalysisInvalidatedCallback(
        [this](StringRef Class, const Any &Unit) {
          if (const auto *const *F = any_cast<const Function *>(&Unit))
            Classes[(*F)->getName()].remove(Class);
        });
    Callbacks.registerAnalysesClearedCallback(
        [this](StringRef Name) { Classes.erase(Name); });
  }

  /// Each comes after those that it was computed from.
  SmallVector<StringRef> classesFor(const Function &F) const {
    return to_vector(Classes.lookup(F.getName()));
  }

private:
  StringMap<SetVector<StringRef>> Classes;
};

/// What the child tells its parent, even if it then dies.
struct RefreshLog {
  bool HasHappened;
  unsigned BeforePass;
  PassLog::Text Classes;
};

} // namespace

std::optional<RefreshedRun>
LinkedPipeline::runWithFreshAnalyses(const Refresh &Request) {
  auto Done = makeSharedWithChild<RefreshLog>();
  AnalysisCache Cache;
  auto RefreshIfDue = [&](const PassLog &Log) {
    const std::string &Name = Request.Until.Function;
    // A loop pass holds references to the analyses of its function.
    if (Done->HasHappened || Log.PassesBegun - 1 <= Request.AfterPass ||
        (Log.IsOnLoop && (Name.empty() || Log.Function.str() == Name)))
      return;
    SetVector<StringRef> All;
    for (Function &F : M) {
      if (F.isDeclaration() || !(Name.empty() || functionName(F) == Name))
        continue;
      SmallVector<StringRef> Cached = Cache.classesFor(F);
      All.insert_range(Cached);
      Passes->refreshAnalyses(F, Cached, Request.Only);
    }
    Done->HasHappened = true;
    Done->BeforePass = Log.PassesBegun - 1;
    Done->Classes.assign(join(All, "\n"));
  };
  auto Finish = [&](PassTracker &Tracker, raw_ostream &Output) {
    Tracker.verify();
    Tracker.finish();
    WriteBitcodeToFile(M, Output);
  };
  // Passes may do more or less with fresh analyses, so the last execution is
  // recognized by name, and not by its index.
  auto HasEnded = [&](const PassLog &Log) {
    return Log.Instance == Request.Until.Instance &&
           Log.Class.str() == Request.Until.Class &&
           Log.Function.str() == Request.Until.Function;
  };
  PipelineRun Run = runUntil(
      HasEnded, /*VerifyEachChange=*/false, Finish,
      [&](const PassLog &Log, raw_ostream &) -> PassTracker::Hooks {
        Cache.follow(Passes->callbacks());
        return {[&](ArrayRef<const Function *>, bool) { RefreshIfDue(Log); },
                {}};
      });
  if (!Done->HasHappened)
    return std::nullopt;
  RefreshedRun Result{std::move(Run), Done->BeforePass, {}};
  std::string Classes = Done->Classes.str();
  for (StringRef Class : split(Classes, '\n'))
    if (!Class.empty())
      Result.Cached.emplace_back(Class);
  return Result;
}

} // namespace irwhy
