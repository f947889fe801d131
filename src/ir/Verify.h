// LLVM's verifier, with its complaints placed and put in plain words.

#ifndef IRWHY_IR_VERIFY_H
#define IRWHY_IR_VERIFY_H

#include "ir/LoadedModule.h"

namespace irwhy {

/// The rules that the module breaks. Where only its debug info is broken, the
/// finding is a warning and the debug info is dropped, as `opt` does.
std::vector<Finding> verifyInput(const LoadedModule &Input);

/// What verifyInput() does even to a module that breaks no rule.
void dropOutdatedDebugInfo(const LoadedModule &Input);

/// A rule in plain words, given the first line of the verifier's complaint.
std::string restateVerifierRule(StringRef Complaint);

} // namespace irwhy

#endif
