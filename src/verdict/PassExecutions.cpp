#include "verdict/PassExecutions.h"
#include "ir/Print.h"
#include "support/Invariant.h"
#include "support/Log.h"
#include "support/Progress.h"
#include "support/Text.h"

using namespace llvm;

namespace irwhy {

Error PassExecutions::addFile(const LoadedModule &IR, StringRef Passes) {
  Files.push_back({&IR, nullptr});
  return Pipeline::create(IR.module(), IR.asGiven(), Flags,
                          IR.skipsPasses() ? "no-op-module" : Passes, Limits)
      .moveInto(Files.back().Passes);
}

/// One for each core.
void PassExecutions::startFiles(size_t First) {
  if (size_t Cores = countCores(); Cores > 1)
    for (const File &Each : ArrayRef(Files).drop_front(First).take_front(Cores))
      Each.Passes->startAll();
}

Expected<std::unique_ptr<PassExecutions>>
PassExecutions::start(ArrayRef<const LoadedModule *> Files,
                      const OptFlags &Flags, StringRef Passes,
                      PassLimits Limits) {
  std::unique_ptr<PassExecutions> Space(new PassExecutions(Flags, Limits));
  for (const LoadedModule *IR : Files)
    if (Error Failure = Space->addFile(*IR, Passes))
      return Failure;
  Space->startFiles(0);
  return Space;
}

std::unique_ptr<PassExecutions>
PassExecutions::startOn(const Version &Changed) const {
  std::unique_ptr<PassExecutions> Space(new PassExecutions(Flags, Limits));
  for (unsigned Index : seq(countFiles())) {
    LoadedModule *Copy =
        Space->Owned.emplace_back(Changed.loadFile(Index)).get();
    if (!Copy)
      return nullptr;
    Copy->setOrigin(file(Index).name(), *Changed.Files[Index]);
    if (file(Index).skipsPasses())
      Copy->setSkipsPasses();
    if (errorToBool(Space->addFile(*Copy, text())))
      return nullptr;
    Space->pipeline(Index).verifyOnlyAtEnd();
  }
  Space->startFiles(0);
  return Space;
}

void PassExecutions::finish() {
  if (std::exchange(IsFinished, true))
    return;
  progress::show("running the passes");
  for (auto [Index, Each] : enumerate(Files)) {
    verbose::Question Logged("does the pipeline reach its end?");
    startFiles(Index);
    Each.Whole = Each.Passes->runAll();
    Each.Last =
        std::make_shared<std::string>(std::exchange(Each.Whole.Output, {}));
    Logged.answer((Each.Whole.reached() ? "yes, after " : "no, it ends in ") +
                  countOf(Each.Whole.PassesBegun, "pass execution"));
    if (!Each.Whole.reached())
      break;
  }
}

Version PassExecutions::blank() const {
  return {.Flags = &Flags, .LastSkipsPasses = Files.back().IR->skipsPasses()};
}

Version PassExecutions::waitAsSibling() const {
  Version Result = blank();
  for (const File &Each : Files) {
    std::optional<std::string> Output = Each.Passes->waitAsSibling();
    if (!Output)
      return {};
    Result.Files.push_back(std::make_shared<std::string>(std::move(*Output)));
  }
  Result.Made.How = PipelineRun::Ending::Reached;
  return Result;
}

std::unique_ptr<PassExecutions>
PassExecutions::runOn(const Version &Changed) const {
  std::unique_ptr<PassExecutions> Space = startOn(Changed);
  if (Space)
    Space->finish();
  return Space;
}

unsigned PassExecutions::size() const {
  assertInvariant(IsFinished, "executions are counted once they have run");
  return countBefore({.Class = "", .Function = "", .File = countFiles()});
}

unsigned PassExecutions::countBefore(const PassId &Which) const {
  unsigned Count = Which.Index;
  for (unsigned Earlier : seq(Which.File))
    Count += executionsIn(Earlier);
  return Count;
}

Version PassExecutions::input() const {
  Version Result = blank();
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

  Version Result = blank();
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
