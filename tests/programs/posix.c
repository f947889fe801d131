// The corners of the C standard, POSIX and glibc, against a native run.
//
// RUN: rm -rf %t && mkdir %t && cd %t && printf 'typed' > in
// RUN: clang -w %s -lm -o native && env TZ=UTC ./native < in > expected && rm *.txt
// RUN: env TZ=Asia/Tokyo irwhy run %s < in | diff expected -
// RUN: irwhy run %s --cflag=-O0 < in | diff expected -

#define _GNU_SOURCE
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <malloc.h>
#include <math.h>
#include <signal.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/time.h>
#include <time.h>
#include <unistd.h>

#define SHOW(Call)                                                             \
  do {                                                                         \
    errno = 0;                                                                 \
    long Result = (long)(Call);                                                \
    int Error = errno;                                                         \
    printf("%s = %ld, errno %d\n", #Call, Result, Error);                      \
  } while (0)

static void handle(int Signal) {}

static void signals(void) {
  signal(SIGUSR1, SIG_DFL);
  SHOW(signal(SIGUSR1, handle));
  SHOW(signal(SIGUSR1, SIG_IGN) == handle);
  SHOW(signal(SIGUSR1, SIG_DFL));
  SHOW(signal(SIGKILL, handle));
  SHOW(signal(0, handle));
  SHOW(signal(65, handle));
}

static void heap(void) {
  void *Block = NULL;
  volatile size_t Odd = 24;
  SHOW(posix_memalign(&Block, 4, 8));
  SHOW(posix_memalign(&Block, 0, 8));
  SHOW(posix_memalign(&Block, Odd, 8));
  SHOW(Block);
  SHOW(posix_memalign(&Block, 64, 8));
  SHOW((uintptr_t)Block % 64);
  void *(*volatile Allocate)(size_t, size_t) = memalign;
  SHOW(Allocate(Odd, 8) != NULL);
}

static void numbers(void) {
  char *End = NULL;
  SHOW(isnan(strtod("nan(a_b)x", &End)));
  puts(End);
  volatile double Zero = 0;
  SHOW(ilogb(Zero));
}

static void calendar(void) {
  char Text[100];
  time_t When = 1000000000, Far = LONG_MAX;
  puts(gmtime(&When)->tm_zone);
  puts(localtime(&When)->tm_zone);
  struct tm Day = *gmtime(&When);
  strftime(Text, sizeof(Text), "%Z %z %s %%s %5Z", &Day);
  puts(Text);
  Day.tm_zone = "CET";
  Day.tm_gmtoff = 3600;
  strftime(Text, sizeof(Text), "%Z %z", &Day);
  puts(Text);
  Day.tm_isdst = 1;
  SHOW(mktime(&Day));
  printf("%d %d %s\n", Day.tm_hour, Day.tm_isdst, Day.tm_zone);
  Day.tm_isdst = 1;
  SHOW(timegm(&Day));
  puts(Day.tm_zone);
  SHOW(gmtime(&Far));
  Day.tm_year = Day.tm_mon = INT_MAX;
  SHOW(mktime(&Day));

  struct timeval Now;
  struct timezone Zone;
  gettimeofday(&Now, &Zone);
  SHOW(Zone.tz_minuteswest);
}

// At -O1, glibc's headers give these bodies that look inside the FILE.
static void inlined(void) {
  SHOW(getc_unlocked(stdin));
  SHOW(getchar_unlocked());
  SHOW(feof_unlocked(stdin));
  SHOW(ferror_unlocked(stdin));
  SHOW(putc_unlocked('a', stdout));
  SHOW(putchar_unlocked('b'));
  // Its body is `pure`, and calls strtol, which sets errno.
  volatile int Ignored = atoi("99999999999999999999");
}

static void files(void) {
  SHOW(fputs("some text\n", stdout));
  SHOW(fputs("", stdout) >= 0);
  SHOW(isatty(0));
  SHOW(isatty(900));
  SHOW(fopen(".", "w"));
  SHOW(open("none.txt", O_WRONLY | O_TRUNC));
  close(0);
  SHOW(open("lowest.txt", O_RDWR | O_CREAT, 0600));
  SHOW(write(0, "one\ntwo\n", 8));
  lseek(0, 0, SEEK_SET);
  char Read[16];
  SHOW(read(0, Read, sizeof(Read)));
  SHOW(open("lowest.txt", O_RDONLY | O_EXCL) > 0);
  SHOW(open("lowest.txt", O_RDONLY | O_CREAT | O_EXCL, 0600));
}

static void earlier(void) { puts("the rest still run"); }
static void later(void) { exit(0); }

int main(void) {
  atexit(earlier);
  atexit(later);
  signals();
  heap();
  numbers();
  calendar();
  inlined();
  files();
}
