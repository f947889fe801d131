// The mistakes that can be seen in IR without running it.
//
// An error is wrong each time that its instruction is reached. A warning is
// wrong on some path that the program may never take. Where the rules cannot
// tell, they say nothing.

#ifndef IRWHY_CHECK_CHECK_H
#define IRWHY_CHECK_CHECK_H

#include "finding/Diagnosis.h"
#include "ir/Load.h"

namespace irwhy {

struct CheckOptions {
  CodeSet Unchecked;
  /// A warning with one of these codes is an error.
  CodeSet Errors = {};
  /// With none, every function.
  std::vector<std::string> Functions = {};
};

struct CheckFinding {
  Finding Problem;
  /// The instruction that the finding points at.
  const Instruction *At;
};

/// For a module that has passed the verifier. The errors come first.
std::vector<CheckFinding> runChecks(const LoadedModule &IR,
                                    const CheckOptions &Options);

/// What the verifier found in \p Input, and if it is valid, what the rules
/// find.
std::vector<Finding> checkInput(const InputFile &Input,
                                const CheckOptions &Options);

/// The answer of `irwhy check`, for the findings in so many \p Files. Unless
/// those are all that were asked for, it is not `ok`.
Diagnosis diagnoseFindings(std::vector<Finding> Findings, size_t Files,
                           bool IsComplete = true);

} // namespace irwhy

#endif
