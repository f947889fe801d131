// `--each`: compares the functions just before and just after each pass
// execution that changed them.
//
// Workers first compare those functions in isolation, which is fast. The pass
// may have used information from the rest of the module, so a difference is
// checked again in the whole module, and then confirmed like any other.

#include "explain/Compare.h"
#include "explain/ExplainContext.h"
#include "ir/Print.h"
#include "support/Progress.h"
#include "support/Text.h"
#include "verdict/RunOracle.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/JSON.h"
#include <atomic>

using namespace llvm;
using namespace irwhy::refine;

namespace irwhy {
namespace {

/// Another `opt` is run from the start for each of them.
constexpr unsigned MaxExternalExecutions = 2000;

struct Result {
  enum class Kind : uint8_t { Unchanged, Tested, Proved, Differs, NotChecked };
  Kind Is = Kind::NotChecked;
  /// Why it is not checked, or the name of the function that differs.
  std::string Message = "the process that was to check it ended early";
};

class ExecutionChecker {
public:
  explicit ExecutionChecker(const ExplainContext &Context);

  /// Nothing if no pass is at fault.
  std::optional<Diagnosis> findFault();
  void sumUp(Diagnosis &AtEnds) const;

private:
  ComparisonOptions optionsFor(const ChangingExecution &Which,
                               bool IsCutOut) const;
  Result compare(const ChangingExecution &Which, const PassId &By,
                 StringRef Before, StringRef After) const;
  void spreadInFile(ArrayRef<size_t> Places);
  void spread(ArrayRef<size_t> Places);

