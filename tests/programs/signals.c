// Signals that a program sends to itself, against a native run.
//
// RUN: rm -rf %t && mkdir -p %t/native %t/ours && clang -w %s -o %t/program
// RUN: cd %t/native && ../program > ../expected < /dev/null
// RUN: cd %t/ours && irwhy run %s | diff ../expected -
// RUN: irwhy %s -O2 | grep "verdict: ok" && rmdir %t/ours

#include "show.h"
#include <pthread.h>
#include <setjmp.h>
#include <signal.h>

static int isBlocked(int Signal) {
  sigset_t Set;
  sigprocmask(SIG_BLOCK, NULL, &Set);
  return sigismember(&Set, Signal);
}

static void report(int Signal) {
  printf("signal %d, blocked %d %d\n", Signal, isBlocked(SIGUSR1),
         isBlocked(SIGUSR2));
}

static void inform(int Signal, siginfo_t *Info, void *Context) {
  report(Info->si_signo);
  SHOW(Info->si_code + (Info->si_pid == getpid()));
  raise(SIGUSR2);
  puts("the other one waits");
}

static void handlers(void) {
  struct sigaction Action = {.sa_sigaction = inform,
                             .sa_flags = SA_SIGINFO | SA_RESETHAND},
                   Old;
  sigaddset(&Action.sa_mask, SIGUSR2);
  signal(SIGUSR2, report);
  SHOW(sigaction(SIGUSR1, &Action, NULL) + kill(getpid(), SIGUSR1));
  SHOW(sigaction(SIGUSR1, NULL, &Old) + (Old.sa_handler == SIG_DFL));
  SHOW(sigaction(SIGKILL, &Action, NULL));
  SHOW(raise(SIGCHLD) + raise(0));
  SHOW(raise(99));

  int Ends[2];
  pipe(Ends);
  close(Ends[0]);
  signal(SIGPIPE, report);
  SHOW(write(Ends[1], "x", 1));

  stack_t Stack = {malloc(1 << 16), 0, 1 << 16}, Before;
  SHOW(sigaltstack(&Stack, &Before) + Before.ss_flags);
  SHOW(sigaltstack(NULL, &Before) + Before.ss_size);
}

static void masks(void) {
  sigset_t Set, Old, Pending;
  int Taken;
  sigfillset(&Set);
  signal(SIGRTMIN, report);
  SHOW(sigprocmask(SIG_BLOCK, &Set, &Old) + isBlocked(SIGKILL));
  for (int Round = 0; Round != 2; ++Round)
    raise(SIGUSR2), raise(SIGTERM);
  SHOW(sigpending(&Pending) + sigismember(&Pending, SIGUSR2));
  sigdelset(&Set, SIGUSR2);
  SHOW(sigwait(&Set, &Taken) + Taken);
  SHOW(sigsuspend(&Set));
  raise(SIGRTMIN), raise(SIGRTMIN), raise(SIGINT);
  signal(SIGINT, SIG_IGN);
  SHOW(sigprocmask(SIG_SETMASK, &Old, NULL));
  SHOW(sigprocmask(77, &Old, NULL));
}

static int Message;

static void *awaitSignal(void *Set) {
  int Taken;
  sigwait(Set, &Taken);
  printf("%d, %d, inherited %d\n", Taken, Message, isBlocked(SIGHUP));
  return NULL;
}

static void threads(void) {
  sigset_t Set;
  pthread_t Other;
  sigemptyset(&Set);
  sigaddset(&Set, SIGHUP);
  pthread_sigmask(SIG_BLOCK, &Set, NULL);
  for (int Round = 0; Round != 2; ++Round) {
    pthread_create(&Other, NULL, awaitSignal, &Set);
    ++Message;
    Round ? pthread_kill(Other, SIGHUP) : kill(getpid(), SIGHUP);
    pthread_join(Other, NULL);
  }
}

static void alarms(void) {
  signal(SIGALRM, report);
  SHOW(alarm(100) + alarm(1));
  SHOW(pause());
}

static sigjmp_buf Back;
static void leave(int Signal) { siglongjmp(Back, Signal); }

static void jumps(int SavesMask) {
  signal(SIGABRT, leave);
  if (!sigsetjmp(Back, SavesMask))
    abort();
  SHOW(isBlocked(SIGABRT));
}

int main(void) {
  handlers();
  masks();
  threads();
  alarms();
  jumps(1);
  jumps(0);
}
