// Generates the values of inputs. It favours boundary values, and the constants
// that appear in either version.

#ifndef IRWHY_REFINE_SEARCH_GENERATOR_H
#define IRWHY_REFINE_SEARCH_GENERATOR_H

#include "refine/Pairing.h"
#include "refine/harness/Environment.h"
#include "refine/search/Random.h"
#include "llvm/ADT/APFloat.h"

namespace irwhy::refine {

class Generator {
public:
  /// How unusual the values are. A function with many inputs needs nearly all
  /// of them to be ordinary, or its runs end early.
  enum class Spread : uint8_t { Low, Medium, High };

  Generator(const Pairing &Pair, const Function &Src, const Function &Tgt);

  /// The value for a draw that an input with \p Seed does not have yet.
  InputValue first(Key Name, const ValueSpec &Spec, uint64_t Seed,
                   const Input &SoFar) const;
  InputValue generate(Key Name, const ValueSpec &Spec, Spread HowFar,
                      Random &Rng, const Input &SoFar) const;
  void mutate(Input &Changed, Random &Rng) const;

  /// The integers that the two versions mention.
  ArrayRef<APInt> constants() const { return Integers.getArrayRef(); }

private:
  void harvest(const Constant &C);
  void harvest(const Function &F);
  APInt integer(unsigned Width, Spread HowFar, Random &Rng) const;
  APInt floating(const llvm::fltSemantics &Format, Spread HowFar,
                 Random &Rng) const;
  InputValue pointer(Key Name, const ValueSpec &Spec, Spread HowFar,
                     Random &Rng, const Input &SoFar) const;
  APInt number(const ValueSpec &Spec, Spread HowFar, Random &Rng,
               const Input &SoFar) const;

  llvm::SetVector<APInt> Integers;
  std::vector<llvm::APFloat> Floats;
  std::vector<Key> Globals;
  unsigned PointerWidth;
};

/// A pointer that is only a number.
InputValue numberedAddress(const APInt &Address);
/// The simplest value that satisfies the attributes in \p Spec.
InputValue simplest(Key Name, const ValueSpec &Spec);

/// "poison", "undef" or "a signalling NaN", or nothing for any other value.
StringRef specialValueIn(const Draw &Drawn);
/// Each of those once.
std::vector<std::string> listSpecialValues(const Input &Given);

/// Gives most numbers of \p Given arbitrary bits, where a Generator prefers
/// boundary values.
void randomizeNumbers(Input &Given, Random &Rng);

} // namespace irwhy::refine

#endif
