// Pipes, counters and timers, and waiting for them, against a native run.
//
// RUN: rm -rf %t && mkdir -p %t/native %t/ours && clang -w %s -o %t/program
// RUN: cd %t/native && ../program > ../expected < /dev/null
// RUN: cd %t/ours && irwhy run %s | diff ../expected -
// RUN: irwhy %s -O2 | grep "verdict: ok" && rmdir %t/ours

#include "show.h"
#include <poll.h>
#include <pthread.h>
#include <sched.h>
#include <sys/epoll.h>
#include <sys/eventfd.h>
#include <sys/select.h>
#include <sys/timerfd.h>

static char Text[1 << 17];

static int eventsOf(int File) {
  struct pollfd Asked[] = {{-1}, {File, POLLIN | POLLOUT}};
  return poll(Asked, 2, 1) ? Asked[1].revents : 0;
}

static void pipes(void) {
  int Ends[2];
  pipe2(Ends, O_NONBLOCK);
  SHOW(read(Ends[0], Text, 1));
  SHOW(eventsOf(Ends[0]) * 100 + eventsOf(Ends[1]));
  SHOW(write(Ends[1], Text, sizeof Text));
  SHOW(write(Ends[1], Text, 1));
  SHOW(eventsOf(Ends[0]) * 100 + eventsOf(Ends[1]));
  SHOW(lseek(Ends[0], 0, SEEK_SET));
  SHOW(read(Ends[0], Text, sizeof Text));

  fd_set Readable, Writable;
  FD_ZERO(&Readable);
  FD_SET(Ends[0], &Readable);
  struct timeval Timeout = {0, 2000};
  SHOW(select(Ends[0] + 1, &Readable, NULL, NULL, &Timeout) + Timeout.tv_usec);
  FD_ZERO(&Writable);
  FD_SET(Ends[1], &Writable);
  FD_SET(Ends[0], &Readable);
  SHOW(select(Ends[1] + 1, &Readable, &Writable, NULL, NULL));
  SHOW(FD_ISSET(Ends[0], &Readable) * 10 + FD_ISSET(Ends[1], &Writable));

  dprintf(Ends[1], "last\n");
  close(Ends[1]);
  SHOW(eventsOf(Ends[0]) * 100 + eventsOf(Ends[1]));
  FILE *Reader = fdopen(Ends[0], "r");
  while (fgets(Text, 3, Reader))
    printf("[%s]", Text);
}

static int nextFrom(int Watcher, int Timeout) {
  struct epoll_event Event;
  return epoll_wait(Watcher, &Event, 1, Timeout) ? Event.data.fd : 0;
}

static void watchers(void) {
  eventfd_t Value;
  int Watcher = epoll_create1(0), Counter = eventfd(2, EFD_SEMAPHORE),
      Timer = timerfd_create(CLOCK_MONOTONIC, 0);
  struct epoll_event Edge = {EPOLLIN | EPOLLET, {.fd = 11}},
                     Level = {EPOLLIN, {.fd = 22}};
  SHOW(epoll_ctl(Watcher, EPOLL_CTL_MOD, Counter, &Edge));
  SHOW(epoll_ctl(Watcher, EPOLL_CTL_ADD, Counter, &Edge));
  SHOW(epoll_ctl(Watcher, EPOLL_CTL_ADD, Timer, &Level));
  SHOW(nextFrom(Watcher, 0));
  SHOW(eventfd_read(Counter, &Value) + Value);
  SHOW(nextFrom(Watcher, 1));
  SHOW(eventfd_write(Counter, 1) + nextFrom(Watcher, 0));
  timerfd_settime(Timer, 0, &(struct itimerspec){.it_value = {0, 999999}}, 0);
  SHOW(nextFrom(Watcher, -1));
  SHOW(nextFrom(Watcher, 0));
  SHOW(read(Timer, &Value, 8) + Value);
  SHOW(nextFrom(Watcher, 0));
}

static int Channel[2], Message;

static void *produce(void *Unused) {
  Message = 42;
  write(Channel[1], Text, sizeof Text);
  flockfile(stdout);
  printf("one ");
  close(Channel[1]);
  sched_yield();
  puts("line");
  funlockfile(stdout);
  return NULL;
}

/// The pipe orders the accesses to Message, and the lock keeps the line whole.
static void threads(void) {
  pthread_t Other;
  char Part[5000];
  long Total = 0;
  pipe(Channel);
  pthread_create(&Other, NULL, produce, NULL);
  for (long Size; (Size = read(Channel[0], Part, sizeof Part)) > 0;)
    Total += Size * Message;
  printf("%ld\n", Total);
  pthread_join(Other, NULL);
}

int main(void) {
  pipes();
  watchers();
  threads();
}
