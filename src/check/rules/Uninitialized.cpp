// Bytes that nothing has set, whose value reaches a use that needs one. To
// load, copy, compute with or return them is allowed.

#include "check/AbstractInterpreter.h"
#include "llvm/IR/Instructions.h"

using namespace llvm;

namespace irwhy::check {
namespace {

class UninitializedRule final : public Rule {
public:
  using Rule::Rule;

  void onBadUse(const BadUse &Use) override {
    if (!Use.Used.isUninitialized() || !Use.IsUndefined)
      return;
    if (!Use.Used.JoinBlock)
      Interp.reportOrigin(Use, Certainty::IfReached);
    else if (Interp.depth() == 0 && !Interp.IsOptimized &&
             Interp.isReachedFromJoin(*Use.By.getParent(), *Use.Used.JoinBlock))
      Interp.reportOrigin(Use, Certainty::WarningOnly);
  }
};

} // namespace

std::unique_ptr<Rule> makeUninitializedRule(AbstractInterpreter &Interp) {
  return std::make_unique<UninitializedRule>(Interp);
}

} // namespace irwhy::check
