// regcomp, by recursive descent. Each function appends the code for what it
// reads, and code can be moved or copied since its jumps are relative.

#include "Regex.h"
#include <ctype.h>

typedef struct {
  struct re_dfa_t *Made;
  const char *Next;
  int Capacity, Groups, Depth, Error;
  /// A bit for each of the first groups that has ended.
  unsigned Closed;
} Parser;

static void fail(Parser *P, int Error) {
  P->Error = P->Error ? P->Error : Error;
  P->Next = "";
}

static void insert(Parser *P, int At, Opcode Does, int Operand) {
  struct re_dfa_t *Made = P->Made;
  if (Made->Size == P->Capacity) {
    P->Capacity = (2 * P->Capacity) + 16;
    // NOLINTNEXTLINE(bugprone-suspicious-realloc-usage): it does not fail.
    Made->Code = realloc(Made->Code, P->Capacity * sizeof(Instruction));
  }
  memmove(Made->Code + At + 1, Made->Code + At,
          (Made->Size++ - At) * sizeof(Instruction));
  Made->Code[At] = (Instruction){Does, Operand};
}

static void append(Parser *P, Opcode Does, int Operand) {
  insert(P, P->Made->Size, Does, Operand);
}

static bool isExtended(const Parser *P) {
  return P->Made->Flags & REG_EXTENDED;
}

/// The length of the operator \p Symbol if it is next, and else zero. In a
/// basic expression, all but `*` take a backslash.
static int peekOperator(const Parser *P, char Symbol) {
  if (isExtended(P) || Symbol == '*')
    return P->Next[0] == Symbol;
  return P->Next[0] == '\\' && P->Next[1] == Symbol ? 2 : 0;
}

static bool takeOperator(Parser *P, char Symbol) {
  int Length = peekOperator(P, Symbol);
  P->Next += Length;
  return Length != 0;
}

static bool endsBranch(const Parser *P) {
  return !*P->Next || peekOperator(P, '|') ||
         (peekOperator(P, ')') && (P->Depth != 0 || !isExtended(P)));
}

static void parseAlternatives(Parser *P);

static void parseGroup(Parser *P) {
  int Group = ++P->Groups;
  append(P, Save, 2 * Group);
  ++P->Depth;
  parseAlternatives(P);
  --P->Depth;
  if (!takeOperator(P, ')'))
    fail(P, REG_EPAREN);
  append(P, Save, (2 * Group) + 1);
  P->Closed |= Group <= 9 ? 1U << Group : 0;
}

static void parseEscape(Parser *P) {
  if (!*P->Next)
    return fail(P, REG_EESCAPE);
  int Wide = (int)takeCharacter(&P->Next);
  bool IsPlain = Wide > 0 && Wide < 0x80;
  if (Wide >= '1' && Wide <= '9') {
    if (!(P->Closed >> (Wide - '0') & 1))
      fail(P, REG_ESUBREG);
    P->Made->HasBackreferences = true;
    append(P, Backreference, Wide - '0');
  } else if (IsPlain && strchr("wWsS", Wide)) {
    append(P, CharacterClass, Wide);
  } else {
    append(P, IsPlain && strchr("<>bB`'", Wide) ? Anchor : Character, Wide);
  }
}

static void parseBracket(Parser *P) {
  append(P, CharacterSet, (int)(P->Next - P->Made->Pattern));
  Bracket Set = matchBracket(P->Next, bracketSyntax(P->Made->Flags), 0);
  if (!P->Next[Set.IsNegated])
    return fail(P, REG_BADPAT);
  P->Next = Set.End;
  if (Set.Error)
    fail(P, Set.Error);
}

static void parseAtom(Parser *P, bool StartsBranch) {
  if (takeOperator(P, '('))
    return parseGroup(P);
  // Nothing is before it to repeat. A basic expression takes it as it stands.
  if (peekOperator(P, '{') || (isExtended(P) && strchr("*+?", *P->Next)))
    return fail(P, REG_BADRPT);
  wint_t Wide = takeCharacter(&P->Next);
  if (Wide == '\\')
    parseEscape(P);
  else if (Wide == '[')
    parseBracket(P);
  else if (Wide == '.')
    append(P, AnyCharacter, 0);
  else if ((Wide == '^' && (isExtended(P) || StartsBranch)) ||
           (Wide == '$' && (isExtended(P) || endsBranch(P))))
    append(P, Anchor, (int)Wide);
  else
    append(P, Character, (int)Wide);
}

