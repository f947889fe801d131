// When a difference in a program with threads is a pass's fault.

// The threads take a lock often enough to be preempted, but in the same turns.
// RUN: %exits 1 irwhy %s -DLOCKS %planted -passes='function(planted-wrong-fold)' 2>&1 \
// RUN:   | FileCheck %s --check-prefix=BLAMED
// They are preempted by steps, but share nothing until they are joined.
// RUN: %exits 1 irwhy %s -DLONG %planted -passes='function(planted-wrong-fold)' 2>&1 \
// RUN:   | FileCheck %s --check-prefix=BLAMED
// BLAMED: error[miscompile]: after {{.*}}, the program prints

// Optimized, the first thread finishes within its turn, and so prints first.
// RUN: %exits 3 irwhy %s -DLONG -DPRINTS -O2 2>&1 | FileCheck %s --check-prefix=ORDER
// ORDER: may depend on the order in which its threads run
// ORDER: verdict: inconclusive

// The order of the output is open, but both runs choose the same.
// RUN: irwhy %s -DLOCKS -DPRINTS -O2

// Accesses that cannot be recorded are not checked, so the run must not be `ok`.
// RUN: %exits 3 irwhy run %s -DFILLS --max-memory=4M 2>&1 | FileCheck %s --check-prefix=FULL
// FULL: warning[memory-limit]

// A wait that no signal ends.
// RUN: %exits 1 irwhy run %s -DSTUCK 2>&1 | FileCheck %s --check-prefix=STUCK
// STUCK: error[deadlock]
// STUCK-DAG: thread 1 waits here for a condition variable
// STUCK-DAG: thread 2 waits here for a condition variable
// STUCK-DAG: the main thread waits here for thread 1 to end

#include <pthread.h>
#include <stdio.h>

static pthread_mutex_t Lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t Never = PTHREAD_COND_INITIALIZER;

static void *work(void *Slot) {
  unsigned *Result = Slot, Sum = 0;
#ifdef LONG
  for (unsigned I = 0; I != *Result * 1000; ++I)
    ++Sum;
#endif
#ifdef LOCKS
  for (; Sum != *Result; ++Sum) {
    pthread_mutex_lock(&Lock);
    pthread_mutex_unlock(&Lock);
  }
#endif
#ifdef FILLS
  static char Blocks[2][1000000];
  __builtin_memset(Blocks[*Result == 11], 1, sizeof Blocks[0]);
#endif
#ifdef STUCK
  pthread_mutex_lock(&Lock);
  pthread_cond_wait(&Never, &Lock);
#endif
#ifdef PRINTS
  printf("%u\n", Sum);
#endif
  *Result = Sum ^ 0xFF;
  return NULL;
}

int main(void) {
  unsigned Results[2] = {1001, 11};
  pthread_t Threads[2];
  for (int I = 0; I != 2; ++I)
    pthread_create(&Threads[I], NULL, work, &Results[I]);
  for (int I = 0; I != 2; ++I)
    pthread_join(Threads[I], NULL);
  printf("%u %u\n", Results[0], Results[1]);
}
