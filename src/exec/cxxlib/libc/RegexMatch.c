// regexec. Without backreferences, what can follow an instruction depends only
// on the position. So no pair of the two is tried twice, and the time is
// linear.

#include "Regex.h"
#include <limits.h>

/// A path to try later, or with a negative At, a slot to give its old value.
typedef struct {
  int At, Position;
} Pending;

typedef struct {
  const struct re_dfa_t *Regex;
  const char *Text;
  int End, Flags;
  /// After those of the groups, one for each instruction: where it last started
  /// an iteration of the loop that it ends.
  int *Slots, GroupSlots;
  /// The groups of the longest match so far.
  int *Best;
  /// A bit for each position and instruction.
  unsigned char *Tried;
  Pending *Stack;
  size_t Height, Capacity;
} Matcher;

static void push(Matcher *M, int At, int Position) {
  if (M->Height == M->Capacity) {
    M->Capacity = (2 * M->Capacity) + 16;
    // NOLINTNEXTLINE(bugprone-suspicious-realloc-usage): it does not fail.
    M->Stack = realloc(M->Stack, M->Capacity * sizeof(Pending));
  }
  M->Stack[M->Height++] = (Pending){At, Position};
}

static void setSlot(Matcher *M, int Slot, int Position) {
  push(M, ~Slot, M->Slots[Slot]);
  M->Slots[Slot] = Position;
}

static bool isFirstTry(Matcher *M, int At, int Position) {
  if (!M->Tried)
    return true;
  size_t Bit = ((size_t)Position * M->Regex->Size) + At;
  unsigned char *Byte = &M->Tried[Bit / CHAR_BIT], Old = *Byte;
  return (*Byte |= 1 << Bit % CHAR_BIT) != Old;
}

/// With REG_STARTEND, the text need not end in a null byte.
static wint_t takeText(const Matcher *M, int *Position) {
  if ((unsigned char)M->Text[*Position] < 0x80)
    return M->Text[(*Position)++];
  char Bytes[MB_LEN_MAX] = "";
  for (int Index = 0; Index != MB_LEN_MAX - 1 && *Position + Index != M->End;
       ++Index)
    Bytes[Index] = M->Text[*Position + Index];
  const char *Next = Bytes;
  wint_t Wide = takeCharacter(&Next);
  *Position += (int)(Next - Bytes);
  return Wide;
}

static bool isSame(const Matcher *M, wint_t A, wint_t B) {
  return A == B ||
         ((M->Regex->Flags & REG_ICASE) && towupper(A) == towupper(B));
}

static bool isWord(wint_t Wide) { return Wide == '_' || iswalnum(Wide); }

static bool isWordAt(const Matcher *M, int Position) {
  if (Position < 0 || Position == M->End)
    return false;
  while (Position != 0 && (M->Text[Position] & 0xC0) == 0x80)
    --Position;
  return isWord(takeText(M, &Position));
}

static bool isAtAnchor(const Matcher *M, int Kind, int Position) {
  bool HasLines = M->Regex->Flags & REG_NEWLINE;
  switch (Kind) {
  case '^':
    return Position == 0 ? !(M->Flags & REG_NOTBOL)
                         : HasLines && M->Text[Position - 1] == '\n';
  case '$':
    return Position == M->End ? !(M->Flags & REG_NOTEOL)
                              : HasLines && M->Text[Position] == '\n';
  case '`':
    return Position == 0;
  case '\'':
    return Position == M->End;
  default:
    bool Before = isWordAt(M, Position - 1), After = isWordAt(M, Position);
    return Kind == '<'   ? !Before && After
           : Kind == '>' ? Before && !After
                         : (Before != After) == (Kind == 'b');
  }
}

static bool accepts(const Matcher *M, Instruction Test, wint_t Wide) {
  int Flags = M->Regex->Flags;
  bool EndsLine = Wide == '\n' && (Flags & REG_NEWLINE);
  if (Test.Does == Character)
    return isSame(M, Wide, Test.Operand);
  if (Wide >= StrayByte && MB_CUR_MAX != 1)
    return false;
  if (Test.Does == AnyCharacter)
    return Wide != 0 && !EndsLine;
  if (Test.Does == CharacterClass)
    return (Test.Operand == 'w' || Test.Operand == 'W'
                ? isWord(Wide)
                : iswspace(Wide) != 0) == (Test.Operand >= 'a');
  Bracket Set = matchBracket(M->Regex->Pattern + Test.Operand,
                             bracketSyntax(Flags), Wide);
  return Set.Matches && !(Set.IsNegated && EndsLine);
}

