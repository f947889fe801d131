// <string.h>.

#include "exec/libc/Model.h"
#include "exec/libc/State.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Analysis/ValueTracking.h"
#include <cstring>

using namespace llvm;

namespace irwhy::exec::libc {

constexpr uint64_t Unbounded = UINT64_MAX;

static Scalar order(const Call &C, int Difference) {
  Scalar Result = Scalar::integer(32, Difference);
  if (Difference)
    C.M.makeNondet(Result, "all but the sign of a comparison's result",
                   mark::Loose);
  return Result;
}

/// Comparing padding is allowed, and gives an undef result.
static Scalar compareBytes(const Call &C) {
  if (C.size(2) != 0) {
    loadByte(C.M, C[0], C.size(2) - 1);
    loadByte(C.M, C[1], C.size(2) - 1);
  }
  Scalar Seen = Scalar::integer(32, 0);
  int Difference = 0;
  for (uint64_t I = 0; I != C.size(2) && !Difference && !C.M.stopped(); ++I) {
    Scalar A = loadByte(C.M, C[0], I), B = loadByte(C.M, C[1], I);
    Difference = int(C.M.concrete(A).getZExtValue()) -
                 int(C.M.concrete(B).getZExtValue());
    if (A.Marks || B.Marks)
      Seen = C.M.derive(Seen.Bits, {&Seen, &A, &B});
  }
  Scalar Result = order(C, Difference);
  return Seen.Marks ? C.M.derive(Result.Bits, {&Seen}) : Result;
}

/// Not even the sign of bcmp's result is specified.
static Scalar compareForEquality(const Call &C) {
  Scalar Result = compareBytes(C);
  if (Result.has(mark::Loose) && !isOnlyUsedInZeroEqualityComparison(&C.Site))
    C.M.makeNondet(Result, "which number bcmp gives for a difference");
  return Result;
}

static Scalar compareStrings(const Call &C, uint64_t MaxSize, bool FoldCase) {
  for (uint64_t I = 0; I != MaxSize; ++I) {
    auto At = [&](const Scalar &Text) -> uint8_t {
      return FoldCase ? toLower(char(C.byteAt(Text, I))) : C.byteAt(Text, I);
    };
    uint8_t A = At(C[0]), B = At(C[1]);
    if (A != B || A == 0)
      return order(C, A - B);
  }
  return order(C, 0);
}

/// The offset of the first of \p Size bytes that is \p Needle.
static std::optional<uint64_t> findByte(const Call &C, const Scalar &Bytes,
                                        uint64_t Needle, uint64_t Size) {
  for (uint64_t I = 0; I != Size && !C.M.stopped(); ++I)
    if (C.byteAt(Bytes, I) == Needle)
      return I;
  return std::nullopt;
}

static Scalar pointInto(const Call &C, size_t Offset) {
  return Offset == StringRef::npos ? C.null() : offsetBy(C[0], Offset);
}

/// The first argument, with its null byte.
static std::string wholeString(const Call &C) {
  return C.stringAt(C[0]) + '\0';
}

/// Returns the length.
static uint64_t copyString(const Call &C, const Scalar &To) {
  uint64_t Length = C.stringAt(C[1]).size();
  copyMemory(C.M, To, C[1], Length + 1, Overlap::Forbidden);
  return Length;
}

/// Returns the length.
static uint64_t copyPadded(const Call &C) {
  uint64_t Length = C.stringAt(C[1], C.size(2)).size();
  copyMemory(C.M, C[0], C[1], Length, Overlap::Forbidden);
  fillMemory(C.M, offsetBy(C[0], Length), Scalar::integer(8, 0),
             C.size(2) - Length);
  return Length;
}

/// For strlcpy and strlcat, which keep the first \p Kept bytes.
static Scalar copyTruncated(const Call &C, uint64_t Kept) {
  C.Strings.clear();
  std::string Text = C.stringAt(C[1]);
  if (Kept < C.size(2))
    C.putStringApart(offsetBy(C[0], Kept),
                     StringRef(Text).take_front(C.size(2) - Kept - 1));
  return number(int64_t(Kept + Text.size()));
}

static Scalar copyBytes(const Call &C, Overlap Rule) {
  copyMemory(C.M, C[0], C[1], C.size(2), Rule);
  return C[0];
}

static Scalar copyUpToByte(const Call &C) {
  std::optional<uint64_t> Found = findByte(C, C[1], C[2].low(), C.size(3));
  copyMemory(C.M, C[0], C[1], Found ? *Found + 1 : C.size(3),
             Overlap::Forbidden);
  return pointInto(C, Found ? *Found + 1 : StringRef::npos);
}

static Scalar findLastByte(const Call &C) {
  for (uint64_t I = C.size(2); I-- != 0 && !C.M.stopped();)
    if (C.byteAt(C[0], I) == C[1].low())
      return pointInto(C, I);
  return C.null();
}

/// How many bytes at the start of \p Text are, or are not, in \p Set.
static uint64_t span(const Call &C, const Scalar &Text, StringRef Set,
                     bool Inside) {
  uint64_t Length = 0;
  while (uint8_t Byte = C.byteAt(Text, Length)) {
    if (Set.contains(char(Byte)) != Inside)
      break;
    ++Length;
  }
  return Length;
}

static Scalar findInSet(const Call &C, StringRef Set) {
  uint64_t Offset = span(C, C[0], Set, /*Inside=*/false);
  return Set.contains(char(C.byteAt(C[0], Offset))) ? pointInto(C, Offset)
                                                    : C.null();
}

static Scalar findFirst(const Call &C) {
  return findInSet(C, std::string(1, char(C[1].low())));
}

static Scalar findLast(const Call &C) {
  return pointInto(C, wholeString(C).rfind(char(C[1].low())));
}

/// Reads little more than it must, so that a walk through a long text is
/// linear.
static Scalar findText(const Call &C) {
  std::string Needle = C.stringAt(C[1]);
  for (uint64_t Window = 2 * Needle.size() + 16;; Window *= 2) {
    std::string Text = C.stringAt(C[0], Window);
    if (const char *Found = std::strstr(Text.c_str(), Needle.c_str()))
      return pointInto(C, Found - Text.data());
    if (Text.size() < Window)
      return C.null();
  }
}

/// Moves \p Rest on past the token.
static Scalar nextToken(const Call &C, Scalar &Rest) {
  std::string Separators = C.stringAt(C[1]);
  Scalar Token = offsetBy(Rest, span(C, Rest, Separators, /*Inside=*/true));
  uint64_t Length = span(C, Token, Separators, /*Inside=*/false);
  Rest = offsetBy(Token, Length);
  if (C.byteAt(Rest, 0)) {
    C.putString(Rest, "");
    Rest = offsetBy(Rest, 1);
  }
  return Length ? Token : C.null();
}

static Scalar nextSharedToken(const Call &C) {
  C.interact();
  // This write stands for that of its state, so that two threads race on it.
  if (C.M.IsConcurrent)
    C.putInteger(C.staticObject("strtok", "?", Object::Kind::Variable), 8, 0);
  Scalar &Saved = C.M.Libc.RestOfTokens;
  Scalar Rest = C.isNull(0) && !Saved.Bits.isZero() ? Saved : C[0];
  Scalar Token = nextToken(C, Rest);
  Saved = withUnknownBase(Rest);
  return Token;
}

static Scalar nextOwnToken(const Call &C) {
  Scalar Rest = C.isNull(0) ? C.pointerAt(C[2]) : C[0];
  Scalar Token = nextToken(C, Rest);
  C.putPointer(C[2], Rest);
  return Token;
}

template <uint64_t PatternSize> static Scalar fillWithPattern(const Call &C) {
  for (uint64_t Done = 0; Done < C.size(2) && !C.M.stopped();
       Done += PatternSize) {
    C.M.spendStep();
    copyMemory(C.M, offsetBy(C[0], Done), C[1],
               std::min(PatternSize, C.size(2) - Done), Overlap::Allowed);
  }
  return number(0);
}

static Scalar wideLength(const Call &C) {
  unsigned Size = C.wideWidth() / 8;
  int64_t Length = 0;
  for (; C.integerAt(offsetBy(C[0], Length * Size), 8 * Size); ++Length)
    C.M.spendStep();
  return number(Length);
}

ArrayRef<Model> stringModels() {
  using In = const Call &;
  static constexpr Model Table[] = {
      {"memcpy", "p:ppz",
       [](In C) { return copyBytes(C, Overlap::OnlyIfEqual); }},
      {"memmove", "p:ppz", [](In C) { return copyBytes(C, Overlap::Allowed); }},
      {"mempcpy", "p:ppz",
       [](In C) {
         return offsetBy(copyBytes(C, Overlap::OnlyIfEqual), C.size(2));
       }},
      {"memccpy", "p:ppcz", copyUpToByte},
      {"memset", "p:pbz",
       [](In C) {
         fillMemory(C.M, C[0], C[1], C.size(2));
         return C[0];
       }},
      {"memcmp", "i:ppz", compareBytes},
      {"bcmp", "i:ppz", compareForEquality},
      {"memchr", "p:pcz",
       [](In C) {
         return pointInto(C, findByte(C, C[0], C[1].low(), C.size(2))
                                 .value_or(StringRef::npos));
       }},
      {"memrchr", "p:pcz", findLastByte},
      {"strlen", "z:p",
       [](In C) { return number(std::ssize(C.stringAt(C[0]))); }},
      {"strnlen", "z:pz",
       [](In C) { return number(std::ssize(C.stringAt(C[0], C.size(1)))); }},
      {"strcpy", "p:pp",
       [](In C) {
         copyString(C, C[0]);
         return C[0];
       }},
      {"stpcpy", "p:pp",
       [](In C) { return offsetBy(C[0], copyString(C, C[0])); }},
      {"strncpy", "p:ppz",
       [](In C) {
         copyPadded(C);
         return C[0];
       }},
      {"stpncpy", "p:ppz", [](In C) { return offsetBy(C[0], copyPadded(C)); }},
      {"strcat", "p:pp",
       [](In C) {
         copyString(C, offsetBy(C[0], C.stringAt(C[0]).size()));
         return C[0];
       }},
      {"strncat", "p:ppz",
       [](In C) {
         Scalar End = offsetBy(C[0], C.stringAt(C[0]).size());
         C.Strings.clear();
         C.putStringApart(End, C.stringAt(C[1], C.size(2)));
         return C[0];
       }},
      {"strlcpy", "z:ppz", [](In C) { return copyTruncated(C, 0); }},
      {"strlcat", "z:ppz",
       [](In C) {
         return copyTruncated(C, C.stringAt(C[0], C.size(2)).size());
       }},
      {"strcmp", "i:pp",
       [](In C) { return compareStrings(C, Unbounded, false); }},
      {"strcoll", "i:pp",
       [](In C) { return compareStrings(C, Unbounded, false); }},
      {"strncmp", "i:ppz",
       [](In C) { return compareStrings(C, C.size(2), false); }},
      {"strcasecmp", "i:pp",
       [](In C) { return compareStrings(C, Unbounded, true); }},
      {"strncasecmp", "i:ppz",
       [](In C) { return compareStrings(C, C.size(2), true); }},
      {"strchr", "p:pc", findFirst},
      {"strrchr", "p:pc", findLast},
      {"strstr", "p:pp", findText},
      {"strpbrk", "p:pp", [](In C) { return findInSet(C, C.stringAt(C[1])); }},
      {"strspn", "z:pp",
       [](In C) {
         return number(int64_t(span(C, C[0], C.stringAt(C[1]), true)));
       }},
      {"strcspn", "z:pp",
       [](In C) {
         return number(int64_t(span(C, C[0], C.stringAt(C[1]), false)));
       }},
      {"strtok", "p:pp", nextSharedToken},
      {"strtok_r", "p:ppp", nextOwnToken},
      {"index", "p:pc", findFirst},
      {"rindex", "p:pc", findLast},
      {"bzero", "v:pz",
       [](In C) {
         fillMemory(C.M, C[0], Scalar::integer(8, 0), C.size(1));
         return number(0);
       }},
      {"bcopy", "v:ppz",
       [](In C) {
         copyMemory(C.M, C[1], C[0], C.size(2), Overlap::Allowed);
         return number(0);
       }},
      {"memset_pattern4", "v:ppz", fillWithPattern<4>},
      {"memset_pattern8", "v:ppz", fillWithPattern<8>},
      {"memset_pattern16", "v:ppz", fillWithPattern<16>},
      {"wcslen", "z:p", wideLength},
  };
  return Table;
}

} // namespace irwhy::exec::libc
