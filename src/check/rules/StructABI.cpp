// An aggregate in the signature of an external function, where C would pass
// that struct in another way.

#include "ir/StructABI.h"
#include "check/AbstractInterpreter.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/InstrTypes.h"

using namespace llvm;

namespace irwhy::check {
namespace {

class StructABIRule final : public Rule {
public:
  using Rule::Rule;

  void onFunction(const Function &F) override {
    check(F, F.getEntryBlock().front());
    for (const Instruction &I : instructions(F)) {
      const auto *Call = dyn_cast<CallBase>(&I);
      const Function *Callee = Call ? Call->getCalledFunction() : nullptr;
      if (Callee && Callee->isDeclaration() && Called.insert(Callee).second)
        check(*Callee, I);
    }
  }

private:
  /// Rust's own ABI returns pairs as aggregates, under the C calling
  /// convention. For `extern "C"`, rustc lowers them as clang does.
  bool isFromRustc(const Function &F) const {
    const LoadedModule *Part = Interp.Program.partWith(F.getName());
    const NamedMDNode *Producers =
        (Part ? *Part : Interp.Program).module().getNamedMetadata("llvm.ident");
    return Producers && any_of(Producers->operands(), [](const MDNode *Each) {
             return cast<MDString>(Each->getOperand(0))
                 ->getString()
                 .starts_with("rustc");
           });
  }

  /// \p At is in \p F, or calls it.
  void check(const Function &F, const Instruction &At) {
    if (F.hasLocalLinkage() || F.isIntrinsic())
      return;
    std::optional<CSignature> InC =
        lowerAsC(F, *F.getFunctionType(), F.getAttributes());
    if (!InC || !InC->Differing || isFromRustc(F))
      return;
    Interp.report(Code::StructABI, At, Certainty::WarningOnly,
                  [this, InC, &F, &At](Finding &Problem) {
                    Problem.Message = InC->Difference;
                    Problem.Where = Interp.Program.locate(F);
                    Problem.Help = InC->advice();
                    if (F.isDeclaration())
                      exec::noteSite(Problem, At, "called here",
                                     Interp.Program);
                    else
                      Problem.Notes.push_back(
                          {"this does no harm if all its callers have the same "
                           "signature; `internal` or `fastcc` says that C does "
                           "not call it"});
                  });
  }

  SmallPtrSet<const Function *, 16> Called;
};

} // namespace

std::unique_ptr<Rule> makeStructABIRule(AbstractInterpreter &Interp) {
  return std::make_unique<StructABIRule>(Interp);
}

} // namespace irwhy::check
