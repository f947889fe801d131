// An access outside its object, or at null.

#include "check/AbstractInterpreter.h"
#include "llvm/IR/Instructions.h"

using namespace llvm;

namespace irwhy::check {
namespace {

class BoundsRule final : public Rule {
public:
  using Rule::Rule;

  void onAccess(const Access &Attempt) override {
    if (Attempt.isOutOfBounds())
      Interp.reportAccess(Code::OutOfBounds, Attempt, certaintyOf(Attempt));
    // A volatile one is how some programs mean to crash.
    else if (Attempt.Address.pointsTo(Object::Kind::Null) && Attempt.Size &&
             !Attempt.By.isVolatile() &&
             !Attempt.By.getFunction()->nullPointerIsDefined())
      Interp.reportAccess(Code::NullDereference, Attempt,
                          Certainty::OnlyIfInevitable);
  }
};

} // namespace

std::unique_ptr<Rule> makeBoundsRule(AbstractInterpreter &Interp) {
  return std::make_unique<BoundsRule>(Interp);
}

} // namespace irwhy::check
