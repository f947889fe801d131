// An llc that crashes, hangs, cannot select an instruction, or makes code that
// the machine verifier rejects.

#include "explain/codegen/CodeGenContext.h"
#include "verdict/FailureOracle.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;
using namespace irwhy::codegen;

namespace irwhy {

using LlcEnding = PipelineRun::Ending;

static StringRef lineAfter(StringRef Log, StringRef Start) {
  return Log.split(Start).second.split('\n').first;
}

/// A node of a SelectionDAG is printed with its address, which varies.
static std::string withoutAddresses(StringRef Message) {
  SmallVector<StringRef> Words;
  for (StringRef Word : split(Message, ' '))
    if (!Word.starts_with("0x") || Word.size() < 12)
      Words.push_back(Word);
  return join(Words, " ");
}

PipelineRun classifyRun(const ChildResult &Ran) {
  using enum ChildResult::Ending;
  StringRef Log = Ran.Log;
  PipelineRun Run;
  Run.Child = {Ran.How, Ran.Number, "", ""};
  if (Ran.succeeded()) {
    Run.How = LlcEnding::Reached;
  } else if (Ran.How == OutOfTime) {
    Run.How = LlcEnding::Hung;
  } else if (Log.contains("out of memory") || Log.contains("bad_alloc")) {
    Run.How = LlcEnding::OutOfMemory;
  } else if (StringRef Rule = lineAfter(Log, "*** Bad machine code: ");
             !Rule.empty()) {
    Run.How = LlcEnding::InvalidIR;
    Run.Message = Rule.rtrim("* ");
    if (StringRef At = lineAfter(Log, "- instruction: "); !At.empty())
      Run.Message += "\n " + At.str();
  } else if (Ran.How == Crashed) {
    Run.How = LlcEnding::Crashed;
    Run.Message = withoutAddresses(lineAfter(Log, "LLVM ERROR: "));
    // A failed assertion.
    Run.Child.Log = Log.contains("Assertion `") || Log.contains("UNREACHABLE")
                        ? Log.split("\nPLEASE submit").first.take_back(1000)
                        : "";
  } else if (StringRef Why = lineAfter(Log, "LLVM ERROR: ");
             Why.starts_with("unable to ")) {
    // GlobalISel says "Cannot select" in these words, and without a signal.
    Run.How = LlcEnding::Crashed;
    Run.Message = Why;
  }
  return Run;
}

namespace {

/// The second run, which has named the pass, has shown that it fails again.
class FailedLlcPass final : public LlcPass {
public:
  using LlcPass::LlcPass;

  bool failsAgain(Scope, const AnnotationFilter &,
                  RefinementOracle &Oracle) override {
    return Oracle.check(target()).fails();
  }

  /// An intrinsic that needs a feature, or is for another target, fails in the
  /// same words as a bug does.
  std::optional<Finding> findUnmetPrecondition() override {
    StringRef Name = StringRef(target().Made.Message)
                         .split("Cannot select: intrinsic %")
                         .second;
    if (Name.empty() ||
        !Intrinsic::isTargetIntrinsic(Intrinsic::lookupIntrinsicID(Name)))
      return std::nullopt;
    return Finding{.Kind = Code::Unsupported,
                   .Message = "the processor that llc compiles for may have no "
                              "instruction for @" +
                              Name.str(),
                   .Help = "name its feature with `-mattr=`, or a processor "
                           "that has it with `-mcpu=`"};
  }
};

} // namespace

static Culprit findFailingPass(const CodeGenContext &Context, StringRef Log) {
  LoggedPass Last = findLastPass(Log);
  // The verifier is a pass too, and its report starts with the one before it.
  if (Log.contains("*** Bad machine code"))
    Last = {lineAfter(Log, "# After "), lineAfter(Log, "- function: ").trim()};
  Culprit Pass{Last.Description.str(), 1, Last.Function.str()};
  std::string Listed;
  for (const Dump &Each : listPasses(Context.Generator, Listed))
    if (Each.Description == Last.Description ||
        (Last.Description == "Instruction Selection" && Each.IsMIR)) {
      Pass.Pass = Each.label();
      break;
    }
  if (Pass.Pass.empty())
    Pass.Pass = "llc";
  return Pass;
}

Expected<Diagnosis>
explainLlcFailure(const CodeGenContext &Context,
                  const std::shared_ptr<MachineCode> &Failed) {
  CodeGenerator &Generator = Context.Generator;
  PipelineRun First = classifyRun(Failed->Compiled);
  if (First.How == LlcEnding::Stopped) {
    StringRef Log = Failed->Compiled.Log, Why = lineAfter(Log, "error: ");
    if (Failed->Compiled.How != ChildResult::Ending::Exited)
      return Diagnosis::inconclusive(
          Reason::PipelineStopped,
          {{Code::PipelineStopped, "llc " + Failed->Compiled.describeEnd(),
            Severity::Warning}});
    return inputError(
        Code::UnreadableInput,
        formatv("{0} (LLVM {1}) refuses {2}: {3}", Generator.Program.name(),
                Generator.Program.version().Release, Context.source().name(),
                Why.empty() ? Log.trim().split('\n').first : Why),
        Generator.Program.isOwn()
            ? ""
            : "the file must be in the IR of that release");
  }

  std::shared_ptr<MachineCode> Again =
      Generator.compile(Failed->Flags.with({"-debug-pass=Executions"}));
  FailedLlcPass Suspect(Context, Context.versionOf(Again));
  Suspect.Pass = findFailingPass(Context, Again->Compiled.Log);
  FailureOracle Oracle(Context.source(), First, Generator.Limits);
  Diagnosis Result = confirm(Suspect, Oracle, {Refinement::Holds},
                             Oracle.check(Context.versionOf(Failed)));
  if (!Result.accuses())
    return Result;
  Result.InCodeGen = {stageOf(Suspect.Pass, Generator),
                      selectorOf(Generator).str()};
  Context.Options.SoFar->noteVerdict(Result);
  bool IsRejected = First.How == LlcEnding::InvalidIR;
  Result.Reproduce = reproduceWithLlc(
      Context, IsRejected ? Failed->Flags : Generator.Flags, effectOf(First));
  return Result;
}

} // namespace irwhy
