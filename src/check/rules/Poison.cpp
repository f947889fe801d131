// Poison, whichever rule made it. To make it is allowed, and so is to hand it
// to other code, which may never use it. So only a use that is undefined
// behaviour is an error.

#include "check/Walker.h"

using namespace llvm;

namespace irwhy::check {
namespace {

class PoisonRule final : public Rule {
public:
  using Rule::Rule;

  void use(const BadUse &Use) override {
    if (!Use.Used.isPoison())
      return;
    if (Use.IsUndefined)
      Walk.suspectBirth(Use, isComputed(*Use.Used.Birth) ? Weight::Computed
                                                         : Weight::Plain);
    // Passes compute early what the program would have skipped, and may store
    // it.
    else if (!Walk.IsOptimized)
      Walk.suspectBirth(Use, Weight::Doubtful);
  }

private:
  /// Whether it is poison only for the values that the walk has found.
  static bool isComputed(const exec::Origin &Birth) {
    if (is_contained({Code::UseAfterReturn, Code::UseOutsideLifetime,
                      Code::BrokenEffects},
                     Birth.Kind))
      return false;
    return Birth.Kind == Code::BrokenAttribute ||
           !all_of(drop_begin(cast<User>(Birth.At)->operands(),
                              Birth.Kind == Code::OversizedShift),
                   IsaPred<Constant>);
  }
};

} // namespace

std::unique_ptr<Rule> makePoisonRule(Walker &Walk) {
  return std::make_unique<PoisonRule>(Walk);
}

} // namespace irwhy::check
