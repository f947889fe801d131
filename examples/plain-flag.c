#include <pthread.h>
#include <stdbool.h>
#include <stdio.h>
#include <unistd.h>

static bool Stop;

static void *work(void *Unused) {
  while (true)
    if (Stop)
      return Unused;
}

int main(void) {
  pthread_t Worker;
  pthread_create(&Worker, NULL, work, NULL);
  usleep(1000);
  Stop = true;
  pthread_join(Worker, NULL);
  puts("stopped");
}
