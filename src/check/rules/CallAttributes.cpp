// An argument that breaks an attribute of the call, or of its callee.

#include "check/ValueAttributes.h"
#include "llvm/IR/InstrTypes.h"

using namespace llvm;

namespace irwhy::check {
namespace {

class CallAttributesRule final : public Rule {
public:
  using Rule::Rule;

  void onPass(const Use &Operand, const Function *Callee,
              AbstractValue &Given) override {
    const auto *Call = dyn_cast<CallBase>(Operand.getUser());
    unsigned Index = Operand.getOperandNo();
    // With `byval` the callee gets a copy, which is aligned as it says.
    if (!Call || (!Given.Number && !Given.Target) ||
        Call->isPassPointeeByValueArgument(Index))
      return;
    auto Enforce = [&](AttributeList Attributes, const Value &Holder) {
      enforce(Interp, Cache.of(Attributes.getParamAttrs(Index)), Given, *Call,
              Holder, "argument " + Twine(Index + 1));
    };
    Enforce(Call->getAttributes(), *Call);
    if (Callee && Callee->getFunctionType() == Call->getFunctionType() &&
        Index < Callee->arg_size())
      Enforce(Callee->getAttributes(), *Callee->getArg(Index));
  }

private:
  exec::ValueAttributeCache Cache{Interp.Layout, {}};
};

} // namespace

std::unique_ptr<Rule> makeCallAttributesRule(AbstractInterpreter &Interp) {
  return std::make_unique<CallAttributesRule>(Interp);
}

} // namespace irwhy::check
