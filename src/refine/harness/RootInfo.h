// What a scan of a root function, and of all that it may call, says about which
// environments are worth trying.

#ifndef IRWHY_REFINE_HARNESS_ROOTINFO_H
#define IRWHY_REFINE_HARNESS_ROOTINFO_H

#include "refine/Pairing.h"

namespace irwhy::refine {

struct RootInfo {
  const Function *Root = nullptr;
  /// Some functions that other code can call, and that write an internal
  /// global which the root reads, or the reverse. The root may be one.
  SmallVector<const Function *> SharingState = {};
  bool UsesWeakSymbols = false;
  bool HasDynamicDenormals = false;
  /// A function with a body has a `noalias` result, or a store has `!captures`.
  /// No run checks those in the source, so the target may have just believed
  /// them.
  bool HasNoAliasResult = false, HasCapturesMetadata = false;
};

class RootScanner {
public:
  explicit RootScanner(const Pairing &Pair);

  RootInfo scan(const Function &Root) const;

private:
  const Pairing &Pair;
  /// The functions for which each of those fields is true.
  UseGraph::GlobalSet WithWeakSymbols, WithNoAliasResult, WithCapturesMetadata;
};

} // namespace irwhy::refine

#endif
