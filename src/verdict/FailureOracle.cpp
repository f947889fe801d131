#include "verdict/FailureOracle.h"
#include "ir/Verify.h"
#include "support/Text.h"
#include "verdict/RunOracle.h"
#include "llvm/Support/Format.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace irwhy {

using Ending = PipelineRun::Ending;

bool endsProcess(const PipelineRun &Failed) {
  return Failed.How == Ending::Crashed && Failed.Message.empty() &&
         Failed.Child.How == ChildResult::Ending::Exited;
}

CommandEffect effectOf(const PipelineRun &Failed) {
  switch (Failed.How) {
  case Ending::Hung:
    return CommandEffect::Hang;
  case Ending::OutOfMemory:
    return CommandEffect::OutOfMemory;
  case Ending::InvalidIR:
    return CommandEffect::InvalidIR;
  default:
    return endsProcess(Failed) ? CommandEffect::EndsProcess
                               : CommandEffect::Crash;
  }
}

/// The first line of the verifier's complaint.
static StringRef brokenRule(const PipelineRun &Failed) {
  return StringRef(Failed.Message).ltrim('\n').split('\n').first;
}

OracleResult FailureOracle::check(const Version &Tgt) {
  if (Tgt.exists())
    return {Refinement::Holds};
  return {Tgt.Made.How == Failed.How ? Refinement::Fails : Refinement::Unknown,
          "fails"};
}

bool FailureOracle::isShownBy(const ChildResult &Opt) const {
  StringRef Log = Opt.Log;
  switch (Failed.How) {
  case Ending::Hung:
    return Opt.How == ChildResult::Ending::OutOfTime;
  case Ending::OutOfMemory:
    return Log.contains("out of memory") || Log.contains("bad_alloc");
  case Ending::InvalidIR:
    return !Opt.succeeded() &&
           (Log.contains(brokenRule(Failed)) || Log.contains("Broken"));
  default:
    return Failed.Message.empty() ? Opt.How == Failed.Child.How &&
                                        Opt.Number == Failed.Child.Number
                                  : Log.contains(lastLineOf(Failed.Message));
  }
}

void FailureOracle::describeCrash(Finding &Problem) const {
  const ChildResult &Child = Failed.Child;
  Problem.Message +=
      Failed.Message.empty()
          ? (endsProcess(Failed) ? " ends the process with "
                                 : " crashes with ") +
                Child.describeStatus()
          : " stops with a fatal error: " + lastLineOf(Failed.Message).str();
  if (std::string Said = lastLineOf(Child.Log).str(); !Said.empty())
    Problem.Notes.push_back({"its last output is: " + Said});
  // The frames from the pass manager outward are always the same.
  for (StringRef Frame : Child.Stack.names()) {
    if (Frame.starts_with("llvm::PassManager<") ||
        Frame.contains("PassAdaptor::run"))
      break;
    Problem.Notes.push_back({"on the stack: " + Frame.split('(').first.str()});
  }
}

void FailureOracle::describeInvalidIR(Finding &Problem) const {
  constexpr size_t MaxQuotedLines = 3;
  StringRef Rule = brokenRule(Failed);
  Problem.Kind = Code::PassInvalidIR;
  Problem.Message += Rule.empty()
                         ? " leaves IR that crashes the verifier"
                         : " leaves invalid IR: " + restateVerifierRule(Rule);
  SmallVector<StringRef> Lines;
  StringRef(Failed.Message).split(Lines, '\n', -1, /*KeepEmpty=*/false);
  for (auto [Index, Line] :
       enumerate(ArrayRef(Lines).take_front(MaxQuotedLines)))
    if (Index == 0 || Line.starts_with(" "))
      Problem.Notes.push_back(
          {Index == 0 ? "LLVM's verifier says: " + Line.trim().str()
                      : "about: `" + Line.trim().str() + "`"});
}

Symptom FailureOracle::describe(const Version &, const OracleResult &,
                                const std::optional<Culprit> &Pass) {
  Finding Problem{.Kind = Code::PassCrash,
                  .Message = Pass->inWords(),
                  .Where = locateCulprit(Src, *Pass)};
  switch (Failed.How) {
  case Ending::Hung:
    Problem.Kind = Code::PassHang;
    Problem.Message += formatv(" is still running after {0} s of CPU time",
                               format("%g", Limits.CpuSeconds));
    Problem.Help = "if it is only slow, raise the limit with `--max-pass-time`";
    return {Verdict::Hang, {Problem}};
  case Ending::OutOfMemory:
    Problem.Kind = Code::PassOutOfMemory;
    Problem.Message += formatv(" runs out of memory, with a limit of {0:N} MiB",
                               Limits.MemoryBytes >> 20);
    Problem.Help =
        "if it only needs more, raise the limit with `--max-pass-memory`";
    return {Verdict::Crash, {Problem}};
  case Ending::InvalidIR:
    describeInvalidIR(Problem);
    return {Verdict::InvalidIR, {Problem}};
  default:
    describeCrash(Problem);
    return {Verdict::Crash, {Problem}};
  }
}

} // namespace irwhy
