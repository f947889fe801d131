// scandir and nftw, which read whole folders.

#include "Internal.h"
#include <dirent.h>
#include <ftw.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

typedef struct dirent Entry;

int alphasort(const Entry **A, const Entry **B) {
  return strcoll((*A)->d_name, (*B)->d_name);
}

int versionsort(const Entry **A, const Entry **B) {
  return strverscmp((*A)->d_name, (*B)->d_name);
}

int scandir(const char *Path, Entry ***Result, int (*IsWanted)(const Entry *),
            int (*Order)(const Entry **, const Entry **)) {
  DIR *Folder = opendir(Path);
  if (!Folder)
    return -1;
  Entry **List = nullptr;
  size_t Count = 0;
  for (const Entry *Next; (Next = readdir(Folder));) {
    if (IsWanted && !IsWanted(Next))
      continue;
    // It doubles when the count is a power of two.
    if ((Count & (Count - 1)) == 0)
      List = (Entry **)reallocarray((void *)List, Count ? 2 * Count : 1,
                                    sizeof(Entry *));
    List[Count++] = memcpy(malloc(Next->d_reclen), Next, Next->d_reclen);
  }
  closedir(Folder);
  if (Order && List)
    qsort((void *)List, Count, sizeof(Entry *),
          (int (*)(const void *, const void *))Order);
  *Result = List;
  return (int)Count;
}

typedef struct {
  /// One of these is null.
  int (*Visit)(const char *, const struct stat *, int, struct FTW *);
  int (*VisitPlainly)(const char *, const struct stat *, int);
  int Flags;
  /// The folders so far, as links may lead to one again.
  ino_t *Entered;
  size_t Count;
} TreeWalk;

static int report(TreeWalk *Walk, const char *Path, const struct stat *Status,
                  int Type, int Level) {
  if (Walk->VisitPlainly)
    return Walk->VisitPlainly(Path, Status, Type == FTW_SLN ? FTW_NS : Type);
  const char *Slash = strrchr(Path, '/');
  struct FTW Place = {Slash ? (int)(Slash - Path) + 1 : 0, Level};
  return Walk->Visit(Path, Status, Type, &Place);
}

static bool enter(TreeWalk *Walk, ino_t Folder) {
  if (Walk->Flags & FTW_PHYS)
    return true;
  for (size_t Index = 0; Index != Walk->Count; ++Index)
    if (Walk->Entered[Index] == Folder)
      return false;
  Walk->Entered = reallocarray(Walk->Entered, Walk->Count + 1, sizeof(ino_t));
  Walk->Entered[Walk->Count++] = Folder;
  return true;
}

/// Returns the first result of the callback's that is not zero.
static int walkFrom(TreeWalk *Walk, const char *Path, int Level) {
  struct stat Status = {};
  if (lstat(Path, &Status) != 0)
    return Level ? report(Walk, Path, &Status, FTW_NS, Level) : -1;
  if (!(Walk->Flags & FTW_PHYS) && stat(Path, &Status) != 0)
    return report(Walk, Path, &Status, FTW_SLN, Level);
  if (!S_ISDIR(Status.st_mode))
    return report(Walk, Path, &Status, S_ISLNK(Status.st_mode) ? FTW_SL : FTW_F,
                  Level);
  if (!enter(Walk, Status.st_ino))
    return 0;
  DIR *Folder = opendir(Path);
  if (!Folder)
    return report(Walk, Path, &Status, FTW_DNR, Level);

  bool IsLast = Walk->Flags & FTW_DEPTH;
  int Result = IsLast ? 0 : report(Walk, Path, &Status, FTW_D, Level);
  for (const Entry *Next; Result == 0 && (Next = readdir(Folder));) {
    if (strcmp(Next->d_name, ".") == 0 || strcmp(Next->d_name, "..") == 0)
      continue;
    char *Inner = nullptr;
    asprintf(&Inner, "%s/%s", strcmp(Path, "/") != 0 ? Path : "", Next->d_name);
    Result = walkFrom(Walk, Inner, Level + 1);
    free(Inner);
  }
  closedir(Folder);
  return Result || !IsLast ? Result
                           : report(Walk, Path, &Status, FTW_DP, Level);
}

static int walkTree(TreeWalk Walk, const char *Path) {
  if (Walk.Flags & ~(FTW_DEPTH | FTW_MOUNT | FTW_PHYS))
    __irwhy_unsupported("these flags of nftw");
  size_t Length = strlen(Path);
  while (Length > 1 && Path[Length - 1] == '/')
    --Length;
  char *Start = strndup(Path, Length);
  int Result = walkFrom(&Walk, Start, 0);
  free(Start);
  free(Walk.Entered);
  return Result;
}

int ftw(const char *Path, __ftw_func_t Visit, int) {
  return walkTree((TreeWalk){.VisitPlainly = Visit}, Path);
}

int nftw(const char *Path, __nftw_func_t Visit, int, int Flags) {
  return walkTree((TreeWalk){.Visit = Visit, .Flags = Flags}, Path);
}

#if __WORDSIZE == 64
typedef struct dirent64 Entry64;

int alphasort64(const Entry64 **A, const Entry64 **B) {
  return alphasort((const Entry **)A, (const Entry **)B);
}
int versionsort64(const Entry64 **A, const Entry64 **B) {
  return versionsort((const Entry **)A, (const Entry **)B);
}
int scandir64(const char *Path, Entry64 ***Result,
              int (*IsWanted)(const Entry64 *),
              int (*Order)(const Entry64 **, const Entry64 **)) {
  return scandir(Path, (Entry ***)Result, (int (*)(const Entry *))IsWanted,
                 (int (*)(const Entry **, const Entry **))Order);
}
int ftw64(const char *Path, __ftw64_func_t Visit, int Open) {
  return ftw(Path, (__ftw_func_t)Visit, Open);
}
int nftw64(const char *Path, __nftw64_func_t Visit, int Open, int Flags) {
  return nftw(Path, (__nftw_func_t)Visit, Open, Flags);
}
#endif
