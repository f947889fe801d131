// One reader for each format of log. Each reads its input once, in bounded
// memory, and keeps the failures that it has found if the input stops short.

#ifndef IRWHY_TRIAGE_FORMATS_READERS_H
#define IRWHY_TRIAGE_FORMATS_READERS_H

#include "triage/Log.h"
#include "triage/Stream.h"

namespace irwhy::triage {

void readText(Stream &In, Log &Into);
void readJUnit(Stream &In, Log &Into);
void readLitJson(Stream &In, Log &Into);

} // namespace irwhy::triage

#endif
