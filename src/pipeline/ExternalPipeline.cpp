// A pipeline that another `opt` runs. One run with logging lists its pass
// executions.
//
// The IR after an execution is what -opt-bisect-limit gives, if that can skip
// all the executions that follow. Otherwise it is taken from -print-before of
// the next one. The legacy pass manager may have no dump of a whole module, so
// there the flags of the passes that have yet to start are left out, which is
// not always exact.

#include "pipeline/ExternalNames.h"
#include "pipeline/OptLog.h"
#include "pipeline/Optimizer.h"
#include "pipeline/PassText.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace irwhy {
namespace {

using Ending = PipelineRun::Ending;
using Words = std::vector<std::string>;

/// Without `verbose`, a pass whose class ends in PassManager is not logged.
constexpr const char *LogFlag = "-debug-pass-manager=verbose";

class ExternalPipeline final : public Pipeline {
public:
  ExternalPipeline(std::string Input, const OptFlags &Flags, StringRef Passes,
                   ChildLimits Limits)
      : Pipeline(Flags, Passes, Limits), Opt(*Flags.Opt),
        Input(std::move(Input)) {}

  PipelineRun runAll() override;
  PipelineRun runFirst(unsigned Count) override;
  std::optional<std::pair<std::string, std::string>>
  textAround(const PassId &Which) override;
  History follow(StringRef Function) override;
  Culprit identify(const PassId &Which) override;
  std::vector<std::string> waysToRunAlone(const PassId &Which) override;
  std::string spellOut() override;
  bool isExact() override;
  bool mayHideNesting() override;

private:
  double secondsForAll() const;
  PipelineRun run(const Words &Passes, const Words &More, double Seconds) const;
  PipelineRun run(const Words &More) const {
    return run(pipelineWords(Text), More, secondsForAll());
  }
  PipelineRun runLogged(const Words &More, double Seconds,
                        std::vector<LoggedPass> &Begun) const;
  PipelineRun list(const Words &More);
  bool isHang(const PassId &Last) const;
  Words limitTo(unsigned Count) const;
  Words legacyFlagsOfFirst(unsigned Count);
  std::optional<std::string> dumpBefore(const PassId &Which);

