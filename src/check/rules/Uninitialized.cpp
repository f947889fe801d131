// Bytes that nothing has set, whose value reaches a use that needs one. To
// load, copy, compute with or return them is allowed.

#include "check/Walker.h"
#include "llvm/Analysis/PostDominators.h"
#include "llvm/IR/Instructions.h"

using namespace llvm;

namespace irwhy::check {
namespace {

class UninitializedRule final : public Rule {
public:
  using Rule::Rule;

  void begin() override { Tree.reset(); }

  void use(const BadUse &Use) override {
    if (!Use.Used.isUninitialized() || !Use.IsUndefined)
      return;
    if (!Use.Used.Meeting)
      Walk.suspectBirth(Use, Weight::Reached);
    else if (Walk.depth() == 0 && !Walk.IsOptimized &&
             follows(*Use.By.getParent(), *Use.Used.Meeting))
      Walk.suspectBirth(Use, Weight::Doubtful);
  }

private:
  /// Whether \p V comes of an argument that nothing else looks at.
  static bool isIndependent(const Value &V) {
    if (const auto *Load = dyn_cast<LoadInst>(&V)) {
      const Value *Slot = Load->getPointerOperand();
      return isa<AllocaInst>(Slot) && Slot->hasNUses(2) &&
             any_of(Slot->users(), [](const User *Each) {
               return isa<StoreInst>(Each) &&
                      isIndependent(*Each->getOperand(0));
             });
    }
    if (const auto *I = dyn_cast<Instruction>(&V))
      return V.hasOneUse() &&
             (isa<CastInst>(I) ||
              (isa<CmpInst>(I) && isa<Constant>(I->getOperand(1)))) &&
             isIndependent(*I->getOperand(0));
    return isa<Argument>(V) && V.hasOneUse();
  }

  /// A test in between is most often what tells the paths apart again, as in
  /// `if (ok) x = 1; ... if (ok) use(x);`.
  bool follows(const BasicBlock &Use, const BasicBlock &Meeting) {
    if (!Tree)
      Tree.emplace(const_cast<Function &>(Walk.root()));
    for (const BasicBlock *At = &Use; !Tree->dominates(At, &Meeting);) {
      At = At->getUniquePredecessor();
      const auto *Test =
          At ? dyn_cast<BranchInst>(At->getTerminator()) : nullptr;
      if (!Test ||
          (Test->isConditional() && !isIndependent(*Test->getCondition())))
        return false;
    }
    return true;
  }

  std::optional<PostDominatorTree> Tree;
};

} // namespace

std::unique_ptr<Rule> makeUninitializedRule(Walker &Walk) {
  return std::make_unique<UninitializedRule>(Walk);
}

} // namespace irwhy::check
