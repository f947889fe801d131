#include "pipeline/LinkedPipeline.h"
#include "ir/Print.h"
#include "pipeline/InstructionTracker.h"
#include "pipeline/PassText.h"
#include "pipeline/ValueNames.h"
#include "support/Progress.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Bitcode/BitcodeWriter.h"
#include "llvm/IR/PassInstrumentation.h"
#include "llvm/Support/ScopedPrinter.h"

using namespace llvm;

namespace irwhy {

/// A plugin's code runs while the pipeline is built, so a child tries it first.
static Error checkThatPluginsSurvive(Module &M, const OptFlags &Flags,
                                     StringRef Passes,
                                     const ChildLimits &Limits) {
  Expected<ChildResult> Probe = runInChild(Limits, [&](raw_ostream &Output) {
    consumeError(Optimizer::create(M, Flags, Passes).takeError());
    Output << "built";
  });
  if (!Probe || !Probe->Output.empty())
    return Probe.takeError();
  return badUsage("a plugin " + Probe->describeEnd() +
                      " while the pipeline was built, before any pass ran",
                  StringRef(Probe->Log).trim());
}

Expected<std::unique_ptr<Pipeline>> createLinkedPipeline(Module &M,
                                                         const OptFlags &Flags,
                                                         StringRef Passes,
                                                         ChildLimits Limits) {
  if (!Flags.Plugins.empty() && !isInChild())
    if (Error Failure = checkThatPluginsSurvive(M, Flags, Passes, Limits))
      return Failure;
  Expected<std::unique_ptr<Optimizer>> Built =
      Optimizer::create(M, Flags, Passes);
  if (!Built)
    return Built.takeError();
  return std::make_unique<LinkedPipeline>(M, Flags, Passes, Limits,
                                          std::move(*Built));
}

static PipelineRun::Ending classify(const PassLog &Log,
                                    const ChildResult &Child) {
  using enum PipelineRun::Ending;
  using Phase = PassLog::Phase;
  using End = ChildResult::Ending;
  if (Log.Now == Phase::Done && Child.succeeded())
    return Reached;
  if (Log.PassesBegun == 0 || Log.Now == Phase::Refused ||
      Log.Now == Phase::Done || Child.How == End::Killed ||
      Child.How == End::Stalled)
    return Stopped;
  // IR that crashes the verifier has not passed it.
  if (Log.Now == Phase::FoundInvalid || Log.Now == Phase::Verifying)
    return Child.How == End::Exited || Child.How == End::Crashed ? InvalidIR
                                                                 : Stopped;
  if (Child.How == End::OutOfTime)
    return Hung;
  return Child.How == End::OutOfMemory ? OutOfMemory : Crashed;
}

LinkedPipeline::StartedRun LinkedPipeline::start(
    function_ref<bool(PassLog &)> HasEnded, bool VerifyEachChange,
    function_ref<void(PassTracker &, raw_ostream &)> Finish,
    HookMaker MakeHooks,
    function_ref<void(const PassLog &, raw_ostream &)> BeforePass) {
  StartedRun Run;
  PassLog *Log = Run.Log.get();
  auto Work = [&](raw_ostream &Output) {
    std::optional<PassTracker> Tracker;
    auto Stop = [&] {
      Finish(*Tracker, Output);
      Output.flush();
      exitChild(0);
    };
    Tracker.emplace(Passes->callbacks(), M, *Log,
                    PassTracker::Options{Limits.CpuSeconds, VerifyEachChange,
                                         [&] {
                                           if (HasEnded(*Log))
                                             Stop();
                                           if (BeforePass)
                                             BeforePass(*Log, Output);
                                         },
                                         MakeHooks ? MakeHooks(*Log, Output)
                                                   : PassTracker::Hooks()});
    Passes->run();
    Stop();
  };
  if (Error Failure = BackgroundChild::start(Limits, Work).moveInto(Run.Child))
    Run.Failure = toString(std::move(Failure));
  return Run;
}

PipelineRun LinkedPipeline::StartedRun::wait() const {
  progress::Counter Begun("pass execution", [&] { return Log->PassesBegun; });
  if (Child)
    return describe(Child->wait());
  PipelineRun NotStarted;
  NotStarted.Message = Failure;
  return NotStarted;
}

PipelineRun LinkedPipeline::StartedRun::describe(ChildResult Ended) const {
  return {.How = classify(*Log, Ended),
          .PassesBegun = Log->PassesBegun,
          .Last = Log->last(),
          .Output = std::exchange(Ended.Output, {}),
          .Message = Log->Message.str(),
          .Sites = Ended.Stack.sites(),
          .Child = std::move(Ended)};
}

PipelineRun LinkedPipeline::run(
    unsigned NumPasses,
    function_ref<void(const PassLog &, raw_ostream &)> BeforePass,
    function_ref<void(PassTracker &, raw_ostream &)> Finish,
    HookMaker MakeHooks) {
  return start([&](PassLog &Log) { return Log.PassesBegun == NumPasses; },
               /*VerifyEachChange=*/false, Finish, MakeHooks, BeforePass)
      .wait();
}

PipelineRun LinkedPipeline::runWithHooks(unsigned NumPasses,
                                         HookMaker MakeHooks) {
  return run(
      NumPasses, {},
      [](PassTracker &Tracker, raw_ostream &) { Tracker.finish(); }, MakeHooks);
}

void LinkedPipeline::writeBitcode(PassTracker &Tracker,
                                  raw_ostream &Output) const {
  Tracker.verify();
  Tracker.finish();
  WriteBitcodeToFile(M, Output);
}

void LinkedPipeline::startAll() {
  if (Whole)
    return;
  // Verifying one function walks all the debug info that it can reach, which
  // makes verifying after each pass quadratic. Broken IR is then found at the
  // end, or when a later pass crashes on it.
  constexpr size_t MaxFunctionsWithDebugInfo = 100;
  Whole = start([](PassLog &) { return false; },
                VerifiesEachChange && (M.debug_compile_units().empty() ||
                                       M.size() <= MaxFunctionsWithDebugInfo),
                std::bind_front(&LinkedPipeline::writeBitcode, this));
}

std::optional<std::string> LinkedPipeline::waitAsSibling() {
  if (!Whole || !Whole->Child)
    return std::nullopt;
  std::string Output = Whole->Child->waitAsSibling();
  if (Whole->Log->Now != PassLog::Phase::Done)
    return std::nullopt;
  return Output;
}

PipelineRun LinkedPipeline::runAll() {
  bool WasInBackground = Whole.has_value();
  startAll();
  PipelineRun Run = std::exchange(Whole, {})->wait();
  // Passes that print much have had to wait for this process to read it.
  if (WasInBackground && Run.Child.How == ChildResult::Ending::Stalled &&
      Run.Child.Log.size() == Limits.LogBytes)
    return runAll();
  return Run;
}

PipelineRun LinkedPipeline::runEdited(
    function_ref<void()> Edit,
    function_ref<void(const PassId &, raw_ostream &)> Inspect) {
  return runWithHooks(AllPasses, [&](const PassLog &Log, raw_ostream &Output) {
    Edit();
    return PassTracker::Hooks{{}, [&](bool AdmitsChange) {
                                if (AdmitsChange)
                                  Inspect(Log.last(), Output);
                              }};
  });
}

History LinkedPipeline::follow(StringRef Name) {
  std::string Printed;
  InstructionTracker Handles;
  auto Print = [&](const PassLog &Log, raw_ostream &Output) {
    // The inliner deletes one function while it works on another.
    if (const Function *Own = M.getFunction(Name);
        Own && !Own->isDeclaration() && Log.PassesBegun != 0 &&
        Log.Function.Size != 0 && Log.Function.str() != Name)
      return;
    auto Found = find_if(M, [&](const Function &F) {
      return !F.isDeclaration() &&
             (F.hasName() ? F.getName() == Name : functionName(F) == Name);
    });
    if (Found != M.end())
      nameValues(*Found, Log.PassesBegun);
    std::string Now = Found == M.end() ? "" : to_string(*Found);
    if (std::exchange(Printed, Now) == Now)
      return;
    Output << Log.Class.str() << '\0' << Log.Function.str() << '\0'
           << Log.Instance << '\0';
    Output << unmarked(Now) << '\0'
           << unmarked(Found == M.end() ? "" : Handles.describe(*Found))
           << '\0';
    Output.flush();
    if (Found != M.end())
      Handles.track(*Found);
  };
  History Result{.Versions = {},
                 .KeepsNumbers = true,
                 .Run = run(AllPasses, Print,
                            [&](PassTracker &Tracker, raw_ostream &Output) {
                              Tracker.finish();
                              Print(Tracker.log(), Output);
                            })};
  SmallVector<StringRef> Fields;
  StringRef(Result.Run.Output).split(Fields, '\0');
  for (ArrayRef Rest = Fields; Rest.size() > 5; Rest = Rest.drop_front(5)) {
    PassId By{.Class = Rest[0].str(), .Function = Rest[1].str()};
    to_integer(Rest[2], By.Instance);
    Result.Versions.push_back(
        {Result.Versions.empty() ? std::nullopt : std::optional(By),
         Rest[3].str(), InstructionTracker::parse(Rest[4])});
  }
  return Result;
}

/// A plugin seldom tells LLVM which class has which name. So names are found by
/// trying those that the user wrote, and then those that the class suggests.
SmallVector<std::string> LinkedPipeline::namesOf(StringRef Class) {
  if (StringRef Known = Passes->callbacks().getPassNameForClassName(Class);
      !Known.empty())
    return {Known.str()};
  std::string Written = Text;
  for (const auto &Point : Flags.ExtensionPoints)
    Written += "," + Point.second;
  StringRef Bare = Class.substr(Class.rfind(':') + 1);
  std::string Guess = convertToSnakeFromCamelCase(Bare);
  std::ranges::replace(Guess, '_', '-');
  StringRef Short = Guess;
  Short.consume_back("-pass");

  auto Matching = [&](StringRef Candidates, bool IfHidden) {
    SmallVector<std::string> Names;
    for (const WrittenPass &Pass : listPasses(Candidates))
      if (!Pass.Text.contains("<O") &&
          Passes->holdsClass(Pass.Alone, Class,
                             IfHidden && !isPassName(Pass.Text)))
        Names.push_back(Pass.name().str());
    return Names;
  };
  for (StringRef Candidates : {StringRef(Written), Short, StringRef(Guess)})
    if (auto Names = Matching(Candidates, false); !Names.empty())
      return Names;
  // Failing that, it is the plugin's one written pass that hides its class.
  if (auto Hidden = Matching(Written, true);
      !Hidden.empty() && all_equal(Hidden))
    return Hidden;
  return {Bare.str()};
}

Culprit LinkedPipeline::identify(const PassId &Which) {
  return identifyAmong(namesOf(Which.Class), Which);
}

std::vector<std::string> LinkedPipeline::waysToRunAlone(const PassId &Which) {
  std::string Name = identify(Which).Pass;
  std::string All =
      Text + "," + Passes->print([&](StringRef Class) -> StringRef {
        return Class == Which.Class ? StringRef(Name) : "other";
      });
  for (const auto &Point : Flags.ExtensionPoints)
    All += "," + Point.second;
  std::vector<std::string> Ways;
  for (const WrittenPass &Pass : listPasses(All))
    if (Pass.name() == Name && !is_contained(Ways, Pass.Alone) &&
        Passes->holdsClass(Pass.Alone, Which.Class, /*IfHidden=*/true))
      Ways.push_back(Pass.Alone);
  return Ways;
}

std::string LinkedPipeline::spellOut() {
  if (!StringRef(Text).contains("<O"))
    return Text;
  StringMap<std::string> Names;
  return Passes->print([&](StringRef Class) -> StringRef {
    auto [Known, IsNew] = Names.try_emplace(Class);
    if (IsNew)
      Known->second = namesOf(Class).front();
    return Known->second;
  });
}

} // namespace irwhy
