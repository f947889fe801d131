// The shell's patterns. After a mismatch, only the last `*` need take more.

#include "Bracket.h"
#include "Internal.h"
#include <fnmatch.h>

/// Whether no wildcard may stand for the byte at \p Text.
static bool isProtected(const char *Name, const char *Text, int Flags) {
  bool IsPath = Flags & FNM_PATHNAME;
  return !*Text || (IsPath && *Text == '/') ||
         ((Flags & FNM_PERIOD) && *Text == '.' &&
          (Text == Name || (IsPath && Text[-1] == '/')));
}

/// Takes one character of \p Text, and what stands for it in \p Pattern.
static bool matchOne(const char **Pattern, const char **Text, bool IsProtected,
                     int Flags) {
  BracketSyntax Syntax = {true, !(Flags & FNM_NOESCAPE), Flags & FNM_CASEFOLD};
  wint_t Given = takeCharacter(Text), Wanted = takeCharacter(Pattern);
  if (Wanted == '?')
    return !IsProtected;
  if (Wanted == '[') {
    Bracket Set = matchBracket(*Pattern, Syntax, Given);
    // One that is not closed is only a `[`.
    if (Set.Error != REG_EBRACK) {
      *Pattern = Set.End;
      return Set.Matches && !Set.Error && !IsProtected;
    }
  }
  if (Wanted == '\\' && Syntax.HasEscapes)
    Wanted = takeCharacter(Pattern);
  return Wanted == Given ||
         (Syntax.IgnoresCase && towlower(Wanted) == towlower(Given));
}

int fnmatch(const char *Pattern, const char *Name, int Flags) {
  if ((Flags & FNM_EXTMATCH) && strchr(Pattern, '('))
    __irwhy_unsupported("the patterns of FNM_EXTMATCH");
  const char *Text = Name, *AfterStar = nullptr, *StarEnd = nullptr;
  for (;;) {
    bool IsProtected = isProtected(Name, Text, Flags);
    if (*Pattern == '*' && !(IsProtected && *Text == '.')) {
      AfterStar = ++Pattern;
      StarEnd = Text;
      continue;
    }
    if (!*Pattern && (!*Text || (*Text == '/' && (Flags & FNM_LEADING_DIR))))
      return 0;
    if (*Pattern && *Text && matchOne(&Pattern, &Text, IsProtected, Flags))
      continue;
    if (!StarEnd || isProtected(Name, StarEnd, Flags))
      return FNM_NOMATCH;
    takeCharacter(&StarEnd);
    Text = StarEnd;
    Pattern = AfterStar;
  }
}
