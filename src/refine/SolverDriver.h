// Brings the solver in where the search for one function has found nothing.

#ifndef IRWHY_REFINE_SOLVERDRIVER_H
#define IRWHY_REFINE_SOLVERDRIVER_H

#include "refine/search/Search.h"

namespace irwhy::refine {

class SolverDriver {
public:
  /// A proof assumes that the source's annotations hold, so it counts only if
  /// \p ChecksAll. One of a source that is never well defined counts only if
  /// \p AcceptsAlwaysUndefined.
  SolverDriver(RefinementChecker &Checker, SolverBudget Allowed,
               const Coverage &Known, bool ChecksAll,
               bool AcceptsAlwaysUndefined)
      : Checker(Checker), Allowed(Allowed), Known(Known), ChecksAll(ChecksAll),
        AcceptsAlwaysUndefined(AcceptsAlwaysUndefined) {}

  /// The InputProposer for search(). It also records in \p SoFar what the
  /// solver has proved or refuted.
  std::vector<Input> proposeInputs(SearchResult &SoFar);

private:
  bool isSometimesDefined(const SearchResult &SoFar);
  void prove(SearchResult &SoFar);
  void replay(const Input &Proposed, bool IsSure, SearchResult &SoFar);
  void decideNondeterminism(SearchResult &SoFar);
  std::vector<Input> explore(const SearchResult &SoFar);

  RefinementChecker &Checker;
  SolverBudget Allowed;
  const Coverage &Known;
  bool ChecksAll, AcceptsAlwaysUndefined;
  bool HasSoughtStart = false, HasFoundStart = false, HasTriedProof = false;
  llvm::DenseSet<size_t> Explored;
  /// How often the solver has been asked for a way to each block.
  llvm::DenseMap<uintptr_t, unsigned> Aims;
};

} // namespace irwhy::refine

#endif
