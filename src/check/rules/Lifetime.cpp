// An object that is used after its `lifetime.end`, its function's return, or
// `free`.

#include "check/Walker.h"
#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;

namespace irwhy::check {
namespace {

class LifetimeRule final : public Rule {
public:
  using Rule::Rule;

  void access(const Access &Attempt) override {
    const Instruction *End = Walk.stateOf(Attempt.target()).EndedAt;
    if (!End || !Attempt.Size)
      return;
    Code Kind = isa<ReturnInst>(End)          ? Code::UseAfterReturn
                : isa<LifetimeIntrinsic>(End) ? Code::UseOutsideLifetime
                                              : Code::UseAfterFree;
    // A pass may have hoisted a load, which gives poison that nothing uses.
    if (Attempt.Writes || Kind == Code::UseAfterFree || !Walk.IsOptimized)
      Walk.suspectAccess(Kind, Attempt, Weight::Plain);
  }
};

} // namespace

std::unique_ptr<Rule> makeLifetimeRule(Walker &Walk) {
  return std::make_unique<LifetimeRule>(Walk);
}

} // namespace irwhy::check
