// glibc's functions above the system calls, against a native run.
//
// RUN: rm -rf %t && mkdir -p %t/bin && cd %t && cp %s prog.c
// RUN: clang -w prog.c -lm -o bin/prog.c
// RUN: %exits 3 env -i A=1 B=two=2 PATH=bin prog.c > expected 2>&1
// RUN: %exits 3 irwhy run prog.c --env A=0 --env A=1 --env B=two=2 --env PATH=bin > actual 2>&1
// RUN: diff expected actual
// RUN: irwhy explain prog.c -O2 -D_FORTIFY_SOURCE=2 --env A=1 | FileCheck %s
// CHECK: verdict: ok

#define _GNU_SOURCE
#include <arpa/inet.h>
#include <complex.h>
#include <err.h>
#include <errno.h>
#include <error.h>
#include <glob.h>
#include <libgen.h>
#include <libintl.h>
#include <malloc.h>
#include <math.h>
#include <obstack.h>
#include <search.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#define INT(X) printf("%s = %ld\n", #X, (long)(X))
#define REAL(X) printf("%s = %La\n", #X, (long double)(X))
#define TEXT(X) printf("%s = %s\n", #X, (X) ?: "null")

extern int Absent __attribute__((weak));
extern void absent(void) __attribute__((weak));
extern char *ecvt(double, int, int *, int *) __attribute__((weak));
extern void *__dso_handle __attribute__((weak));
int __xpg_strerror_r(int, char *, size_t);

static void environment(char **Given) {
  static char Own[] = "C=mine";
  INT(Given == environ);
  TEXT(getenv("B"));
  TEXT(secure_getenv("b"));
  INT(setenv("A", "kept", 0) + setenv("B", "new", 1) + putenv(Own));
  INT(setenv("X=", "", 1) && errno == EINVAL);
  Own[2] = 'w';
  unsetenv("PATH");
  for (char **Each = environ; *Each; ++Each)
    puts(*Each);
  environ = (char *[]){"D=4", 0};
  setenv("E", "", 0);
  TEXT(getenv("D"));
  TEXT(getenv("E"));
  clearenv();
  TEXT(getenv("D"));
  printf("%d %d %d %d\n", !&Absent, !absent, !ecvt, !&__dso_handle);
}

static void strings(void) {
  char Buffer[40] = "a,b;;c", *Rest = Buffer;
  while (Rest)
    TEXT(strsep(&Rest, ",;"));
  char *Value;
  for (Rest = strcpy(Buffer, "ro,size=4,si=1"); *Rest; TEXT(Value))
    INT(getsubopt(&Rest, (char *[]){"size", "ro", 0}, &Value));
  const char *Paths[] = {"",   "/",  "//",  "///",    "a",
                         "a/", "/a", "//a", "a//b//", "/a/b"};
  for (int N = 0; N != 10; ++N) {
    printf("%s ", dirname(strcpy(Buffer, Paths[N])));
    puts(basename(strcpy(Buffer, Paths[N])));
  }
  TEXT(strchrnul("abc", 'x'));
  TEXT((char *)rawmemchr("abc", 'b'));
  TEXT((char *)memmem("abcabd", 6, "abd", 3));
  TEXT((char *)memmem("abcabd", 5, "abd", 3));
  TEXT(strcasestr("Hello", "LL"));
  INT(strverscmp("a9", "a10") < 0 && strverscmp("1.01", "1.1") < 0);
  INT(strxfrm(Buffer, "text", sizeof Buffer));
  explicit_bzero(Buffer, 2);
  TEXT(Buffer + 2);
  TEXT(strsignal(SIGINT));
  TEXT(strerror_r(ENOENT, Buffer, 4));
  TEXT(strerror_r(9999, Buffer, 9));
  INT(__xpg_strerror_r(ENOENT, Buffer, 8));
  TEXT(Buffer + 0);
  TEXT(bindtextdomain("p", "/here"));
  TEXT(textdomain("p"));
  TEXT(gettext("word"));
  TEXT(ngettext("one", "many", 2));
  unsigned char Address[16];
  INT(inet_pton(AF_INET6, "2001:db8:0::1", Address));
  TEXT(inet_ntop(AF_INET6, Address, Buffer, sizeof Buffer));
  TEXT(inet_ntoa((struct in_addr){inet_addr("127.1")}));
  INT(ntohl(0x01020304) + htons(0x102));
}

#define obstack_chunk_alloc malloc
#define obstack_chunk_free free

static void memory(void) {
  int *Numbers = reallocarray(0, 3, sizeof(int));
  INT(malloc_usable_size(Numbers) >= 3 * sizeof(int));
  free(Numbers);
  struct obstack Stack;
  obstack_init(&Stack);
  char *First = obstack_copy0(&Stack, "first", 5);
  for (int N = 0; N != 1000; ++N) {
    obstack_make_room(&Stack, 11);
    obstack_grow(&Stack, "0123456789", 10);
  }
  INT(obstack_object_size(&Stack));
  obstack_1grow(&Stack, 0);
  TEXT((char *)obstack_finish(&Stack) + 9995);
  TEXT(First + 0);
  obstack_free(&Stack, 0);

  hcreate(2);
  for (char **Key = (char *[]){"a", "b", "a", "c", "d", 0}; *Key; ++Key)
    INT(!hsearch((ENTRY){*Key, *Key}, ENTER));
  TEXT((char *)hsearch((ENTRY){"b"}, FIND)->data);
  hdestroy();
}

