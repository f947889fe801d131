// The functions of <string.h> that LLVM does not know, and <libgen.h>.

#include <locale.h>
#include <string.h>
#include <strings.h>
#include <unistd.h>

char *strchrnul(const char *Text, int Byte) {
  while (*Text && *Text != (char)Byte)
    ++Text;
  return (char *)Text;
}

void *rawmemchr(const void *Bytes, int Byte) {
  const char *Next = Bytes;
  while (*Next != (char)Byte)
    ++Next;
  return (void *)Next;
}

void *memmem(const void *Bytes, size_t Size, const void *Needle,
             size_t Length) {
  for (const char *Next = Bytes; Size >= Length; ++Next, --Size)
    if (Length == 0 ||
        (*Next == *(const char *)Needle && memcmp(Next, Needle, Length) == 0))
      return (void *)Next;
  return nullptr;
}

char *strcasestr(const char *Text, const char *Needle) {
  for (size_t Length = strlen(Needle); strncasecmp(Text, Needle, Length) != 0;
       ++Text)
    if (!*Text)
      return nullptr;
  return (char *)Text;
}

char *strsep(char **Rest, const char *Separators) {
  char *Token = *Rest;
  *Rest = Token ? strpbrk(Token, Separators) : nullptr;
  if (*Rest)
    *(*Rest)++ = '\0';
  return Token;
}

size_t strxfrm(char *To, const char *From, size_t Size) {
  size_t Length = strlen(From);
  if (Size != 0)
    memcpy(To, From, Length < Size ? Length + 1 : Size);
  return Length;
}

size_t strxfrm_l(char *To, const char *From, size_t Size, locale_t) {
  return strxfrm(To, From, Size);
}

void explicit_bzero(void *Bytes, size_t Size) { memset(Bytes, 0, Size); }

void swab(const void *From, void *To, ssize_t Size) {
  for (ssize_t Index = 0; Index + 1 < Size; Index += 2) {
    ((char *)To)[Index] = ((const char *)From)[Index + 1];
    ((char *)To)[Index + 1] = ((const char *)From)[Index];
  }
}

/// GNU's, which leaves its argument alone.
char *basename(const char *Path) {
  const char *Slash = strrchr(Path, '/');
  return (char *)(Slash ? Slash + 1 : Path);
}

/// Goes back from \p End while the byte before it is, or is not, a slash.
static size_t skipBack(const char *Path, size_t End, bool Slashes) {
  while (End != 0 && (Path[End - 1] == '/') == Slashes)
    --End;
  return End;
}

/// POSIX's basename.
char *__xpg_basename(char *Path) {
  if (!Path || !*Path)
    return ".";
  size_t Length = strlen(Path), End = skipBack(Path, Length, true);
  if (End == 0)
    return Path + Length - 1;
  if (End != Length)
    Path[End] = '\0';
  return Path + skipBack(Path, End, false);
}

char *dirname(char *Path) {
  if (!Path)
    return ".";
  size_t Name = skipBack(Path, skipBack(Path, strlen(Path), true), false);
  size_t End = skipBack(Path, Name, true);
  if (*Path != '/' && End == 0)
    return ".";
  // Exactly two slashes at the start may mean something other than one.
  if (End == 0)
    End = strspn(Path, "/") == 2 ? 2 : 1;
  Path[End] = '\0';
  return Path;
}
