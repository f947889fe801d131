// Examines the roots of a ModuleComparison on all cores.
//
// Each batch of roots gets a fresh fork of this process, which returns the
// memory of its runs when it ends. A worker sends only counts, coverage and a
// reason. Whatever is shown in full points into the harness, so this process
// examines that root again: one with a counterexample, and the first few that
// are inconclusive. It does the same for the roots of a worker that died.
//
// Results are taken in the order of the roots, and the batches do not depend on
// the number of cores. So neither does the answer.

#include "finding/Archive.h"
#include "ir/Print.h"
#include "refine/ModuleComparison.h"
#include "support/Child.h"
#include "support/Log.h"
#include "support/Progress.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace irwhy::refine {
namespace {

/// A line of a worker's output.
struct SentSearch {
  ModuleComparison::Search Done;
  uint64_t Milliseconds = 0;
};

void listFields(SentSearch &Sent, Archive &Field) {
  ModuleComparison::Search &Done = Sent.Done;
  Field("agreed", Done.Agreed);
  Field("dropped", Done.Dropped);
  Field("proved", Done.IsProved);
  Field("gained", Done.Gained);
  Field("answer", Done.Answer);
  Field("milliseconds", Sent.Milliseconds);

  unsigned Solver = to_underlying(Done.WhyNotProved.What);
  Field("solver", Solver);
  Field("solver-detail", Done.WhyNotProved.Detail);
  Done.WhyNotProved.What = SolverOutcome::Kind(Solver);

  std::optional<Reason> Why;
  std::string Message;
  if (Done.Inconclusive) {
    Why = Done.Inconclusive->reason();
    Message = Done.Inconclusive->Findings.front().Message;
  }
  Field("reason", Why);
  Field("message", Message);
  if (Why)
    Done.Inconclusive =
        Diagnosis::inconclusive(*Why, {{Code::NotCompared, Message}});
}

} // namespace

/// In a worker. It stops at a counterexample.
void ModuleComparison::examineBatch(ArrayRef<const Function *> Batch,
                                    raw_ostream &Output) {
  using namespace std::chrono;
  for (const Function *Root : Batch) {
    auto Start = steady_clock::now();
    std::optional<Search> Done = examine(*Root, /*IsFirstShown=*/false);
    if (!Done)
      return;
    uint64_t Taken = (steady_clock::now() - Start) / milliseconds(1);
    send(SentSearch{std::move(*Done), Taken}, Output);
    Output << '\n';
    Output.flush();
  }
}

/// Goes on until a root has a counterexample, or no worker can be started.
void ModuleComparison::examineInWorkers() {
  // The more functions share the budget, the less time each takes.
  constexpr size_t BatchesOfModule = 64, MaxBatchSize = 32;
  size_t Size = std::clamp<size_t>((Roots.size() + Options.OtherFunctions) /
                                       BatchesOfModule,
                                   1, MaxBatchSize);
  // The first search sets up the globals and the solver, which takes longer
  // than a short search does. So each worker had better inherit that.
  if (Size > 1 && NextRoot == 0)
    if (examineNext(); Current)
      return;
  ArrayRef<const Function *> Batch, Rest = ArrayRef(Roots).drop_front(NextRoot);
  auto Prepare = [&] {
    progress::show(
        formatv("comparing function {0} of {1}", NextRoot + 1, Roots.size()));
    Batch = Rest.take_front(Size);
    Rest = Rest.drop_front(Batch.size());
    return !Batch.empty();
  };
  auto Take = [&](const ChildResult &Worker) {
    StringRef Line, Lines = Worker.Output;
    for (size_t End = std::min(NextRoot + Size, Roots.size());
         NextRoot != End && !Current;) {
      std::tie(Line, Lines) = Lines.split('\n');
      std::optional<SentSearch> Sent = receive<SentSearch>(Line);
      if (!Sent || (Sent->Done.Inconclusive && Summary.showsNext())) {
        examineNext();
        continue;
      }
      verbose::say(formatv("does {0} keep its meaning? {1} ({2:F2} s)",
                           operandName(*Roots[NextRoot]), Sent->Done.Answer,
                           double(Sent->Milliseconds) / 1000));
      advance(std::move(Sent->Done));
    }
    return !Current;
  };
  consumeError(runInOrder(
      {UINT64_MAX, 0}, {countCores()}, Prepare,
      [&](raw_ostream &Output) { examineBatch(Batch, Output); }, Take));
}

} // namespace irwhy::refine
