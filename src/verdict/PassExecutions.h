// The search space whose steps are the executions of a pipeline's passes.
//
// Each file goes through the pipeline by itself, as in a build, one after
// another. So after N pass executions some files are done, one is on its way,
// and the rest are untouched.

#ifndef IRWHY_VERDICT_PASSEXECUTIONS_H
#define IRWHY_VERDICT_PASSEXECUTIONS_H

#include "verdict/SearchSpace.h"

namespace irwhy {

class PassExecutions final : public SearchSpace {
public:
  /// Builds \p Passes for each of \p Files, and begins to run them if there is
  /// a core to spare. Those and \p Flags must outlive it. An error means that
  /// they cannot be built.
  static Expected<std::unique_ptr<PassExecutions>>
  start(ArrayRef<const LoadedModule *> Files, const OptFlags &Flags,
        StringRef Passes, PassLimits Limits);
  /// The same pipeline on \p Changed, which was made from input(). Null if that
  /// cannot be read.
  std::unique_ptr<PassExecutions> startOn(const Version &Changed) const;
  /// Waits for the passes on each file, up to the first that fails. No
  /// execution can be asked for before.
  void finish();
  /// In a child that was forked before finish(): what end() will be. There is
  /// none unless the passes on every file had begun.
  Version waitAsSibling() const;
  /// startOn(), and then finish().
  std::unique_ptr<PassExecutions> runOn(const Version &Changed) const;

  /// If a pass failed, that is the last.
  unsigned size() const override;
  const Version &end() { return at(size()); }
  /// The files as they were given, before even the flags have had an effect.
  Version input() const;
  /// The number of pass executions, in all files, that come before \p Which.
  unsigned countBefore(const PassId &Which) const;

  unsigned countFiles() const { return Files.size(); }
  const LoadedModule &file(unsigned Index) const { return *Files[Index].IR; }
  Pipeline &pipeline(unsigned File) const { return *Files[File].Passes; }
  unsigned executionsIn(unsigned File) const {
    return Files[File].Whole.PassesBegun;
  }
  /// Whether the files are the user's own, and not a changed copy.
  bool hasUsersFiles() const { return Owned.empty(); }
  const std::string &text() const { return pipeline(0).text(); }
  PassLimits limits() const { return Limits; }
  Culprit identify(const PassId &Which) const;

private:
  struct File {
    const LoadedModule *IR;
    std::unique_ptr<Pipeline> Passes;
    /// With no pass executions if an earlier file failed.
    PipelineRun Whole = {};
    /// What it is before its first pass and after its last, once needed.
    Version::Contents First = nullptr, Last = nullptr;
  };

  PassExecutions(const OptFlags &Flags, PassLimits Limits)
      : Flags(Flags), Limits(Limits) {}
  Error addFile(const LoadedModule &IR, StringRef Passes);
  void startFiles(size_t First);
  /// A version that has no files yet.
  Version blank() const;
  Version make(unsigned Steps) override;

  const OptFlags &Flags;
  PassLimits Limits;
  std::vector<std::unique_ptr<LoadedModule>> Owned;
  std::vector<File> Files;
  bool IsFinished = false;
};

} // namespace irwhy

#endif
