#ifndef IRWHY_EXEC_CHOICES_H
#define IRWHY_EXEC_CHOICES_H

#include "exec/Scalar.h"
#include <random>

namespace irwhy::exec {

/// Picks the bits that the IR leaves free. A copy picks the same again.
class Choices {
public:
  /// Keeps what a machine would have computed, with fresh memory as zero.
  Choices() = default;

  /// Always picks \p Pattern, sign-extended.
  static Choices fixed(int64_t Pattern) { return {Kind::Fixed, Pattern}; }
  static Choices random(unsigned Seed) { return {Kind::Random, Seed}; }

  /// \p Bits, with those in \p Free picked anew.
  APInt pick(const APInt &Bits, const APInt &Free) {
    if (How == Kind::Natural)
      return Bits;
    uint64_t Word = Pattern;
    if (How == Kind::Random)
      for (int Part = 0; Part != 3; ++Part)
        Word = (Word << 24) ^ Generator();
    APInt Picked = APInt(64, Word).sextOrTrunc(Bits.getBitWidth());
    return (Bits & ~Free) | (Picked & Free);
  }

private:
  enum class Kind : uint8_t { Natural, Fixed, Random };

  Choices(Kind How, int64_t Pattern)
      : How(How), Pattern(Pattern), Generator(Pattern) {}

  Kind How = Kind::Natural;
  int64_t Pattern = 0;
  std::minstd_rand Generator{1};
};

} // namespace irwhy::exec

#endif
