// The inputs that a search has derived from others, and has yet to run.
//
// Most come from aiming: a traced run shows the comparisons and branches that
// its draws decide, and for each outcome that nothing has reached, Steer.h
// guesses an input. Those for the code that the search explores go first.

#ifndef IRWHY_REFINE_SEARCH_AGENDA_H
#define IRWHY_REFINE_SEARCH_AGENDA_H

#include "refine/search/Search.h"
#include "refine/search/Steer.h"
#include <deque>

namespace irwhy::refine {

struct Candidate {
  Input Given;
  /// How many more times it is mended if it is dropped.
  unsigned Repairs = 0;
};

/// The same for two inputs that have the same draws.
Key fingerprint(const Input &Given);

class Agenda {
public:
  /// At most \p MaxSpare inputs wait that aim at code which is not explored.
  Agenda(const Coverage &Reached, FunctionFilter Explores, size_t MaxSpare,
         Random &Rng)
      : Reached(Reached), Explores(Explores), MaxSpare(MaxSpare), Rng(Rng) {}

  /// \p Run is the trace of \p Used, and the last thing that \p On ran.
  void aim(FunctionHarness &On, const ValueTrace &Run, const Input &Used);
  void putFirst(Candidate Next) { Urgent.push_front(std::move(Next)); }
  /// Now and then it gives nothing, so that other inputs have a turn.
  std::optional<Candidate> take();

  bool hasUrgent() const { return !Urgent.empty(); }
  bool empty() const { return Urgent.empty() && Spare.empty(); }

private:
  bool isDue(const Value *Goal);
  bool isDueBlock(const BasicBlock *Block);

  const Coverage &Reached;
  FunctionFilter Explores;
  size_t MaxSpare;
  Random &Rng;
  std::deque<Candidate> Urgent, Spare;
  /// How often each comparison or block has been aimed at.
  llvm::DenseMap<const Value *, unsigned> Aims;
  /// A comparison and the branch on it mostly ask for the same input.
  llvm::DenseSet<Key> Queued;
};

} // namespace irwhy::refine

#endif
