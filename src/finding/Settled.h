// What a command has settled so far, which is all that a stop can report.
//
// An engine notes each result here once it is sure of it. Nothing can be noted
// once a stop is due, since support/Stop.h then ends the process. So whatever
// is here was found by work that ran to its end.

#ifndef IRWHY_FINDING_SETTLED_H
#define IRWHY_FINDING_SETTLED_H

#include "finding/Diagnosis.h"
#include "llvm/ADT/StringMap.h"
#include <functional>

namespace irwhy {

class Settled {
public:
  /// The verdict so far. An accusation is not replaced by a mistake of the
  /// input, nor is either by a verdict that finds no fault.
  void noteVerdict(const Diagnosis &Found);
  /// The whole of it, where only a page is left to make.
  void noteAnswer(const Diagnosis &Final);
  /// The optimized program did the same as the input.
  void noteSameRun(unsigned PassExecutions);
  /// \p Subject, such as "program" or "@f", differs once it is optimized. That
  /// is no verdict, since the input may be at fault or may allow both.
  void noteDifference(const Twine &Subject, const Twine &Change);
  /// A changed function that is yet to be compared.
  void expectFunction(StringRef Name);
  /// It is dropped unless that function is expected.
  void noteFunction(const CheckedFunction &Checked);
  void noteReduction(const Reduction &Smallest);

  /// The answer after a stop, which \p Why describes. It is never Ok.
  Diagnosis stoppedBy(Finding Why) const;

  /// Is called with each fault that becomes the verdict.
  std::function<void(const Diagnosis &)> OnFault;
  /// Is called with each difference, in words.
  std::function<void(StringRef)> OnDifference;

private:
  Diagnosis Best = Diagnosis::inconclusive(Reason::StoppedEarly, {});
  std::string Difference;
  std::vector<CheckedFunction> Functions;
  llvm::StringMap<size_t> FunctionsByName;
};

} // namespace irwhy

#endif
