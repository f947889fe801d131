// Poison, whichever rule made it. To make it is allowed, and so is to hand it
// to other code, which may never use it. So only a use that is undefined
// behaviour is an error.

#include "check/AbstractInterpreter.h"

using namespace llvm;

namespace irwhy::check {
namespace {

class PoisonRule final : public Rule {
public:
  using Rule::Rule;

  void onBadUse(const BadUse &Use) override {
    if (!Use.Used.isPoison())
      return;
    if (Use.IsUndefined)
      Interp.reportOrigin(Use, isComputed(*Use.Used.MadeBy)
                                   ? Certainty::ValueDependent
                                   : Certainty::IfReached);
    // Passes compute early what the program would have skipped, and may store
    // it.
    else if (!Interp.IsOptimized)
      Interp.reportOrigin(Use, Certainty::WarningOnly);
  }

private:
  /// Whether it is poison only for the values that the walk has found.
  static bool isComputed(const exec::Origin &MadeBy) {
    if (is_contained({Code::UseAfterReturn, Code::UseOutsideLifetime,
                      Code::BrokenEffects},
                     MadeBy.Kind))
      return false;
    return MadeBy.Kind == Code::BrokenAttribute ||
           !all_of(drop_begin(cast<User>(MadeBy.At)->operands(),
                              MadeBy.Kind == Code::OversizedShift),
                   IsaPred<Constant>);
  }
};

} // namespace

std::unique_ptr<Rule> makePoisonRule(AbstractInterpreter &Interp) {
  return std::make_unique<PoisonRule>(Interp);
}

} // namespace irwhy::check
