// Everything that a module tells the optimizer and could as well leave unsaid.
// Taking a claim back never gives a correct program another meaning.

#ifndef IRWHY_EXPLAIN_CLAIMS_H
#define IRWHY_EXPLAIN_CLAIMS_H

#include "finding/Finding.h"
#include <functional>

namespace irwhy {

/// How far a run that found nothing bears a claim out.
enum class Scrutiny : uint8_t {
  Full,
  /// As Full, unless the run had blind spots.
  OfPointers,
  /// As Full, if the run came to its end.
  OfProgress,
  /// It holds where it is made, but LLVM takes it to last.
  AtOnePoint,
  /// It is not checked, or not in every way that the optimizer relies on.
  Partial,
  /// It is a fork's, and may mean anything.
  Unknown,
};

struct Claim {
  /// The instruction, argument or global that has it.
  const Value *Holder;
  /// How the IR starts to spell it.
  std::string Word;
  Scrutiny Checked;
  std::function<void()> Withdraw;
};

/// Two copies of a module give their claims in the same order. Any of them may
/// be withdrawn, each at most once.
std::vector<Claim> listClaims(Module &M);

/// Whether a run that found nothing may have broken such a claim, so that the
/// optimized program now has \p Problem, or differs with none.
bool mayHaveCaused(Scrutiny Checked, const std::optional<Finding> &Problem,
                   bool HadBlindSpots);

/// \p Text, which is some release's, without any claim that is spelt like
/// these.
std::string withdrawInText(StringRef Text, ArrayRef<Claim> Claims);

} // namespace irwhy

#endif
