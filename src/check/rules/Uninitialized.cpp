// Bytes that nothing has set, whose value reaches a use that needs one. To
// load, copy, compute with or return them is allowed.

#include "check/Walker.h"
#include "llvm/Analysis/PostDominators.h"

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
  /// A test in between is most often what tells the paths apart again, as in
  /// `if (ok) x = 1; ... if (ok) use(x);`.
  bool follows(const BasicBlock &Use, const BasicBlock &Meeting) {
    if (!Tree)
      Tree.emplace(const_cast<Function &>(Walk.root()));
    return Tree->dominates(&Use, &Meeting);
  }

  std::optional<PostDominatorTree> Tree;
};

} // namespace

std::unique_ptr<Rule> makeUninitializedRule(Walker &Walk) {
  return std::make_unique<UninitializedRule>(Walk);
}

} // namespace irwhy::check
