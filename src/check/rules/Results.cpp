// What a function returns or a load gives, where that breaks an attribute or
// metadata.

#include "check/ValueAttributes.h"
#include "ir/Print.h"
#include "llvm/IR/Instructions.h"

using namespace llvm;

namespace irwhy::check {
namespace {

class ResultsRule final : public Rule {
public:
  using Rule::Rule;

  void onPass(const Use &Operand, const Function *,
              AbstractValue &Given) override {
    if (const auto *End = dyn_cast<ReturnInst>(Operand.getUser())) {
      const Function &F = *End->getFunction();
      enforce(Interp, Cache.of(F.getAttributes().getRetAttrs()), Given, *End, F,
              "the result");
    }
  }

  void onExit(const Instruction &End) override {
    if (!isa<ReturnInst>(End) || End.getNumOperands() == 0)
      return;
    const Function &F = *End.getFunction();
    AbstractValue Given = Interp.valueOf(*End.getOperand(0));
    for (const Argument &Each : F.args()) {
      AbstractValue Own =
          Each.hasReturnedAttr() ? Interp.valueOf(Each) : AbstractValue();
      if ((Own.Number && Given.Number && Own.Number != Given.Number) ||
          (Own.Offset && Given.Offset && Own.Target == Given.Target &&
           Own.Offset != Given.Offset))
        Interp.report(Code::BrokenAttribute, End, Certainty::ValueDependent,
                      [this, &Each](Finding &Problem) {
                        Problem.Message = operandName(Each) +
                                          " is marked `returned`, but the "
                                          "function returns another value";
                        Problem.Help = "remove `returned`";
                        exec::noteAnnotation(Problem, Each, "returned",
                                             Interp.Program);
                      });
    }
  }

  void onResult(const Instruction &I, AbstractValue &Result) override {
    if (isa<LoadInst>(I) && (Result.Number || Result.Target) &&
        I.hasMetadataOtherThanDebugLoc())
      enforce(Interp, Cache.ofMetadata(I), Result, I, I,
              "the value that is loaded");
  }

private:
  exec::ValueAttributeCache Cache{Interp.Layout, {}};
};

} // namespace

std::unique_ptr<Rule> makeResultsRule(AbstractInterpreter &Interp) {
  return std::make_unique<ResultsRule>(Interp);
}

} // namespace irwhy::check
