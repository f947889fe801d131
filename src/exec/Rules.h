// Where the passes follow other rules than those of LLVM 22's LangRef, since
// they are an older release's, or since a flag has told them to.

#ifndef IRWHY_EXEC_RULES_H
#define IRWHY_EXEC_RULES_H

#include "llvm/Config/llvm-config.h"

namespace irwhy::exec {

struct Rules {
  unsigned Release = LLVM_VERSION_MAJOR;
  /// As under -force-vector-width, each loop counts as having asked for that.
  bool VectorizesEveryLoop = false;

  /// A float that does not fit its integer, a lane index past the end, and a
  /// false `nnan` or `ninf` gave undef, and not poison.
  bool outOfRangeIsUndef() const { return Release < 7; }
  /// A branch on undef or poison went either way, and a select was poison if
  /// either of its values was. There was no `freeze` to do better with.
  bool predatesFreeze() const { return Release < 10; }
  /// A loop or a call with no effect could be deleted, though it never ends.
  bool assumesProgress() const { return Release < 12; }
  /// A broken `nonnull` or `align` was undefined behaviour, and not poison.
  bool brokenAttributeIsUndefined() const { return Release < 12; }
  /// llvm.ctlz and llvm.cttz of zero gave undef where they now give poison.
  bool countOfZeroIsUndef() const { return Release < 14; }
  /// A broken `!range`, `!nonnull` or `!align` was undefined behaviour.
  bool brokenMetadataIsUndefined() const { return Release < 16; }
  /// An `undef` lane in the mask of a shufflevector gave undef, and not poison.
  bool unsetShuffleLaneIsUndef() const { return Release < 17; }
  /// `inbounds` asked for a base in bounds even where every index was zero.
  bool zeroOffsetNeedsBounds() const { return Release < 17; }
  /// Arithmetic could give any NaN.
  bool hasNondetNaNs() const { return Release < 18; }
};

} // namespace irwhy::exec

#endif
