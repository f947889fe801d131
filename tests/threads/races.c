// Data races in C, each with a twin that has none. bench/races.py compares the
// answers with ThreadSanitizer's.
// RUN: %emit-ir -g %s -o %t.ll && %races %s %t.ll

#include <assert.h>
#include <pthread.h>
#include <semaphore.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

typedef void *Body(void *);
#define THREAD(Name) static void *Name(void *Argument)

static void runBoth(Body *First, Body *Second, void *Argument) {
  pthread_t Threads[2];
  pthread_create(&Threads[0], NULL, First, Argument);
  pthread_create(&Threads[1], NULL, Second, Argument);
  pthread_join(Threads[0], NULL);
  pthread_join(Threads[1], NULL);
}

int Data, Seen;
pthread_mutex_t Lock = PTHREAD_MUTEX_INITIALIZER;
pthread_mutex_t OtherLock = PTHREAD_MUTEX_INITIALIZER;

THREAD(count) {
  ++Data; // race: counter
  return Argument;
}
THREAD(countLocked) {
  for (int I = 0; I != 500; ++I) {
    pthread_mutex_lock(&Lock);
    ++Data; // race: two_locks
    pthread_mutex_unlock(&Lock);
  }
  return Argument;
}
void racy_counter(void) { runBoth(count, count, NULL); }
void safe_counter(void) {
  runBoth(countLocked, countLocked, NULL);
  assert(Data == 1000);
}

THREAD(countWithOtherLock) {
  pthread_mutex_lock(&OtherLock);
  ++Data; // race: two_locks
  pthread_mutex_unlock(&OtherLock);
  return Argument;
}
THREAD(countWithBothLocks) {
  pthread_mutex_lock(&Lock);
  countWithOtherLock(NULL);
  pthread_mutex_unlock(&Lock);
  return Argument;
}
void racy_two_locks(void) { runBoth(countLocked, countWithOtherLock, NULL); }
void safe_two_locks(void) { runBoth(countLocked, countWithBothLocks, NULL); }

volatile int VolatileFlag;
atomic_int Flag;
THREAD(awaitVolatile) {
  while (!VolatileFlag) // race: volatile_flag
    continue;
  return Argument;
}
THREAD(raiseVolatile) {
  VolatileFlag = 1; // race: volatile_flag
  return Argument;
}
THREAD(awaitAtomic) {
  while (!Flag)
    continue;
  return Argument;
}
THREAD(raiseAfterSleep) {
  usleep(20000);
  Flag = 1;
  return Argument;
}
void racy_volatile_flag(void) { runBoth(awaitVolatile, raiseVolatile, NULL); }
void safe_volatile_flag(void) { runBoth(awaitAtomic, raiseAfterSleep, NULL); }

memory_order StoreOrder = memory_order_release;
memory_order LoadOrder = memory_order_acquire;
THREAD(publish) {
  Data = 42; // race: relaxed_store relaxed_load
  atomic_store_explicit(&Flag, 1, StoreOrder);
  return Argument;
}
THREAD(consume) {
  while (!atomic_load_explicit(&Flag, LoadOrder))
    continue;
  Seen = Data; // race: relaxed_store relaxed_load
  return Argument;
}
void safe_relaxed_store(void) { runBoth(consume, publish, NULL); }
void racy_relaxed_store(void) {
  StoreOrder = memory_order_relaxed;
  runBoth(consume, publish, NULL);
}
void racy_relaxed_load(void) {
  LoadOrder = memory_order_relaxed;
  runBoth(consume, publish, NULL);
}
// A relaxed update does not end a release sequence.
THREAD(publishAndUpdate) {
  publish(NULL);
  atomic_fetch_add_explicit(&Flag, 1, memory_order_relaxed);
  return Argument;
}
void safe_relaxed_load(void) { runBoth(consume, publishAndUpdate, NULL); }

THREAD(publishWithFence) {
  if (Argument)
    atomic_thread_fence(memory_order_release);
  Data = 42; // race: fence
  if (!Argument)
    atomic_thread_fence(memory_order_release);
  atomic_store_explicit(&Flag, 1, memory_order_relaxed);
  return Argument;
}
THREAD(consumeWithFence) {
  while (!atomic_load_explicit(&Flag, memory_order_relaxed))
    continue;
  atomic_thread_fence(memory_order_acquire);
  Seen = Data; // race: fence
  return Argument;
}
void racy_fence(void) { runBoth(consumeWithFence, publishWithFence, &Data); }
void safe_fence(void) { runBoth(consumeWithFence, publishWithFence, NULL); }

struct {
  unsigned A : 4, B : 4;
  char C, D;
} Fields;
THREAD(setA) {
  Fields.A = 1; // race: bit_fields
  return Argument;
}
THREAD(setB) {
  Fields.B = 1; // race: bit_fields
  return Argument;
}
THREAD(setC) {
  Fields.C = 1;
  return Argument;
}
THREAD(setD) {
  Fields.D = 1;
  return Argument;
}
void racy_bit_fields(void) { runBoth(setA, setB, NULL); }
void safe_bit_fields(void) { runBoth(setC, setD, NULL); }