static bool takeGroupAgain(const Matcher *M, int Group, int *Position) {
  int Next = M->Slots[2 * Group], End = M->Slots[(2 * Group) + 1];
  while (Next < End)
    if (*Position == M->End ||
        !isSame(M, takeText(M, &Next), takeText(M, Position)))
      return false;
  return End >= 0;
}

/// Follows one path, and leaves its other branches on the stack.
static void follow(Matcher *M, int At, int Position) {
  while (At != M->Regex->Size) {
    Instruction Now = M->Regex->Code[At];
    int Next = At + 1;
    switch (Now.Does) {
    case Save:
      setSlot(M, Now.Operand, Position);
      break;
    case Jump:
      Next = At + Now.Operand;
      break;
    case Fork:
      if (!isFirstTry(M, At, Position))
        return;
      push(M, At + Now.Operand, Position);
      break;
    case Repeat:
      if (!isFirstTry(M, At, Position) ||
          M->Slots[M->GroupSlots + At] == Position)
        return;
      push(M, Next, Position);
      setSlot(M, M->GroupSlots + At, Position);
      Next = At + Now.Operand;
      break;
    case Anchor:
      if (!isAtAnchor(M, Now.Operand, Position))
        return;
      break;
    case Backreference:
      if (!takeGroupAgain(M, Now.Operand, &Position))
        return;
      break;
    default:
      if (Position == M->End || !accepts(M, Now, takeText(M, &Position)))
        return;
    }
    At = Next;
  }
  if (Position > M->Best[1]) {
    memcpy(M->Best, M->Slots, M->GroupSlots * sizeof(int));
    M->Best[1] = Position;
  }
}

static bool search(Matcher *M, int Start) {
  for (;; takeText(M, &Start)) {
    M->Slots[0] = Start;
    push(M, 0, Start);
    while (M->Height != 0 && M->Best[1] != M->End) {
      Pending Next = M->Stack[--M->Height];
      if (Next.At < 0)
        M->Slots[~Next.At] = Next.Position;
      else
        follow(M, Next.At, Next.Position);
    }
    if (M->Best[1] >= 0 || Start >= M->End)
      return M->Best[1] >= 0;
  }
}

static int *makeSlots(size_t Count) {
  return memset(malloc(Count * sizeof(int)), 0xFF, Count * sizeof(int));
}

int regexec(const regex_t *Regex, const char *Text, size_t Count,
            regmatch_t Groups[Count], int Flags) {
  if (Flags & ~(REG_NOTBOL | REG_NOTEOL | REG_STARTEND))
    return REG_BADPAT;
  const struct re_dfa_t *Own = Regex->buffer;
  regmatch_t Range =
      Flags & REG_STARTEND ? Groups[0] : (regmatch_t){0, (int)strlen(Text)};
  Matcher M = {.Regex = Own,
               .Text = Text,
               .End = Range.rm_eo,
               .Flags = Flags,
               .GroupSlots = 2 * ((int)Regex->re_nsub + 1)};
  M.Slots = makeSlots(M.GroupSlots + Own->Size);
  M.Best = makeSlots(M.GroupSlots);
  if (!Own->HasBackreferences)
    M.Tried = calloc((Own->Size / CHAR_BIT) + 1, M.End + 1);

  bool Found = search(&M, Range.rm_so);
  for (size_t Index = 0; Found && !(Own->Flags & REG_NOSUB) && Index != Count;
       ++Index)
    Groups[Index] =
        Index <= Regex->re_nsub
            ? (regmatch_t){M.Best[2 * Index], M.Best[(2 * Index) + 1]}
            : (regmatch_t){-1, -1};
  free(M.Slots);
  free(M.Best);
  free(M.Tried);
  free(M.Stack);
  return Found ? 0 : REG_NOMATCH;
}