constexpr int Unbounded = -1;

/// Repeats the code from \p Start on.
static void repeat(Parser *P, int Start, int Least, int Most) {
  int Size = P->Made->Size - Start;
  int Copies = Most != Unbounded ? Most : Least != 0 ? Least : 1;
  Instruction *Body = malloc(Size * sizeof *Body);
  if (Size != 0)
    memcpy(Body, P->Made->Code + Start, Size * sizeof *Body);
  P->Made->Size = Start;
  for (int Copy = 0; Copy != Copies; ++Copy) {
    if (Copy >= Least)
      append(P, Fork, ((Copies - Copy) * (Size + 1)) + (Most == Unbounded));
    for (int Index = 0; Index != Size; ++Index)
      append(P, Body[Index].Does, Body[Index].Operand);
  }
  if (Most == Unbounded)
    append(P, Repeat, -Size);
  free(Body);
}

static int takeCount(Parser *P, int Default) {
  int Count = isdigit((unsigned char)*P->Next) ? 0 : Default;
  for (; isdigit((unsigned char)*P->Next); ++P->Next)
    Count = Count > RE_DUP_MAX ? Count : (10 * Count) + (*P->Next - '0');
  return Count;
}

/// Reads the rest of `{m,n}`.
static void parseInterval(Parser *P, int Start) {
  bool IsEmpty = peekOperator(P, '}');
  int Least = takeCount(P, 0), Most = Least;
  if (*P->Next == ',') {
    ++P->Next;
    Most = takeCount(P, Unbounded);
  }
  if (!takeOperator(P, '}'))
    fail(P,
         strstr(P->Next, isExtended(P) ? "}" : "\\}") ? REG_BADBR : REG_EBRACE);
  else if (IsEmpty || (Most != Unbounded && Least > Most))
    fail(P, REG_BADBR);
  else if (Least > RE_DUP_MAX || Most > RE_DUP_MAX)
    fail(P, REG_ESIZE);
  else
    repeat(P, Start, Least, Most);
}

static void parseRepetitions(Parser *P, int Start) {
  for (bool IsFirst = true;; IsFirst = false) {
    if (!IsFirst && !isExtended(P) &&
        (peekOperator(P, '*') || peekOperator(P, '{')))
      fail(P, REG_BADRPT);
    if (takeOperator(P, '*'))
      repeat(P, Start, 0, Unbounded);
    else if (takeOperator(P, '+'))
      repeat(P, Start, 1, Unbounded);
    else if (takeOperator(P, '?'))
      repeat(P, Start, 0, 1);
    else if (takeOperator(P, '{'))
      parseInterval(P, Start);
    else
      return;
  }
}

static void parseAlternatives(Parser *P) {
  struct re_dfa_t *Made = P->Made;
  int First = Made->Size;
  unsigned ClosedBefore = P->Closed;
  while (!endsBranch(P)) {
    int Start = Made->Size;
    parseAtom(P, Start == First);
    if (!P->Error && Made->Code[Start].Does != Anchor)
      parseRepetitions(P, Start);
  }
  if (!takeOperator(P, '|'))
    return;
  insert(P, First, Fork, Made->Size - First + 2);
  int Exit = Made->Size;
  append(P, Jump, 0);
  // One branch cannot refer to the groups of another.
  unsigned ClosedHere = P->Closed;
  P->Closed = ClosedBefore;
  parseAlternatives(P);
  P->Closed |= ClosedHere;
  Made->Code[Exit].Operand = Made->Size - Exit;
}

int regcomp(regex_t *Regex, const char *Pattern, int Flags) {
  struct re_dfa_t *Made = malloc(sizeof *Made);
  *Made = (struct re_dfa_t){.Pattern = strdup(Pattern), .Flags = Flags};
  Parser P = {.Made = Made, .Next = Made->Pattern};
  parseAlternatives(&P);
  if (*P.Next)
    fail(&P, REG_EPAREN);
  *Regex = (regex_t){.buffer = Made, .re_nsub = P.Groups};
  if (P.Error)
    regfree(Regex);
  return P.Error;
}

void regfree(regex_t *Regex) {
  if (Regex->buffer) {
    free(Regex->buffer->Pattern);
    free(Regex->buffer->Code);
    free(Regex->buffer);
  }
  Regex->buffer = nullptr;
}
