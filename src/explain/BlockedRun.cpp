// A run is blocked when it reaches a limit, or something that the interpreter
// does not model. The user needs to know why. In C++ and Rust, that is easily
// lost among warnings about the standard library's internals.

#include "explain/ExplainContext.h"

using namespace llvm;

namespace irwhy {

void focusOnBlockedRun(Diagnosis &Result) {
  if (Result.reason() != Reason::ProgramNotRun || Result.Findings.empty())
    return;
  // Generated inputs break the invariants of a library's types all the time, as
  // with a vector that ends before it begins. That is not the user's mistake.
  auto IsNoise = [](const Finding &Each) {
    return Each.Level == Severity::Warning && Each.Where &&
           Each.Where->isInLibrary();
  };
  std::vector<Finding> &All = Result.Findings;
  All.erase(std::remove_if(std::next(All.begin()), All.end(), IsNoise),
            All.end());
}

} // namespace irwhy
