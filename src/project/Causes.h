// Findings that one change is likely to fix. Grouping only shortens the report:
// each finding has its own evidence.

#ifndef IRWHY_PROJECT_CAUSES_H
#define IRWHY_PROJECT_CAUSES_H

#include "project/Project.h"

namespace irwhy::project {

struct Occurrence {
  const FileResult *In;
  const Finding *Problem;
};

using Cause = std::vector<Occurrence>;

/// A crash is known by how it ends and by its stack. Of any other fault of a
/// pass, no more is known than the pass.
std::string signatureOfFault(const Culprit &Pass, const Finding &Problem);

/// In the order of the files. From `explain`, only the root cause of a file
/// that is not `ok` takes part.
std::vector<Cause> groupByCause(const Project &Whole);

} // namespace irwhy::project

#endif
