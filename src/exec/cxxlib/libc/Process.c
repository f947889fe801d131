// Quick exits, and what a program can learn of its user and of its libc. There
// is one user, in one group.

#include <gnu/libc-version.h>
#include <grp.h>
#include <pwd.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static struct Handler {
  void (*Run)();
  struct Handler *Earlier;
} *LastHandler;

int at_quick_exit(void (*Run)()) {
  struct Handler *New = malloc(sizeof *New);
  *New = (struct Handler){Run, LastHandler};
  LastHandler = New;
  return 0;
}

void quick_exit(int Status) {
  for (struct Handler *Next; (Next = LastHandler); Next->Run())
    LastHandler = Next->Earlier;
  _Exit(Status);
}

void __stack_chk_fail() {
  fputs("*** stack smashing detected ***: terminated\n", stderr);
  abort();
}

#define SPELL(Number) #Number
#define SPELL_VERSION(Major, Minor) SPELL(Major) "." SPELL(Minor)

const char *gnu_get_libc_version() {
  return SPELL_VERSION(__GLIBC__, __GLIBC_MINOR__);
}

static char UserName[] = "user";

char *getlogin() { return UserName; }

// The strings are libc's own, so these need none of the caller's buffer.

int getpwuid_r(uid_t Id, struct passwd *To, char *, size_t,
               struct passwd **Found) {
  *Found = Id == getuid() ? To : nullptr;
  if (*Found)
    *To = (struct passwd){UserName, "x",          Id,       getgid(),
                          "",       "/home/user", "/bin/sh"};
  return 0;
}

int getgrgid_r(gid_t Id, struct group *To, char *, size_t,
               struct group **Found) {
  static char *NoMembers[1];
  *Found = Id == getgid() ? To : nullptr;
  if (*Found)
    *To = (struct group){UserName, "x", Id, NoMembers};
  return 0;
}

int getpwnam_r(const char *Name, struct passwd *To, char *Buffer, size_t Size,
               struct passwd **Found) {
  return getpwuid_r(strcmp(Name, UserName) == 0 ? getuid() : (uid_t)-1, To,
                    Buffer, Size, Found);
}

int getgrnam_r(const char *Name, struct group *To, char *Buffer, size_t Size,
               struct group **Found) {
  return getgrgid_r(strcmp(Name, UserName) == 0 ? getgid() : (gid_t)-1, To,
                    Buffer, Size, Found);
}

#define WITH_STATIC_RESULT(Name, Entry, Key)                                   \
  struct Entry *Name(Key Wanted) {                                             \
    static struct Entry Own;                                                   \
    struct Entry *Found = nullptr;                                             \
    Name##_r(Wanted, &Own, UserName, 0, &Found);                               \
    return Found;                                                              \
  }

WITH_STATIC_RESULT(getpwuid, passwd, uid_t)
WITH_STATIC_RESULT(getpwnam, passwd, const char *)
WITH_STATIC_RESULT(getgrgid, group, gid_t)
WITH_STATIC_RESULT(getgrnam, group, const char *)

#define WITH_ONE_ENTRY(Kind, Entry, First)                                     \
  static unsigned Kind##Taken;                                                 \
  void set##Kind##ent() { Kind##Taken = 0; }                                   \
  void end##Kind##ent() { Kind##Taken = 0; }                                   \
  struct Entry *get##Kind##ent() { return Kind##Taken++ ? nullptr : (First); }

WITH_ONE_ENTRY(pw, passwd, getpwuid(getuid()))
WITH_ONE_ENTRY(gr, group, getgrgid(getgid()))

cpu_set_t *__sched_cpualloc(size_t Count) {
  return malloc(CPU_ALLOC_SIZE(Count));
}
void __sched_cpufree(cpu_set_t *Set) { free(Set); }
