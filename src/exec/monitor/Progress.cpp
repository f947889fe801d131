#include "exec/monitor/Progress.h"
#include "exec/Origin.h"
#include "exec/RunStatus.h"
#include "ir/Print.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/IR/Dominators.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace llvm;

namespace irwhy::exec {

const Value *findHolder(const Frame &Active, Attribute::AttrKind Kind) {
  if (Active.function()->hasFnAttribute(Kind))
    return Active.function();
  const CallBase *Call = Active.callSite();
  return Call && Call->hasFnAttr(Kind) ? Call : nullptr;
}

static void reportNoReturn(RunStatus &M, StringRef Event, const Value &Callee,
                           const Value &Holder) {
  M.undefined({Code::BrokenProgress, "willreturn", nullptr, &Holder},
              [&](Finding &Problem) {
                Problem.Message = formatv(
                    "{0} during a call to {1}, which is marked `willreturn`",
                    Event, operandName(Callee));
                Problem.Help = "remove `willreturn`";
                noteAnnotation(Problem, Holder, "willreturn", M.Program);
              });
}

void checkWillReturn(RunStatus &M, StringRef Event, const Frame *JumpTarget) {
  for (const Frame *Active = M.Top; Active != JumpTarget && !M.stopped();
       Active = Active->Caller)
    if (const Value *Holder = findHolder(*Active, Attribute::WillReturn))
      reportNoReturn(M, Event, *Active->function(), *Holder);
}

void checkWillReturn(RunStatus &M, StringRef Event, const CallBase &Call) {
  const Value &Callee = *Call.getCalledOperand();
  if (Call.willReturn())
    reportNoReturn(
        M, Event, Callee,
        Call.getAttributes().hasFnAttr(Attribute::WillReturn) ? Call : Callee);
}

void checkEndlessLoop(RunStatus &M, const Frame &Owner,
                      ArrayRef<const BasicBlock *> Blocks, bool Interacts) {
  DominatorTree Dominators(const_cast<Function &>(*Owner.function()));
  LoopInfo Loops(Dominators);
  const Loop *Endless = Loops.getLoopFor(Blocks.front());
  for (const BasicBlock *Block : Blocks)
    while (Endless && !Endless->contains(Block))
      Endless = Endless->getParentLoop();

  // The branch that should have left the loop says most.
  SmallVector<BasicBlock *> Exiting, Latches;
  if (Endless) {
    Endless->getExitingBlocks(Exiting);
    Endless->getLoopLatches(Latches);
  }
  const BasicBlock *Shown = !Exiting.empty()   ? Exiting.front()
                            : !Latches.empty() ? Latches.front()
                                               : Blocks.front();
  // The report's call stack is then the loop's own.
  SaveAndRestore Top(M.Top, const_cast<Frame *>(&Owner));
  M.Current = Shown->getTerminator();
  checkWillReturn(M, "a loop never ends");

  const Value *Holder = findHolder(Owner, Attribute::MustProgress);
  if (Interacts)
    return;
  auto Report = [&](Origin Cause, StringRef Word) {
    M.undefined(Cause, [&](Finding &Problem) {
      Problem.Message = "a loop never ends and has no observable effect, "
                        "though it is marked `mustprogress`";
      Problem.Label =
          "the program keeps coming back here in exactly the same state";
      Problem.Help = "fix the loop's condition; if it is meant to spin, remove "
                     "`mustprogress`, since LLVM may delete such a loop";
      noteAnnotation(Problem, *Cause.Subject, Word, M.Program);
      if (Cause.Subject == Holder && !Latches.empty() &&
          Latches.front() != Shown)
        noteSite(Problem, *Latches.front()->getTerminator(),
                 "the loop's back edge is here", M.Program);
    });
  };
  if (Holder)
    Report({Code::BrokenProgress, "mustprogress", nullptr, Holder},
           "mustprogress");
  if (Endless && hasMustProgress(Endless))
    for (const BasicBlock *Latch : Latches)
      Report({Code::BrokenProgress, "llvm.loop.mustprogress", nullptr,
              Latch->getTerminator()},
             "!llvm.loop");
}

} // namespace irwhy::exec
