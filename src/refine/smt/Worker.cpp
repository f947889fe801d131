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

void Reporter::remark(const Twine &Text) {
  send(Output, json::Object{{"remark", Text.str()}});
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
    return {.Remark = "the solver was not run: " + toString(Child.takeError())};
  SolverResult Result;
  for (StringRef Line : split(Child->Output, '\n')) {
    std::optional<json::Value> Parsed = expectedToOptional(json::parse(Line));
    const json::Object *Message = Parsed ? Parsed->getAsObject() : nullptr;
    if (!Message)
      continue;
    if (std::optional<StringRef> Given = Message->getString("input"))
      Result.Proposals.push_back(
          {decode(*Given), *Message->getBoolean("sure")});
    Result.Remark = Message->getString("remark").value_or(Result.Remark).str();
    Result.IsProved |= bool(Message->get("proved"));
  }
  using enum ChildResult::Ending;
  if (!Child->succeeded())
    Result.Remark = Child->How == OutOfTime ? "the solver ran out of time"
                    : Child->How == OutOfMemory
                        ? "the solver ran out of memory"
                        : "the solver " + Child->describeEnd();
  return Result;
}

} // namespace irwhy::refine::smt
