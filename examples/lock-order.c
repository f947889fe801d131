#include <pthread.h>
#include <unistd.h>

static pthread_mutex_t Locks[2] = {PTHREAD_MUTEX_INITIALIZER,
                                   PTHREAD_MUTEX_INITIALIZER};

static void *transfer(void *Backward) {
  pthread_mutex_lock(&Locks[!!Backward]);
  usleep(1000);
  pthread_mutex_lock(&Locks[!Backward]);
  pthread_mutex_unlock(&Locks[0]);
  pthread_mutex_unlock(&Locks[1]);
  return NULL;
}

int main(void) {
  pthread_t Other;
  pthread_create(&Other, NULL, transfer, &Other);
  transfer(NULL);
  pthread_join(Other, NULL);
}
