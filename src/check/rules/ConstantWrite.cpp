// A store to a global that is `constant`.

#include "check/AbstractInterpreter.h"

using namespace llvm;

namespace irwhy::check {
namespace {

class ConstantWriteRule final : public Rule {
public:
  using Rule::Rule;

  void onAccess(const Access &Attempt) override {
    const auto *Global =
        dyn_cast_or_null<GlobalVariable>(Attempt.target().Site);
    if (Attempt.Writes && Attempt.Size && Global && Global->isConstant())
      Interp.reportAccess(Code::WriteToConstant, Attempt, Certainty::IfReached);
  }
};

} // namespace

std::unique_ptr<Rule> makeConstantWriteRule(AbstractInterpreter &Interp) {
  return std::make_unique<ConstantWriteRule>(Interp);
}

} // namespace irwhy::check
