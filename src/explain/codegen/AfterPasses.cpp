// `explain` goes on into the code generator, since a user whose build fails
// does not know which half of LLVM to suspect.
//
// That must not take long. So it is a quick look, with few inputs and no
// machine verifier, in a child that works while the functions are compared. The
// child sends only how far it got. If it finds a fault, the whole check is made
// again here, on a file that the user can open.

#include "explain/ExplainContext.h"
#include "explain/codegen/CodeGen.h"
#include "finding/Archive.h"
#include "support/Files.h"
#include "support/Log.h"
#include "support/Progress.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace irwhy {
namespace {

struct QuickLook {
  bool FindsFault = false;
  CodeGenCoverage Covered;
};

void listFields(QuickLook &Look, Archive &Field) {
  Field("fault", Look.FindsFault);
  Field("target", Look.Covered.Target);
  Field("run", Look.Covered.RanProgram);
  Field("checked", Look.Covered.Checked);
  Field("functions", Look.Covered.Functions);
  Field("obstacle", Look.Covered.Obstacle);
}

} // namespace

/// As clang would have it for the pipeline. Nothing for one of named passes.
static std::optional<char> levelOf(StringRef Passes) {
  if (!(Passes.consume_front("default<O") || Passes.consume_front("-O")) ||
      Passes.rtrim('>').size() != 1)
    return std::nullopt;
  return isDigit(Passes.front()) ? Passes.front() : '2';
}

static bool isUsual(const ExplainContext &Context) {
  return levelOf(Context.Flags.Passes).value_or('0') != '0';
}

Expected<CodeGenOptions> codeGenAfter(const OptFlags &Flags) {
  const ExternalOpt *Opt = Flags.Opt.get();
  Expected<codegen::Llc> Program =
      codegen::Llc::find(Opt ? toolBeside("llc", "opt", Opt->path()) : "");
  if (!Program && !Opt)
    return Program.takeError();
  if (errorToBool(Program.takeError()) ||
      (Opt && Program->version().Release != Opt->release()))
    return createStringError("there is no llc of that release beside " +
                             Opt->path());
  std::string Level = {'-', 'O', levelOf(Flags.Passes).value_or('2')};
  return CodeGenOptions{std::move(*Program),
                        codegen::LlcFlags{Flags.Others}.forABI().with(Level)};
}

Expected<ExplainOptions> optionsAfterPasses(const ExplainContext &Context) {
  ExplainOptions Options = Context.Options;
  if (Error Failure = codeGenAfter(Context.Flags).moveInto(Options.OnlyCodeGen))
    return Failure;
  Options.OnlyCodeGen->IsQuick = true;
  Options.Test.clear();
  // A `main` that could not be run before the passes cannot be run now, but
  // two builds of its inline assembly can be compared.
  if (!Context.Reference && Options.Functions.empty() &&
      !hasInlineAssembly(Context.source().module()))
    Options.Functions = {"*"};
  return Options;
}

std::optional<InputFile> loadAfterPasses(const ExplainContext &Context,
                                         StringRef Name) {
  std::shared_ptr<const LoadedModule> Tgt = Context.Passes->end().load();
  if (!Tgt)
    return std::nullopt;
  std::string Text = textFor(Context.Flags, *Tgt);
  std::optional<InputFile> Input = expectedToOptional(
      Context.Flags.Opt ? Context.Flags.Opt->load(Text, Name, {})
                        : parseAndVerify(Text, Name, {}, Empty::Allowed));
  return Input && Input->isValid() ? std::move(Input) : std::nullopt;
}

static Expected<Diagnosis> checkAfterPasses(const ExplainContext &Context,
                                            const InputFile &Optimized,
                                            bool IsShown) {
  Expected<ExplainOptions> Options = optionsAfterPasses(Context);
  if (!Options)
    return Options.takeError();
  Options->SoFar = std::make_shared<Settled>();
  Options->TriesCommands &= IsShown;
  if (!IsShown)
    Options->MaxFaults = 1;
  return checkCodeGen(Optimized, *Options,
                      Context.Reference ? &*Context.Reference : nullptr);
}

static bool isWorthShowing(const Diagnosis &OfCodeGen) {
  return OfCodeGen.accuses() || OfCodeGen.reason() == Reason::InlineAssembly;
}

