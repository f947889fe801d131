// Mappings, system calls by number, and what a process asks of its machine, against a native run.
//
// RUN: rm -rf %t && mkdir -p %t/native %t/ours && clang -w %s -o %t/program
// RUN: cd %t/native && ../program > ../expected < /dev/null
// RUN: cd %t/ours && irwhy run %s | diff ../expected -
// RUN: irwhy %s -O2 | grep "verdict: ok" && rmdir %t/ours

#include "show.h"
#include <sched.h>
#include <sys/auxv.h>
#include <sys/mman.h>
#include <sys/random.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <sys/utsname.h>

enum { Page = 4096, Both = PROT_READ | PROT_WRITE };
enum { Fresh = MAP_PRIVATE | MAP_ANONYMOUS };

static void anonymous(void) {
  char *Pages = mmap(NULL, 4 * Page - 1, Both, Fresh, -1, 0);
  memset(Pages, 7, 4 * Page);
  SHOW(munmap(Pages + 3 * Page, Page) + mprotect(Pages, Page, PROT_READ));
  SHOW(mprotect(Pages + 3 * Page, Page, Both));
  SHOW(madvise(Pages + Page, Page, MADV_DONTNEED));
  SHOW(Pages[Page - 1] * 100 + Pages[Page] * 10 + Pages[2 * Page]++);
  SHOW(mmap(Pages, Page, Both, Fresh | MAP_FIXED, -1, 0) == Pages && !*Pages);
  char *Moved = mremap(Pages + 2 * Page, Page, 99 * Page, MREMAP_MAYMOVE);
  SHOW(Moved[0] * 10 + Moved[98 * Page]);
  SHOW(munmap(Pages, 2 * Page) + munmap(Moved, 99 * Page));
  SHOW(munmap(Moved + 1, Page));
  SHOW(mmap(NULL, 0, Both, Fresh, -1, 0));
  SHOW(mmap(NULL, -Page, Both, Fresh, -1, 0));

  char *Reserved = mmap(NULL, 1L << 33, PROT_NONE, Fresh, -1, 0);
  char *Used = Reserved + (1L << 32);
  SHOW(mprotect(Used, Page, Both) + ++*Used);

  char *Guarded = aligned_alloc(Page, 2 * Page);
  SHOW(mprotect(Guarded, Page, PROT_NONE) + (Guarded[Page] = 1));
  mprotect(Guarded, Page, Both);
  free(Guarded);

  char *Start = sbrk(3 * Page);
  SHOW(++Start[3 * Page - 1]);
  SHOW((char *)sbrk(-Page) - Start);
}

static void files(void) {
  char Text[9] = "";
  int File = open("mapped", O_RDWR | O_CREAT, 0600);
  write(File, "abcdef", 6);
  char *Private = mmap(NULL, 6, Both, MAP_PRIVATE, File, 0);
  char *Shared = mmap(NULL, 6, Both, MAP_SHARED, File, 0);
  Private[0] = 'P';
  Shared[1] = 'S';
  pwrite(File, "Wxy", 3, 5);
  pread(File, Text, 8, 0);
  printf("%s %s %s\n", Private, Shared, Text);
  Shared[2] = 'U';
  munmap(Shared, 6);
  File = open("mapped", O_RDONLY);
  puts(mmap(NULL, 8, PROT_READ, MAP_SHARED, File, 0));
  SHOW(mmap(NULL, 6, Both, MAP_SHARED, File, 0));
  SHOW(mmap(NULL, 6, PROT_READ, MAP_PRIVATE, File, 1));
  SHOW(mmap(NULL, 6, PROT_READ, MAP_PRIVATE, 99, 0));
}

static void numbered(void) {
  char Text[4096];
  fflush(stdout);
  SHOW(syscall(SYS_write, 1, "direct\n", 7));
  SHOW(syscall(SYS_close, 99));
  SHOW(syscall(SYS_getpid) == getpid());
  SHOW(syscall(SYS_getcwd, Text, sizeof Text) - strlen(Text));
  SHOW(*(char *)syscall(SYS_mmap, 0L, 1L, Both, Fresh, -1, 0L));
#ifdef __x86_64__
  long Answer;
  register long Offset __asm__("r10") = 2;
  errno = 0;
  __asm__ volatile("syscall"
                   : "=a"(Answer)
                   : "a"(SYS_close), "D"(99)
                   : "rcx", "r11", "memory");
  printf("%ld %d\n", Answer, errno);
  int File = open("mapped", O_RDONLY);
  Offset = 2;
  __asm__ volatile("syscall"
                   : "=a"(Answer)
                   : "a"(SYS_pread64), "D"(File), "S"(Text), "d"(3L),
                     "r"(Offset)
                   : "rcx", "r11", "memory");
  printf("%.*s\n", (int)Answer, Text);
#endif
}

static void machine(void) {
  struct utsname Names;
  struct rlimit Limit;
  struct rusage Usage;
  cpu_set_t Set;
  long First, Second;
  SHOW(sysconf(_SC_PAGESIZE) + getpagesize() + getauxval(AT_PAGESZ));
  SHOW(uname(&Names) + strcmp(Names.sysname, "Linux"));
  SHOW(sched_getaffinity(0, sizeof Set, &Set) + (CPU_COUNT(&Set) > 0));
  SHOW(getrusage(RUSAGE_SELF, &Usage));
  SHOW(getrandom(&First, 8, 0) + getentropy(&Second, 8) + (First == Second));
  SHOW(getuid() == geteuid());
  getrlimit(RLIMIT_NOFILE, &Limit);
  Limit.rlim_cur = 3;
  SHOW(setrlimit(RLIMIT_NOFILE, &Limit) + dup(1));
}

int main(void) {
  anonymous();
  files();
  numbered();
  machine();
}
