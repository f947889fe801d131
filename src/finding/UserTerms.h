// The last step before a finding is shown, for every command.
//
// Engines describe a finding as the IR has it: at the very instruction, with
// mangled names, and with help for the author of a front end. That is what
// `reduce` and the other engines need. A user who wrote C, C++ or Rust needs
// their own line, their own names and advice in their own language.

#ifndef IRWHY_FINDING_USERTERMS_H
#define IRWHY_FINDING_USERTERMS_H

#include "finding/Diagnosis.h"

namespace irwhy {

/// A second call changes nothing. Locations keep the IR's names.
void putInUserTerms(Finding &Problem);
void putInUserTerms(Diagnosis &Result);

} // namespace irwhy

#endif
