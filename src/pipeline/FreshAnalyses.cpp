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
LinkedPipeline::runWithFreshAnalyses(const Refresh &Wanted) {
  auto Done = makeSharedWithChild<RefreshLog>();
  AnalysisCache Cache;
  auto RefreshIfDue = [&](const PassLog &Log) {
    const std::string &Name = Wanted.Until.Function;
    // A loop pass holds references to the analyses of its function.
    if (Done->HasHappened || Log.PassesBegun - 1 <= Wanted.AfterPass ||
        (Log.IsOnLoop && (Name.empty() || Log.Function.str() == Name)))
      return;
    SetVector<StringRef> All;
    for (Function &F : M) {
      if (F.isDeclaration() || !(Name.empty() || functionName(F) == Name))
        continue;
      SmallVector<StringRef> Cached = Cache.classesFor(F);
      All.insert_range(Cached);
      Passes->refreshAnalyses(F, Cached, Wanted.Only);
    }
    Done->HasHappened = true;
    Done->BeforePass = Log.PassesBegun - 1;
    Done->Classes.assign(join(All, "\n"));
  };
  // Passes may do more or less with fresh analyses, so the last execution is
  // recognized by name, and not by its index.
  auto HasEnded = [&](const PassLog &Log) {
    return Log.Instance == Wanted.Until.Instance &&
           Log.Class.str() == Wanted.Until.Class &&
           Log.Function.str() == Wanted.Until.Function;
  };
  auto MakeHooks = [&](const PassLog &Log,
                       raw_ostream &) -> PassTracker::Hooks {
    Cache.follow(Passes->callbacks());
    return {[&](ArrayRef<const Function *>, bool) { RefreshIfDue(Log); }, {}};
  };
  PipelineRun Run =
      start(HasEnded, /*VerifyEachChange=*/false,
            std::bind_front(&LinkedPipeline::writeBitcode, this), MakeHooks)
          .wait();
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
