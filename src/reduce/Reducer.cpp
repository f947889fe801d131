// An attempt writes its fingerprint on a line. If it has the fault, the test
// case follows.

#include "reduce/Reducer.h"
#include "support/Progress.h"
#include "support/Text.h"
#include "llvm/ADT/StringExtras.h"
#include <deque>

using namespace llvm;

namespace irwhy::reduce {

void Reducer::showProgress() const {
  progress::show("reducing: " + countOf(instructions(), "instruction") +
                 " after " + countOf(Attempts, "attempt"));
}

Error Reducer::adopt(TestCase Better) {
  std::optional<InputFile> IR = Fault.read(Better.Text);
  if (!IR)
    return createStringError("the reduced file could not be parsed again, so "
                             "the reduction cannot go on");
  Tried.insert(Better.fingerprint());
  // Only so many are kept that each is a good deal smaller than the last.
  if (size_t Count = Milestones.size();
      Count >= 2 && 10 * Milestones.back().Text.size() >
                        9 * Milestones[Count - 2].Text.size())
    Milestones.pop_back();
  Milestones.push_back(Better);
  Best.emplace(std::move(Better), std::move(*IR), Fault);
  showProgress();
  return Keep(*this);
}

void Reducer::attempt(const EditRange &Next, Test HasFault,
                      raw_ostream &Output) {
  TestCase Candidate = Next.Which->make(*Best, Next.Begin, Next.End);
  Output << Candidate.fingerprint() << '\n';
  Output.flush();
  if (Tried.contains(Candidate.fingerprint()))
    return;
  std::optional<InputFile> IR = Fault.read(Candidate.Text);
  if (!IR || (Next.Which->Within != Edit::Tier::Finish &&
              sizeOf(Candidate, IR->Loaded->module()) >= Best->Measure))
    return;
  // All that an oracle runs has limits of its own.
  restartChildClock(0);
  if (HasFault(*IR, Candidate))
    Output << Candidate.encode();
}

Expected<std::optional<TestCase>> Reducer::improve(Schedule &Plan,
                                                   Test HasFault) {
  constexpr double LeastSeconds = 2, BytesPerSecond = 1e5;
  const ExplainOptions &Options = Fault.Options;
  // A sanitized program that the user's command runs maps terabytes.
  ChildLimits Limits = {
      Fault.runsCommand()
          ? UINT64_MAX
          : Options.Passes.MemoryBytes + (4 * Options.Run.Limit.MemoryBytes),
      LeastSeconds + (double(Best->Whole.Text.size()) / BytesPerSecond)};

  DenseMap<const Edit *, size_t> Counts;
  auto CountPlaces = [&](const Edit &Which) {
    auto [Known, IsNew] = Counts.try_emplace(&Which);
    return IsNew ? Known->second = Which.countPlaces(*Best) : Known->second;
  };
  Schedule Ahead = Plan;
  // As it was after each attempt that is under way.
  std::deque<Schedule> Pending;
  std::optional<EditRange> Next;
  auto Prepare = [&] {
    Next = Ahead.next(CountPlaces);
    if (Next)
      Pending.push_back(Ahead);
    return bool(Next);
  };
  std::optional<TestCase> Better;
  auto Take = [&](const ChildResult &Attempt) {
    Plan = std::move(Pending.front());
    Pending.pop_front();
    ++Attempts;
    showProgress();
    auto [Line, Encoded] = StringRef(Attempt.Output).split('\n');
    if (uint64_t Print = 0; to_integer(Line, Print, 10) &&
                            Tried.insert(Print).second && Attempt.succeeded() &&
                            !Encoded.empty())
      Better = TestCase::decode(Encoded);
    return !Better;
  };
  if (Error Failure = runInOrder(
          Limits, Allowed, Prepare,
          [&](raw_ostream &Output) { attempt(*Next, HasFault, Output); }, Take))
    return Failure;
  IsComplete = !Better && !Allowed.isOver();
  return Better;
}

Error Reducer::run(TestCase Start, Test HasFault) {
  Tried.clear();
  Milestones.clear();
  if (Error Failure = adopt(std::move(Start)))
    return Failure;
  for (Schedule Plan(allEdits(), instructions());;
       Plan.noteSuccess(instructions())) {
    Expected<std::optional<TestCase>> Better = improve(Plan, HasFault);
    if (!Better || !*Better)
      return Better.takeError();
    if (Error Failure = adopt(std::move(**Better)))
      return Failure;
  }
}

} // namespace irwhy::reduce
