#include "exec/threads/Deadlock.h"
#include "exec/Machine.h"
#include "support/Text.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace llvm;

namespace irwhy::exec {

static const Thread *holderOf(const BlockedThread &Blocked) {
  return Blocked.Until.Holder ? Blocked.Until.Holder() : nullptr;
}

static std::string describeWait(const BlockedThread &Blocked) {
  std::string Text =
      Blocked.Waiter.name() + " waits here for " + Blocked.Until.For.str();
  const Thread *Holder = holderOf(Blocked);
  if (!Holder)
    return Text;
  if (Holder == &Blocked.Waiter)
    return Text + ", which it holds itself";
  return Text + ", which " + Holder->name() +
         (Holder->HasEnded ? " held when it ended" : " holds");
}

void reportDeadlock(Machine &M, ArrayRef<BlockedThread> All) {
  constexpr size_t MaxShown = 6;
  // A thread that waits for a lock says more than one that waits to join it.
  const BlockedThread *Shown = find_if(All, holderOf);
  bool IsOverLock = Shown != All.end();
  if (!IsOverLock)
    Shown = &All.back();
  SaveAndRestore InItsFrame(M.Top, Shown->Top);
  SaveAndRestore AtItsCall(M.Current, Shown->At);

  M.fatal({Code::Deadlock}, [&](Finding &Problem) {
    Problem.Message =
        All.size() == 1
            ? "the program waits for ever, as it has no other thread"
            : "the program waits for ever, as all of its threads are blocked";
    Problem.Label = describeWait(*Shown);
    constexpr StringLiteral OnLocks =
        "take locks in the same order everywhere, and release each on every "
        "path before it is taken again";
    Problem.Help = IsOverLock
                       ? OnLocks.str()
                       : OnLocks.str() +
                             ". Wait in a loop that tests the condition "
                             "first, and wake the waiters when it changes";
    for (const BlockedThread &Each : All) {
      std::optional<Location> Where =
          CallTrace(*Each.At, Each.Top).locate(M.Program);
      if (Where && &Each == Shown)
        Problem.Where = Where;
      else if (Where && Problem.Notes.size() < MaxShown)
        Problem.Notes.push_back(
            {describeWait(Each), Where, Note::Style::Label});
    }
    if (All.size() > MaxShown + 1)
      Problem.Notes.push_back(
          {"and " + countOf(All.size() - MaxShown - 1, "more thread")});
  });
}

} // namespace irwhy::exec
