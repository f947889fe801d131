#include "pipeline/Pipeline.h"
#include "ir/Print.h"
#include "pipeline/Optimizer.h"
#include "pipeline/PassText.h"
#include "pipeline/StepTracker.h"
#include "llvm/Bitcode/BitcodeWriter.h"
#include "llvm/IR/PassInstrumentation.h"

using namespace llvm;

namespace irwhy {

Pipeline::Pipeline(Module &M, const OptFlags &Flags, StringRef Text)
    : M(M), Flags(Flags), Text(Text) {}

Pipeline::~Pipeline() = default;

/// A plugin's code runs while the pipeline is built, so a child tries it first.
static Error checkThatPluginsSurvive(Module &M, const OptFlags &Flags,
                                     StringRef Passes,
                                     const ChildLimits &Limits) {
  Expected<ChildResult> Trial = runInChild(Limits, [&](raw_ostream &Output) {
    consumeError(Optimizer::create(M, Flags, Passes).takeError());
    Output << "built";
  });
  if (!Trial || !Trial->Output.empty())
    return Trial.takeError();
  return inputError(Code::BadUsage,
                    "a plugin ended with " + Trial->describeEnd() +
                        " while the pipeline was built, before any pass ran",
                    StringRef(Trial->Log).trim());
}

Expected<std::unique_ptr<Pipeline>> Pipeline::create(Module &M,
                                                     const OptFlags &Flags,
                                                     StringRef Passes,
                                                     PassLimits Limits) {
  constexpr unsigned BaseSeconds = 4, InstructionsPerSecond = 4000;
  unsigned Seconds =
      BaseSeconds + (M.getInstructionCount() / InstructionsPerSecond);
  std::unique_ptr<Pipeline> Made(new Pipeline(M, Flags, Passes));
  Made->Limits = {Limits.MemoryBytes,
                  Limits.Seconds > 0 ? Limits.Seconds : Seconds};
  if (!Flags.Plugins.empty())
    if (Error Failure = checkThatPluginsSurvive(M, Flags, Passes, Made->Limits))
      return Failure;
  if (Error Failure =
          Optimizer::create(M, Flags, Passes).moveInto(Made->Passes))
    return Failure;
  return Made;
}

static PipelineRun::Ending classify(const StepLog &Log,
                                    const ChildResult &Child) {
  using enum PipelineRun::Ending;
  using Phase = StepLog::Phase;
  using End = ChildResult::Ending;
  if (Log.Now == Phase::Done && Child.succeeded())
    return Reached;
  if (Log.StepsBegun == 0 || Log.Now == Phase::Refused ||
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

PipelineRun
Pipeline::run(unsigned Steps, bool VerifyEachChange,
              function_ref<void(unsigned, raw_ostream &)> BeforeStep,
              function_ref<void(StepTracker &, raw_ostream &)> Finish) {
  auto Log = makeSharedWithChild<StepLog>();
  Expected<ChildResult> Child = runInChild(Limits, [&](raw_ostream &Output) {
    std::optional<StepTracker> Tracker;
    auto Stop = [&] {
      Finish(*Tracker, Output);
      Output.flush();
      exitChild(0);
    };
    Tracker.emplace(Passes->callbacks(), M, *Log,
                    StepTracker::Options{Limits.CpuSeconds, VerifyEachChange,
                                         [&](unsigned Begun) {
                                           if (Begun == Steps)
                                             Stop();
                                           BeforeStep(Begun, Output);
                                         }});
    Passes->run();
    Stop();
  });

  PipelineRun Result;
  if (!Child) {
    Result.Message = toString(Child.takeError());
    return Result;
  }
  Result.How = classify(*Log, *Child);
  Result.StepsBegun = Log->StepsBegun;
  Result.Last = {Log->StepsBegun - 1, Log->Class.str(), Log->Function.str(),
                 Log->Instance, Log->BisectLimit};
  Result.Output = std::move(Child->Output);
  Result.Message = Log->Message.str();
  Result.Child = std::move(*Child);
  return Result;
}

PipelineRun Pipeline::runToBitcode(unsigned Steps, bool VerifyEachChange) {
  return run(
      Steps, VerifyEachChange, [](unsigned, raw_ostream &) {},
      [&](StepTracker &Tracker, raw_ostream &Output) {
        Tracker.verify();
        Tracker.finish();
        WriteBitcodeToFile(M, Output);
      });
}

PipelineRun Pipeline::runAll() {
  // Verifying one function walks all the debug info that it can reach, which
  // makes verifying each step quadratic. Broken IR is then found at the end, or
  // when a later pass crashes on it.
  constexpr size_t MaxFunctionsWithDebugInfo = 100;
  return runToBitcode(AllSteps, M.debug_compile_units().empty() ||
                                    M.size() <= MaxFunctionsWithDebugInfo);
}

PipelineRun Pipeline::runFirst(unsigned Steps) {
  return runToBitcode(Steps, false);
}

/// Names each unnamed value after its number, behind \p Prefix.
static void nameValues(Module &M, StringRef Prefix) {
  for (Function &F : M) {
    unsigned Number = 0;
    auto Name = [&](Value &V) {
      if (!V.hasName() && !V.getType()->isVoidTy())
        V.setName(Prefix + Twine(Number++));
    };
    for_each(F.args(), Name);
    for (BasicBlock &Block : F) {
      Name(Block);
      for_each(Block, Name);
    }
  }
}

std::optional<std::pair<std::string, std::string>>
Pipeline::textAround(const Step &Which) {
  static constexpr StringLiteral Marker = "irwhy.slot.";
  auto Print = [&](StringRef Prefix, raw_ostream &Output) {
    nameValues(M, Prefix);
    std::string Printed = moduleText(M);
    for (StringRef Part : split(Printed, Marker))
      Output << Part;
    Output << '\0';
  };
  PipelineRun Run = run(
      Which.Index + 1, false,
      [&](unsigned Begun, raw_ostream &Output) {
        if (Begun == Which.Index)
          Print(Marker, Output);
      },
      [&](StepTracker &Tracker, raw_ostream &Output) {
        Tracker.finish();
        Print("new", Output);
      });
  if (!Run.reached())
    return std::nullopt;
  auto [Before, After] = StringRef(Run.Output).drop_back().split('\0');
  return {{Before.str(), After.str()}};
}

/// A plugin seldom tells LLVM which class has which name. So names are found by
/// trying those that the user wrote, and then those that the class suggests.
SmallVector<std::string> Pipeline::namesOf(StringRef Class) {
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

Culprit Pipeline::identify(const Step &Which) {
  // Where one class has several names, they take turns on each function.
  SmallVector<std::string> Names = namesOf(Which.Class);
  size_t Rounds = (Which.Instance - 1) / Names.size();
  size_t Turn = (Which.Instance - 1) % Names.size();
  const std::string &Name = Names[Turn];
  size_t Instance = (Rounds * count(Names, Name)) +
                    count(ArrayRef(Names).take_front(Turn + 1), Name);
  return {Name, unsigned(Instance), Which.Function};
}

std::vector<std::string> Pipeline::waysToRunAlone(const Step &Which) {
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

} // namespace irwhy
