// The address of a function's own alloca, returned or given to a `tail` call.

#include "check/Walker.h"
#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;

namespace irwhy::check {
namespace {

class StackEscapeRule final : public Rule {
public:
  using Rule::Rule;

  void leave(const Instruction &End) override {
    const Value *Site = isa<ReturnInst>(End) && End.getNumOperands() == 1
                            ? ownLocal(*End.getOperand(0))
                            : nullptr;
    if (!Site)
      return;
    Walk.suspect(
        Code::UseAfterReturn, End, Weight::Reached,
        [this, Site](Finding &Problem) {
          Problem.Message = "the address of " + exec::objectName(*Site) +
                            " is returned, though its stack frame ends here";
          Problem.Help = "put it on the heap, or let the caller allocate it";
          exec::noteSite(Problem, *Site, "allocated here", Walk.Program);
        });
  }

  void call(const CallBase &Call, const Function *) override {
    if (!Call.isTailCall() || Call.doesNotAccessMemory() ||
        isa<LifetimeIntrinsic>(Call))
      return;
    for (const Use &Each : Call.args()) {
      const Value *Site = ownLocal(*Each);
      if (!Site || Call.isPassPointeeByValueArgument(Each.getOperandNo()) ||
          Call.doesNotAccessMemory(Each.getOperandNo()))
        continue;
      Walk.suspect(
          Code::BrokenTailCall, Call, Weight::Reached,
          [this, Site](Finding &Problem) {
            Problem.Message =
                "a `tail` call is given the address of " +
                exec::objectName(*Site) +
                ", though it promises not to touch its caller's stack";
            Problem.Help = "remove `tail`; LLVM adds it where it is safe";
            exec::noteSite(Problem, *Site, "allocated here", Walk.Program);
          });
    }
  }

private:
  const Value *ownLocal(const Value &Pointer) const {
    Fact Address = Walk.factOf(Pointer);
    return Walk.depth() == 0 && Address.pointsTo(Object::Kind::Stack) &&
                   Address.Target->Depth == 0
               ? Address.Target->Site
               : nullptr;
  }
};

} // namespace

std::unique_ptr<Rule> makeStackEscapeRule(Walker &Walk) {
  return std::make_unique<StackEscapeRule>(Walk);
}

} // namespace irwhy::check