static void numbers(void) {
  unsigned Seed = 7;
  INT(lrand48());
  srand48(-5);
  REAL(drand48());
  INT(mrand48());
  INT(seed48((unsigned short[]){1, 2, 3})[1]);
  lcong48((unsigned short[]){1, 2, 3, 4, 5, 6, 7});
  INT(nrand48((unsigned short[]){9, 9, 9}));
  INT(rand_r(&Seed));
  INT(rand_r(&Seed));
  volatile double X = 2.5;
  int Part;
  REAL(j0(X) + y1(X) + jn(3, X) + yn(2, X));
  REAL(remquo(-29 * X, 3, &Part));
  INT(Part);
  REAL(lgamma_r(-X, &Part));
  INT(Part);
  INT((lgamma(-X), signgam));
  REAL(nexttoward(X, 3) + nextdown(X));
  REAL(creal(cexp(X + I)) + cimagf(csqrtf(-X)) + cargl(cpowl(X + I, I)));
  INT(__builtin_cpu_supports("sse4.2") && !__builtin_cpu_supports("xop"));
}

static void showTime(const struct tm *Calendar) {
  char Text[80];
  strftime(Text, sizeof Text, "%F %T %z %Z %j %a", Calendar);
  printf("%s %d\n", Text, Calendar->tm_isdst);
}

static void times(void) {
  const char *Zones[] = {"UTC0", "JST-9", "EST5EDT,M3.2.0,M11.1.0",
                         "<+1030>-10:30<+11>-11,M10.1.0,M4.5.0/3",
                         "AAA3BBB,J60/0,299/-1:30"};
  for (int Zone = 0; Zone != 5; ++Zone) {
    setenv("TZ", Zones[Zone], 1);
    tzset();
    printf("%s %s %ld %d\n", tzname[0], tzname[1], timezone, daylight);
    struct tm Calendar;
    for (time_t Now = -40000000; Now < 5000000000; Now += 123456789)
      showTime(localtime_r(&Now, &Calendar));
    // Hours that New York skips and repeats.
    for (int N = 0; N != 18; ++N) {
      Calendar = (struct tm){0,
                             30,
                             1 + N / 3 % 3,
                             N < 9 ? 10 : 3,
                             N < 9 ? 2 : 10,
                             124,
                             .tm_isdst = N % 3 - 1};
      INT(mktime(&Calendar));
      showTime(&Calendar);
    }
    INT(timegm(&Calendar));
    TEXT(ctime_r(&(time_t){1720000000}, (char[26]){}));
    TEXT(strptime("1720000000!", "%s", &Calendar));
    showTime(&Calendar);
  }
  struct tm Parsed = {.tm_hour = 5};
  TEXT(strptime("29 Feb 2024 +0130 rest", "%d %b %Y %z", &Parsed));
  showTime(&Parsed);
  TEXT(strptime("25:00", "%H:%M", &Parsed));
}

static void paths(void) {
  char Top[] = "top";
  mkdir(Top, 0700);
  chdir(Top);
  mkdir("d", 0700);
  char *Files[] = {"b.c", "a.c", ".h.c", "d/e.c", 0};
  for (char **Each = Files; *Each; ++Each)
    fclose(fopen(*Each, "w"));
  glob_t Found = {.gl_offs = 1};
  INT(glob("*.x", GLOB_DOOFFS, 0, &Found));
  for (char **Each = (char *[]){"*", "*/*.[ch]", "./d/", ".?.c", "no", 0};
       *Each; ++Each)
    glob(*Each, GLOB_DOOFFS | GLOB_APPEND | GLOB_MARK | GLOB_NOCHECK, 0,
         &Found);
  for (char **Each = Found.gl_pathv + 1; *Each; ++Each)
    puts(*Each);
  globfree(&Found);
  for (char **Each = Files; *Each; ++Each)
    unlink(*Each);
  INT(rmdir("d") + chdir("..") + rmdir(Top));
}

static void farewell(int Status, void *Word) {
  printf("%s %d\n", (char *)Word, Status);
}

int main(int Argc, char **Argv, char **Envp) {
  setvbuf(stdout, 0, _IONBF, 0);
  environment(Envp);
  strings();
  memory();
  numbers();
  times();
  paths();
  errno = EACCES;
  warn("cannot %s", "read");
  warn(0);
  warnx("%d left", 2);
  error(0, ENOENT, "no %s", "file");
  error_at_line(0, 0, "in.txt", 3, "bad");
  INT(error_message_count);
  on_exit(farewell, "bye");
  errx(3, "done");
}