  const ExternalOpt &Opt;
  std::string Input;
  bool IsLegacy = false;
  std::vector<LoggedPass> Executions;
  Words LegacyFlags;
  std::optional<PipelineRun> Whole;
};

/// A single pass cannot be timed from outside, so this adds an allowance for
/// all the others.
double ExternalPipeline::secondsForAll() const {
  constexpr double BytesPerSecond = 10'000;
  return (1.5 * Limits.CpuSeconds) + (std::min(Limits.CpuSeconds, 1.0) *
                                      double(Input.size()) / BytesPerSecond);
}

PipelineRun ExternalPipeline::run(const Words &Passes, const Words &More,
                                  double Seconds) const {
  PipelineRun Result;
  Expected<ChildResult> Child =
      Opt.run(to_vector(concat<const std::string>(Flags.Others, Passes, More)),
              Input, {Limits.MemoryBytes, Seconds, SIZE_MAX});
  if (!Child) {
    Result.Message = toString(Child.takeError());
    return Result;
  }
  Result.Output = std::move(Child->Output);
  Result.Child = std::move(*Child);
  if (Result.Child.succeeded()) {
    Result.How = Ending::Reached;
    return Result;
  }
  using End = ChildResult::Ending;
  Result.Sites = parseStackDump(Result.Child.Log);
  std::string Complaint = withoutPassLog(Result.Child.Log);
  auto [Before, Fatal] = StringRef(Complaint).split("LLVM ERROR: ");
  if (Fatal.starts_with("Broken "))
    std::tie(Result.How, Result.Message) = std::pair(Ending::InvalidIR, Before);
  else if (Fatal.starts_with("out of memory") || Before.contains("bad_alloc"))
    Result.How = Ending::OutOfMemory;
  else if (Result.Child.How == End::OutOfTime)
    Result.How = Ending::Hung;
  else if (Result.Child.How == End::Crashed)
    std::tie(Result.How, Result.Message) =
        std::pair(Ending::Crashed, Fatal.trim());
  else
    Result.Message = Complaint;
  return Result;
}

PipelineRun ExternalPipeline::runLogged(const Words &More, double Seconds,
                                        std::vector<LoggedPass> &Begun) const {
  Words Logging = {IsLegacy ? "-debug-pass=Executions" : LogFlag,
                   "-opt-bisect-limit=-1"};
  append_range(Logging, More);
  PipelineRun Result = run(pipelineWords(Text), Logging, Seconds);
  Begun = IsLegacy ? parseLegacyLog(Result.Child.Log)
                   : parsePassLog(Result.Child.Log);
  return Result;
}

PipelineRun ExternalPipeline::list(const Words &More) {
  PipelineRun Result = runLogged(More, secondsForAll(), Executions);
  LegacyFlags.clear();
  for (StringRef Flag : parseLegacyArguments(Result.Child.Log))
    LegacyFlags.push_back(Flag.ltrim('-').str());
  // Before LLVM 13, nothing can stop `-passes=` halfway.
  if (Opt.release() < 13 && !Text.starts_with('-') && Result.reached())
    Executions = {{{0, Text, "", 1, 0}}};
  Result.PassesBegun = Executions.size();
  if (!Executions.empty())
    Result.Last = Executions.back().Which;
  else if (!Result.reached())
    Result.How = Ending::Stopped;
  return Result;
}

/// The last pass hangs if those before it finish soon enough to leave it the
/// full time that one pass may take.
bool ExternalPipeline::isHang(const PassId &Last) const {
  double Seconds = secondsForAll() - Limits.CpuSeconds;
  if (Executions.back().IsOptional)
    return run(pipelineWords(Text), limitTo(Last.Index), Seconds).reached();
  std::vector<LoggedPass> Begun;
  runLogged({}, Seconds, Begun);
  return Begun.size() >= Executions.size();
}

PipelineRun ExternalPipeline::runAll() {
  if (Whole)
    return *Whole;
  IsLegacy =
      Opt.release() < 13 || any_of(
                                Flags.Others,
                                [](StringRef Flag) {
                                  return Flag.contains("enable-new-pm=0") ||
                                         Flag.contains("enable-new-pm=false");
                                });
  Whole = list({});
  // Some passes bring the legacy manager in by themselves.
  if (!IsLegacy && Executions.empty() &&
      StringRef(Whole->Child.Log).contains("BISECT: ") &&
      !StringRef(Whole->Child.Log).contains("Running pass: ")) {
    IsLegacy = true;
    Whole = list({});
  }
  if (Whole->How == Ending::InvalidIR)
    Whole = list({"-verify-each"});
  if (Whole->How == Ending::Hung && !isHang(Whole->Last)) {
    Whole->How = Ending::Stopped;
    Whole->Message =
        "the pipeline as a whole took too long; raise `--max-pass-time`";
  }
  Whole->Child.Log = withoutPassLog(Whole->Child.Log);
  return *Whole;
}

Words ExternalPipeline::limitTo(unsigned Count) const {
  const LoggedPass &Next = Executions[Count];
  return {"-opt-bisect-limit=" +
          utostr(Next.Which.BisectLimit - Next.IsOptional)};
}

Words ExternalPipeline::legacyFlagsOfFirst(unsigned Count) {
  Words Kept = pipelineWords(Text);
  auto HasIt = [&](ArrayRef<LoggedPass> Some, StringRef Flag) {
    return any_of(Some, [&](const LoggedPass &Each) {
      return !Each.IsOptional && identify(Each.Which).Pass == Flag.ltrim('-');
    });
  };
  erase_if(Kept, [&](StringRef Flag) {
    return Count == 0 ||
           (!HasIt(ArrayRef(Executions).take_front(Count), Flag) &&
            HasIt(ArrayRef(Executions).drop_front(Count), Flag));
  });
  return Kept;
}

std::optional<std::string> ExternalPipeline::dumpBefore(const PassId &Which) {
  Words Logging = {LogFlag, "-print-module-scope",
                   "-opt-bisect-limit=" + utostr(Which.BisectLimit)};
  if (!Which.Function.empty() && !StringRef(Which.Function).contains(','))
    Logging.push_back("-filter-print-funcs=" + Which.Function);
  // A pass's name is a guess, but saves printing the module for every other.
  for (const std::string &Printing : {"-print-before=" + identify(Which).Pass,
                                      std::string("-print-before-all")}) {
    Logging.push_back(Printing);
    PipelineRun Run = run(Logging);
    if (std::vector<LoggedPass> Logged = parsePassLog(Run.Child.Log);
        Which.Index < Logged.size() && !Logged[Which.Index].Dump.empty())
      return Logged[Which.Index].Dump.str();
    Logging.pop_back();
  }
  return std::nullopt;
}

PipelineRun ExternalPipeline::runFirst(unsigned Count) {
  if (!Whole && Count == AllPasses)
    return run({});
  if (PipelineRun All = runAll(); Count >= Executions.size())
    return All;
  PipelineRun Result;
  if (Count == 0) {
    Result = run({}, {}, secondsForAll());
  } else if (IsLegacy) {
    Result = run(legacyFlagsOfFirst(Count), limitTo(Count), secondsForAll());
  } else if (all_of(drop_begin(Executions, Count),
                    [](const LoggedPass &Each) { return Each.IsOptional; })) {
    Result = run(limitTo(Count));
  } else if (std::optional<std::string> Dump =
                 dumpBefore(Executions[Count].Which)) {
    // Its opt verifies it.
    Result = ExternalPipeline(std::move(*Dump), Flags, "", Limits)
                 .run({}, {}, secondsForAll());
    bool WasRefused = is_contained({ChildResult::Ending::Exited,
                                    ChildResult::Ending::Crashed},
                                   Result.Child.How) &&
                      Result.Child.Number != 0;
    if (!Result.reached())
      std::tie(Result.How, Result.Message) = std::pair(
          WasRefused ? Ending::InvalidIR : Ending::Stopped, Result.Child.Log);
  }
  Result.PassesBegun = Count;
  if (Count != 0)
    Result.Last = Executions[Count - 1].Which;
  Result.Child.Log = withoutPassLog(Result.Child.Log);
  return Result;
}

std::optional<std::pair<std::string, std::string>>
ExternalPipeline::textAround(const PassId &Which) {
  PipelineRun Before = runFirst(Which.Index), After = runFirst(Which.Index + 1);
  if (!Before.reached() || !After.reached())
    return std::nullopt;
  return {{std::move(Before.Output), std::move(After.Output)}};
}

History ExternalPipeline::follow(StringRef Function) {
  History Result{.Versions = {}, .Run = runAll()};
  auto Add = [&](std::optional<PassId> By, StringRef Module) {
    Result.Versions.push_back(
        {std::move(By), findDefinition(Module, Function).str()});
  };
  auto Concerns = [&](const LoggedPass &Each) {
    return Each.MayChange &&
           (Each.Which.Function.empty() || Each.Which.Function == Function);
  };
  Add(std::nullopt, runFirst(0).Output);
  if (IsLegacy) {
    for (const LoggedPass &Each : Executions)
      if (PipelineRun After =
              Concerns(Each) ? runFirst(Each.Which.Index + 1) : PipelineRun();
          After.reached())
        Add(Each.Which, After.Output);
    return Result;
  }

  PipelineRun Dumped =
      run({LogFlag, "-opt-bisect-limit=-1", "-print-before-all",
           "-print-module-scope", "-filter-print-funcs=" + Function.str()});
  std::vector<LoggedPass> Logged = parsePassLog(Dumped.Child.Log);
  // Nothing is printed for the passes on other functions, nor once it is gone.
  std::optional<PassId> Last;
  for (const LoggedPass &Each : Logged) {
    if (!Concerns(Each) || (Each.Dump.empty() && !Each.Which.Function.empty()))
      continue;
    if (!Each.Dump.empty() && Last)
      Add(Last, Each.Dump);
    if (!Each.Dump.empty())
      Last = Each.Which;
  }
  if (!Last || !Dumped.reached())
    return Result;
  // A pass on another function may have deleted it, as the inliner does.
  if (findDefinition(Dumped.Output, Function).empty() &&
      Last->Index + 1 < Executions.size()) {
    Add(Last, runFirst(Last->Index + 1).Output);
    Last = partition_point(drop_end(drop_begin(Executions, Last->Index)),
                           [&](const LoggedPass &Each) {
                             return !findDefinition(
                                         runFirst(Each.Which.Index + 1).Output,
                                         Function)
                                         .empty();
                           })
               ->Which;
  }
  Add(Last, Dumped.Output);
  return Result;
}

Culprit ExternalPipeline::identify(const PassId &Which) {
  if (IsLegacy)
    return identifyAmong(namesOfLegacyPass(Opt, Which.Class, Text, LegacyFlags),
                         Which);
  return identifyAmong({nameOfClass(Opt, Which.Class, Text)}, Which);
}

std::vector<std::string> ExternalPipeline::waysToRunAlone(const PassId &Which) {
  std::string Name = identify(Which).Pass;
  if (IsLegacy)
    return {Name == Text ? Text : "-" + Name};
  std::string All = Text + "," + run({"-print-pipeline-passes"}).Child.Log;
  std::vector<std::string> Ways;
  for (const WrittenPass &Pass : listPasses(StringRef(All).split('\n').first))
    if (Pass.name() == Name && !is_contained(Ways, Pass.Alone))
      Ways.push_back(Pass.Alone);
  if (Ways.empty())
    Ways = {Name, "function(loop-mssa(" + Name + "))"};
  return Ways;
}

std::string ExternalPipeline::spellOut() {
  if (!StringRef(Text).contains("-O") && !StringRef(Text).contains("<O"))
    return Text;
  if (IsLegacy)
    return "-" + join(LegacyFlags, " -");
  PipelineRun Printed = run({"-print-pipeline-passes"});
  return Printed.reached()
             ? StringRef(Printed.Child.Log).split('\n').first.str()
             : Text;
}

bool ExternalPipeline::isExact() {
  if (!IsLegacy)
    return !mayHideNesting();
  return all_of(Executions,
                [](const LoggedPass &Each) { return Each.IsOptional; });
}

bool ExternalPipeline::mayHideNesting() {
  return !IsLegacy && any_of(Executions, [](const LoggedPass &Each) {
    return passNameOf(Each.Which.Class).empty();
  });
}

} // namespace

std::unique_ptr<Pipeline> createExternalPipeline(std::string Input,
                                                 const OptFlags &Flags,
                                                 StringRef Passes,
                                                 ChildLimits Limits) {
  return std::make_unique<ExternalPipeline>(std::move(Input), Flags, Passes,
                                            Limits);
}

} // namespace irwhy
