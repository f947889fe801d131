/* The functions of Interface.h, which instrumented code calls. */

#include "runtime/Blocks.h"
#include "runtime/Interface.h"
#include "runtime/Output.h"

/* ThreadSanitizer sees the calls in Blocks.c, but not the atomics that order
 * them. */
// NOLINTBEGIN(readability-identifier-naming)
__attribute__((weak, visibility("default"))) void
AnnotateIgnoreReadsBegin(const char *, int);
__attribute__((weak, visibility("default"))) void
AnnotateIgnoreReadsEnd(const char *, int);
// NOLINTEND(readability-identifier-naming)

static struct UnitRecord *recordOf(struct IrwhyUnit *Unit) {
  if (!Unit->Record)
    Unit->Record = irwhyRecordUnit(Unit->Table, Unit->Counters);
  return Unit->Record;
}

void irwhyRegisterUnit1(struct IrwhyUnit *Unit) {
  irwhyPrepareOutput();
  recordOf(Unit);
}

uint64_t *irwhyThreadCounters1(struct IrwhyUnit *Unit) {
  if (AnnotateIgnoreReadsBegin)
    AnnotateIgnoreReadsBegin(__FILE__, __LINE__);
  /* Another constructor may run the unit's code before it is registered. */
  uint64_t *Counts = irwhyCountersOfThisThread(recordOf(Unit));
  if (AnnotateIgnoreReadsEnd)
    AnnotateIgnoreReadsEnd(__FILE__, __LINE__);
  return Counts;
}
