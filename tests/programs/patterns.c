// getopt, fnmatch, regexec and tsearch on generated inputs, against a native run.
// An argument says how many of each.
//
// RUN: clang -w %s -o %t && %t > %t.expected 2>&1
// RUN: irwhy run %s 2>&1 | grep -v ^verdict | diff %t.expected -

#define _GNU_SOURCE
#include <fnmatch.h>
#include <getopt.h>
#include <locale.h>
#include <regex.h>
#include <search.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define PICK(...)                                                              \
  ((char *[]){__VA_ARGS__})[rand() % (sizeof((char *[]){__VA_ARGS__}) /        \
                                      sizeof(char *))]
#define JOIN(To, Most, ...)                                                    \
  for (int Left = (*(To) = 0, rand() % (Most)); Left >= 0; --Left)             \
  strcat(To, PICK(__VA_ARGS__))

static void options(void) {
  static int Flag;
  static const struct option Long[] = {
      {"all", no_argument, 0, 'a'},         {"also", no_argument, 0, 'a'},
      {"base", required_argument, 0, 'b'},  {"basename", no_argument, &Flag, 7},
      {"color", optional_argument, 0, 300}, {0}};
  char *Argv[8] = {"p"};
  int Argc = 1 + rand() % 7, Kind = rand() % 3;
  for (int I = 1; I < Argc; ++I)
    Argv[I] =
        PICK("x", "y", "-", "--", "-a", "-ab", "-b", "-bz", "-c", "-cz", "-qa",
             "-:", "--al", "--all=1", "--base", "--bas", "--basen", "--co=red",
             "--color", "--no", "-all", "-ba", "-col", "-W", "-Wall");
  char *Letters = PICK("ab:c::", "+ab:c::", "-ab:c::", ":ab:W;", "aW;");
  optind = Flag = 0;
  for (int Result = 0, Index = -1; Result != -1;) {
    Result = Kind == 0   ? getopt(Argc, Argv, Letters)
             : Kind == 1 ? getopt_long(Argc, Argv, Letters, Long, &Index)
                         : getopt_long_only(Argc, Argv, Letters, Long, &Index);
    printf("%d %d %s %d %d %d; ", Result, optind, optarg ? optarg : "-", optopt,
           Index, Flag);
  }
  for (int I = 0; I < Argc; ++I)
    printf("%s ", Argv[I]);
  puts(Letters);
}

static void globs(void) {
  char Pattern[80], Name[20];
  JOIN(Pattern, 4, "a", "B", "*", "*", "?", "/", ".", "\\*", "[ab]", "[!a]",
       "[a-c]", "[]a]", "[[:upper:]]", "é");
  int Flags = rand() % 32;
  printf("%s %d:", Pattern, Flags);
  for (int I = 0; I != 6; ++I) {
    JOIN(Name, 3, "a", "a", "b", "B", "/", ".", "*", "");
    printf(" %s %d", Name, fnmatch(Pattern, Name, Flags));
  }
  puts("");
}

static void match(const char *Pattern, int Flags, const char *Text) {
  regex_t Regex;
  regmatch_t Groups[4];
  char Message[80];
  int Error = regcomp(&Regex, Pattern, Flags);
  printf("/%s/%d %s:", Pattern, Flags, Text);
  if (Error) {
    regerror(Error, &Regex, Message, sizeof Message);
    printf(" %s\n", Message);
    return;
  }
  if (regexec(&Regex, Text, 4, Groups, 0) == 0)
    for (size_t I = 0; I != 4 && I <= Regex.re_nsub; ++I)
      printf(" %d-%d", Groups[I].rm_so, Groups[I].rm_eo);
  puts("");
  regfree(&Regex);
}

static void expressions(void) {
  char Pattern[100], Text[40];
  JOIN(Text, 7, "a", "a", "b", "b", "c", " ", "B", "é");
  JOIN(Pattern, 5, "a", "b", ".", "*", "+", "?", "|", "(", ")", "(a|ab)",
       "(b*)", "(c|bc)", "[ab]", "[^a]", "^", "$", "{2}", "{1,2}", "{,1}",
       "\\w", "\\<", "[[:upper:]]");
  match(Pattern, REG_EXTENDED | (rand() % 2 * REG_ICASE), Text);
  JOIN(Pattern, 5, "a", "b", ".", "*", "+", "\\+", "\\?", "\\|", "\\(", "\\)",
       "\\(.\\)", "\\1", "[a-c]", "^", "$", "\\{2\\}", "\\{1,\\}", "\\S",
       "\\>");
  match(Pattern, 0, Text);
}

static int compare(const void *A, const void *B) { return (A > B) - (A < B); }
static char Keys[40];
static void show(const void *Node, VISIT When, int Depth) {
  if (When == leaf || When == postorder)
    printf("%d@%d ", (int)(*(char **)Node - Keys), Depth);
}

static void trees(void) {
  static void *Root;
  for (int I = 0; I != 4; ++I)
    tsearch(Keys + rand() % 40, &Root, compare);
  for (int I = 0; I != 3; ++I)
    printf("%d ", !tdelete(Keys + rand() % 40, &Root, compare));
  printf("%d ", !tfind(Keys + 5, &Root, compare));
  twalk(Root, show);
  puts("");
}

int main(int Argc, char **Argv) {
  setvbuf(stdout, 0, _IONBF, 0);
  int Count = Argc > 1 ? atoi(Argv[1]) : 200;
  for (int I = 0; I != Count; ++I) {
    setlocale(LC_ALL, I % 2 ? "C.UTF-8" : "C");
    options();
    globs();
    expressions();
    trees();
  }
  const char *Others[] = {
      "[",         "[a",      "[b-a]",         "[[:no:]]", "[[.ab.]]",
      "a{",        "a{2,1}",  "a{x}",          "a{99999}", "a\\",
      "\\2",       "[a-b-c]", "[[=a=][.-.]]+", "(a*)*",    "(a*)+b",
      "(a|b)*\\1", "^b$",     "a.b",           "a[^x]b",   "\\bb\\b"};
  for (size_t I = 0; I != sizeof Others / sizeof *Others; ++I) {
    match(Others[I], REG_EXTENDED, "-aa\nb");
    match(Others[I], REG_EXTENDED | REG_NEWLINE, "-aa\nb");
  }
}
