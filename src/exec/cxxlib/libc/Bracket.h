// The characters of a pattern, and sets of them such as `[^a-z[:digit:]]`, for
// fnmatch and regcomp. Both locales order characters by code point.

#ifndef IRWHY_EXEC_CXXLIB_LIBC_BRACKET_H
#define IRWHY_EXEC_CXXLIB_LIBC_BRACKET_H

#include <regex.h>
#include <stdlib.h>
#include <string.h>
#include <wchar.h>
#include <wctype.h>

/// Added to a byte that starts no character of the locale.
constexpr wint_t StrayByte = 0x80000000;

static inline wint_t takeCharacter(const char **Text) {
  unsigned char Byte = *(*Text)++;
  if (Byte < 0x80)
    return Byte;
  wchar_t Wide = 0;
  int Size = MB_CUR_MAX == 1 ? -1 : mbtowc(&Wide, *Text - 1, MB_CUR_MAX);
  if (Size < 0)
    return StrayByte + Byte;
  *Text += Size - 1;
  return Wide;
}

typedef struct {
  /// The shell's, in which `!` also negates, and a set that is in error is
  /// empty.
  bool IsGlob;
  bool HasEscapes, IgnoresCase;
} BracketSyntax;

typedef struct {
  /// A code of regcomp, or zero.
  int Error;
  bool IsNegated, Matches;
  const char *End;
} Bracket;

/// Reads a character, `[.c.]` or `[=c=]`.
static inline wint_t takeElement(Bracket *Set, BracketSyntax Syntax) {
  const char *Start = Set->End;
  if (Start[0] == '[' && (Start[1] == '.' || Start[1] == '=')) {
    const char *Close = strstr(Start + 2, (char[]){Start[1], ']', '\0'}),
               *Name = Start + 2;
    if (!Close) {
      Set->Error = REG_EBRACK;
      return 0;
    }
    wint_t Named = takeCharacter(&Name);
    if (Name != Close)
      Set->Error = REG_ECOLLATE;
    Set->End = Close + 2;
    return Named;
  }
  Set->End += Syntax.HasEscapes && Start[0] == '\\' && Start[1];
  return takeCharacter(&Set->End);
}

/// Reads `[:name:]`, and returns whether \p Wide is in that class.
static inline bool takeClass(Bracket *Set, BracketSyntax Syntax, wint_t Wide) {
  const char *Start = Set->End + 2, *Close = strstr(Start, ":]");
  char Name[8] = "";
  if (Close && Close - Start < (int)sizeof Name)
    memcpy(Name, Start, Close - Start);
  wctype_t Class = wctype(Name);
  if (!Class) {
    Set->Error = Close ? REG_ECTYPE : REG_EBRACK;
    return false;
  }
  Set->End = Close + 2;
  if (Syntax.IgnoresCase && !Syntax.IsGlob &&
      (Class == wctype("lower") || Class == wctype("upper")))
    return iswalpha(Wide);
  return iswctype(Wide, Class);
}

static inline bool startsRange(const char *Text) {
  return Text[0] == '-' && Text[1] && Text[1] != ']';
}

/// Tests \p Wide against the set whose text follows its `[` at \p Text.
static inline Bracket matchBracket(const char *Text, BracketSyntax Syntax,
                                   wint_t Wide) {
  Bracket Set = {.IsNegated = *Text == '^' || (*Text == '!' && Syntax.IsGlob)};
  wint_t (*Fold)(wint_t) = Syntax.IsGlob ? towlower : towupper;
  wint_t Folded = Syntax.IgnoresCase ? Fold(Wide) : Wide;
  Set.End = Text + Set.IsNegated;
  // A `]` that comes first is a member.
  do {
    if (!*Set.End) {
      Set.Error = REG_EBRACK;
    } else if (Set.End[0] == '[' && Set.End[1] == ':') {
      Set.Matches |= takeClass(&Set, Syntax, Wide);
    } else {
      wint_t First = takeElement(&Set, Syntax), Last = First;
      if (!Set.Error && startsRange(Set.End)) {
        ++Set.End;
        Last = takeElement(&Set, Syntax);
      }
      if (Syntax.IgnoresCase) {
        First = Fold(First);
        Last = Fold(Last);
      }
      if (First > Last && !Syntax.IsGlob && !Set.Error)
        Set.Error = REG_ERANGE;
      Set.Matches |= First <= Folded && Folded <= Last;
    }
    if (!Syntax.IsGlob && !Set.Error && startsRange(Set.End))
      Set.Error = REG_ERANGE;
  } while (!Set.Error && *Set.End != ']');
  Set.End += !Set.Error;
  Set.Matches ^= Set.IsNegated;
  return Set;
}

#endif
