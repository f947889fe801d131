// Sets up the process, parses the command line, and runs the command.

#include "bisect/Recording.h"
#include "cli/Help.h"
#include "cli/Installed.h"
#include "cli/Outputs.h"
#include "cli/PrintAnswer.h"
#include "cli/Usage.h"
#include "report/Pages.h"
#include "support/Log.h"
#include "support/Progress.h"
#include "support/Stop.h"
#include "support/Text.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/MemAlloc.h"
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
void writeErrorUnbuffered(StringRef Message) {
  progress::hide();
  std::ignore = write(STDERR_FILENO, Message.data(), Message.size());
}

[[noreturn]] void runOutOfMemory() {
  writeErrorUnbuffered(
      "error: irwhy is out of memory; a lower `--max-memory` may let it "
      "answer\n");
  _exit(Inconclusive);
}

void stopAtClosedPipe(int Signal) {
  signal(Signal, SIG_DFL);
  writeErrorUnbuffered(
      "error: cannot write to standard output: the pipe was closed\n");
  raise(Signal);
}

/// Some of LLVM's options report a bad value as a fatal error.
void reportFatalError(void *Args, const char *Reason, bool) {
  stop::disable();
  progress::hide();
  finish(reportError(createStringError(Twine(Reason)),
                     *static_cast<Invocation *>(Args)));
}

/// `irwhy help` and `irwhy help CODE`.
int explainCodes(const Invocation &Args) {
  if (Args.Rest.empty()) {
    writeHelp(outs(), Args);
    outs() << '\n' << describeCodes();
    return NothingFound;
  }
  for (Reason Why : allReasons())
    if (nameOf(Why) == Args.Rest.front() && !codeNamed(nameOf(Why))) {
      outs() << pageOf(Why);
      return NothingFound;
    }
  Expected<Code> Named = parseCode(Args.Rest.front());
  if (!Named)
    return reportError(Named.takeError(), Args);
  outs() << describeCode(*Named);
  return NothingFound;
}

Expected<Answer> dispatch(Invocation &Args) {
  if (Args.WantsPluginPath)
    return lineAnswer(findInstalled("irwhy-plugin.so", Args));
  if (Error Failure = checkOutputs(Args))
    return Failure;
  return Args.Command->Run(Args);
}

int runCommandLine(ArrayRef<const char *> Words) {
  Invocation Args;
  Args.Program = Words.consume_front();
  ScopedFatalErrorHandler OnFatalError(reportFatalError, &Args);
  Error Unparsed = parseArguments(Words, Args);
  if (!Args.WantsHelp && !Args.WantsVersion)
    removeOldReports(Args);
  if (Unparsed)
    return reportError(std::move(Unparsed), Args);
  if (Args.WantsHelp && !Args.NamesCommand &&
      Words.front() == StringRef("help") && Args.Rest.size() <= 1)
    return explainCodes(Args);
  if (Args.WantsHelp || Words.empty()) {
    writeHelp(Words.empty() ? errs() : outs(), Args);
    return Words.empty() ? BadInput : NothingFound;
  }
  if (Args.WantsVersion) {
    writeVersion(outs());
    return NothingFound;
  }
  if (Error Failure = checkCombination(Args))
    return reportError(std::move(Failure), Args);
  if (!Args.Remark.empty())
    errs() << "note: " << printable(Args.Remark) << '\n';
  if (Args.IsVerbose)
    verbose::enable();
  // For `wrap` the time is that of its check, and the real program runs anyway.
  if (Args.MaxSeconds > 0 && !Args.takes(Group::Wrap))
    stop::setTimeLimit(Args.MaxSeconds);
  if (uint64_t Polls = 0; to_integer(
          sys::Process::GetEnv("IRWHY_STOP_AT_POLL").value_or(""), Polls))
    stop::setPollLimit(Polls);
  progress::show("starting");
  verbose::Question Whole(Args.Command->Name);
  Expected<Answer> Result = dispatch(Args);
  progress::hide();
  int Status = Result ? printAnswer(*Result, Args)
                      : reportError(Result.takeError(), Args);
  outs().flush();
  Whole.answer("exit status " + Twine(Status));
  return Status;
}

} // namespace

// ASan has its own allocator, and would not let this one free what it gave.
#if !LLVM_ADDRESS_SANITIZER_BUILD
// LLVM's code cannot be asked to stop, but all long work of its allocates. The
// heap is sound here, as it need not be in a signal handler.
void *operator new(size_t Size) {
  stop::poll();
  return safe_malloc(Size);
}
void operator delete(void *Memory) noexcept { std::free(Memory); }
void operator delete(void *Memory, size_t) noexcept { std::free(Memory); }
#endif

int main(int Count, const char **Words) {
  if (Count > 1 && Words[1] == bisection::StandInFlag)
    return bisection::standIn(ArrayRef(Words, Count).drop_front(2));
  std::set_new_handler(runOutOfMemory);
  install_bad_alloc_error_handler(
      [](void *, const char *, bool) { runOutOfMemory(); });
  signal(SIGPIPE, stopAtClosedPipe);
  // A file that reaches its `ulimit -f` is then a write that fails.
  signal(SIGXFSZ, [](int) {});
  setUpTerminal();
  finish(runCommandLine(ArrayRef(Words, Count)));
}
