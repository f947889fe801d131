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

  void use(const BadUse &Use) override {
    if (!Use.Used.isUninitialized() || !Use.IsUndefined)
      return;
    if (!Use.Used.Meeting)
      Walk.suspectOrigin(Use, Weight::Plain);
    else if (Walk.depth() == 0 && !Walk.IsOptimized &&
             Walk.follows(*Use.By.getParent(), *Use.Used.Meeting))
      Walk.suspectOrigin(Use, Weight::Doubtful);
  }
};

} // namespace

std::unique_ptr<Rule> makeUninitializedRule(AbstractInterpreter &Walk) {
  return std::make_unique<UninitializedRule>(Walk);
}

} // namespace irwhy::check
