// `unreachable`, or a division by zero, that a function always reaches.

#include "check/AbstractInterpreter.h"
#include "llvm/IR/Instructions.h"

using namespace llvm;

namespace irwhy::check {
namespace {

class DeadEndRule final : public Rule {
public:
  using Rule::Rule;

  void onExit(const Instruction &End) override {
    // After a call or a volatile store, `unreachable` only says that the
    // program does not go on. In the root, it may mark a function that nothing
    // calls.
    if (!isa<UnreachableInst>(End) || Interp.depth() == 0 ||
        any_of(*End.getParent(), [](const Instruction &I) {
          return isa<CallBase>(I) || (isa<StoreInst>(I) && I.isVolatile());
        }))
      return;
    Interp.report(Code::UnreachableReached, End, Certainty::OnlyIfInevitable,
                  [](Finding &Problem) {
                    Problem.Message = "`unreachable` is reached";
                    Problem.Help =
                        "handle this case, or call llvm.trap before it";
                  });
  }

  void onResult(const Instruction &I, AbstractValue &) override {
    const APInt *Divisor =
        I.isIntDivRem() ? Interp.valueOf(*I.getOperand(1)).integer() : nullptr;
    if (Divisor && Divisor->isZero())
      Interp.report(
          Code::DivisionByZero, I, Certainty::OnlyIfInevitable,
          [](Finding &Problem) {
            Problem.Message = "the divisor is zero";
            Problem.Help =
                "test it first: the division is undefined, and need not trap";
          });
  }
};

} // namespace

std::unique_ptr<Rule> makeDeadEndRule(AbstractInterpreter &Interp) {
  return std::make_unique<DeadEndRule>(Interp);
}

} // namespace irwhy::check
