// A thread that exits runs its destructors, and main may be the first to go.
// RUN: clang++ %s -o %t && %t > %t.expected
// RUN: irwhy run %s | diff %t.expected -
// RUN: irwhy %s -O2

#include <cstdio>
#include <pthread.h>
#include <semaphore.h>

static sem_t MainHasLeft;

struct Noisy {
  const char *Name;
  ~Noisy() { std::puts(Name); }
};

static Noisy Global{"global"};

static void leave() {
  Noisy Inner{"inner"};
  pthread_exit(nullptr);
}

static void *work(void *) {
  thread_local Noisy Own{"thread-local"};
  Noisy Outer{"outer"};
  sem_wait(&MainHasLeft);
  leave();
  return nullptr;
}

int main() {
  struct Waker {
    ~Waker() { sem_post(&MainHasLeft); }
  } Last;
  sem_init(&MainHasLeft, 0, 0);
  pthread_t Worker;
  pthread_create(&Worker, nullptr, work, nullptr);
  leave();
}
