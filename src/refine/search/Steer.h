// Changes an input so that one value in its run comes out differently, by
// inverting the instructions that compute it.
//
// To make `icmp eq (add %x, 3), 10` true, it asks for 10 from the `add`, and so
// for 7 from %x. That is only a guess, which the next run tests.

#ifndef IRWHY_REFINE_SEARCH_STEER_H
#define IRWHY_REFINE_SEARCH_STEER_H

#include "refine/harness/FunctionHarness.h"
#include "refine/search/Generator.h"
#include "refine/search/ValueTrace.h"

namespace irwhy::refine {

class Steering {
public:
  /// \p Run is the trace of \p Used, and the last thing that \p On ran.
  Steering(FunctionHarness &On, const ValueTrace &Run, const Input &Used,
           Random &Rng)
      : On(On), Run(Run), Used(Used), Rng(Rng) {}

  /// An input on which \p Target may have the value \p Goal.
  std::optional<Input> toward(ValueTrace::Id Target, const APInt &Goal);
  /// One on which the two sides of the comparison \p Target may be equal.
  std::optional<Input> towardEquality(ValueTrace::Id Target);
  /// One on which the run may get past the instruction that it stopped at.
  std::optional<Input> pastFault(const Value *StoppedAt,
                                 const Generator &Values);
  /// One on which it may go the other way at one of its last branches in the
  /// functions for which \p Within holds.
  std::optional<Input> offItsPath(function_ref<bool(const Function &)> Within);

private:
  std::optional<Input> finish(bool Succeeded);
  const APInt *bitsOf(ValueTrace::Id Which) const;
  std::optional<unsigned> drivenOperand(const ValueTrace::Node &Of,
                                        unsigned Count);

  bool steer(ValueTrace::Id Target, const APInt &Goal);
  bool setDraw(Key Name, const APInt &Goal);
  bool steerOrigin(const ValueTrace::Node &Target, const APInt &Goal);
  bool steerBinary(const ValueTrace::Node &Target, const APInt &Goal);
  bool steerCompare(const ValueTrace::Node &Target,
                    llvm::CmpInst::Predicate Goal);
  bool steerSelect(const ValueTrace::Node &Target, const APInt &Goal);
  bool steerAddress(const ValueTrace::Node &Target, const APInt &Goal);
  bool makeValid(ValueTrace::Id Pointer);

  FunctionHarness &On;
  const ValueTrace &Run;
  const Input &Used;
  Random &Rng;
  SmallVector<std::pair<Key, InputValue>> Changes;
  unsigned Effort = 0;
};

} // namespace irwhy::refine

#endif
