// POSIX's regular expressions, with GNU's escapes such as `\w` and `\<`.
//
// regcomp makes a program for a backtracking matcher. regexec follows every
// path from the first place where one succeeds, the greediest first, and keeps
// the first that reaches farthest. So `a(b|c)*` becomes:
//
//   0 Character a     3 Fork 3          6 Character c
//   1 Fork 8          4 Character b     7 Save end of group 1
//   2 Save start      5 Jump 2          8 Repeat -6

#ifndef IRWHY_EXEC_CXXLIB_LIBC_REGEX_H
#define IRWHY_EXEC_CXXLIB_LIBC_REGEX_H

#include "Bracket.h"

typedef enum {
  Character,
  AnyCharacter,
  /// The operand is where its text starts in the pattern.
  CharacterSet,
  /// The operand is the letter of `\w`, `\W`, `\s` or `\S`.
  CharacterClass,
  /// The operand is `^`, `$`, or what follows the backslash of such as `\b`.
  Anchor,
  Backreference,
  /// Puts the position in a slot. Group N has the slots 2N and 2N + 1.
  Save,
  // The operands of these are distances.
  Jump,
  /// Goes on, and also jumps.
  Fork,
  /// Jumps back if the loop's body has taken any text, and also goes on.
  Repeat,
} Opcode;

typedef struct {
  Opcode Does;
  int Operand;
} Instruction;

/// What a regex_t points to.
struct re_dfa_t {
  char *Pattern;
  int Flags;
  Instruction *Code;
  int Size;
  bool HasBackreferences;
};

static inline BracketSyntax bracketSyntax(int Flags) {
  return (BracketSyntax){.IgnoresCase = Flags & REG_ICASE};
}

#endif
