// The answer of `irwhy fields`.

#ifndef IRWHY_FIELDS_USAGE_H
#define IRWHY_FIELDS_USAGE_H

#include "fields/Reorder.h"
#include "fields/Unit.h"
#include "finding/Finding.h"
#include "llvm/Support/MathExtras.h"
#include <array>

namespace irwhy::fields {

struct Counts {
  uint64_t Loads = 0, Stores = 0;
  /// Those that may be to another member instead.
  uint64_t AmbiguousLoads = 0, AmbiguousStores = 0;
  /// Places where its address is handed on, whether or not they ran.
  uint64_t Addresses = 0;

  uint64_t certain() const { return llvm::SaturatingAdd(Loads, Stores); }
  uint64_t possible() const {
    return llvm::SaturatingAdd(certain(), AmbiguousLoads, AmbiguousStores);
  }
  Counts &operator+=(const Counts &Other);
  /// Makes them all ambiguous.
  void makeAmbiguous();
};

struct LineUsage : Counts {
  std::string File, Function;
  /// Or 0.
  unsigned Line = 0;
};

struct MemberUsage : Counts {
  /// Whether any code accesses it or takes its address, though none may have
  /// run.
  bool IsInCode = false;
  /// Whether code that was not counted may read or write it.
  bool Escapes = false;
  bool IsInitialized = false;
  bool IsNeverRead = false, IsNeverWritten = false;
  /// Only with SummaryOptions::ListsLines. The busiest first.
  std::vector<LineUsage> Lines;
};

struct StructUsage {
  Layout Shape;
  std::vector<MemberUsage> Members;
  std::optional<Proposal> Better = {};
  /// Whether a struct of the same name without debug info could not be merged
  /// with this one, and so may hold some of its accesses.
  bool HasUnmergedDuplicate = false;

  uint64_t total() const;
};

struct Usage {
  Basis Counted = Basis::Code;
  size_t Files = 0;
  uint64_t CacheLine = 64;
  /// The busiest first.
  std::vector<StructUsage> Structs;
  /// By outcome, for all structs.
  std::array<MemberUsage, std::size(OutcomeNames)> Accesses;
  /// One for each file that is left out.
  std::vector<Finding> Errors;
  /// Set if irwhy was stopped before it had counted every file.
  std::optional<Finding> Stopped;

  uint64_t count(Outcome Is) const {
    return Accesses[llvm::to_underlying(Is)].certain();
  }
  /// Those for which some accesses are unattributed.
  SmallVector<Outcome> reasons() const;
  uint64_t unattributed() const;
  /// Of the accesses that are, or may be, to a struct.
  double attributedShare() const;
};

} // namespace irwhy::fields

#endif
