// What other modules see of this one beside the behaviour of its functions:
// symbols, initializers, constructors, and how values are passed.
//
// No run of one function shows a change to these, since irwhy calls it as it is
// declared. Such a change is inconclusive and no miscompile: a pass such as
// `internalize` is asked to make it.

#ifndef IRWHY_REFINE_INTERFACE_H
#define IRWHY_REFINE_INTERFACE_H

#include "finding/Diagnosis.h"
#include "refine/harness/FunctionHarness.h"
#include "llvm/ADT/StringMap.h"
#include <set>

namespace irwhy::refine {

class Interfaces {
public:
  explicit Interfaces(const Pairing &Pair);

  /// Of variables, aliases and constructors. Nothing links with a whole
  /// program, so there a symbol may become internal, or go.
  std::vector<Diagnosis> findChangedGlobals(const HarnessOptions &Options,
                                            bool IsWholeProgram) const;
  /// Of how \p Src is called, or of how it calls other modules.
  std::optional<Diagnosis> findChangedSignature(const Function &Src) const;

private:
  const Pairing &Pair;
  /// Each way in which the source calls each function that it only declares.
  llvm::StringMap<std::set<std::string>> CallsOut;
  /// What, in the target, may come to call one in another way.
  UseGraph::GlobalSet Suspects;
};

} // namespace irwhy::refine

#endif
