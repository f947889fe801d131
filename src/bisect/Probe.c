// Linked into a project's executables, to learn how its test runs them.
//
// IRWHY_RUNS is a file with a record for each run so far. While a file of that
// name with `.N` after it exists, the Nth run waits, so that irwhy can look at
// it. It then ends without having run.

#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

/// The process, and its exit status or -1.
static int Record[2] = {0, -1};
static off_t Offset;

static void noteStatus(int Status, void *Unused) {
  (void)Unused;
  if (getpid() != Record[0])
    return;
  Record[1] = Status;
  int File = open(IRWHY_RUNS, O_WRONLY | O_CLOEXEC);
  (void)!pwrite(File, Record, sizeof Record, Offset);
  close(File);
}

__attribute__((constructor(101))) static void noteStart(void) {
  int File = open(IRWHY_RUNS, O_WRONLY | O_APPEND | O_CLOEXEC);
  Record[0] = getpid();
  if (write(File, Record, sizeof Record) != sizeof Record)
    return;
  Offset = lseek(File, 0, SEEK_CUR) - (off_t)sizeof Record;
  close(File);
  on_exit(noteStatus, NULL);

  char Pause[sizeof IRWHY_RUNS + 32];
  snprintf(Pause, sizeof Pause, "%s.%ld", IRWHY_RUNS,
           (long)(Offset / (off_t)sizeof Record));
  if (access(Pause, F_OK) != 0)
    return;
  while (access(Pause, F_OK) == 0)
    usleep(1000);
  _exit(1);
}