THREAD(readArgument) {
  Seen = *(int *)Argument; // race: loop_index free
  return Argument;
}
void racy_loop_index(void) {
  pthread_t Thread;
  int Index = 0;
  pthread_create(&Thread, NULL, readArgument, &Index);
  ++Index; // race: loop_index
  pthread_join(Thread, NULL);
}
void safe_loop_index(void) {
  for (int Index = 0; Index != 50; ++Index) {
    pthread_t Thread;
    pthread_create(&Thread, NULL, readArgument, &Index);
    pthread_join(Thread, NULL);
  }
}

THREAD(readThenRaise) {
  readArgument(Argument);
  atomic_store_explicit(&Flag, 1, StoreOrder);
  return Argument;
}
THREAD(freeWhenRaised) {
  awaitAtomic(NULL);
  free(Argument); // race: free
  return NULL;
}
void safe_free(void) { runBoth(readThenRaise, freeWhenRaised, calloc(1, 4)); }
void racy_free(void) {
  StoreOrder = memory_order_relaxed;
  safe_free();
}

pthread_rwlock_t Shared = PTHREAD_RWLOCK_INITIALIZER;
THREAD(writeShared) {
  Argument ? pthread_rwlock_rdlock(&Shared) : pthread_rwlock_wrlock(&Shared);
  ++Data; // race: read_lock
  pthread_rwlock_unlock(&Shared);
  return Argument;
}
THREAD(readShared) {
  pthread_rwlock_rdlock(&Shared);
  Seen = Data; // race: read_lock
  pthread_rwlock_unlock(&Shared);
  return Argument;
}
void racy_read_lock(void) { runBoth(writeShared, readShared, &Data); }
void safe_read_lock(void) { runBoth(writeShared, readShared, NULL); }

sem_t Posted;
THREAD(post) {
  if (Argument)
    sem_post(&Posted);
  Data = 1; // race: semaphore
  if (!Argument)
    sem_post(&Posted);
  return Argument;
}
THREAD(awaitPost) {
  sem_wait(&Posted);
  Seen = Data; // race: semaphore
  return Argument;
}
void racy_semaphore(void) {
  sem_init(&Posted, 0, 0);
  runBoth(awaitPost, post, &Data);
}
void safe_semaphore(void) {
  sem_init(&Posted, 0, 0);
  runBoth(awaitPost, post, NULL);
}

pthread_barrier_t Barrier;
THREAD(writeInRounds) {
  for (int Round = 0; Round != 3; ++Round) {
    Data = Round; // race: barrier
    pthread_barrier_wait(&Barrier);
    if (!Argument)
      pthread_barrier_wait(&Barrier);
  }
  return Argument;
}
THREAD(readInRounds) {
  for (int Round = 0; Round != 3; ++Round) {
    pthread_barrier_wait(&Barrier);
    Seen += Data; // race: barrier
    if (!Argument)
      pthread_barrier_wait(&Barrier);
  }
  return Argument;
}
void racy_barrier(void) {
  pthread_barrier_init(&Barrier, NULL, 2);
  runBoth(writeInRounds, readInRounds, &Data);
}
void safe_barrier(void) {
  pthread_barrier_init(&Barrier, NULL, 2);
  runBoth(writeInRounds, readInRounds, NULL);
  assert(Seen == 3);
}

int *Instance;
pthread_once_t Once = PTHREAD_ONCE_INIT;
static void makeInstance(void) {
  Instance = calloc(1, sizeof(int)); // race: lazy
}
THREAD(getByTest) {
  if (!Instance) // race: lazy
    makeInstance();
  return Argument;
}
THREAD(getByOnce) {
  pthread_once(&Once, makeInstance);
  return *Instance ? NULL : Argument;
}
void racy_lazy(void) { runBoth(getByTest, getByTest, NULL); }
void safe_lazy(void) { runBoth(getByOnce, getByOnce, NULL); }

char Buffer[32];
_Thread_local char OwnBuffer[32] = "own";
THREAD(useBuffer) {
  strcpy(Argument ? Argument : OwnBuffer, "some text"); // race: string
  return Argument;
}
void racy_string(void) { runBoth(useBuffer, useBuffer, Buffer); }
void safe_string(void) {
  runBoth(useBuffer, useBuffer, NULL);
  assert(strcmp(OwnBuffer, "own") == 0);
}

THREAD(addAtomically) {
  __atomic_fetch_add(&Data, 1, __ATOMIC_RELAXED); // race: mixed
  return Argument;
}
THREAD(readPlainly) {
  Seen = Data; // race: mixed
  return Argument;
}
void racy_mixed(void) { runBoth(addAtomically, readPlainly, NULL); }
void safe_mixed(void) {
  runBoth(addAtomically, addAtomically, NULL);
  assert(Data == 2);
}

pthread_cond_t Changed = PTHREAD_COND_INITIALIZER;
int Ready;
THREAD(awaitReady) {
  pthread_mutex_lock(&Lock);
  while (!Ready)
    pthread_cond_wait(&Changed, &Lock);
  pthread_mutex_unlock(&Lock);
  Seen = Data; // race: condition
  return Argument;
}
THREAD(makeReady) {
  Data = 1;
  pthread_mutex_lock(&Lock);
  Ready = 1;
  pthread_cond_signal(&Changed);
  pthread_mutex_unlock(&Lock);
  if (Argument)
    Data = 2; // race: condition
  return Argument;
}
void racy_condition(void) { runBoth(awaitReady, makeReady, &Data); }
void safe_condition(void) { runBoth(awaitReady, makeReady, NULL); }
