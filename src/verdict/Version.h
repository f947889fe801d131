// The program at one point on its way through the optimizer.

#ifndef IRWHY_VERDICT_VERSION_H
#define IRWHY_VERDICT_VERSION_H

#include "pipeline/Pipeline.h"

namespace irwhy {

namespace codegen {
class MachineCode;
} // namespace codegen

/// It keeps the IR as bytes, which are small and cheap to share, and makes a
/// module only when one is needed.
struct Version {
  using Contents = std::shared_ptr<const std::string>;

  /// One that the user gave, and that no pipeline has made.
  static Version given(const LoadedModule &IR);

  /// How the making of it ended, and after which pass execution. It has no
  /// output.
  PipelineRun Made = {};
  /// Each of the program's files, for readOutput().
  std::vector<Contents> Files = {};
  const OptFlags *Flags = nullptr;
  /// As LoadedModule::skipsPasses(), of the last of them.
  bool LastSkipsPasses = false;
  const LoadedModule *Given = nullptr;
  /// If set, it is this that is run, and the IR is what it was compiled from.
  std::shared_ptr<codegen::MachineCode> Code = nullptr;
  mutable std::weak_ptr<const LoadedModule> Loaded = {};

  bool exists() const { return Made.reached(); }
  /// Its files linked, ready to run. Null if there is none that can be read.
  /// While one caller holds the module, others get the same.
  std::shared_ptr<const LoadedModule> load() const;
  /// The same as a module of the caller's own. There is none of a given one.
  std::unique_ptr<LoadedModule> loadCopy() const;
  /// A copy of one file, as passes are given it. Null as for load().
  std::unique_ptr<LoadedModule> loadFile(unsigned File) const;

  /// With one file replaced by what \p Run made of it.
  Version with(unsigned File, PipelineRun Run) const;
  /// The same for IR that no pass made.
  Version with(unsigned File, std::string IR) const;
  /// After \p Passes on each file by itself, or on \p Only that one.
  Version optimized(StringRef Passes, PassLimits Limits,
                    std::optional<unsigned> Only = std::nullopt) const;
};

} // namespace irwhy

#endif
