// Counts the steps of Collatz's sequences on a pool of four threads.

#include <stdio.h>
#include <thpool.h>

static void count(void *Slot) {
  long *Number = Slot, Steps = 0;
  for (long At = *Number; At != 1; ++Steps)
    At = At % 2 ? 3 * At + 1 : At / 2;
  *Number = Steps;
}

int main(void) {
  long Numbers[40];
  threadpool Pool = thpool_init(4);
  for (int Each = 0; Each < 40; ++Each) {
    Numbers[Each] = 1000 + Each;
    thpool_add_work(Pool, count, &Numbers[Each]);
  }
  thpool_wait(Pool);
  for (int Each = 0; Each < 40; ++Each)
    printf("%ld\n", Numbers[Each]);
  thpool_destroy(Pool);
}
