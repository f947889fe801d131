#include "verdict/Bisection.h"
#include "support/Invariant.h"
#include "support/Log.h"
#include "support/Progress.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace irwhy {

unsigned bisect(unsigned Good, unsigned Bad, function_ref<bool(unsigned)> IsBad,
                function_ref<void(unsigned)> Expect) {
  while (Bad - Good > 1) {
    progress::show(formatv("bisecting: {0:N} left", Bad - Good));
    unsigned Middle = Good + ((Bad - Good) / 2);
    if (Expect && Bad - Middle > 1)
      Expect(Middle + ((Bad - Middle) / 2));
    (IsBad(Middle) ? Bad : Good) = Middle;
  }
  return Bad;
}

// This assumes that taking more never hurts. The shortest prefix that suffices
// ends in one that is needed, and the search goes on with those before it. So
// each costs a logarithmic number of tests.
std::vector<size_t> findNeeded(ArrayRef<size_t> Candidates, size_t Max,
                               function_ref<bool(ArrayRef<size_t>)> Suffice,
                               function_ref<void(ArrayRef<size_t>)> Expect) {
  std::vector<size_t> Needed;
  auto WithPrefix = [&](unsigned Length) {
    return to_vector(
        concat<const size_t>(Candidates.take_front(Length), Needed));
  };
  auto ExpectPrefix = [&](unsigned Length) {
    if (Expect && Length != 0)
      Expect(WithPrefix(Length));
  };
  ExpectPrefix(Candidates.size() / 2);
  if (Candidates.empty() || !Suffice(Candidates))
    return {};
  while (Needed.size() != Max) {
    unsigned Length = bisect(
        0, Candidates.size(),
        [&](unsigned Each) { return Suffice(WithPrefix(Each)); }, ExpectPrefix);
    Needed.insert(Needed.begin(), Candidates[Length - 1]);
    Candidates = Candidates.take_front(Length - 1);
    if (Candidates.empty() || Suffice(Needed))
      return Needed;
  }
  return {};
}

Boundary findFirstRejected(SearchSpace &Space, RefinementOracle &Oracle,
                           const OracleResult &AtEnd) {
  assertInvariant(!AtEnd.holds() && Space.size() != 0,
                  "a search has a step to find");
  std::map<unsigned, OracleResult> Results = {{Space.size(), AtEnd}};
  auto ResultAt = [&](unsigned Steps) -> const OracleResult & {
    auto [Known, IsNew] = Results.try_emplace(Steps);
    if (IsNew) {
      verbose::Question Logged(
          formatv("is it correct after pass execution {0} of {1}?", Steps,
                  Space.size()));
      const OracleResult &Result = Known->second =
          Oracle.check(Space.at(Steps));
      Logged.answer(Result.holds()   ? "yes"
                    : Result.fails() ? "no, it " + Result.Change
                                     : "unknown");
    }
    return Known->second;
  };
  auto IsNotRight = [&](unsigned At) { return !ResultAt(At).holds(); };
  auto IsWrong = [&](unsigned At) { return ResultAt(At).fails(); };

  unsigned Steps = bisect(0, Space.size(), IsNotRight);
  // A version that cannot be checked may be followed by some that can.
  if (AtEnd.fails() && !IsWrong(Steps))
    if (unsigned Later = bisect(Steps, Space.size(), IsWrong);
        !IsNotRight(Later - 1))
      Steps = Later;

  // The version before may be wrong already, and have passed only because its
  // nondeterministic choices happened to go well.
  while (Steps > 1 && IsWrong(Steps) &&
         Oracle.failsWithOtherChoices(Space.at(Steps - 1))) {
    Results.clear();
    Steps = bisect(0, Steps - 1, IsNotRight);
  }
  // The search takes its starting point on trust, so this may not hold.
  return {Steps, ResultAt(Steps - 1), ResultAt(Steps)};
}

} // namespace irwhy
