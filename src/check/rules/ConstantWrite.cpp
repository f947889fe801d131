// A store to a global that is `constant`.

#include "check/AbstractInterpreter.h"

using namespace llvm;

namespace irwhy::check {
namespace {

class ConstantWriteRule final : public Rule {
public:
  using Rule::Rule;

  void access(const Access &Attempt) override {
    const auto *Global =
        dyn_cast_or_null<GlobalVariable>(Attempt.target().Site);
    if (Attempt.Writes && Attempt.Size && Global && Global->isConstant())
      Walk.suspectAccess(Code::WriteToConstant, Attempt, Weight::Plain);
  }
};

} // namespace

std::unique_ptr<Rule> makeConstantWriteRule(AbstractInterpreter &Walk) {
  return std::make_unique<ConstantWriteRule>(Walk);
}

} // namespace irwhy::check
