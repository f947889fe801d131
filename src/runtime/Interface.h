/* What a module that counts its accesses calls. Programs are linked against
 * this, so a change needs new names beside these. */

#ifndef IRWHY_RUNTIME_INTERFACE_H
#define IRWHY_RUNTIME_INTERFACE_H

#include <stddef.h>
#include <stdint.h>

struct IrwhyUnit {
  /* Its lines of the count file, without the counts. */
  const char *Table;
  size_t Counters;
  /* Null until it is registered. */
  struct UnitRecord *_Atomic Record;
};

#pragma GCC visibility push(default)
/* Puts a unit in the count file, even if none of its code runs. */
void irwhyRegisterUnit1(struct IrwhyUnit *Unit);
/* Counters that only the calling thread uses for as long as it lives. */
uint64_t *irwhyThreadCounters1(struct IrwhyUnit *Unit);
#pragma GCC visibility pop

#endif
