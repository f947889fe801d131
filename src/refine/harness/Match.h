// Checks that what the target makes visible refines a Snapshot of the source.

#ifndef IRWHY_REFINE_HARNESS_MATCH_H
#define IRWHY_REFINE_HARNESS_MATCH_H

#include "refine/Behaviour.h"
#include "refine/harness/Snapshot.h"

namespace irwhy::refine {

/// Where the two versions were seen to differ.
struct Difference {
  /// In the order in which they are checked.
  enum class Kind : uint8_t { Undefined, Poison, Result, Memory, Call };

  /// A scalar that a test could print.
  struct Probe {
    /// How many calls with effects come first. Nothing for the function's end.
    std::optional<unsigned> Call;
    /// A lane of the arguments or the result, or else a place in a region.
    std::optional<unsigned> Lane;
    Key Region = 0;
    int64_t Offset = 0;
    unsigned Size = 0;
  };

  Refinement Is = Refinement::Holds;
  Kind What = Kind::Call;
  /// What the target does, to follow its name: "returns 1 in place of 2".
  std::string Change = {};
  /// The instructions that hand the two values out, where they are known.
  const Instruction *Src = nullptr, *Tgt = nullptr;
  /// The operand of those that differs, where that is known.
  std::optional<unsigned> Operand = {};
  std::optional<Probe> Shown = {};
  /// The target's value. Origin is where the source's value became undef or
  /// nondeterministic, if it did.
  int64_t TgtBits = 0;
  bool IsPoison = false;
  exec::OriginId Origin = 0;
  /// It is in memory that only the module can read.
  bool IsPrivate = false;
};

/// Whether \p Tgt refines \p Src, comparing their bits only.
Refinement matchBits(const exec::Scalar &Src, const exec::Scalar &Tgt,
                     Type *Ty);

/// The same, for a NaN that fabs or copysign may have given a sign.
Refinement matchSigned(const exec::Scalar &Src, const exec::Scalar &Tgt,
                       Type *Ty, bool HasFixedSign);

/// The state of the target at the point where it is compared.
struct TargetState {
  exec::Machine &M;
  Regions &Memory;
  const Environment &In;
  const Function &Root;
  /// Its lanes for Snapshot::Values.
  ArrayRef<exec::Scalar> Values;
  /// Those of each event so far.
  ArrayRef<exec::Lanes> Passed;
  /// Null at the function's end.
  const Instruction *Event;
  /// Unset if the source has `!captures` metadata, which no run checks and from
  /// which passes infer the attribute.
  bool ChecksCaptures = true;
};

/// The most serious difference. The caller fills in Difference::Probe::Call.
Difference match(const Snapshot &Expected, const TargetState &Now);

} // namespace irwhy::refine

#endif