static void lookQuickly(const ExplainContext &Context, raw_ostream &Output) {
  InputFile Optimized;
  Optimized.Loaded = Context.Passes->end().loadCopy();
  Expected<Diagnosis> Result =
      Optimized.Loaded
          ? checkAfterPasses(Context, Optimized, /*IsShown=*/false)
          : createStringError("LLVM 22 cannot read what the pipeline wrote");
  QuickLook Look;
  if (!Result) {
    Look.Covered.Obstacle = findingOf(Result.takeError()).Message;
    return send(Look, Output);
  }
  Look.FindsFault = isWorthShowing(*Result);
  Look.Covered = {
      .Target = Result->Covered.MachineCodeFor,
      .RanProgram = Result->is(Verdict::Ok) && Result->Covered.Steps,
      .Checked = uint64_t(std::ranges::count(Result->Functions, Verdict::Ok,
                                             &CheckedFunction::Answer)),
      .Functions = Result->Functions.size()};
  if (!Result->is(Verdict::Ok)) {
    const Finding &Why = Result->Findings.front();
    Look.Covered.Obstacle = Why.Message;
    if (StringRef(Why.Help).starts_with("install"))
      Look.Covered.Obstacle += "; " + Why.Help;
  }
  send(Look, Output);
}

static constexpr ChildLimits LimitsOfLook{UINT64_MAX, 0};

void prepareToCheckCodeGen(ExplainContext &Context) {
  if (countCores() > 1 && Context.Options.Test.empty() &&
      Context.Options.ChecksCodeGen.value_or(isUsual(Context)))
    consumeError(BackgroundChild::start(LimitsOfLook, [&](raw_ostream &Output) {
                   lookQuickly(Context, Output);
                 }).moveInto(Context.Begun.CodeGen));
}

/// For a fault that the quick look has found.
static std::optional<Diagnosis> explainFault(const ExplainContext &Context) {
  std::optional<InputFile> Optimized = loadAfterPasses(Context, "");
  if (StringRef Folder = Context.Options.SaveDirectory;
      Optimized && !Folder.empty()) {
    StringRef Text = Optimized->Loaded->asGiven();
    std::string Stem = fileStemOf(Context.source().name()) + ".optimized";
    std::optional<std::string> Path = findFileWith(Folder, Stem, Text);
    if (!Path)
      Path = expectedToOptional(writeNewFile(Folder, Stem, Text));
    if (Path)
      Optimized = loadAfterPasses(Context, *Path);
    if (Optimized)
      Optimized->PathForOpt = Path;
  }
  if (!Optimized)
    return std::nullopt;
  std::optional<Diagnosis> Result = expectedToOptional(
      checkAfterPasses(Context, *Optimized, /*IsShown=*/true));
  if (!Result || !isWorthShowing(*Result))
    return std::nullopt;
  Result->FollowsPasses = true;
  Result->Covered.Steps.reset();
  return Result;
}

Diagnosis goOnIntoCodeGen(ExplainContext &Context, Diagnosis OfPasses) {
  // A difference that is not explained comes before any other.
  if (OfPasses.findsFault() || OfPasses.Pass ||
      !Context.Passes->end().exists() || !Context.Options.Test.empty())
    return OfPasses;
  if (!Context.Options.ChecksCodeGen.value_or(isUsual(Context))) {
    if (isUsual(Context))
      OfPasses.Covered.CodeGen = {.Obstacle =
                                      "the code generator was left out"};
    return OfPasses;
  }

  Context.Options.SoFar->noteVerdict(OfPasses);
  progress::show("checking the code generator");
  verbose::Question Logged("does the machine code do the same?");
  std::optional<ChildResult> Ended =
      Context.Begun.CodeGen ? Context.Begun.CodeGen->wait()
                            : expectedToOptional(runInChild(
                                  LimitsOfLook, [&](raw_ostream &Output) {
                                    lookQuickly(Context, Output);
                                  }));
  std::optional<QuickLook> Look =
      Ended ? receive<QuickLook>(Ended->Output) : std::nullopt;
  if (Look && Look->FindsFault)
    if (std::optional<Diagnosis> Fault = explainFault(Context))
      return std::move(*Fault);
  OfPasses.Covered.CodeGen =
      Look && !Look->FindsFault
          ? Look->Covered
          : CodeGenCoverage{.Obstacle = "the check of the code generator did "
                                        "not come to a result"};
  return OfPasses;
}

} // namespace irwhy
