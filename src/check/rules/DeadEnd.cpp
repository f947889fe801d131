// `unreachable`, or a division by zero, that a function cannot but come to.

#include "check/AbstractInterpreter.h"
#include "llvm/IR/Instructions.h"

using namespace llvm;

namespace irwhy::check {
namespace {

class DeadEndRule final : public Rule {
public:
  using Rule::Rule;

  void leave(const Instruction &End) override {
    // After a call or a volatile store, it says that that does not return. And
    // a function that has nothing else is one that nothing calls.
    if (!isa<UnreachableInst>(End) || Walk.depth() == 0 ||
        any_of(*End.getParent(), [](const Instruction &I) {
          return isa<CallBase>(I) || (isa<StoreInst>(I) && I.isVolatile());
        }))
      return;
    Walk.suspect(Code::UnreachableReached, End, Weight::Inevitable,
                 [](Finding &Problem) {
                   Problem.Message = "`unreachable` is reached";
                   Problem.Help =
                       "handle this case, or call llvm.trap before it";
                 });
  }

  void compute(const Instruction &I, AbstractValue &) override {
    const APInt *Divisor =
        I.isIntDivRem() ? Walk.valueOf(*I.getOperand(1)).integer() : nullptr;
    if (Divisor && Divisor->isZero())
      Walk.suspect(
          Code::DivisionByZero, I, Weight::Inevitable, [](Finding &Problem) {
            Problem.Message = "the divisor is zero";
            Problem.Help =
                "test it first: the division is undefined, and need not trap";
          });
  }
};

} // namespace

std::unique_ptr<Rule> makeDeadEndRule(AbstractInterpreter &Walk) {
  return std::make_unique<DeadEndRule>(Walk);
}

} // namespace irwhy::check
