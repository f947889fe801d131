#include "cli/Commands.h"
#include "cli/CompilerFlags.h"
#include "cli/Fields.h"
#include "cli/Flatten.h"
#include "cli/Html.h"
#include "cli/Inputs.h"
#include "cli/Outputs.h"
#include "cli/Project.h"
#include "cli/Reduction.h"
#include "cli/Triage.h"
#include "cli/Usage.h"
#include "exec/Interpreter.h"
#include "ir/Print.h"
#include "pipeline/Requirements.h"
#include "refine/Pairing.h"
#include "report/Summary.h"
#include "support/Log.h"
#include "support/Progress.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Process.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace llvm;

namespace irwhy::cli {

/// \p IsEchoed is whether the user sees the program's own prompts.
static std::string readStandardInput(bool IsEchoed) {
  constexpr size_t ChunkBytes = 65536;
  progress::hide();
  outs().flush();
  if (!IsEchoed && sys::Process::StandardInIsUserInput())
    errs() << "the program reads its input (Ctrl-D ends it): ";
  std::string Bytes(ChunkBytes, '\0');
  Bytes.resize(
      expectedToOptional(sys::fs::readNativeFile(sys::fs::getStdinHandle(),
                                                 {Bytes.data(), Bytes.size()}))
          .value_or(0));
  return Bytes;
}

static void echo(exec::Stream To, StringRef Bytes) {
  static const bool OutIsShown = sys::Process::StandardOutIsDisplayed();
  if (To == exec::Stream::Out && !OutIsShown) {
    outs() << Bytes;
    return;
  }
  // The status line would draw over a line that the program has not ended.
  progress::hide();
  outs().flush();
  (To == exec::Stream::Out ? outs() : errs()) << Bytes;
  if (Bytes.ends_with("\n"))
    progress::show("running");
}

void demangleNames(Finding &Problem) {
  demangleWithin(Problem.Message);
  for (Note &Each : Problem.Notes)
    demangleWithin(Each.Message);
}

/// Tells how to go on past the first finding, where there is a way.
static void offerToSkip(Diagnosis &Result) {
  if (Result.verdict() == Verdict::InputBug &&
      is_contained(optionalChecks(), Result.Findings.front().Kind) &&
      Result.Findings.front().Kind != Code::UninitializedLoad)
    Result.Skippable = Result.Findings.front().Kind;
}

static void complete(Diagnosis &Result, const InputFile &Input) {
  if (Input.isValid() && !Result.Reduced)
    append_range(Result.Findings, Input.Findings);
  if (!Result.Reduced)
    offerToSkip(Result);
  Result.IsFromSource = Input.Loaded->isFromSource();
  if (Result.IsFromSource)
    for_each(Result.Findings, demangleNames);
}

static Expected<Diagnosis> compareTwo(const InputFile &Before,
                                      const InputFile &After,
                                      const Invocation &Args) {
  if (!Before.isValid())
    return diagnoseInvalid(Before);
  if (&Before != &After)
    return compareInputs(Before, After, Args.Options);
  auto IsAskedPair = [&](const Function &F) {
    const std::vector<std::string> &Names = Args.Options.Functions;
    const Function *Tgt = refine::targetOfPair(F);
    return Tgt && (namesAll(Names) || is_contained(Names, F.getName()) ||
                   is_contained(Names, Tgt->getName()));
  };
  if (none_of(Before.Loaded->module(), IsAskedPair))
    return badUsage(
        Before.Loaded->name() + " defines no such pair as @src and @tgt" +
            (namesAll(Args.Options.Functions) ? ""
                                              : " that `--function` names"),
        "give two files, or one that has @src and @tgt, or "
        "@srcNAME and @tgtNAME");
  return compareModules(*Before.Loaded, *Before.Loaded, Args.Options);
}

static Expected<Diagnosis> compare(const OptFlags &Flags,
                                   const Invocation &Args, Attachment &Page) {
  if (Flags.Files.empty() || Flags.Files.size() > 2)
    return badUsage("`compare` takes two files, or one that has @src and @tgt",
                    "write `irwhy compare before.ll after.ll`");
  SmallVector<InputFile, 2> Inputs;
  for (const std::string &Path : Flags.Files)
    if (Error Failure = load(Path, Flags, Args).moveInto(Inputs.emplace_back()))
      return Failure;
  if (Error Failure = checkNames(Inputs.front(), Args))
    return Failure;
  verbose::Question Logged("compare the functions");
  Expected<Diagnosis> Result = compareTwo(Inputs.front(), Inputs.back(), Args);
  if (Result) {
    Logged.answer(nameOf(Result->verdict()));
    complete(*Result, Inputs.front());
    Page = pageOfCompare(*Result, Inputs.front(), Inputs.back(), Args);
  }
  return Result;
}

static Expected<Diagnosis>
runOrExplain(const InputFile &Input, const OptFlags &Flags, Invocation &Args) {
  if (!Input.isValid() && Args.Which == Command::Run)
    return diagnoseInvalid(Input);
  exec::RunOptions &Run = Args.Options.Run;
  if (Input.isValid() && Args.runsPasses())
    if (Error Failure = checkRequirements(Input.Loaded->module(), Flags))
      return Failure;
  if (is_contained(Args.Given, "entry"))
    if (std::optional<Finding> Problem =
            exec::checkEntry(*Input.Loaded, Run.Entry))
      return badUsage(Problem->Message, Problem->Help);
  exec::InputTape Stdin([&] { return readStandardInput(bool(Run.Echo)); });
  SaveAndRestore Reading(Run.Input, &Stdin);
  Run.Arguments = {Input.Loaded->name().str()};
  if (Args.Which == Command::Run && !Args.WantsJson)
    Run.Echo = echo;
  append_range(Run.Arguments, Args.ProgramArguments);
  if (Args.Which == Command::Reduce)
    return reduceToFiles(Input, Flags, Args);
  return Args.Which == Command::Run ? runInput(Input, Args.Options)
                                    : explain(Input, Flags, Args.Options);
}

Expected<Diagnosis> diagnoseInput(const InputFile &Input, const OptFlags &Flags,
                                  Invocation &Args) {
  verbose::Question Logged(
      (Args.Which == Command::Run ? "run " : "find the verdict on ") +
      Input.Loaded->name());
  Expected<Diagnosis> Result = runOrExplain(Input, Flags, Args);
  if (Result) {
    complete(*Result, Input);
    Logged.answer(nameOf(Result->verdict()));
  }
  return Result;
}

static Expected<Answer> answerForOne(const OptFlags &Flags, Invocation &Args,
                                     Attachment &Page) {
  Expected<InputFile> Input = load(Flags.Files, Flags, Args);
  if (!Input)
    return Input.takeError();
  if (!Input->isValid() &&
      is_contained({Command::Trace, Command::Flatten}, Args.Which))
    return make_error<InputError>(Input->Findings.front());
  if (Error Failure = checkNames(*Input, Args))
    return Failure;
  if (Args.Which == Command::Flatten)
    return Expected<Answer>(flattenInput(*Input, Args));
  if (Args.Which == Command::Trace) {
    if (Error Failure = checkRequirements(Input->Loaded->module(), Flags))
      return Failure;
    verbose::Question Logged("run the passes");
    Expected<Life> Traced = trace(*Input, Flags, Args.Options, Args.Traced);
    if (Traced)
      Page = pageOfTrace(*Traced, *Input, Args);
    return Traced;
  }
  if (const Function *Main = Input->Loaded->module().getFunction("main");
      (!Main || Main->isDeclaration()) && Args.runsPasses() &&
      !is_contained(Args.Given, "entry"))
    if (Error Failure = checkNothingIsForProgram(
            Args, Input->Loaded->name() + " has no @main to run"))
      return Failure;
  Expected<Diagnosis> Result = diagnoseInput(*Input, Flags, Args);
  if (!Result || Args.Which != Command::Explain)
    return Result;
  if (canBeReduced(*Result))
    Result->ToReduce = retype(Args, {"reduce"});
  if (Error Failure =
          pageOfExplain(*Result, *Input, Flags, Args).moveInto(Page))
    return Failure;
  return Result;
}

Expected<Answer> answer(Invocation &Args, Attachment &ToSave) {
  if (Error Failure = checkOutputs(Args))
    return Failure;
  if (Args.Which == Command::Triage)
    return Expected<Answer>(triageLog(Args));
  if (Args.Which == Command::Merge)
    return Expected<Answer>(mergeShards(Args));
  OptFlags Flags;
  if (Error Failure = readFlags(Args).moveInto(Flags))
    return Failure;
  if (Args.Which == Command::Fields) {
    Expected<fields::Usage> Used = countFields(Args);
    if (Used)
      ToSave = pageOfFields(*Used, Args);
    return Used;
  }

  // A pasted command may read standard input.
  if (Args.HasPastedOpt && Flags.Files.empty()) {
    Flags.Files = {"-"};
    Args.Rest.emplace_back("-");
    Args.Phrases.insert(Args.Phrases.begin(), {"-"});
  }
  if (Flags.Opt)
    Args.Options.Follows.Release = Flags.Opt->release();
  Args.Options.Follows.VectorizesEveryLoop = Flags.reordersReductions();
  if (Error Failure = readNamedFiles(Args))
    return Failure;
  if (Args.Which == Command::Compare)
    return Expected<Answer>(compare(Flags, Args, ToSave));
  if (Args.Which == Command::Check ||
      (Args.Which == Command::Explain && namesProject(Flags.Files, Args)))
    return Expected<Answer>(examineProject(Flags, Args, ToSave));
  setCores(Args.Jobs);
  return answerForOne(Flags, Args, ToSave);
}

} // namespace irwhy::cli
