// glob, which takes a pattern's components one at a time.

#include "Internal.h"
#include <dirent.h>
#include <errno.h>
#include <fnmatch.h>
#include <glob.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

typedef struct {
  int Flags;
  int (*OnError)(const char *, int);
  glob_t *Found;
} Walk;

static char *join(const char *First, const char *Second, size_t Length) {
  char *Joined = nullptr;
  asprintf(&Joined, "%s%.*s", First, (int)Length, Second);
  return Joined;
}

/// The list takes over \p Path.
static void addPath(glob_t *Found, char *Path) {
  size_t Count = Found->gl_offs + Found->gl_pathc++;
  // NOLINTNEXTLINE(bugprone-suspicious-realloc-usage): it does not fail.
  Found->gl_pathv =
      (char **)reallocarray((void *)Found->gl_pathv, Count + 2, sizeof Path);
  Found->gl_pathv[Count] = Path;
  Found->gl_pathv[Count + 1] = nullptr;
}

static void addIfExists(Walk *W, const char *Path) {
  struct stat Status;
  if (lstat(Path, &Status) != 0)
    return;
  bool IsMarked = (W->Flags & GLOB_MARK) && strchr(Path, '\0')[-1] != '/' &&
                  stat(Path, &Status) == 0 && S_ISDIR(Status.st_mode);
  addPath(W->Found, join(Path, "/", IsMarked));
}

static void expand(Walk *W, const char *Done, const char *Rest);

static void expandEach(Walk *W, const char *Done, const char *Component,
                       const char *Rest) {
  DIR *Folder = opendir(*Done ? Done : ".");
  if (!Folder) {
    if (errno != ENOTDIR && (W->OnError || (W->Flags & GLOB_ERR)))
      __irwhy_unsupported("reporting a folder that glob cannot read");
    return;
  }
  int Flags = (W->Flags & GLOB_PERIOD ? 0 : FNM_PERIOD) |
              (W->Flags & GLOB_NOESCAPE ? FNM_NOESCAPE : 0);
  for (const struct dirent *Entry; (Entry = readdir(Folder));) {
    if (fnmatch(Component, Entry->d_name, Flags) != 0)
      continue;
    char *Longer = join(Done, Entry->d_name, strlen(Entry->d_name));
    expand(W, Longer, Rest);
    free(Longer);
  }
  closedir(Folder);
}

/// \p Done is the path that the pattern has matched, up to \p Rest.
static void expand(Walk *W, const char *Done, const char *Rest) {
  if (!*Rest)
    return addIfExists(W, Done);
  size_t Length = *Rest == '/' ? 1 : strcspn(Rest, "/");
  bool IsPlain = strcspn(Rest, "*?[\\") >= Length;
  char *Next = join(IsPlain ? Done : "", Rest, Length);
  if (IsPlain)
    expand(W, Next, Rest + Length);
  else
    expandEach(W, Done, Next, Rest + Length);
  free(Next);
}

static int comparePaths(const void *A, const void *B) {
  return strcmp(*(char *const *)A, *(char *const *)B);
}

int glob(const char *Pattern, int Flags, int (*OnError)(const char *, int),
         glob_t *Found) {
  if ((Flags & (GLOB_ALTDIRFUNC | GLOB_NOMAGIC | GLOB_ONLYDIR)) ||
      ((Flags & GLOB_BRACE) && strchr(Pattern, '{')) ||
      ((Flags & (GLOB_TILDE | GLOB_TILDE_CHECK)) && *Pattern == '~'))
    __irwhy_unsupported("these flags of glob");
  if (!(Flags & GLOB_APPEND)) {
    *Found = (glob_t){.gl_offs = Flags & GLOB_DOOFFS ? Found->gl_offs : 0};
    if (Flags & GLOB_DOOFFS)
      Found->gl_pathv = (char **)calloc(Found->gl_offs + 1, sizeof(char *));
  }
  Found->gl_flags = Flags | (strpbrk(Pattern, "*?[") ? GLOB_MAGCHAR : 0);
  size_t Before = Found->gl_pathc;
  expand(&(Walk){Flags, OnError, Found}, "", Pattern);
  if (Found->gl_pathc == Before && (Flags & GLOB_NOCHECK))
    addPath(Found, strdup(Pattern));
  if (Found->gl_pathc == Before)
    return GLOB_NOMATCH;
  if (!(Flags & GLOB_NOSORT))
    qsort((void *)(Found->gl_pathv + Found->gl_offs + Before),
          Found->gl_pathc - Before, sizeof(char *), comparePaths);
  return 0;
}

void globfree(glob_t *Found) {
  for (size_t Index = 0; Found->gl_pathv && Index != Found->gl_pathc; ++Index)
    free(Found->gl_pathv[Found->gl_offs + Index]);
  free((void *)Found->gl_pathv);
  Found->gl_pathv = nullptr;
}

#if __WORDSIZE == 64
int glob64(const char *Pattern, int Flags, int (*OnError)(const char *, int),
           glob64_t *Found) {
  return glob(Pattern, Flags, OnError, (glob_t *)Found);
}
void globfree64(glob64_t *Found) { globfree((glob_t *)Found); }
#endif
