// Changing `environ`. A string that was in it is never freed, since the program
// may still have it from getenv.

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/// The array that was last made here. The program may have put in one of its
/// own.
static char **Owned;

static bool hasName(const char *Entry, const char *Name, size_t Length) {
  return strncmp(Entry, Name, Length) == 0 && Entry[Length] == '=';
}

static bool isValidName(const char *Name) {
  if (Name && *Name && !strchr(Name, '='))
    return true;
  errno = EINVAL;
  return false;
}

int putenv(char *Entry) {
  size_t Length = strcspn(Entry, "="), Count = 0;
  if (!Entry[Length])
    return unsetenv(Entry);
  for (; environ && environ[Count]; ++Count) {
    if (hasName(environ[Count], Entry, Length)) {
      environ[Count] = Entry;
      return 0;
    }
  }
  char **Longer = (char **)calloc(Count + 2, sizeof *Longer);
  for (size_t Index = 0; Index != Count; ++Index)
    Longer[Index] = environ[Index];
  Longer[Count] = Entry;
  free((void *)Owned);
  environ = Owned = Longer;
  return 0;
}

int setenv(const char *Name, const char *Value, int Replaces) {
  if (!isValidName(Name))
    return -1;
  if (!Replaces && getenv(Name))
    return 0;
  char *Entry = malloc(strlen(Name) + strlen(Value) + 2);
  stpcpy(stpcpy(stpcpy(Entry, Name), "="), Value);
  return putenv(Entry);
}

int unsetenv(const char *Name) {
  if (!isValidName(Name))
    return -1;
  if (!environ)
    return 0;
  char **Kept = environ;
  for (char **Each = environ; *Each; ++Each)
    if (!hasName(*Each, Name, strlen(Name)))
      *Kept++ = *Each;
  *Kept = nullptr;
  return 0;
}

int clearenv() {
  environ = nullptr;
  return 0;
}
