// Sets up the process, and answers what needs no input.

#include "cli/Deliver.h"
#include "cli/Installed.h"
#include "cli/Outputs.h"
#include "cli/Usage.h"
#include "report/Pages.h"
#include "support/Log.h"
#include "support/Progress.h"
#include "support/Text.h"
#include "triage/Tree.h"
#include "llvm/Support/Process.h"
#include <csignal>
#include <unistd.h>

using namespace llvm;
using namespace irwhy;
using namespace irwhy::cli;

namespace {

void setUpTerminal() {
  bool IsDumb = sys::Process::GetEnv("TERM").value_or("dumb") == "dumb";
  bool WantsColour =
      !IsDumb && sys::Process::GetEnv("NO_COLOR").value_or("").empty();
  for (raw_fd_ostream *Stream : {&outs(), &errs()})
    Stream->enable_colors(WantsColour && Stream->is_displayed());
  if (!IsDumb && errs().is_displayed())
    progress::enable();
}

/// It takes no memory, and may be called on a signal.
void complain(StringRef Message) {
  progress::hide();
  std::ignore = write(STDERR_FILENO, Message.data(), Message.size());
}

[[noreturn]] void runOutOfMemory() {
  complain("error: irwhy is out of memory; a lower `--max-memory` may let it "
           "answer\n");
  _exit(Inconclusive);
}

void stopAtClosedPipe(int Signal) {
  signal(Signal, SIG_DFL);
  complain("error: cannot write to standard output: the pipe was closed\n");
  raise(Signal);
}

[[noreturn]] void finish(int Status) {
  outs().flush();
  if (outs().has_error()) {
    errs() << "error: cannot write to standard output: "
           << outs().error().message() << '\n';
    Status = BadInput;
  }
  // Tearing down LLVM's options takes longer than many a run.
  _exit(Status);
}

/// Some of LLVM's options report a bad value as a fatal error.
void reportFatalError(void *Asked, const char *Reason, bool) {
  progress::hide();
  finish(reportError(createStringError(Twine(Reason)),
                     *static_cast<Invocation *>(Asked)));
}

int showPage(const Invocation &Asked) {
  Expected<Code> Named = parseCode(Asked.Rest.front());
  if (!Named)
    return reportError(Named.takeError(), Asked);
  outs() << pageOf(*Named);
  return NothingFound;
}

int showLine(Expected<std::string> Line, const Invocation &Asked) {
  if (!Line)
    return reportError(Line.takeError(), Asked);
  outs() << *Line << '\n';
  return NothingFound;
}

int carryOut(Invocation &Asked) {
  if (Asked.WantsPluginPath)
    return showLine(findInstalled("irwhy-plugin.so", Asked), Asked);
  if (Asked.Triaging.PrintsTree)
    return showLine(triage::Tree::builtInText().rtrim().str(), Asked);
  if (Asked.Fields.WantsFlags)
    return showLine(countingFlags(Asked), Asked);
  Attachment ToSave;
  Expected<Answer> Result = answer(Asked, ToSave);
  progress::hide();
  return Result ? deliver(*Result, ToSave, Asked)
                : reportError(Result.takeError(), Asked);
}

int respond(ArrayRef<const char *> Words) {
  Invocation Asked;
  Asked.Program = Words.consume_front();
  ScopedFatalErrorHandler OnFatalError(reportFatalError, &Asked);
  Error Unparsed = parseArguments(Words, Asked);
  if (!Asked.WantsHelp && !Asked.WantsVersion)
    removeOldReports(Asked);
  if (Unparsed)
    return reportError(std::move(Unparsed), Asked);
  if (Asked.WantsHelp && !Asked.NamesCommand && Asked.Rest.size() == 1 &&
      Words.front() == StringRef("help"))
    return showPage(Asked);
  if (Asked.WantsHelp || Words.empty()) {
    writeHelp(Words.empty() ? errs() : outs(), Asked);
    return Words.empty() ? BadInput : NothingFound;
  }
  if (Asked.WantsVersion) {
    writeVersion(outs());
    return NothingFound;
  }
  if (Error Failure = checkCombination(Asked))
    return reportError(std::move(Failure), Asked);
  if (!Asked.Remark.empty())
    errs() << "note: " << printable(Asked.Remark) << '\n';
  if (Asked.IsVerbose)
    verbose::enable();
  verbose::Question Whole(allCommands()[to_underlying(Asked.Which)].Name);
  int Status = carryOut(Asked);
  outs().flush();
  Whole.answer("exit status " + Twine(Status));
  return Status;
}

} // namespace

int main(int Count, const char **Words) {
  std::set_new_handler(runOutOfMemory);
  install_bad_alloc_error_handler(
      [](void *, const char *, bool) { runOutOfMemory(); });
  signal(SIGPIPE, stopAtClosedPipe);
  // A file that reaches its `ulimit -f` is then a write that fails.
  signal(SIGXFSZ, [](int) {});
  setUpTerminal();
  finish(respond(ArrayRef(Words, Count)));
}
