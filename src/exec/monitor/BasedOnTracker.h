// Which argument a pointer is based on.
//
// A pointer argument with terms is lent: its provenance gets the number of a
// loan, and so does everything computed from it or stored from it. Loans nest
// as calls do, so they form a stack. When one ends, its only copies are in the
// result and in memory, where each store of one was noted. They get the number
// of the loan before, or a revocation if the callee promised to keep none.
//
// A pointer that was made from an integer may be based on anything, and breaks
// no terms.
//
// A constant getelementptr with `inrange` also puts terms on the pointers that
// are based on it. Those never end, and have numbers of their own.

#ifndef IRWHY_EXEC_MONITOR_BASEDONTRACKER_H
#define IRWHY_EXEC_MONITOR_BASEDONTRACKER_H

#include "exec/Frame.h"
#include "exec/monitor/Contract.h"
#include "exec/monitor/Touch.h"
#include <deque>

namespace irwhy::exec {

class BasedOnTracker {
public:
  explicit BasedOnTracker(Machine &M) : M(M) {}

  void reset();
  /// The number of the newest loan.
  BaseId height() const { return Active.size(); }
  bool hasRoomFor(size_t Count) const { return height() + Count < UnknownBase; }

  void track(Scalar &Pointer, const Contract &Call,
             const Contract::Parameter &Attrs);
  /// Lets \p Pointer, and all that is based on it, reach only these offsets
  /// from where it points. That holds in later runs too, as constants are kept.
  void confine(Scalar &Pointer, const llvm::ConstantRange &Offsets);
  /// Ends the loans after \p Height. \p Result is the call's.
  void endTo(BaseId Height, Exit How, Lanes &Result);

  std::optional<Violation> admit(const Touch &Access);
  /// Must follow each write that may have stored a lent pointer.
  void noteCopies(Object &Within, uint64_t Offset, uint64_t Size,
                  const Value *By);

  /// Whether \p Pointer is based on a loan in (After, Last], if that is known.
  std::optional<bool> isBasedOn(Provenance Pointer, BaseId After,
                                BaseId Last) const;
  /// Notes that \p Target may have been accessed where no terms were checked.
  void loseTrackOf(const Object &Target);
  /// Whether an access of unknown origin touched memory that was on loan.
  bool lostTrack() const { return LostTrack || DroppedRange; }
  /// For a function that runs alone: the objects that it touched.
  ArrayRef<Provenance> lostObjects() const { return Lost; }

private:
  using CopyMap =
      llvm::SmallDenseMap<std::pair<Provenance, uint64_t>, const Value *, 4>;

  struct TrackedArgument {
    const Contract *Call;
    const Contract::Parameter *Attrs;
    /// The argument as it was passed.
    Provenance Original;
    uint64_t Address;
    /// The next older loan of the same object.
    BaseId Older;
    /// A write of unknown origin may have been its own.
    bool HasUnknownWrite = false;
    Footprint Own = {}, Foreign = {};
    /// Where copies were stored: an object's entry and an offset, and by what.
    CopyMap Copies = CopyMap();
  };

  struct Revocation {
    const Contract *Call;
    unsigned Parameter;
    bool MayRead;
    const Value *CapturedBy;

    bool operator==(const Revocation &) const = default;
  };

  TrackedArgument &operator[](BaseId Id) { return Active[Id - 1]; }
  BaseId parentOf(BaseId Id) const { return baseOf(Active[Id - 1].Original); }
  std::optional<Violation> admitUntraced(const Touch &Access);
  std::optional<Violation> check(const TrackedArgument &Arg,
                                 const Touch &Access, bool IsOwn) const;
  static llvm::Attribute::AttrKind forbidding(const TrackedArgument &Arg,
                                              const Touch &Access);
  BaseId successor(const TrackedArgument &Arg, llvm::CaptureComponents Captured,
                   const Value *CapturedBy);
  void invalidateBytes(const TrackedArgument &Arg, Object &Target, Exit How);
  void endNewest(Exit How, Lanes &Result);

  Machine &M;
  std::deque<TrackedArgument> Active;
  std::vector<Revocation> Revoked;
  /// Half-open, and counted from the start of the object.
  std::vector<std::pair<int64_t, int64_t>> Ranges;
  bool DroppedRange = false;
  /// Of all footprints. Past the memory limit, accesses count as untraced.
  uint64_t Weight = 0;
  bool LostTrack = false;
  SmallVector<Provenance, 0> Lost;
};

} // namespace irwhy::exec

#endif
