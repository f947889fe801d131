/* The counters of every unit and thread. Nothing here is ever freed, so counts
 * outlast their thread and a library that is unloaded. */

#ifndef IRWHY_RUNTIME_BLOCKS_H
#define IRWHY_RUNTIME_BLOCKS_H

#include <stddef.h>
#include <stdint.h>

/* One thread's counters for one unit. */
struct Block {
  struct Block *Next;
  const struct Thread *Owner;
  uint64_t Counts[];
};

/* The runtime's own copy of a unit's table, and its blocks. */
struct UnitRecord {
  struct UnitRecord *Next;
  struct Block *_Atomic Blocks;
  size_t Counters, TableSize;
  char Table[];
};

/* Finds the record with this table, or makes one. */
struct UnitRecord *irwhyRecordUnit(const char *Table, size_t Counters);

uint64_t *irwhyCountersOfThisThread(struct UnitRecord *Unit);

/* The newest first. */
struct UnitRecord *irwhyAllUnits(void);

#endif
