/* Counting may start within a signal handler or the program's own malloc, so
 * this waits for no lock and takes its memory from the kernel. */

#include "runtime/Blocks.h"
#include <errno.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

struct Thread {
  struct Thread *Next;
  /* A robust mutex that the thread holds for its whole life. The kernel marks
   * it once the thread has ended, which is after all of its destructors, and a
   * new thread can then reuse the blocks. */
  pthread_mutex_t Alive;
};

static struct UnitRecord *_Atomic Units;
static struct Thread *_Atomic Threads;
static _Thread_local struct Thread *ThisThread;

#define PUSH(List, Node)                                                       \
  do                                                                           \
    (Node)->Next = (List);                                                     \
  while (!atomic_compare_exchange_weak(&(List), &(Node)->Next, Node))

static void *allocate(size_t Bytes) {
  void *Memory = mmap(NULL, Bytes, PROT_READ | PROT_WRITE,
                      MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (Memory == MAP_FAILED) {
    perror("irwhy: cannot allocate counters");
    abort();
  }
  return Memory;
}

struct UnitRecord *irwhyAllUnits(void) { return Units; }

struct UnitRecord *irwhyRecordUnit(const char *Table, size_t Counters) {
  size_t Size = strlen(Table);
  /* A library may be loaded again and again. */
  for (struct UnitRecord *Each = Units; Each; Each = Each->Next)
    if (Each->TableSize == Size && Each->Counters == Counters &&
        memcmp(Each->Table, Table, Size) == 0)
      return Each;
  struct UnitRecord *New = allocate(sizeof(struct UnitRecord) + Size);
  New->Counters = Counters;
  New->TableSize = Size;
  memcpy(New->Table, Table, Size);
  PUSH(Units, New);
  return New;
}

static struct Thread *acquireThread(void) {
  for (struct Thread *Each = Threads; Each; Each = Each->Next)
    if (pthread_mutex_trylock(&Each->Alive) == EOWNERDEAD) {
      pthread_mutex_consistent(&Each->Alive);
      return Each;
    }
  struct Thread *New = allocate(sizeof(struct Thread));
  pthread_mutexattr_t Robust;
  pthread_mutexattr_init(&Robust);
  pthread_mutexattr_setrobust(&Robust, PTHREAD_MUTEX_ROBUST);
  pthread_mutex_init(&New->Alive, &Robust);
  pthread_mutex_lock(&New->Alive);
  PUSH(Threads, New);
  return New;
}

uint64_t *irwhyCountersOfThisThread(struct UnitRecord *Unit) {
  if (!ThisThread)
    ThisThread = acquireThread();
  for (struct Block *Each = Unit->Blocks; Each; Each = Each->Next)
    if (Each->Owner == ThisThread)
      return Each->Counts;
  struct Block *New =
      allocate(sizeof(struct Block) + (Unit->Counters * sizeof(uint64_t)));
  New->Owner = ThisThread;
  PUSH(Unit->Blocks, New);
  return New->Counts;
}
