// An alloca in a loop that never gives the stack back.

#include "check/AbstractInterpreter.h"
#include "exec/LoopAllocas.h"
#include "ir/Print.h"
#include "llvm/ADT/SCCIterator.h"
#include "llvm/IR/CFG.h"
#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;

namespace irwhy::check {
namespace {

class LoopAllocaRule final : public Rule {
public:
  using Rule::Rule;

  void onFunction(const Function &F) override {
    // Passes make C's alloca() look like a variable.
    if (Interp.IsOptimized)
      return;
    for (auto Loop = scc_begin(&F); !Loop.isAtEnd(); ++Loop)
      if (Loop.hasCycle() && none_of(*Loop, restoresStack))
        for (const BasicBlock *Block : *Loop)
          for (const Instruction &I : *Block)
            if (const auto *Alloca = dyn_cast<AllocaInst>(&I);
                Alloca && isVariable(*Alloca))
              report(*Alloca);
  }

private:
  static bool restoresStack(const BasicBlock *Block) {
    return any_of(*Block, [](const Instruction &I) {
      const auto *Call = dyn_cast<IntrinsicInst>(&I);
      return Call && Call->getIntrinsicID() == Intrinsic::stackrestore;
    });
  }

  /// One with a count, or whose address is kept, may be meant to be new in each
  /// round, as for a list on the stack.
  static bool isVariable(const AllocaInst &Alloca) {
    return !Alloca.isArrayAllocation() && !Alloca.use_empty() &&
           none_of(Alloca.users(), [&](const User *Each) {
             return isa<PHINode>(Each) ||
                    (isa<StoreInst>(Each) && Each->getOperand(0) == &Alloca);
           });
  }

  void report(const AllocaInst &Alloca) {
    Interp.report(Code::StackOverflow, Alloca, Certainty::WarningOnly,
                  [&Alloca](Finding &Problem) {
                    Problem.Message =
                        operandName(Alloca) +
                        " takes more of the stack in each round of a loop, "
                        "so a long loop overflows it";
                    exec::adviseOnLoopAlloca(Alloca, Problem);
                  });
  }
};

} // namespace

std::unique_ptr<Rule> makeLoopAllocaRule(AbstractInterpreter &Interp) {
  return std::make_unique<LoopAllocaRule>(Interp);
}

} // namespace irwhy::check
