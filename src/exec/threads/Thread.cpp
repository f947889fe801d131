#include "exec/threads/Thread.h"
#include "exec/Frame.h"
#include "ir/LoadedModule.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/InstrTypes.h"

using namespace llvm;

namespace irwhy::exec {

CallTrace::CallTrace(const Value &Innermost, const Frame *Top)
    : Places{&Innermost} {
  // No library is deeper than this.
  constexpr size_t MaxPlaces = 32;
  for (; Top && Places.size() != MaxPlaces; Top = Top->Caller)
    if (const CallBase *Site = Top->callSite())
      Places.push_back(Site);
}

std::optional<Location> CallTrace::locate(const LoadedModule &Program) const {
  std::optional<Location> InLibrary;
  for (const Value *Each : Places) {
    Location Where = Program.locate(*Each);
    if (Where.File == LoadedModule::Elsewhere)
      continue;
    if (!Where.isInLibrary())
      return Where;
    if (!InLibrary)
      InLibrary = std::move(Where);
  }
  return InLibrary;
}

std::string Thread::name() const {
  return Number == 0 ? "the main thread" : "thread " + utostr(Number);
}

void Thread::noteStart(Finding &Problem, const LoadedModule &Program) const {
  if (std::optional<Location> Where = StartedAt.locate(Program))
    Problem.Notes.push_back({name() + " is started " + Where->inWords()});
}

} // namespace irwhy::exec
