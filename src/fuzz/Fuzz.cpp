#include "fuzz/Fuzz.h"
#include "explain/codegen/CodeGen.h"
#include "finding/Archive.h"
#include "fuzz/Bugs.h"
#include "fuzz/Worker.h"
#include "pipeline/PassText.h"
#include "pipeline/Requirements.h"
#include "support/Background.h"
#include "support/Log.h"
#include "support/Progress.h"
#include "support/Stop.h"
#include "support/Text.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/TargetParser/Host.h"

using namespace llvm;

namespace irwhy::fuzz {

struct Fuzzer::State {
  struct Process {
    std::unique_ptr<BackgroundChild> Child;
    /// The start of a line that it has not finished.
    std::string Rest = {};
  };

  OptFlags Flags;
  FuzzOptions Options;
  ExplainOptions Explaining;
  Subject Tested{Flags, Explaining};
  Bugs Found{Tested};
  std::vector<Entry> Named = {};
  std::vector<Process> Workers = {};
  stop::Clock::time_point Start = stop::Clock::now();
};

Fuzzer::Fuzzer(const OptFlags &Flags, const ExplainOptions &Explaining,
               FuzzOptions Options)
    : Own(new State{Flags, std::move(Options), Explaining}) {}

Fuzzer::~Fuzzer() = default;

/// Finds out on one small function whether the flags can be used at all. A
/// diagnosis says why the machine code cannot be run.
Expected<std::optional<Diagnosis>> Fuzzer::prepare() {
  Subject &Tested = Own->Tested;
  OptFlags &Flags = Own->Flags;
  ExplainOptions Trial = Own->Explaining;
  Trial.TriesCommands = false;
  Tested.CodeGen = Trial.OnlyCodeGen;
  std::string Text = "target triple = \"" + sys::getProcessTriple() +
                     "\"\ndefine i32 @f(i32 %x) {\n  ret i32 %x\n}\n";
  Expected<InputFile> Input = Flags.Opt && !Tested.CodeGen
                                  ? Flags.Opt->load(Text, "", Flags.Others)
                                  : parseAndVerify(Text, "", Flags.Target);
  if (!Input)
    return Input.takeError();
  Module &M = Input->Loaded->module();
  Tested.Target = {M.getTargetTriple().str(), M.getDataLayoutStr(), ""};

  if (!Tested.CodeGen) {
    // That check is for LLVM's developers, and fails on many a function.
    if (!Flags.Opt || Flags.Opt->release() >= 18)
      Flags.Passes = withoutFixpointCheck(Flags.Passes);
    Tested.Passes = Flags.Passes;
    if (Error Failure = checkRequirements(M, Flags))
      return Failure;
    bool GoesOn = std::exchange(Trial.ChecksCodeGen, false).value_or(false);
    if (Error Failure = explain(*Input, Flags, Trial).takeError())
      return Failure;
    if (!GoesOn)
      return std::nullopt;
    if (Error Failure = codeGenAfter(Flags).moveInto(Tested.CodeGen))
      return Failure;
  }
  Trial.OnlyCodeGen = Tested.CodeGen;
  Expected<Diagnosis> Compiled = explain(*Input, Flags, Trial);
  if (!Compiled || Compiled->is(Verdict::Inconclusive))
    return Compiled;
  if (Error Failure =
          Tested.CodeGen->Program
              .findTarget(Tested.CodeGen->Flags, Tested.Target.Triple)
              .moveInto(Tested.Target))
    return Failure;
  return std::nullopt;
}

Error Fuzzer::startWorkers() {
  const FuzzOptions &Options = Own->Options;
  // The last suspects need time to be confirmed and reduced.
  auto Deadline = stop::deadline();
  if (Deadline != stop::Clock::time_point::max())
    Deadline -= std::min<stop::Clock::duration>(
        (Deadline - stop::Clock::now()) / 10, std::chrono::seconds(10));
  unsigned Count = countCores();
  for (unsigned Index : seq(Count)) {
    WorkerPlan Plan{
        refine::mix(refine::mix(Options.Seed, Options.Shard), Index), Index,
        Count,
        Options.MaxFunctions
            ? (Options.MaxFunctions + Count - 1 - Index) / Count
            : UINT64_MAX,
        Deadline};
    if (Error Failure =
            BackgroundChild::start({UINT64_MAX, 0}, [&](raw_ostream &Output) {
              work(Own->Tested, Options, std::move(Own->Named), Plan, Output);
            }).moveInto(Own->Workers.emplace_back().Child))
      return Failure;
  }
  return Error::success();
}

/// Returns whether more may come.
bool Fuzzer::takeSuspects() {
  using std::chrono::milliseconds;
  bool Waits = !Own->Found.hasWaiting();
  erase_if(Own->Workers, [&](State::Process &Each) {
    bool HasEnded =
        std::exchange(Waits, false) && Each.Child->endsWithin(milliseconds(50));
    std::string Text = Each.Rest + Each.Child->takeOutput();
    for (StringRef Line : split(Text, '\n')) {
      Each.Rest = Line;
      if (Line.end() == Text.data() + Text.size())
        break;
      WorkerMessage Message = *receive<WorkerMessage>(Line);
      if (Message.Found)
        Own->Found.add(std::move(*Message.Found));
      else
        verbose::say(Message.Remark);
    }
    if (HasEnded && !Each.Child->wait().succeeded())
      Own->Tested.count(&FuzzCounts::LostBatches);
    return HasEnded;
  });
  return !Own->Workers.empty();
}

Expected<Diagnosis> Fuzzer::run() {
  for (const auto &Load : Own->Options.Named) {
    Expected<InputFile> Input = Load();
    if (!Input)
      return Input.takeError();
    if (!Input->isValid())
      return make_error<InputError>(Input->Findings.front());
    append_range(Own->Named, splitIntoEntries(*Input->Loaded));
    Own->Tested.count(&FuzzCounts::Files);
  }
  Expected<std::optional<Diagnosis>> Obstacle = prepare();
  if (!Obstacle)
    return Obstacle.takeError();
  if (*Obstacle)
    return std::move(**Obstacle);
  if (Error Failure = startWorkers())
    return Failure;

  const FuzzCounts &Counts = *Own->Tested.Counts;
  while (takeSuspects() || Own->Found.hasWaiting()) {
    progress::show("fuzzing: " + countOf(Counts.Made, "function") + " made, " +
                   utostr(Counts.Checked) + " checked, " +
                   countOf(Own->Found.size(), "bug"));
    if (Own->Found.hasWaiting())
      if (Error Failure = Own->Found.examineNext())
        return Failure;
  }
  return result();
}

static Diagnosis diagnoseNoBug(const FuzzSummary &Done) {
  auto NotOk = [](Reason Why, const Twine &Message, const Twine &Help) {
    return Diagnosis::inconclusive(Why,
                                   {{.Kind = Code::NotCompared,
                                     .Message = Message.str(),
                                     .Level = Severity::Warning,
                                     .Help = Help.str()}},
                                   "most functions");
  };
  const FuzzCounts &Counts = Done.Counts;
  if (Done.Unexamined != 0)
    return NotOk(
        Reason::StoppedEarly,
        countOf(Done.Unexamined, "function") +
            " seemed to go wrong, but no time was left to confirm that",
        "raise `--max-time`");
  if (Counts.Checked == 0)
    return NotOk(Reason::NothingChanged,
                 "no function that could be run was changed by the passes",
                 "give files in which the passes have something to do, such as "
                 "their tests");
  if (2 * Counts.Undecided > Counts.Checked)
    return NotOk(
        Reason::NotComparable,
        "what the passes do to most functions cannot be shown right or wrong",
        "`irwhy explain` on one such function says why");
  return Diagnosis::ok(Evidence::Tested);
}

Diagnosis Fuzzer::result() const {
  const Subject &Tested = Own->Tested;
  FuzzSummary Summary{
      .Counts = *Tested.Counts,
      .Unconfirmed = Own->Found.Unconfirmed,
      .Unexamined = Tested.Counts->Suspects - Own->Found.Examined,
      .UnconfirmedFiles = Own->Found.UnconfirmedFiles,
      .GivenFiles = Own->Options.Named.size() + Own->Options.Listed.size(),
      .Seconds = std::chrono::duration<double>(stop::Clock::now() - Own->Start)
                     .count(),
      .RunsPasses = !Tested.Passes.empty()};
  std::vector<Diagnosis> All = Own->Found.list();
  Diagnosis Result =
      All.empty() ? diagnoseNoBug(Summary) : std::move(All.front());
  if (!All.empty())
    Result.Others.assign(std::make_move_iterator(All.begin() + 1),
                         std::make_move_iterator(All.end()));
  Result.Fuzzing = Summary;
  return Result;
}

} // namespace irwhy::fuzz
