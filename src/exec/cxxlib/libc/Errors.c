// <err.h>, <error.h>, and the other ways to report an error.

#include <err.h>
#include <errno.h>
#include <error.h>
#include <signal.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void printWarning(const char *Format, va_list Values,
                         const char *Reason) {
  fprintf(stderr, "%s: ", program_invocation_short_name);
  if (Format)
    vfprintf(stderr, Format, Values);
  fprintf(stderr, "%s%s\n", Format && *Reason ? ": " : "", Reason);
}

void vwarn(const char *Format, va_list Values) {
  printWarning(Format, Values, strerror(errno));
}

void vwarnx(const char *Format, va_list Values) {
  printWarning(Format, Values, "");
}

void verr(int Status, const char *Format, va_list Values) {
  vwarn(Format, Values);
  exit(Status);
}

void verrx(int Status, const char *Format, va_list Values) {
  vwarnx(Format, Values);
  exit(Status);
}

/// Runs \p Call with the arguments after `Format` in `Values`.
#define WITH_VALUES(Call)                                                      \
  va_list Values;                                                              \
  va_start(Values, Format);                                                    \
  Call;                                                                        \
  va_end(Values)

void warn(const char *Format, ...) { WITH_VALUES(vwarn(Format, Values)); }
void warnx(const char *Format, ...) { WITH_VALUES(vwarnx(Format, Values)); }
void err(int Status, const char *Format, ...) {
  WITH_VALUES(verr(Status, Format, Values));
}
void errx(int Status, const char *Format, ...) {
  WITH_VALUES(verrx(Status, Format, Values));
}

unsigned error_message_count;
int error_one_per_line;
void (*error_print_progname)();

static void startError(const char *Separator) {
  fflush(stdout);
  flockfile(stderr);
  if (error_print_progname)
    error_print_progname();
  else
    fprintf(stderr, "%s%s", program_invocation_name, Separator);
}

static void finishError(int Status, int Errno) {
  ++error_message_count;
  if (Errno)
    fprintf(stderr, ": %s", strerror(Errno));
  fputc('\n', stderr);
  funlockfile(stderr);
  if (Status)
    exit(Status);
}

void error(int Status, int Errno, const char *Format, ...) {
  startError(": ");
  WITH_VALUES(vfprintf(stderr, Format, Values));
  finishError(Status, Errno);
}

void error_at_line(int Status, int Errno, const char *File, unsigned Line,
                   const char *Format, ...) {
  static const char *LastFile;
  static unsigned LastLine;
  if (error_one_per_line) {
    if (Line == LastLine &&
        (File && LastFile ? strcmp(File, LastFile) == 0 : File == LastFile))
      return;
    LastFile = File;
    LastLine = Line;
  }
  startError(":");
  if (File)
    fprintf(stderr, "%s:%u:", File, Line);
  fputc(' ', stderr);
  WITH_VALUES(vfprintf(stderr, Format, Values));
  finishError(Status, Errno);
}

void psignal(int Signal, const char *Prefix) {
  if (Prefix && *Prefix)
    fprintf(stderr, "%s: ", Prefix);
  fprintf(stderr, "%s\n", strsignal(Signal));
}

/// POSIX's strerror_r.
int __xpg_strerror_r(int Errno, char *Buffer, size_t Size) {
  size_t Length = snprintf(Buffer, Size, "%s", strerror(Errno));
  if (!strerrordesc_np(Errno))
    return EINVAL;
  return Length < Size ? 0 : ERANGE;
}

/// GNU's uses the buffer only for a number that it does not know.
char *strerror_r(int Errno, char *Buffer, size_t Size) {
  if (strerrordesc_np(Errno))
    return strerror(Errno);
  __xpg_strerror_r(Errno, Buffer, Size);
  return Buffer;
}
