// Judges each failure of a log, and groups those that are alike.

#ifndef IRWHY_TRIAGE_TRIAGE_H
#define IRWHY_TRIAGE_TRIAGE_H

#include "triage/Classifier.h"

namespace irwhy::triage {

Triage triage(Log Read, const Change &Suspect, const Tree &Known,
              const Precedents &Past);

} // namespace irwhy::triage

#endif
