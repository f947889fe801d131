#ifndef IRWHY_EXEC_CHOICES_H
#define IRWHY_EXEC_CHOICES_H

#include "exec/Scalar.h"
#include <random>

namespace irwhy::exec {

/// The choices of one run, in order.
struct ChoiceList {
  struct Entry {
    /// Its bits go into the free ones, from the lowest, and sign-extended.
    int64_t Picked;
    /// How many bits were free, as the run found.
    unsigned Width = 0;
  };

  SmallVector<Entry> Entries;
  /// For the choices past the end, which the run appends.
  int64_t Otherwise = 0;
};

/// Resolves nondeterminism: picks the bits of an undef value or of a `freeze`.
/// A copy picks the same again, so a run can be replayed.
class Choices {
public:
  /// Keeps what a machine would have computed, with fresh memory as zero.
  Choices() = default;

  /// Always picks \p Pattern, sign-extended.
  static Choices fixed(int64_t Pattern) { return {Kind::Fixed, Pattern}; }
  static Choices random(unsigned Seed) { return {Kind::Random, Seed}; }
  /// Takes each choice from \p List. This is for a caller that enumerates the
  /// choices, so the values are not marked as nondeterministic.
  static Choices listed(ChoiceList &List) {
    Choices Result(Kind::Listed, 0);
    Result.List = &List;
    return Result;
  }

  bool isListed() const { return How == Kind::Listed; }
  bool wasUsed() const { return NumPicks != 0; }

  /// \p Bits, with those in \p Free picked anew.
  APInt pick(const APInt &Bits, const APInt &Free) {
    ++NumPicks;
    if (How == Kind::Natural)
      return Bits;
    if (How == Kind::Listed)
      return pickListed(Bits, Free);
    uint64_t Word = Pattern;
    if (How == Kind::Random)
      for (int Part = 0; Part != 3; ++Part)
        Word = (Word << 24) ^ Generator();
    APInt Picked = APInt(64, Word).sextOrTrunc(Bits.getBitWidth());
    return (Bits & ~Free) | (Picked & Free);
  }

private:
  enum class Kind : uint8_t { Natural, Fixed, Random, Listed };

  Choices(Kind How, int64_t Pattern)
      : How(How), Pattern(Pattern), Generator(Pattern) {}

  APInt pickListed(APInt Bits, const APInt &Free) {
    if (List->Entries.size() < NumPicks)
      List->Entries.push_back({List->Otherwise});
    ChoiceList::Entry &Next = List->Entries[NumPicks - 1];
    Next.Width = 0;
    for (unsigned Bit = 0; Bit != Free.getBitWidth(); ++Bit)
      if (Free[Bit])
        Bits.setBitVal(Bit, (Next.Picked >> std::min(Next.Width++, 63U)) & 1);
    return Bits;
  }

  Kind How = Kind::Natural;
  int64_t Pattern = 0;
  size_t NumPicks = 0;
  ChoiceList *List = nullptr;
  std::minstd_rand Generator{1};
};

} // namespace irwhy::exec

#endif
