// getopt, getopt_long and getsubopt.
//
// By default the first two move the operands behind the options as they go.
// Each call first does so for the words that the call before it has used.

#include "Internal.h"
#include <getopt.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

char *optarg;
int optind = 1, opterr = 1, optopt = '?';

typedef enum { Permute, StopAtOperand, ReturnOperand } Ordering;

static struct {
  bool IsStarted;
  Ordering Order;
  /// What is left of a word such as `-abc`.
  char *Rest;
  /// The operands that have been passed over.
  int FirstOperand, EndOperand;
  int LastFault;
} Scan;

typedef struct {
  int Argc;
  char **Argv;
  const char *Letters;
  const struct option *Long;
  int *Index;
  bool TakesOneDash;
} Request;

[[gnu::format(printf, 2, 3)]] static void complain(const Request *R,
                                                   const char *Format, ...) {
  if (!opterr || *R->Letters == ':')
    return;
  va_list Values;
  va_start(Values, Format);
  vfprintf(stderr, Format, Values);
  va_end(Values);
}

static int reject(int Fault) {
  Scan.LastFault = Fault;
  return '?';
}

static int rejectMissing(const Request *R, int Fault) {
  Scan.LastFault = Fault;
  return *R->Letters == ':' ? ':' : '?';
}

static void reverse(char **First, char **End) {
  for (; End - First > 1; ++First) {
    char *Word = *First;
    *First = *--End;
    *End = Word;
  }
}

/// Has the operands that were passed over end at optind.
static void gatherOperands(char **Argv) {
  if (Scan.FirstOperand != Scan.EndOperand && Scan.EndOperand != optind) {
    reverse(Argv + Scan.FirstOperand, Argv + Scan.EndOperand);
    reverse(Argv + Scan.EndOperand, Argv + optind);
    reverse(Argv + Scan.FirstOperand, Argv + optind);
  }
  Scan.FirstOperand += optind - Scan.EndOperand;
  Scan.EndOperand = optind;
}

static bool isOperand(const char *Word) { return Word[0] != '-' || !Word[1]; }

/// Moves optind to the next word to look at, and returns whether there is one.
static bool findWord(const Request *R) {
  // The program may have moved optind back.
  if (Scan.EndOperand > optind)
    Scan.EndOperand = optind;
  if (Scan.FirstOperand > optind)
    Scan.FirstOperand = optind;
  if (Scan.Order == Permute) {
    gatherOperands(R->Argv);
    while (optind < R->Argc && isOperand(R->Argv[optind]))
      ++optind;
    Scan.EndOperand = optind;
  }
  if (optind < R->Argc && strcmp(R->Argv[optind], "--") == 0) {
    ++optind;
    gatherOperands(R->Argv);
    optind = Scan.EndOperand = R->Argc;
  }
  if (optind < R->Argc)
    return true;
  if (Scan.FirstOperand != Scan.EndOperand)
    optind = Scan.FirstOperand;
  return false;
}

/// Whether the abbreviation \p Name of \p First could also mean \p Other.
static bool competes(const Request *R, const char *Name, size_t Length,
                     const struct option *First, const struct option *Other) {
  return strncmp(Other->name, Name, Length) == 0 &&
         (R->TakesOneDash || Other->has_arg != First->has_arg ||
          Other->flag != First->flag || Other->val != First->val);
}

/// The option of this name, or else the first that starts with it.
static const struct option *findLong(const Request *R, const char *Name,
                                     size_t Length) {
  const struct option *First = nullptr;
  for (const struct option *Each = R->Long; Each->name; ++Each) {
    if (strncmp(Each->name, Name, Length) != 0)
      continue;
    if (!Each->name[Length])
      return Each;
    First = First ? First : Each;
  }
  return First;
}

static bool reportAmbiguity(const Request *R, const char *Dashes,
                            const char *Name, size_t Length,
                            const struct option *First) {
  bool IsAmbiguous = false;
  for (const struct option *Other = First + 1; Other->name; ++Other) {
    if (!competes(R, Name, Length, First, Other))
      continue;
    if (!IsAmbiguous)
      complain(R, "%s: option '%s%s' is ambiguous; possibilities: '%s%s'",
               R->Argv[0], Dashes, Name, Dashes, First->name);
    complain(R, " '%s%s'", Dashes, Other->name);
    IsAmbiguous = true;
  }
  if (IsAmbiguous)
    complain(R, "\n");
  return IsAmbiguous;
}

