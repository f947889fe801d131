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

  void onExit(const Instruction &End) override {
    if (!isa<ReturnInst>(End) || End.getNumOperands() == 0 ||
        Interp.depth() != 0)
      return;
    AbstractValue Given = Interp.valueOf(*End.getOperand(0));
    if (!Given.local() || Given.local()->Depth != 0 ||
        (Given.JoinBlock &&
         !Interp.isReachedFromJoin(*End.getParent(), *Given.JoinBlock)))
      return;
    // To return the address is allowed. Only an access through it is wrong, and
    // rules/Lifetime.cpp finds that.
    Interp.report(
        Code::UseAfterReturn, End, Certainty::WarningOnly,
        [this, Site = Given.local()->Site,
         IsSure = !Given.JoinBlock](Finding &Problem) {
          Problem.Message = "the address of " + exec::objectName(*Site) +
                            (IsSure ? " is" : " may be") +
                            " returned, though its stack frame ends here";
          Problem.Help = "put it on the heap, or let the caller allocate it";
          exec::noteSite(Problem, *Site, "allocated here", Interp.Program);
        });
  }

  void onCall(const CallBase &Call, const Function *Callee) override {
    if (Interp.depth() != 0)
      return;
    Tail = Call.isTailCall() && !Call.doesNotAccessMemory() &&
                   !isa<LifetimeIntrinsic>(Call)
               ? &Call
               : nullptr;
    if (!Tail)
      return;
    // A body may only compare the address.
    for (const Use &Each : Call.args())
      if (AbstractValue Given = Interp.valueOf(*Each);
          Given.Target && isInOwnFrame(*Given.Target) &&
          !Call.isPassPointeeByValueArgument(Each.getOperandNo()) &&
          !Call.doesNotAccessMemory(Each.getOperandNo()))
        reportTailCall(*Given.Target, Callee && !Callee->isDeclaration()
                                          ? Certainty::WarningOnly
                                          : Certainty::IfReached);
  }

  void onAccess(const Access &Attempt) override {
    if (Tail && Interp.depth() != 0 && isInOwnFrame(Attempt.target()))
      reportTailCall(Attempt.target(), Certainty::IfReached);
  }

private:
  static bool isInOwnFrame(const Object &Target) {
    if (Target.What == Object::Kind::Parameter)
      return cast<Argument>(Target.Site)->hasByValAttr();
    return Target.What == Object::Kind::Stack && Target.Depth == 0;
  }

  void reportTailCall(const Object &Local, Certainty How) {
    Interp.report(Code::BrokenTailCall, *Tail, How,
                  [this, Site = Local.Site](Finding &Problem) {
                    exec::describeTailCallArgument(*Site, Interp.Program,
                                                   Problem);
                  });
  }

  /// The root's latest call, if it is one.
  const CallBase *Tail = nullptr;
};

} // namespace

std::unique_ptr<Rule> makeStackEscapeRule(AbstractInterpreter &Interp) {
  return std::make_unique<StackEscapeRule>(Interp);
}

} // namespace irwhy::check
