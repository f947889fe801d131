// Tries edits on the best test case, each in a fork, and keeps the first in the
// schedule's order that still has the fault.

#ifndef IRWHY_REDUCE_REDUCER_H
#define IRWHY_REDUCE_REDUCER_H

#include "reduce/Schedule.h"
#include "llvm/ADT/DenseSet.h"

namespace irwhy::reduce {

class Reducer {
public:
  using Test = function_ref<bool(const InputFile &, TestCase &)>;
  using Keeper = function_ref<Error(const Reducer &)>;

  /// \p Keep is called each time that there is a new best test case.
  Reducer(Oracle &Fault, const JobLimits &Allowed, Keeper Keep)
      : Fault(Fault), Allowed(Allowed), Keep(Keep) {}

  /// Goes on from \p Start until no edit or no time is left.
  Error run(TestCase Start, Test HasFault);

  /// Some of those that were the best, in order, from the first to the last.
  ArrayRef<TestCase> milestones() const { return Milestones; }
  uint64_t instructions() const { return Best->module().getInstructionCount(); }
  uint64_t attempts() const { return Attempts; }
  bool isComplete() const { return IsComplete; }

private:
  void showProgress() const;
  Error adopt(TestCase Better);
  /// Returns nothing if no edit or no time is left.
  Expected<std::optional<TestCase>> improve(Schedule &Plan, Test HasFault);
  void attempt(const EditRange &Next, Test HasFault, raw_ostream &Output);

  Oracle &Fault;
  const JobLimits &Allowed;
  Keeper Keep;
  std::optional<ParsedTestCase> Best;
  std::vector<TestCase> Milestones;
  /// The fingerprints of all that have been tried.
  llvm::DenseSet<uint64_t> Tried;
  uint64_t Attempts = 0;
  bool IsComplete = false;
};

} // namespace irwhy::reduce

#endif
