// Prints a call's result, and errno if that is -1 or null.

#define _GNU_SOURCE
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define SHOW(Call)                                                             \
  do {                                                                         \
    errno = 0;                                                                 \
    long Result = (long)(Call);                                                \
    int Error = Result == -1 || Result == 0 ? errno : 0;                       \
    printf("%s = %ld, errno %d\n", #Call, Result, Error);                      \
  } while (0)
