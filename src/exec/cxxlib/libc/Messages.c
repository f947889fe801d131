// <libintl.h> and the rest of what a locale words. No catalog is installed, so
// a message is its own translation.

#include "Internal.h"
#include <limits.h>
#include <locale.h>
#include <stdlib.h>
#include <string.h>

char *dcgettext(const char *, const char *Message, int) {
  return (char *)Message;
}
char *dgettext(const char *, const char *Message) { return (char *)Message; }
char *gettext(const char *Message) { return (char *)Message; }
ALIAS(__dcgettext, dcgettext);
ALIAS(__dgettext, dgettext);

char *ngettext(const char *One, const char *Other, unsigned long Count) {
  return (char *)(Count == 1 ? One : Other);
}
char *dngettext(const char *, const char *One, const char *Other,
                unsigned long Count) {
  return ngettext(One, Other, Count);
}
char *dcngettext(const char *, const char *One, const char *Other,
                 unsigned long Count, int) {
  return ngettext(One, Other, Count);
}

char *textdomain(const char *Domain) {
  static char *Current = "messages";
  if (Domain)
    Current = *Domain ? strdup(Domain) : "messages";
  return Current;
}

typedef struct Binding {
  struct Binding *Next;
  char *Domain, *Folder, *Codeset;
} Binding;

static Binding *findBinding(const char *Domain) {
  static Binding *First;
  for (Binding *Each = First; Each; Each = Each->Next)
    if (strcmp(Each->Domain, Domain) == 0)
      return Each;
  Binding *New = malloc(sizeof *New);
  *New = (Binding){First, strdup(Domain), "/usr/share/locale", nullptr};
  return First = New;
}

static char *rebind(char **Setting, const char *New) {
  return New ? *Setting = strdup(New) : *Setting;
}

char *bindtextdomain(const char *Domain, const char *Folder) {
  return Domain && *Domain ? rebind(&findBinding(Domain)->Folder, Folder)
                           : nullptr;
}

char *bind_textdomain_codeset(const char *Domain, const char *Codeset) {
  return Domain && *Domain ? rebind(&findBinding(Domain)->Codeset, Codeset)
                           : nullptr;
}

struct lconv *localeconv() {
  // The point, nine other strings, and fourteen numbers that are not set.
  static struct lconv Plain = {".",      "",       "",       "",       "",
                               "",       "",       "",       "",       "",
                               CHAR_MAX, CHAR_MAX, CHAR_MAX, CHAR_MAX, CHAR_MAX,
                               CHAR_MAX, CHAR_MAX, CHAR_MAX, CHAR_MAX, CHAR_MAX,
                               CHAR_MAX, CHAR_MAX, CHAR_MAX, CHAR_MAX};
  return &Plain;
}

int rpmatch(const char *Answer) {
  if (*Answer == 'y' || *Answer == 'Y')
    return 1;
  return *Answer == 'n' || *Answer == 'N' ? 0 : -1;
}
