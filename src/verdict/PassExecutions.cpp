#include "verdict/PassExecutions.h"
#include "ir/Print.h"
#include "support/Invariant.h"
#include "support/Log.h"
#include "support/Progress.h"
#include "support/Text.h"

using namespace llvm;

namespace irwhy {

Expected<std::unique_ptr<PassExecutions>>
PassExecutions::run(ArrayRef<const LoadedModule *> Files, const OptFlags &Flags,
                    StringRef Passes, PassLimits Limits) {
  std::unique_ptr<PassExecutions> Space(new PassExecutions(Flags, Limits));
  for (const LoadedModule *IR : Files) {
    Space->Files.push_back({IR, nullptr});
    if (Error Failure =
            Pipeline::create(IR->module(), IR->asGiven(), Flags, Passes, Limits)
                .moveInto(Space->Files.back().Passes))
      return Failure;
  }
  progress::show("running the passes");
  for (File &Each : Space->Files) {
    verbose::Question Logged("does the pipeline reach its end?");
    Each.Whole = Each.Passes->runAll();
    Each.Last =
        std::make_shared<std::string>(std::exchange(Each.Whole.Output, {}));
    Logged.answer((Each.Whole.reached() ? "yes, after " : "no, it ends in ") +
                  countOf(Each.Whole.PassesBegun, "pass execution"));
    if (!Each.Whole.reached())
      break;
  }
  return Space;
}

std::unique_ptr<PassExecutions>
PassExecutions::runOn(const Version &Changed) const {
  std::vector<std::unique_ptr<LoadedModule>> Copies;
  SmallVector<const LoadedModule *> Inputs;
  for (unsigned Index : seq(countFiles())) {
    Copies.push_back(Changed.loadFile(Index));
    if (!Copies.back())
      return nullptr;
    Copies.back()->setOrigin(file(Index).name(), *Changed.Files[Index]);
    Inputs.push_back(Copies.back().get());
  }
  std::unique_ptr<PassExecutions> Space =
      expectedToOptional(run(Inputs, Flags, text(), Limits)).value_or(nullptr);
  if (Space)
    Space->Owned = std::move(Copies);
  return Space;
}

unsigned PassExecutions::size() const {
  return countBefore({.Class = "", .Function = "", .File = countFiles()});
}

unsigned PassExecutions::countBefore(const PassId &Which) const {
  unsigned Count = Which.Index;
  for (unsigned Earlier : seq(Which.File))
    Count += executionsIn(Earlier);
  return Count;
}

Version PassExecutions::input() const {
  Version Result{.Flags = &Flags};
  Result.Made.How = PipelineRun::Ending::Reached;
  for (const File &Each : Files)
    Result.Files.push_back(std::make_shared<std::string>(
        Flags.Opt ? Each.IR->asGiven().str()
                  : moduleBitcode(Each.IR->module())));
  return Result;
}

Culprit PassExecutions::identify(const PassId &Which) const {
  Culprit Pass = pipeline(Which.File).identify(Which);
  if (countFiles() > 1)
    Pass.File = file(Which.File).name();
  return Pass;
}

Version PassExecutions::make(unsigned Steps) {
  assertInvariant(Steps <= size(), "only steps that ran are asked for");
  // The end belongs to the file that failed, even before its first pass.
  bool IsEnd = Steps == size();
  unsigned Current = 0;
  while (Current + 1 != countFiles() && Files[Current].Whole.reached() &&
         (IsEnd || Steps > executionsIn(Current)))
    Steps -= executionsIn(Current++);

  Version Result{.Flags = &Flags};
  for (auto [Index, Each] : enumerate(Files)) {
    if (Index > Current && !Each.First)
      Each.First =
          std::make_shared<std::string>(Each.Passes->runFirst(0).Output);
    Result.Files.push_back(Index > Current ? Each.First : Each.Last);
  }
  if (Steps != executionsIn(Current))
    return Result.with(Current, pipeline(Current).runFirst(Steps));
  Result.Made = Files[Current].Whole;
  Result.Made.Last.File = Current;
  return Result;
}

} // namespace irwhy
