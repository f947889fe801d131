// Whose fault it is that the test fails with some files optimized.
//
// The search shows only where. So the run that goes wrong is given to
// `explain`, with just those files optimized, and the verdict comes from there.

#ifndef IRWHY_BISECT_BLAME_H
#define IRWHY_BISECT_BLAME_H

#include "bisect/Bisect.h"
#include "bisect/ProgramRuns.h"
#include "bisect/Search.h"

namespace irwhy::bisection {

class Blame {
public:
  /// \p RunsOwnPasses is whether the build's compiler has irwhy's own LLVM.
  Blame(Build &Project, Search &Found, const BisectOptions &Commands,
        const ExplainOptions &Options, bool RunsOwnPasses)
      : Project(Project), Found(Found), Commands(Commands), Options(Options),
        RunsOwnPasses(RunsOwnPasses) {}

  Diagnosis assign(ProgramRuns &Runs);

private:
  std::optional<Diagnosis> explainRuns(ProgramRuns &Runs);
  std::optional<Diagnosis> explainRun(const ProgramRun &Run);
  std::optional<Diagnosis> explainFunctions(const Words &Names);
  std::optional<Diagnosis> explainProgram(const Program &Loaded,
                                          ExplainOptions Own);
  const Program *load(unsigned Product);
  bool isCause(const Diagnosis &Explained);
  bool selectMistakes(Diagnosis &Explained, const Words &Names) const;
  Diagnosis onlyTestFails(const std::optional<Culprit> &Pass,
                          std::optional<Diagnosis> Explained) const;
  void noteObstacle(Error Failure);

  Build &Project;
  Search &Found;
  const BisectOptions &Commands;
  const ExplainOptions &Options;
  bool RunsOwnPasses;
  std::optional<OptFlags> Flags;
  /// Unset for a product that could not be loaded.
  std::map<unsigned, std::optional<Program>> Programs;
  /// What first kept a run from being checked.
  std::optional<Finding> Obstacle;
};

/// Ways round \p Result, the narrowest first.
std::vector<Workaround> listWorkarounds(const Diagnosis &Result,
                                        const Build &Project);

} // namespace irwhy::bisection

#endif