  const ExplainContext &Context;
  PassExecutions &Passes = *Context.Passes;
  std::vector<ChangingExecution> All;
  std::vector<Result> Results;
};

ExecutionChecker::ExecutionChecker(const ExplainContext &Context)
    : Context(Context) {
  for (unsigned File : seq(Passes.countFiles())) {
    for (ChangingExecution &Each :
         Passes.pipeline(File).listAlterations(Passes.executionsIn(File))) {
      Each.By.File = File;
      All.push_back(std::move(Each));
    }
  }
  ArrayRef Named = Context.Options.Functions;
  if (!namesAll(Named))
    erase_if(All, [&](const ChangingExecution &Each) {
      return !Each.Functions.empty() &&
             none_of(Each.Functions,
                     [&](StringRef Name) { return is_contained(Named, Name); });
    });
  Results.resize(All.size());
}

ComparisonOptions ExecutionChecker::optionsFor(const ChangingExecution &Which,
                                               bool IsCutOut) const {
  ComparisonOptions Options = comparisonOptions(Context.Options);
  Options.Peers = All.size();
  if (IsCutOut || !Which.IsInterprocedural)
    Options.Functions = Which.Functions;
  if (IsCutOut || (!Which.IsInterprocedural && !Which.Functions.empty()))
    Options.ForInternals = ComparisonOptions::Internals::Alone;
  return Options;
}

Result ExecutionChecker::compare(const ChangingExecution &Which,
                                 const PassId &By, StringRef Before,
                                 StringRef After) const {
  using enum Result::Kind;
  if (Before == After)
    return {Unchanged, ""};
  std::unique_ptr<LoadedModule> Src = readOutput(Context.Flags, Before),
                                Tgt = readOutput(Context.Flags, After);
  if (!Src || !Tgt)
    return {NotChecked, "LLVM 22 cannot read what the pipeline wrote"};

  ModuleComparison Comparison(*Src, *Tgt,
                              optionsFor(Which, !Which.NeedsModule));
  while (Counterexample *Wrong = Comparison.next()) {
    const Function &Root = Wrong->Checker.Root;
    if (!Wrong->IsInternal || !Which.NeedsModule || !Which.IsInterprocedural ||
        !By.Function.empty())
      return {Differs, functionName(Root)};
    Comparison.record(Diagnosis::inconclusive(
        Reason::InternalDifference,
        {{Code::NotCompared,
          operandName(Root) +
              " differs in a way that is not visible outside the module"}}));
  }
  Diagnosis Found = Comparison.summarize().diagnose();
  if (!Found.is(Verdict::Ok))
    return {NotChecked, Found.Findings.front().Message};
  return {Found.Functions.empty()                ? Unchanged
          : Found.evidence() == Evidence::Proved ? Proved
                                                 : Tested,
          ""};
}

/// Each worker runs the pipeline, and checks the executions that no other
/// worker has taken.
void ExecutionChecker::spreadInFile(ArrayRef<size_t> Places) {
  auto Some =
      to_vector(map_range(Places, [&](size_t Each) { return All[Each]; }));
  auto NextFree = makeSharedWithChild<size_t>();
  auto Takes = [&](size_t Index) {
    return std::atomic_ref(*NextFree).compare_exchange_strong(Index, Index + 1);
  };
  auto Visit = [&](size_t Index, const PassId &By, StringRef Before,
                   StringRef After, raw_ostream &Output) {
    Result Found = compare(Some[Index], By, Before, After);
    Output << json::Value(json::Array{Places[Index], By.Class, By.Function,
                                      By.Instance, to_underlying(Found.Is),
                                      Found.Message})
           << '\n';
  };
  // If a worker dies, only the execution that it was checking is lost.
  auto Work = [&](raw_ostream &Output) {
    for (size_t Start = SIZE_MAX, Now = 0;
         (Now = std::atomic_ref(*NextFree)) != Some.size() &&
         std::exchange(Start, Now) != Now;)
      Output
          << Passes.pipeline(Some.front().By.File).visit(Some, {Takes, Visit})
          << '\n';
  };
  progress::Counter Taken("number",
                          [&] { return std::atomic_ref(*NextFree).load(); });
  for (const ChildResult &Worker : runOnAllCores(
           {Context.Options.Passes.MemoryBytes, 0}, Some.size(), Work)) {
    for (StringRef Line : split(Worker.Output, '\n')) {
      std::optional<json::Value> Parsed = expectedToOptional(json::parse(Line));
      if (!Parsed)
        continue;
      const json::Array &Fields = *Parsed->getAsArray();
      size_t Place = *Fields[0].getAsUINT64();
      PassId &By = All[Place].By;
      By.Class = *Fields[1].getAsString();
      By.Function = *Fields[2].getAsString();
      By.Instance = *Fields[3].getAsUINT64();
      Results[Place] = {Result::Kind(*Fields[4].getAsUINT64()),
                        Fields[5].getAsString()->str()};
    }
  }
}

void ExecutionChecker::spread(ArrayRef<size_t> Places) {
  while (!Places.empty()) {
    ArrayRef InFile = Places.take_while([&](size_t Each) {
      return All[Each].By.File == All[Places.front()].By.File;
    });
    spreadInFile(InFile);
    Places = Places.drop_front(InFile.size());
  }
}

std::optional<Diagnosis> ExecutionChecker::findFault() {
  progress::show("checking " + countOf(All.size(), "pass execution"));
  spread(to_vector(seq(All.size())));

  SmallVector<size_t> Differing;
  for (auto [Place, Each] : enumerate(All))
    if (Results[Place].Is == Result::Kind::Differs &&
        !std::exchange(Each.NeedsModule, true))
      Differing.push_back(Place);
  for (size_t Place : Differing)
    Results[Place] = {};
  spread(Differing);

  // Each may take many runs of the pipeline.
  constexpr unsigned MaxConfirmed = 8;
  unsigned Tried = 0;
  for (auto [Each, Found] : zip_equal(All, Results)) {
    if (Found.Is != Result::Kind::Differs)
      continue;
    ComparisonOptions Options = optionsFor(Each, /*IsCutOut=*/false);
    Options.Functions = {Found.Message};
    Found = {.Message =
                 "@" + Found.Message +
                 " differs, but the pass was not confirmed as the cause"};
    if (++Tried > MaxConfirmed)
      continue;
    progress::show("looking into @" + Options.Functions.front());
    Diagnosis Confirmed = checkExecution(Context, Each.By, Options);
    if (Confirmed.accuses())
      return Confirmed;
    if (!Confirmed.Findings.empty())
      Found.Message = Confirmed.Findings.front().Message;
  }
  return std::nullopt;
}

void ExecutionChecker::sumUp(Diagnosis &AtEnds) const {
  constexpr size_t MaxShown = 3;
  std::vector<Finding> Shown;
  size_t Unchecked = 0;
  for (auto [Each, Found] : zip_equal(All, Results)) {
    if (Found.Is == Result::Kind::Unchanged)
      continue;
    bool IsProved = Found.Is == Result::Kind::Proved,
         IsOk = IsProved || Found.Is == Result::Kind::Tested;
    Culprit Pass =
        Each.By.Class.empty() ? Culprit{"unknown"} : Passes.identify(Each.By);
    AtEnds.Executions.push_back({Pass,
                                 IsOk ? Verdict::Ok : Verdict::Inconclusive,
                                 IsProved, Found.Message});
    if (!IsProved)
      AtEnds.dropProof();
    if (!IsOk && ++Unchecked <= MaxShown)
      Shown.push_back({.Kind = Code::NotCompared,
                       .Message = Pass.inWords() + " could not be checked",
                       .Level = Severity::Warning,
                       .Where = locateCulprit(Context.source(), Pass),
                       .Notes = {{Found.Message}}});
  }
  AtEnds.Covered.EachExecution = true;
  // What makes the verdict inconclusive comes first.
  bool Decides = Unchecked != 0 && AtEnds.is(Verdict::Ok);
  AtEnds.Findings.insert(Decides ? AtEnds.Findings.begin()
                                 : AtEnds.Findings.end(),
                         Shown.begin(), Shown.end());
  if (Decides)
    AtEnds.weaken(Reason::ExecutionNotChecked,
                  countOf(Unchecked, "pass execution"));
}

} // namespace

Diagnosis checkEachExecution(const ExplainContext &Context, Diagnosis AtEnds) {
  // A mistake in the input does not excuse a pass, and stands if none is found.
  bool HasMistake = AtEnds.findsFault();
  if (Context.Flags.Opt && Context.Passes->size() > MaxExternalExecutions) {
    if (!HasMistake)
      AtEnds.weaken(Reason::TooManyExecutions,
                    countOf(MaxExternalExecutions, "pass execution"));
    return AtEnds;
  }
  ExecutionChecker Checker(Context);
  std::optional<Diagnosis> Fault = Checker.findFault();
  if (!Fault) {
    if (!HasMistake)
      Checker.sumUp(AtEnds);
    return AtEnds;
  }
  if (HasMistake)
    append_range(Fault->Findings, AtEnds.Findings);
  Fault->IsHiddenAtEnd = true;
  return std::move(*Fault);
}

} // namespace irwhy
