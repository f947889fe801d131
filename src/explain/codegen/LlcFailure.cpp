// An llc that crashes, hangs, cannot select an instruction, or makes code that
// the machine verifier rejects.

#include "explain/codegen/CodeGenContext.h"
#include "ir/Print.h"
#include "verdict/FailureOracle.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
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

  std::optional<Finding> findUnmetPrecondition() override;

private:
  /// What \p F uses that the processor may lack, in words.
  std::string findUnavailable(const Function &F) const;
};

std::string FailedLlcPass::findUnavailable(const Function &F) const {
  const Triple &Target = F.getParent()->getTargetTriple();
  const LlcFlags &Flags = Context.Generator.Flags;
  std::string Features =
      Flags.valueOf("mattr") + "," + Flags.valueOf("mcpu") + "," +
      F.getFnAttribute("target-features").getValueAsString().str();
  std::string OwnPrefix =
      formatv("llvm.{0}.", Triple::getArchTypePrefix(Target.getArch()));
  // An intrinsic's name has its extension, though not always as the feature is
  // spelt.
  auto Lacks = [&](StringRef Intrinsic) {
    return !Intrinsic.consume_front(OwnPrefix) ||
           (Target.isX86()
                ? !StringRef(Features).contains(Intrinsic.split('.').first)
                : Features == ",,");
  };
  for (const Instruction &I : instructions(F)) {
    if (const auto *Call = dyn_cast<IntrinsicInst>(&I);
        Call && Call->getCalledFunction()->isTargetIntrinsic() &&
        Lacks(Call->getCalledFunction()->getName()))
      return operandName(*Call->getCalledFunction());
    if ((Target.isX86() || Features == ",,") &&
        (I.getType()->isScalableTy() ||
         any_of(I.operand_values(), [](const Value *Each) {
           return Each->getType()->isScalableTy();
         })))
      return "scalable vectors";
  }
  return "";
}

/// llc refuses what the target lacks in the same way as it meets a bug.
std::optional<Finding> FailedLlcPass::findUnmetPrecondition() {
  const PipelineRun &Failed = target().Made;
  if (Failed.How != LlcEnding::Crashed)
    return std::nullopt;
  StringRef Message = Failed.Message;
  if (Message.contains_insensitive("unsupported") ||
      Message.contains("not supported"))
    return Finding{Code::Unsupported, "llc says: " + Failed.Message};
  std::string Missing =
      Message.split("Cannot select: intrinsic %").second.str();
  if (!Missing.empty())
    Missing.insert(0, "@");
  else if (const Function *F =
               Context.source().module().getFunction(Pass.Function))
    Missing = findUnavailable(*F);
  if (Missing.empty())
    return std::nullopt;
  return Finding{
      .Kind = Code::Unsupported,
      .Message =
          "the processor that llc compiles for may have no instructions for " +
          Missing,
      .Help = "name its feature with `-mattr=`, or a processor that has it "
              "with `-mcpu=`"};
}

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
