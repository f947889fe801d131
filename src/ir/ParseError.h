#ifndef IRWHY_IR_PARSEERROR_H
#define IRWHY_IR_PARSEERROR_H

#include "finding/Finding.h"

namespace llvm {
class SMDiagnostic;
} // namespace llvm

namespace irwhy {

/// Restates the parser's complaint about \p Text, with its likely cause.
Finding explainParseError(const llvm::SMDiagnostic &Problem, StringRef Text);

/// \p Part lies within \p Text, which is the file \p Name.
Location locatePart(StringRef Text, StringRef Part, StringRef Name);

} // namespace irwhy

#endif
