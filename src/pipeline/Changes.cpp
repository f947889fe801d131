// The text of each function is kept, and printed again after a pass execution
// that may have changed it.

#include "ir/Print.h"
#include "pipeline/IRUnit.h"
#include "pipeline/LinkedPipeline.h"
#include "pipeline/ValueNames.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/Instructions.h"
#include "llvm/IR/ModuleSlotTracker.h"
#include <map>

using namespace llvm;

namespace irwhy {
namespace {

/// The inliner leaves a dead function with an `unreachable` body, which is
/// erased much later.
bool isGone(const Function &F) {
  return F.isDeclaration() || (F.isDiscardableIfUnused() && F.use_empty() &&
                               isa<UnreachableInst>(F.front().front()));
}

class ChangeRecorder {
public:
  using Listener = std::function<void(StringRef Before, StringRef After)>;

  ChangeRecorder(Module &M, ArrayRef<std::string> Only) : M(M), Only(Only) {
    lookAtAll(0);
  }

  Listener OnChange = [](StringRef, StringRef) {};

  void lookAfter(const IRUnit &Unit, unsigned NumPasses);

private:
  void lookAt(Function &F, unsigned NumPasses);
  void lookAtAll(unsigned NumPasses);
  void forgetDeleted();
  void update(std::string &Old, std::string Now);

  Module &M;
  ArrayRef<std::string> Only;
  std::map<std::string, std::string> Functions;
  std::string Globals;
  /// Making one walks the whole module, so it is kept for as long as it knows
  /// the attributes.
  std::optional<ModuleSlotTracker> Slots;
  DenseSet<AttributeSet> Numbered;
};

void ChangeRecorder::update(std::string &Old, std::string Now) {
  if (Old != Now)
    OnChange(Old, Now);
  Old = std::move(Now);
}

void ChangeRecorder::lookAt(Function &F, unsigned NumPasses) {
  std::string Name = functionName(F);
  if (!Only.empty() && !is_contained(Only, Name))
    return;
  if (isGone(F)) {
    if (auto Known = Functions.extract(Name))
      OnChange(Known.mapped(), "");
    return;
  }
  if (Numbered.insert(F.getAttributes().getFnAttrs()).second)
    Slots.emplace(&M, /*ShouldInitializeAllMetadata=*/false);
  nameValues(F, NumPasses);
  update(Functions[Name], unmarked(textOf(F, *Slots)));
}

void ChangeRecorder::lookAtAll(unsigned NumPasses) {
  Slots.emplace(&M, /*ShouldInitializeAllMetadata=*/false);
  Numbered.clear();
  for (const Function &F : M)
    Numbered.insert(F.getAttributes().getFnAttrs());
  if (Only.empty()) {
    std::string Now;
    for (const GlobalVariable &Each : M.globals())
      Now += textOf(Each, *Slots) + '\n';
    update(Globals, std::move(Now));
  }
  for (Function &F : M)
    lookAt(F, NumPasses);
  forgetDeleted();
}

void ChangeRecorder::forgetDeleted() {
  for (auto &[Name, Text] : make_early_inc_range(Functions)) {
    const Function *F = M.getFunction(Name);
    // One with no name is known only by a number, which others may take.
    if (F ? isGone(*F) : !all_of(Name, isDigit)) {
      OnChange(Text, "");
      Functions.erase(std::string(Name));
    }
  }
}

void ChangeRecorder::lookAfter(const IRUnit &Unit, unsigned NumPasses) {
  if (Unit.needsModule(M))
    return lookAtAll(NumPasses);
  for (StringRef Name : Unit.Names)
    lookAt(*M.getFunction(Name), NumPasses);
  if (Unit.IsInterprocedural)
    forgetDeleted();
}

} // namespace

PipelineRun LinkedPipeline::visitChanges(ArrayRef<std::string> Only,
                                         ChangeVisitor Visit) {
  std::optional<ChangeRecorder> Recorder;
  std::optional<IRUnit> Current;
  auto MakeHooks = [&](const PassLog &Log,
                       raw_ostream &Output) -> PassTracker::Hooks {
    restartChildClock(0);
    Recorder.emplace(M, Only).OnChange = [&](StringRef Before,
                                             StringRef After) {
      bool GoesOn = Visit(Log.last(), Before, After, Output);
      Output.flush();
      if (!GoesOn)
        exitChild(1);
    };
    return {[&](ArrayRef<const Function *> Functions, bool MayChangeCallers) {
              Current.emplace(M, Functions, MayChangeCallers);
            },
            [&](bool AdmitsChange) {
              restartChildClock(0);
              if (AdmitsChange || Current->hasChangedIn(M))
                Recorder->lookAfter(*Current, Log.PassesBegun);
            }};
  };
  return runWithHooks(AllPasses, MakeHooks);
}

} // namespace irwhy
