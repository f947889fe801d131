// An access that assumes more alignment than its object and its offset give it.

#include "check/AbstractInterpreter.h"

using namespace llvm;

namespace irwhy::check {
namespace {

class AlignmentRule final : public Rule {
public:
  using Rule::Rule;

  void onAccess(const Access &Attempt) override {
    MaybeAlign Own = Attempt.target().Alignment;
    if (Own && Attempt.Address.Offset && Attempt.Size &&
        !Attempt.isOutOfBounds() &&
        commonAlignment(*Own, *Attempt.Address.Offset) < Attempt.Alignment)
      Interp.reportAccess(Code::MisalignedAccess, Attempt,
                          certaintyOf(Attempt));
  }
};

} // namespace

std::unique_ptr<Rule> makeAlignmentRule(AbstractInterpreter &Interp) {
  return std::make_unique<AlignmentRule>(Interp);
}

} // namespace irwhy::check
