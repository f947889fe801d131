// Changes an input so that one value of its run comes out otherwise, by undoing
// the instructions that lead to it. This is a guess, which the next run tests.

#ifndef IRWHY_REFINE_SEARCH_STEER_H
#define IRWHY_REFINE_SEARCH_STEER_H

#include "refine/harness/FunctionHarness.h"
#include "refine/search/Generator.h"
#include "refine/search/Trail.h"

namespace irwhy::refine {

class Steering {
public:
  /// \p Run is the trail of \p Used, and the last thing that \p On ran.
  Steering(FunctionHarness &On, const Trail &Run, const Input &Used,
           Random &Rng)
      : On(On), Run(Run), Used(Used), Rng(Rng) {}

  /// An input on which \p Target may have the value \p Wanted.
  std::optional<Input> toward(Trail::Id Target, const APInt &Wanted);
  /// One on which the two sides of the comparison \p Target may be equal.
  std::optional<Input> towardEquality(Trail::Id Target);
  /// One on which the run may get past the instruction that it stopped at.
  std::optional<Input> pastFault(const Value *StoppedAt,
                                 const Generator &Values);

private:
  std::optional<Input> finish(bool Succeeded);
  const APInt *bitsOf(Trail::Id Which) const;
  std::optional<unsigned> drivenOperand(const Trail::Node &Of, unsigned Count);

  bool steer(Trail::Id Target, const APInt &Wanted);
  bool setDraw(Key Name, const APInt &Wanted);
  bool steerOrigin(const Trail::Node &Target, const APInt &Wanted);
  bool steerBinary(const Trail::Node &Target, const APInt &Wanted);
  bool steerCompare(const Trail::Node &Target, llvm::CmpInst::Predicate Wanted);
  bool steerSelect(const Trail::Node &Target, const APInt &Wanted);
  bool steerAddress(const Trail::Node &Target, const APInt &Wanted);
  bool makeValid(Trail::Id Pointer);

  FunctionHarness &On;
  const Trail &Run;
  const Input &Used;
  Random &Rng;
  SmallVector<std::pair<Key, Pick>> Changes;
  unsigned Effort = 0;
};

} // namespace irwhy::refine

#endif
