// Decides for each failure of a log whether the change caused it, and groups
// the failures that have one cause.

#ifndef IRWHY_TRIAGE_TRIAGE_H
#define IRWHY_TRIAGE_TRIAGE_H

#include "triage/Classifier.h"

namespace irwhy::triage {

Triage triage(Log Read, const Change &Patch, const Tree &Project,
              const FailureHistory &History);

} // namespace irwhy::triage

#endif
