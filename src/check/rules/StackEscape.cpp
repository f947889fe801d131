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
    if (!isa<ReturnInst>(End) || End.getNumOperands() == 0 || Walk.depth() != 0)
      return;
    Fact Given = Walk.factOf(*End.getOperand(0));
    if (!Given.local() || Given.local()->Depth != 0 ||
        (Given.Meeting && !Walk.follows(*End.getParent(), *Given.Meeting)))
      return;
    Walk.suspect(
        Code::UseAfterReturn, End,
        Given.Meeting ? Weight::Doubtful : Weight::Plain,
        [this, Site = Given.local()->Site,
         IsSure = !Given.Meeting](Finding &Problem) {
          Problem.Message = "the address of " + exec::objectName(*Site) +
                            (IsSure ? " is" : " may be") +
                            " returned, though its stack frame ends here";
          Problem.Help = "put it on the heap, or let the caller allocate it";
          exec::noteSite(Problem, *Site, "allocated here", Walk.Program);
        });
  }

  void call(const CallBase &Call, const Function *Callee) override {
    if (Walk.depth() != 0)
      return;
    Tail = Call.isTailCall() && !Call.doesNotAccessMemory() &&
                   !isa<LifetimeIntrinsic>(Call)
               ? &Call
               : nullptr;
    if (!Tail)
      return;
    // A body may only compare the address.
    for (const Use &Each : Call.args())
      if (Fact Given = Walk.factOf(*Each);
          Given.pointsTo(Object::Kind::Stack) &&
          !Call.isPassPointeeByValueArgument(Each.getOperandNo()) &&
          !Call.doesNotAccessMemory(Each.getOperandNo()))
        suspectTail(*Given.Target, Callee && !Callee->isDeclaration()
                                       ? Weight::Doubtful
                                       : Weight::Plain);
  }

  void access(const Access &Attempt) override {
    if (Tail && Walk.depth() != 0 &&
        Attempt.target().What == Object::Kind::Stack &&
        Attempt.target().Depth == 0)
      suspectTail(Attempt.target(), Weight::Plain);
  }

private:
  void suspectTail(const Object &Local, Weight How) {
    Walk.suspect(
        Code::BrokenTailCall, *Tail, How,
        [this, Site = Local.Site](Finding &Problem) {
          Problem.Message =
              "a `tail` call is given the address of " +
              exec::objectName(*Site) +
              ", though it promises not to touch its caller's stack";
          Problem.Help = "remove `tail`; LLVM adds it where it is safe";
          exec::noteSite(Problem, *Site, "allocated here", Walk.Program);
        });
  }

  /// The root's latest call, if it is one.
  const CallBase *Tail = nullptr;
};

} // namespace

std::unique_ptr<Rule> makeStackEscapeRule(Walker &Walk) {
  return std::make_unique<StackEscapeRule>(Walk);
}

} // namespace irwhy::check
