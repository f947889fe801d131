// The part of the Machine that makes undef, poison and nondeterministic values,
// and decides what happens when one is used. Scalar.h says how they are
// represented, and Marks.cpp has the rules.

#ifndef IRWHY_EXEC_MARKS_H
#define IRWHY_EXEC_MARKS_H

#include "exec/Origin.h"
#include "exec/RunStatus.h"

namespace irwhy::exec {

class MarkTracker : public RunStatus {
public:
  //--- Where a marked value comes from.

  /// Saves \p MadeBy as made at the current instruction. Zero unless recording.
  OriginId record(Origin MadeBy);
  const Origin *findOrigin(OriginId Id) const { return Origins.find(Id); }
  const Origin *originOf(const Scalar &Value) const {
    return findOrigin(Value.Origin);
  }

  //--- Making one.

  /// Gives undef instead under the rules of an older release that did.
  void makePoison(Scalar &Value, const Origin &MadeBy);
  void makeUndef(Scalar &Value, Origin MadeBy);
  /// \p What completes "the IR does not specify ...". It is not copied.
  void makeNondet(Scalar &Value, std::string_view What,
                  MarkSet How = mark::Nondet);
  /// For a result that some value of an undef operand may make poison.
  void makeMaybePoison(Scalar &Value);
  /// Only the first nondeterministic value that affects the program matters.
  bool tracksNondet() const {
    return Recording && !options().Log && !Result.Decided;
  }
  /// Picks the \p Free bits of \p Value, as the run's ForFreeze directs.
  /// \p What is as for makeNondet().
  void choose(Scalar &Value, const APInt &Free, std::string_view What);

  //--- Computing with one.

  /// One value that \p Value can take at this use.
  APInt concrete(const Scalar &Value);
  /// \p Bits, with the marks of \p Operands: poison if one is poison, and if
  /// one is undef, approximately undef in every bit.
  Scalar derive(APInt Bits, ArrayRef<const Scalar *> Operands) const;
  Scalar freeze(const Scalar &Value);
  /// Notes that another choice might have made the current value poison.
  void noteRiskOfPoison() { Result.ChoiceMayPoison = true; }
  /// Notes that \p Approximate, which is partly undef, is compared to \p Bound,
  /// so that examine() can try undef bits that may flip the comparison.
  void hintAtUndef(const APInt &Approximate, const APInt &Bound);

  //--- Using one. \p Use is such as "the condition of the branch".

  /// For a use that is undefined behaviour unless \p Value is well defined.
  void requireDefined(const Scalar &Value, const Twine &Use) {
    if (Value.has(mark::IllDefined))
      reportIllDefined(Value, Use);
    else if (Result.UndefMayPoison && Value.has(mark::Nondet))
      noteDecision(Value, Use);
  }
  /// For a use whose value changes what the program does. Records the first
  /// such use of a nondeterministic value.
  void dependOn(const Scalar &Value, const Twine &Use) {
    if (Value.Marks)
      noteDecision(Value, Use);
  }
  /// For a use that is both.
  void settle(const Scalar &Value, const Twine &Use) {
    requireDefined(Value, Use);
    dependOn(Value, Use);
  }

protected:
  using RunStatus::RunStatus;

  Choices ForFreeze, ForUndef;

private:
  void reportIllDefined(const Scalar &Value, const Twine &Use);
  void noteDecision(const Scalar &Value, const Twine &Use);

  OriginTable Origins;
};

} // namespace irwhy::exec

#endif