static int takeLong(const Request *R, const char *Dashes, char *Name) {
  const char *Program = R->Argv[0];
  size_t Length = strcspn(Name, "=");
  const struct option *Found = findLong(R, Name, Length);
  ++optind;
  if (!Found) {
    complain(R, "%s: unrecognized option '%s%s'\n", Program, Dashes, Name);
    return reject(0);
  }
  if (Found->name[Length] && reportAmbiguity(R, Dashes, Name, Length, Found))
    return reject(0);

  if (Name[Length] && Found->has_arg == no_argument) {
    complain(R, "%s: option '%s%s' doesn't allow an argument\n", Program,
             Dashes, Found->name);
    return reject(Found->val);
  }
  if (Name[Length]) {
    optarg = Name + Length + 1;
  } else if (Found->has_arg == required_argument) {
    if (optind == R->Argc) {
      complain(R, "%s: option '%s%s' requires an argument\n", Program, Dashes,
               Found->name);
      return rejectMissing(R, Found->val);
    }
    optarg = R->Argv[optind++];
  }
  if (R->Index)
    *R->Index = (int)(Found - R->Long);
  if (!Found->flag)
    return Found->val;
  *Found->flag = Found->val;
  return 0;
}

static int takeLetter(const Request *R) {
  int Letter = *Scan.Rest++; // NOLINT(bugprone-signed-char-misuse)
  const char *Entry = strchr(R->Letters, Letter);
  optind += !*Scan.Rest;
  if (!Entry || Letter == ':' || Letter == ';') {
    complain(R, "%s: invalid option -- '%c'\n", R->Argv[0], Letter);
    return reject(Letter);
  }
  // With "W;", `-W name` means `--name`.
  bool LeadsToLong = Letter == 'W' && Entry[1] == ';' && R->Long;
  if (Entry[1] != ':' && !LeadsToLong)
    return Letter;

  char *Value = Scan.Rest;
  Scan.Rest = nullptr;
  if (!*Value && Entry[1] == ':' && Entry[2] == ':')
    return Letter;
  if (!*Value && optind == R->Argc) {
    complain(R, "%s: option requires an argument -- '%c'\n", R->Argv[0],
             Letter);
    return rejectMissing(R, Letter);
  }
  Value = *Value ? Value : R->Argv[optind];
  if (LeadsToLong) {
    Request Plain = *R;
    Plain.TakesOneDash = false;
    return takeLong(&Plain, "-W ", Value);
  }
  optarg = Value;
  ++optind;
  return Letter;
}

static int takeOption(const Request *R) {
  if (Scan.Rest && *Scan.Rest)
    return takeLetter(R);
  Scan.Rest = nullptr;
  if (!findWord(R))
    return -1;
  char *Word = R->Argv[optind];
  if (isOperand(Word)) {
    if (Scan.Order == StopAtOperand)
      return -1;
    optarg = R->Argv[optind++];
    return 1;
  }
  if (R->Long && Word[1] == '-')
    return takeLong(R, "--", Word + 2);
  if (R->TakesOneDash && R->Long &&
      (!strchr(R->Letters, Word[1]) ||
       (Word[2] && findLong(R, Word + 1, strcspn(Word + 1, "=")))))
    return takeLong(R, "-", Word + 1);
  Scan.Rest = Word + 1;
  return takeLetter(R);
}

static int nextOption(Request R, bool FollowsPosix) {
  if (R.Argc < 1)
    return -1;
  if (optind == 0 || !Scan.IsStarted) {
    optind += optind == 0;
    Scan.IsStarted = true;
    Scan.Rest = nullptr;
    Scan.FirstOperand = Scan.EndOperand = optind;
    FollowsPosix |= *R.Letters == '+' || getenv("POSIXLY_CORRECT");
    Scan.Order = *R.Letters == '-' ? ReturnOperand
                 : FollowsPosix    ? StopAtOperand
                                   : Permute;
  }
  R.Letters += *R.Letters == '-' || *R.Letters == '+';
  optarg = nullptr;
  int Result = takeOption(&R);
  optopt = Scan.LastFault;
  return Result;
}

int getopt_long(int Argc, char *const *Argv, const char *Letters,
                const struct option *Long, int *Index) {
  return nextOption((Request){Argc, (char **)Argv, Letters, Long, Index, false},
                    false);
}

int getopt_long_only(int Argc, char *const *Argv, const char *Letters,
                     const struct option *Long, int *Index) {
  return nextOption((Request){Argc, (char **)Argv, Letters, Long, Index, true},
                    false);
}

int getopt(int Argc, char *const *Argv, const char *Letters) {
  return getopt_long(Argc, Argv, Letters, nullptr, nullptr);
}

/// What <unistd.h> calls in a program that asks for POSIX alone.
int __posix_getopt(int Argc, char *const *Argv, const char *Letters) {
  return nextOption(
      (Request){.Argc = Argc, .Argv = (char **)Argv, .Letters = Letters}, true);
}

int getsubopt(char **Rest, char *const *Names, char **Value) {
  char *Word = *Rest, *End = strchrnul(Word, ',');
  if (!*Word)
    return -1;
  *Rest = End + (*End != '\0');
  if (*End)
    *End = '\0';
  size_t Length = strcspn(Word, "=");
  for (int Index = 0; Names[Index]; ++Index) {
    if (strncmp(Names[Index], Word, Length) == 0 && !Names[Index][Length]) {
      *Value = Word[Length] ? Word + Length + 1 : nullptr;
      return Index;
    }
  }
  *Value = Word;
  return -1;
}
