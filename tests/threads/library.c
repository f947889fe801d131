// pthreads and C11 threads, against a native run. The output is the same in any
// order of threads.
//
// RUN: clang -w %s -latomic -o %t && %t > %t.expected
// RUN: irwhy run %s | diff %t.expected -
// RUN: irwhy run %s --schedule=1 | diff %t.expected -
// RUN: irwhy run %s --schedule=2 | diff %t.expected -
// RUN: irwhy %s -O2 | FileCheck %s
// CHECK: threads ran in one order

#define _GNU_SOURCE
#include <errno.h>
#include <linux/futex.h>
#include <pthread.h>
#include <semaphore.h>
#include <stdatomic.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/syscall.h>
#include <threads.h>
#include <time.h>
#include <unistd.h>

static void *runAndJoin(void *(*Body)(void *), void *Argument) {
  pthread_t Thread;
  void *Result;
  pthread_create(&Thread, NULL, Body, Argument);
  pthread_join(Thread, &Result);
  return Result;
}

static struct timespec soon(void) {
  struct timespec Time;
  clock_gettime(CLOCK_REALTIME, &Time);
  Time.tv_sec += (Time.tv_nsec + 5000000) / 1000000000;
  Time.tv_nsec = (Time.tv_nsec + 5000000) % 1000000000;
  return Time;
}

static _Thread_local int Own = 7;
static pthread_key_t Key, HeapKey;

static void dropValue(void *Value) { printf("dropped %s\n", (char *)Value); }
static void leaveEarly(void) {
  pthread_cleanup_push(dropValue, "outer");
  pthread_cleanup_push(dropValue, "popped");
  pthread_cleanup_pop(0);
  pthread_cleanup_push(dropValue, "inner");
  pthread_exit((void *)5);
  pthread_cleanup_pop(0);
  pthread_cleanup_pop(0);
}

static void *useOwnData(void *MainsOwn) {
  printf("own %d %d %d\n", Own++, &Own == MainsOwn, !pthread_getspecific(Key));
  errno = EBADF;
  pthread_setspecific(HeapKey, malloc(1));
  pthread_setspecific(Key, "value");
  leaveEarly();
  return NULL;
}

static void testOwnData(void) {
  pthread_key_create(&Key, dropValue);
  pthread_key_create(&HeapKey, free);
  pthread_setspecific(Key, "main's");
  Own = 1;
  for (int I = 0; I != 2; ++I) {
    errno = 0;
    intptr_t Result = (intptr_t)runAndJoin(useOwnData, &Own);
    printf("%d %d %d\n", (int)Result, Own, errno == EBADF);
  }
  printf("self %d\n", pthread_join(pthread_self(), NULL));
}

static void *tryOthersLock(void *Lock) {
  struct timespec Limit = soon();
  printf("try %d", pthread_mutex_trylock(Lock));
  printf(" %d", pthread_mutex_timedlock(Lock, &Limit));
  printf(" %d\n", pthread_mutex_unlock(Lock));
  return NULL;
}

static void testLocks(void) {
  pthread_mutex_t Nested = PTHREAD_RECURSIVE_MUTEX_INITIALIZER_NP, Checked;
  pthread_mutex_lock(&Nested);
  pthread_mutex_lock(&Nested);
  pthread_mutex_unlock(&Nested);
  runAndJoin(tryOthersLock, &Nested);
  pthread_mutex_unlock(&Nested);
  printf("unlock %d\n", pthread_mutex_unlock(&Nested));

  pthread_mutexattr_t Attributes;
  pthread_mutexattr_init(&Attributes);
  pthread_mutexattr_settype(&Attributes, PTHREAD_MUTEX_ERRORCHECK);
  pthread_mutex_init(&Checked, &Attributes);
  pthread_mutex_lock(&Checked);
  printf("again %d\n", pthread_mutex_lock(&Checked));
  pthread_cond_t Never = PTHREAD_COND_INITIALIZER;
  struct timespec Limit = soon();
  printf("wait %d", pthread_cond_timedwait(&Never, &Checked, &Limit));
  printf(" %d\n", pthread_mutex_destroy(&Checked));

  pthread_rwlock_t Shared = PTHREAD_RWLOCK_INITIALIZER;
  pthread_rwlock_rdlock(&Shared);
  printf("shared %d", pthread_rwlock_tryrdlock(&Shared));
  printf(" %d\n", pthread_rwlock_trywrlock(&Shared));

  sem_t Count;
  sem_init(&Count, 0, 1);
  printf("semaphore %d", sem_trywait(&Count));
  printf(" %d", sem_trywait(&Count));
  printf(" %d\n", errno);
}

static mtx_t QueueLock;
static cnd_t QueueChanged;
static int Item, HasItem;

static int addItems(void *Count) {
  int Sum = 0;
  for (intptr_t I = 0; I != (intptr_t)Count; ++I) {
    mtx_lock(&QueueLock);
    while (!HasItem)
      cnd_wait(&QueueChanged, &QueueLock);
    Sum += Item;
    HasItem = 0;
    cnd_broadcast(&QueueChanged);
    mtx_unlock(&QueueLock);
  }
  return Sum;
}

static void testQueue(void) {
  mtx_init(&QueueLock, mtx_plain);
  cnd_init(&QueueChanged);
  thrd_t Workers[3];
  for (int I = 0; I != 3; ++I)
    thrd_create(&Workers[I], addItems, (void *)100);
  for (int I = 0; I != 300; ++I) {
    mtx_lock(&QueueLock);
    while (HasItem)
      cnd_wait(&QueueChanged, &QueueLock);
    Item = I;
    HasItem = 1;
    cnd_broadcast(&QueueChanged);
    mtx_unlock(&QueueLock);
  }
  int Total = 0;
  for (int I = 0, Sum; I != 3; ++I, Total += Sum)
    thrd_join(Workers[I], &Sum);
  printf("queue %d\n", Total);
}

struct Triple {
  long A, B, C;
};
static _Atomic struct Triple Large;
struct Padded {
  int Count;
  char Flag;
};
static _Atomic struct Padded Small;
static atomic_int Word;

static void *bumpAndWake(void *Unused) {
  struct Triple Old = Large;
  while (!atomic_compare_exchange_weak(&Large, &Old,
                                       ((struct Triple){Old.A + 1, 2, 3})))
    continue;
  for (int I = 0; I != 2; ++I) {
    struct Padded Before = Small, After;
    After.Count = After.Flag = I;
    while (!atomic_compare_exchange_weak(&Small, &Before, After))
      continue;
  }
  usleep(1000);
  Word = 1;
  syscall(SYS_futex, &Word, FUTEX_WAKE_PRIVATE, 1);
  return Unused;
}

static void testFutex(void) {
  struct timespec Brief = {0, 1000};
  long Result = syscall(SYS_futex, &Word, FUTEX_WAIT_PRIVATE, 0, &Brief);
  printf("futex %ld %d\n", Result, errno);
  pthread_t Waker;
  pthread_create(&Waker, NULL, bumpAndWake, NULL);
  while (!Word)
    syscall(SYS_futex, &Word, FUTEX_WAIT_PRIVATE, 0, NULL);
  struct Triple Seen = Large;
  printf("large %ld\n", Seen.A);
  pthread_join(Waker, NULL);
}

static void sayGoodbye(void) { printf("exit handler %d\n", Own); }
static void *endProgram(void *Unused) {
  Own = 9;
  exit(0);
  return Unused;
}

int main(void) {
  testOwnData();
  testLocks();
  testQueue();
  testFutex();
  atexit(sayGoodbye);
  runAndJoin(endProgram, NULL);
  puts("not reached");
}
