// A run is blocked when it reaches a limit, or something that the interpreter
// does not model. The user needs to know why, and where in their own code. In
// C++ and Rust, both are easily lost among the standard library's internals.

#include "explain/ExplainContext.h"
#include "support/Demangle.h"

using namespace llvm;

namespace irwhy {

static bool isInStandardLibrary(const std::optional<Location> &Where) {
  return Where && isStandardLibrarySymbol(Where->Function);
}

/// Points \p Stop at the user's call that led into the library. Its notes are
/// the call stack, innermost first.
static void moveToUserCode(Finding &Stop) {
  auto Call = find_if(Stop.Notes, [](const Note &Each) {
    return Each.Where && !isInStandardLibrary(Each.Where);
  });
  if (!isInStandardLibrary(Stop.Where) || Call == Stop.Notes.end())
    return;
  Note Innermost{"it stops in " + displayName(Stop.Where->Function),
                 Stop.Where};
  Stop.Where = Call->Where;
  Stop.Label = "the run stops inside this call";
  *Call = std::move(Innermost);
  Stop.Notes.erase(Stop.Notes.begin(), Call);
}

void focusOnBlockedRun(Diagnosis &Result) {
  if (Result.reason() != Reason::ProgramNotRun || Result.Findings.empty())
    return;
  moveToUserCode(Result.Findings.front());
  // Generated inputs break the invariants of a library's types all the time, as
  // with a vector that ends before it begins. That is not the user's mistake.
  auto IsNoise = [](const Finding &Each) {
    return Each.Level == Severity::Warning && isInStandardLibrary(Each.Where);
  };
  std::vector<Finding> &All = Result.Findings;
  All.erase(std::remove_if(std::next(All.begin()), All.end(), IsNoise),
            All.end());
}

} // namespace irwhy
