// An object that is used after its `lifetime.end`, its function's return, or
// `free`.

#include "check/AbstractInterpreter.h"
#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;

namespace irwhy::check {
namespace {

class LifetimeRule final : public Rule {
public:
  using Rule::Rule;

  void onAccess(const Access &Attempt) override {
    const Instruction *End = Interp.stateOf(Attempt.target()).EndedAt;
    if (!End || !Attempt.Size)
      return;
    // To read a dead stack object gives poison. That of a load is followed, and
    // that of a copy is not.
    if (Attempt.Writes || codeFor(*End) == Code::UseAfterFree)
      Interp.reportAccess(codeFor(*End), Attempt, Certainty::IfReached);
    else if (!isa<LoadInst>(Attempt.By) && !Interp.IsOptimized)
      Interp.reportAccess(codeFor(*End), Attempt, Certainty::WarningOnly);
  }

  void onResult(const Instruction &I, AbstractValue &Result) override {
    AbstractValue Address =
        isa<LoadInst>(I) ? Interp.valueOf(*I.getOperand(0)) : AbstractValue();
    if (!Address.pointsTo(Object::Kind::Stack))
      return;
    if (const Instruction *End = Interp.stateOf(*Address.Target).EndedAt)
      Result = Interp.poison(Result, {.Kind = codeFor(*End),
                                      .At = &I,
                                      .Subject = Address.Target->Site,
                                      .EndedAt = End});
  }

private:
  static Code codeFor(const Instruction &End) {
    if (isa<ReturnInst>(End))
      return Code::UseAfterReturn;
    return isa<LifetimeIntrinsic>(End) ? Code::UseOutsideLifetime
                                       : Code::UseAfterFree;
  }
};

} // namespace

std::unique_ptr<Rule> makeLifetimeRule(AbstractInterpreter &Interp) {
  return std::make_unique<LifetimeRule>(Interp);
}

} // namespace irwhy::check
