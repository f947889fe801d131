#include "project/Project.h"

using namespace llvm;

namespace irwhy::project {

size_t Project::count(Verdict Answer) const {
  return count_if(
      Files, [&](const FileResult &Each) { return Each.Answer == Answer; });
}

size_t Project::countStopped() const {
  return count_if(Files, std::mem_fn(&FileResult::wasStopped));
}

Verdict Project::verdict() const {
  for (Verdict Each : allVerdicts())
    if (count(Each) || (Each == Verdict::Inconclusive && LacksShards))
      return Each;
  return Verdict::Ok;
}

Reason Project::reason() const {
  if (countStopped())
    return Reason::StoppedEarly;
  for (const FileResult &Each : Files)
    if (Each.Why)
      return *Each.Why;
  return Reason::FileNotChecked;
}

void placeFindings(FileResult &Result) {
  for (Finding &Each : Result.Findings)
    if (!Each.Where)
      Each.Where = {.File = Result.File};
}

} // namespace irwhy::project
