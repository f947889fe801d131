// An access outside its object, or at null.

#include "check/AbstractInterpreter.h"
#include "llvm/IR/Instructions.h"

using namespace llvm;

namespace irwhy::check {
namespace {

class BoundsRule final : public Rule {
public:
  using Rule::Rule;

  void access(const Access &Attempt) override {
    if (Attempt.isOutOfBounds())
      Walk.suspectAccess(Code::OutOfBounds, Attempt, weightOf(Attempt));
    // A volatile one is how some programs mean to crash.
    else if (Attempt.Address.pointsTo(Object::Kind::Null) && Attempt.Size &&
             !Attempt.By.isVolatile() &&
             !Attempt.By.getFunction()->nullPointerIsDefined())
      Walk.suspectAccess(Code::NullDereference, Attempt, Weight::Inevitable);
  }
};

} // namespace

std::unique_ptr<Rule> makeBoundsRule(AbstractInterpreter &Walk) {
  return std::make_unique<BoundsRule>(Walk);
}

} // namespace irwhy::check
