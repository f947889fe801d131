#include "runtime/Output.h"
#include "fields/CountFormat.h"
#include "runtime/Blocks.h"
#include <errno.h>
#include <inttypes.h>
#include <limits.h>
#include <pthread.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* Both are taken at the start, since the program may change them. */
static char Pattern[PATH_MAX + 1], Folder[PATH_MAX];
static bool IsForked;

/* What ran before the fork is in the parent's file. */
static void resetAfterFork(void) {
  IsForked = true;
  for (struct UnitRecord *Unit = irwhyAllUnits(); Unit; Unit = Unit->Next)
    for (struct Block *Each = Unit->Blocks; Each; Each = Each->Next)
      memset(Each->Counts, 0, Unit->Counters * sizeof(uint64_t));
}

void irwhyPrepareOutput(void) {
  if (*Pattern)
    return;
  int Before = errno;
  const char *Named = secure_getenv("IRWHY_FIELDS_FILE");
  snprintf(Pattern, sizeof(Pattern), "%s",
           Named && *Named ? Named : "irwhy-%p.fields");
  if (*Pattern == '/' || !getcwd(Folder, sizeof(Folder)))
    *Folder = 0;
  pthread_atfork(NULL, NULL, resetAfterFork);
  errno = Before;
}

static void printPath(FILE *Path) {
  fprintf(Path, "%s%s", Folder, *Folder ? "/" : "");
  const char *Rest = Pattern;
  for (const char *Mark; (Mark = strstr(Rest, "%p")); Rest = Mark + 2)
    fprintf(Path, "%.*s%d", (int)(Mark - Rest), Rest, getpid());
  if (!IsForked || Rest != Pattern) {
    fputs(Rest, Path);
    return;
  }
  /* A child leaves its parent's file alone, and `*.fields` finds both. */
  const char *Extension = strrchr(Rest, '.');
  if (!Extension || strchr(Extension, '/'))
    Extension = strchr(Rest, 0);
  fprintf(Path, "%.*s.%d%s", (int)(Extension - Rest), Rest, getpid(),
          Extension);
}

static bool writeCounts(const char *Path) {
  FILE *File = fopen(Path, "we");
  if (!File)
    return false;
  fputs(IRWHY_FIELDS_MAGIC IRWHY_FIELDS_VERSION "\n", File);
  for (struct UnitRecord *Unit = irwhyAllUnits(); Unit; Unit = Unit->Next) {
    fwrite(Unit->Table, 1, Unit->TableSize, File);
    fputs("counts", File);
    for (size_t Index = 0; Index != Unit->Counters; ++Index) {
      uint64_t Sum = 0;
      for (struct Block *Each = Unit->Blocks; Each; Each = Each->Next)
        Sum += Each->Counts[Index];
      fprintf(File, "\t%" PRIu64, Sum);
    }
    fputc('\n', File);
  }
  fputs("end\n", File);
  bool Failed = ferror(File);
  return fclose(File) == 0 && !Failed;
}

/* The lowest priority runs last. A shared runtime is finished after all that
 * depend on it anyway. */
__attribute__((destructor(101))) static void finish(void) {
  char *Path = NULL, *Unfinished = NULL;
  size_t Size = 0;
  FILE *Text = *Pattern ? open_memstream(&Path, &Size) : NULL;
  if (!Text)
    return;
  printPath(Text);
  fclose(Text);
  struct stat Status;
  /* A device, a pipe or a link is written to, and not replaced. */
  bool IsWritten =
      lstat(Path, &Status) == 0 && !S_ISREG(Status.st_mode)
          ? writeCounts(Path)
          : asprintf(&Unfinished, "%s.%d.part", Path, getpid()) > 0 &&
                writeCounts(Unfinished) && rename(Unfinished, Path) == 0;
  if (!IsWritten)
    fprintf(stderr, "irwhy: cannot write %s: %s\n", Path, strerror(errno));
  if (!IsWritten && Unfinished)
    unlink(Unfinished);
  free(Unfinished);
  free(Path);
}
