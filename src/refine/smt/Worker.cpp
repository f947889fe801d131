// The child writes one JSON object to a line.

#include "refine/smt/Worker.h"
#include "refine/harness/Encode.h"
#include "support/Child.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/JSON.h"

using namespace llvm;

namespace irwhy::refine::smt {

static void send(raw_ostream &Output, json::Object Message) {
  Output << json::Value(std::move(Message)) << '\n';
  Output.flush();
}

void Reporter::propose(const Proposal &Proposed) {
  send(Output, json::Object{{"input", encode(Proposed.Given)},
                            {"sure", Proposed.IsSure}});
}

void Reporter::notProved(const SolverOutcome &Why) {
  send(Output,
       json::Object{{"why", to_underlying(Why.What)}, {"detail", Why.Detail}});
}

void Reporter::proved() { send(Output, json::Object{{"proved", true}}); }

SolverResult inWorker(SolverBudget Allowed,
                      function_ref<void(Context, Reporter &)> Job) {
  // Z3 leaves some of its work uncounted. These are for when that runs away.
  constexpr uint64_t MemoryBytes = uint64_t(3) << 30;
  constexpr double LeastSeconds = 3, ResourcesPerSecond = 500'000;
  // It takes longer to make than most jobs do. Each child gets it unused.
  static const Context Z = Context::create();
  Expected<ChildResult> Child =
      runInChild({MemoryBytes, LeastSeconds + (double(Allowed.Resources) /
                                               ResourcesPerSecond)},
                 [&](raw_ostream &Output) {
                   Reporter Parent(Output);
                   Job(Z, Parent);
                 });
  if (!Child)
    return {.WhyNotProved = {SolverOutcome::Kind::NotRun,
                             toString(Child.takeError())}};
  SolverResult Result;
  for (StringRef Line : split(Child->Output, '\n')) {
    std::optional<json::Value> Parsed = expectedToOptional(json::parse(Line));
    const json::Object *Message = Parsed ? Parsed->getAsObject() : nullptr;
    if (!Message)
      continue;
    if (std::optional<StringRef> Given = Message->getString("input"))
      Result.Proposals.push_back(
          {decode(*Given), *Message->getBoolean("sure")});
    if (std::optional<int64_t> Why = Message->getInteger("why"))
      Result.WhyNotProved = {SolverOutcome::Kind(*Why),
                             Message->getString("detail")->str()};
    Result.IsProved |= bool(Message->get("proved"));
  }
  if (Child->How == ChildResult::Ending::OutOfTime)
    Result.WhyNotProved = {SolverOutcome::Kind::OutOfTime};
  else if (Child->How == ChildResult::Ending::OutOfMemory)
    Result.WhyNotProved = {SolverOutcome::Kind::OutOfMemory};
  else if (!Child->succeeded())
    Result.WhyNotProved = {SolverOutcome::Kind::Died, Child->describeEnd()};
  return Result;
}

} // namespace irwhy::refine::smt
