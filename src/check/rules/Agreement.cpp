// A call that disagrees with its callee, or with libc's prototype.

#include "check/AbstractInterpreter.h"
#include "exec/libc/Library.h"
#include "llvm/IR/InstrTypes.h"

using namespace llvm;

namespace irwhy::check {
namespace {

class AgreementRule final : public Rule {
public:
  using Rule::Rule;

  void onCall(const CallBase &Call, const Function *Callee) override {
    // A direct call is checked when its own function is.
    bool IsDirect = isa<Function>(Call.getCalledOperand());
    if (!Callee || Callee->isIntrinsic() || (IsDirect && Interp.depth() != 0))
      return;
    auto All = exec::findDisagreements(Call, *Callee);
    // On the smallest targets, a `double` has 32 bits.
    if (All.empty() && Callee->isDeclaration() &&
        Interp.Layout.getPointerSizeInBits() >= 32)
      if (auto Misuse = exec::libc::findMisuse(Call, *Callee))
        All.push_back(*Misuse);
    if (All.empty() && Callee->isDeclaration() && !Callee->isVarArg() &&
        exec::libc::isVariadic(Callee->getName()))
      Interp.report(Code::CallTypeMismatch, Call, Certainty::WarningOnly,
                    [Callee](Finding &Problem) {
                      Problem.Message = ("libc's " + Callee->getName() +
                                         " is variadic, but is not declared so")
                                            .str();
                      Problem.Help =
                          "end its parameter list with `...`: many targets "
                          "pass variadic arguments differently";
                    });
    for (const exec::Disagreement &Each : All)
      Interp.report(Each.Kind, Call,
                    IsDirect ? Certainty::AsWritten : Certainty::ValueDependent,
                    [this, Each, Callee](Finding &Problem) {
                      Each.Describe(Problem);
                      exec::noteSite(Problem, *Callee, "declared here",
                                     Interp.Program);
                    });
  }
};

} // namespace

std::unique_ptr<Rule> makeAgreementRule(AbstractInterpreter &Interp) {
  return std::make_unique<AgreementRule>(Interp);
}

} // namespace irwhy::check
