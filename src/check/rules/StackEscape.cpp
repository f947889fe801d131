// The address of a function's own alloca that is returned. That of an alloca or
// a `byval` argument that is given to a `tail` call.

#include "check/AbstractInterpreter.h"
#include "exec/monitor/Violation.h"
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
    AbstractValue Given = Walk.valueOf(*End.getOperand(0));
    if (!Given.local() || Given.local()->Depth != 0 ||
        (Given.Meeting && !Walk.follows(*End.getParent(), *Given.Meeting)))
      return;
    // Only to go through it is wrong, which the rule for lifetimes sees.
    Walk.suspect(
        Code::UseAfterReturn, End, Weight::Doubtful,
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
      if (AbstractValue Given = Walk.valueOf(*Each);
          Given.Target && isInOwnFrame(*Given.Target) &&
          !Call.isPassPointeeByValueArgument(Each.getOperandNo()) &&
          !Call.doesNotAccessMemory(Each.getOperandNo()))
        suspectTail(*Given.Target, Callee && !Callee->isDeclaration()
                                       ? Weight::Doubtful
                                       : Weight::Plain);
  }

  void access(const Access &Attempt) override {
    if (Tail && Walk.depth() != 0 && isInOwnFrame(Attempt.target()))
      suspectTail(Attempt.target(), Weight::Plain);
  }

private:
  static bool isInOwnFrame(const Object &Target) {
    if (Target.What == Object::Kind::Parameter)
      return cast<Argument>(Target.Site)->hasByValAttr();
    return Target.What == Object::Kind::Stack && Target.Depth == 0;
  }

  void suspectTail(const Object &Local, Weight How) {
    Walk.suspect(Code::BrokenTailCall, *Tail, How,
                 [this, Site = Local.Site](Finding &Problem) {
                   exec::describeTailCallArgument(*Site, Walk.Program, Problem);
                 });
  }

  /// The root's latest call, if it is one.
  const CallBase *Tail = nullptr;
};

} // namespace

std::unique_ptr<Rule> makeStackEscapeRule(AbstractInterpreter &Walk) {
  return std::make_unique<StackEscapeRule>(Walk);
}

} // namespace irwhy::check
