// An access that claims more alignment than its object and its offset give it.

#include "check/AbstractInterpreter.h"

using namespace llvm;

namespace irwhy::check {
namespace {

class AlignmentRule final : public Rule {
public:
  using Rule::Rule;

  void access(const Access &Attempt) override {
    MaybeAlign Own = Attempt.target().Alignment;
    if (Own && Attempt.Address.Offset && Attempt.Size &&
        !Attempt.isOutOfBounds() &&
        commonAlignment(*Own, *Attempt.Address.Offset) < Attempt.Alignment)
      Walk.suspectAccess(Code::MisalignedAccess, Attempt, weightOf(Attempt));
  }
};

} // namespace

std::unique_ptr<Rule> makeAlignmentRule(AbstractInterpreter &Walk) {
  return std::make_unique<AlignmentRule>(Walk);
}

} // namespace irwhy::check
