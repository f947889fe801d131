// Bytes that nothing has set, whose value reaches a use that needs one. To
// load, copy, compute with or return them is allowed.

#include "check/AbstractInterpreter.h"
#include "llvm/Analysis/ValueTracking.h"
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
      Interp.reportOrigin(Use, isBehindTestOfTag(*Use.Used.MadeBy)
                                   ? Certainty::ValueDependent
                                   : Certainty::IfReached);
    else if (Interp.depth() == 0 && !Interp.IsOptimized &&
             Interp.isReachedFromJoin(*Use.By.getParent(), *Use.Used.JoinBlock))
      Interp.reportOrigin(Use, Certainty::WarningOnly);
  }

private:
  /// Whether the load is behind an undecided test of another part of its
  /// object, as the payload of a tagged union is. rustc keeps the arms for
  /// variants that the tag never has, and those read payloads that nothing set.
  bool isBehindTestOfTag(const exec::Origin &MadeBy) {
    constexpr unsigned MaxBlocks = 8;
    const auto *Load = dyn_cast<LoadInst>(MadeBy.At);
    const BasicBlock *Block = Load ? Load->getParent() : nullptr;
    for (unsigned Left = MaxBlocks; Block && Left != 0; --Left) {
      Block = Block->getUniquePredecessor();
      if (!Block || !isa<BranchInst, SwitchInst>(Block->getTerminator()))
        continue;
      const Value *Tested = Block->getTerminator()->getOperand(0);
      while (isa<CastInst, CmpInst>(Tested))
        Tested = cast<Instruction>(Tested)->getOperand(0);
      if (const auto *Tag = dyn_cast<LoadInst>(Tested);
          Tag && Interp.valueOf(*Tag).isUnknown() &&
          getUnderlyingObject(Tag->getPointerOperand()) ==
              getUnderlyingObject(Load->getPointerOperand()))
        return true;
    }
    return false;
  }
};

} // namespace

std::unique_ptr<Rule> makeUninitializedRule(AbstractInterpreter &Interp) {
  return std::make_unique<UninitializedRule>(Interp);
}

} // namespace irwhy::check
