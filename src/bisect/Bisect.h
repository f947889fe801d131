// `irwhy bisect`: why does this project's test fail when it is optimized?

#ifndef IRWHY_BISECT_BISECT_H
#define IRWHY_BISECT_BISECT_H

#include "explain/Explain.h"

namespace irwhy {

struct BisectOptions {
  /// Shell commands.
  std::string Build, Test;
  /// The path of the program that stands in for the compilers.
  std::string Irwhy;
  /// Gives the pipeline that clang runs with these flags, the first of which is
  /// its level. It is called at most once.
  std::function<Expected<OptFlags>(ArrayRef<std::string>)> ReadFlags;
};

/// An error means that there is no build to search.
Expected<Diagnosis> bisectBuild(const BisectOptions &Commands,
                                const ExplainOptions &Options);

} // namespace irwhy

#endif
