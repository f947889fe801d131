// Runs one of the solver's jobs in a child, and brings its result back.

#ifndef IRWHY_REFINE_SMT_WORKER_H
#define IRWHY_REFINE_SMT_WORKER_H

#include "refine/smt/Prover.h"
#include "refine/smt/Term.h"

namespace irwhy::refine::smt {

/// What is reported to it reaches the parent, even if the child dies
/// afterwards.
class Reporter {
public:
  explicit Reporter(raw_ostream &Output) : Output(Output) {}

  void propose(const Proposal &Proposed);
  /// The last one counts.
  void notProved(const SolverOutcome &Why);
  void proved();

private:
  raw_ostream &Output;
};

SolverResult inWorker(SolverBudget Allowed,
                      function_ref<void(Context, Reporter &)> Job);

} // namespace irwhy::refine::smt

#endif
