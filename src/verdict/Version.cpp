#include "verdict/Version.h"
#include "ir/Annotations.h"
#include "ir/Link.h"
#include "llvm/ADT/SmallVectorExtras.h"

using namespace llvm;

namespace irwhy {

Version Version::given(const LoadedModule &IR) {
  Version Result{.Given = &IR};
  Result.Made.How = PipelineRun::Ending::Reached;
  return Result;
}

std::unique_ptr<LoadedModule> Version::loadFile(unsigned File) const {
  return exists() ? readOutput(*Flags, *Files[File]) : nullptr;
}

std::shared_ptr<const LoadedModule> Version::load() const {
  if (!exists())
    return nullptr;
  if (Given)
    return {std::shared_ptr<void>(), Given};
  std::shared_ptr<const LoadedModule> IR = Loaded.lock();
  if (!IR)
    Loaded = IR = loadCopy();
  return IR;
}

std::unique_ptr<LoadedModule> Version::loadCopy() const {
  if (!exists() || Given)
    return nullptr;
  std::unique_ptr<LoadedModule> IR;
  if (Files.size() == 1)
    IR = loadFile(0);
  else if (std::optional<std::string> Linked = expectedToOptional(linkBitcode(
               map_to_vector(Files, [](const Contents &Each) -> StringRef {
                 return *Each;
               }))))
    IR = readOutput(*Flags, *Linked);
  if (IR)
    restoreHiddenNames(IR->module());
  return IR;
}

Version Version::with(unsigned File, std::string IR) const {
  Version Result = *this;
  Result.Files[File] = std::make_shared<std::string>(std::move(IR));
  Result.Loaded.reset();
  return Result;
}

Version Version::with(unsigned File, PipelineRun Run) const {
  Version Result = with(File, std::exchange(Run.Output, {}));
  Result.Made = std::move(Run);
  Result.Made.Last.File = File;
  return Result;
}

Version Version::optimized(StringRef Passes, PassLimits Limits,
                           std::optional<unsigned> Only) const {
  Version Result = *this;
  for (unsigned File = 0;
       File != Files.size() - LastSkipsPasses && Result.exists(); ++File) {
    if (Only.value_or(File) != File)
      continue;
    std::unique_ptr<LoadedModule> IR = loadFile(File);
    auto Built = IR ? expectedToOptional(Pipeline::create(
                          IR->module(), *Files[File], *Flags, Passes, Limits))
                    : std::nullopt;
    Result = Result.with(File, Built ? (*Built)->runFirst(Pipeline::AllPasses)
                                     : PipelineRun());
  }
  return Result;
}

} // namespace irwhy
