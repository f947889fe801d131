// Tracks which argument a pointer is based on, to check parameter attributes.
//
// By the LangRef ("Pointer Aliasing Rules", "Parameter Attributes"), a pointer
// is based on those that it was computed from. `readonly` forbids a write
// through a pointer based on the argument. `noalias` forbids that memory which
// is modified during the call is accessed both through such a pointer and
// through another. `captures(none)` forbids that a copy is used after the call.
// So the address alone cannot decide:
//
//   define void @f(ptr noalias %p, ptr %q) {   ; called as @f(@g, @g)
//     %r = getelementptr i8, ptr %p, i64 0     ; %p and %r have id 1, %q has 0
//     store i8 1, ptr %r                       ; in the Own footprint of id 1
//     %v = load i8, ptr %q                     ; Foreign, overlaps: reported
//
// On entry, an argument with such attributes gets a new BaseId in its
// provenance, which travels with every pointer that is computed or copied from
// it. Ids nest as calls do, so they form a stack, and each remembers the id
// that the pointer had before.
//
// When the call ends, the only copies left are in the result and in memory,
// where each store of one was noted. They get the previous id back or, if
// `captures` did not let the callee keep them, the id of a Revocation, so that
// a later access through one is reported.
//
// A pointer that was made from an integer may be based on anything, so it never
// counts as a violation.
//
// A constant getelementptr with `inrange` also restricts the pointers that are
// based on it. That never ends, and has ids of its own.

#ifndef IRWHY_EXEC_MONITOR_BASEDONTRACKER_H
#define IRWHY_EXEC_MONITOR_BASEDONTRACKER_H

#include "exec/Frame.h"
#include "exec/monitor/Contract.h"
#include "exec/monitor/MonitoredAccess.h"
#include <deque>

namespace irwhy::exec {

class BasedOnTracker {
public:
  explicit BasedOnTracker(Machine &M) : M(M) {}

  void reset();
  /// The id of the newest tracked argument.
  BaseId height() const { return Active.size(); }
  bool hasRoomFor(size_t Count) const { return height() + Count < UnknownBase; }

  /// Gives \p Pointer, an argument of \p Call, a new id.
  void track(Scalar &Pointer, const Contract &Call,
             const Contract::Parameter &Attrs);
  /// Lets \p Pointer, and all that is based on it, reach only these offsets
  /// from where it points. That holds in later runs too, as constants are kept.
  void confine(Scalar &Pointer, const llvm::ConstantRange &Offsets);
  /// Stops tracking the arguments with ids above \p Height. \p Result is the
  /// call's.
  void endTo(BaseId Height, Exit How, Lanes &Result);
  /// Stops tracking every argument, though their calls go on. Each copy in
  /// memory or in a register gets back the id that it had before.
  void dropAll();
  /// A model of libc that blocks may hold a copy too, which dropAll() cannot
  /// reach. Such a pointer must come through here before the program has it.
  void refresh(Scalar &Pointer) const {
    if (isDropped(basisOf(Pointer.Object)))
      Pointer = withUnknownBase(Pointer);
  }

  std::optional<Violation> admit(const MonitoredAccess &Access);
  /// For a write to \p Target that is in no footprint.
  void noteUnknownWrite(const Object &Target);
  /// Must follow each write that may have stored a tracked pointer.
  void noteCopies(Object &Within, uint64_t Offset, uint64_t Size,
                  const Value *By);

  /// Whether \p Pointer is based on an argument with an id in (After, Last], if
  /// that is known.
  std::optional<bool> isBasedOn(Provenance Pointer, BaseId After,
                                BaseId Last) const;
  /// The id that \p Pointer had before any call in progress tracked it.
  BaseId rootOf(Provenance Pointer) const;
  /// Notes that \p Target may have been accessed where no attributes were
  /// checked.
  void loseTrackOf(const Object &Target);
  /// Whether an access of unknown origin touched memory that a tracked argument
  /// points to.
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
    /// The next older tracked argument that points into the same object.
    BaseId Older;
    /// A write of unknown origin may have gone through it, so Own may be
    /// incomplete.
    bool HasUnknownWrite = false;
    /// The accesses through pointers that are based on it, and through others.
    Footprint Own = {}, Foreign = {};
    /// Where copies were stored: an object's entry and an offset, and by what.
    CopyMap Copies = CopyMap();
  };

  /// Why a pointer may no longer be used, or only to read.
  struct Revocation {
    const Contract *Call;
    unsigned Parameter;
    bool MayRead;
    const Value *CapturedBy;

    bool operator==(const Revocation &) const = default;
  };

  TrackedArgument &operator[](BaseId Id) { return Active[Id - 1]; }
  /// The id of \p Pointer, or zero for one that is not this class's.
  static BaseId basisOf(Provenance Pointer) {
    return baseOf(Pointer) < FirstBlockBase ? baseOf(Pointer) : 0;
  }
  bool isDropped(BaseId Id) const { return Id > height() && Id < UnknownBase; }
  BaseId parentOf(BaseId Id) const { return basisOf(Active[Id - 1].Original); }
  std::optional<Violation> admitUntraced(const MonitoredAccess &Access);
  std::optional<Violation> check(const TrackedArgument &Arg,
                                 const MonitoredAccess &Access,
                                 bool IsOwn) const;
  static llvm::Attribute::AttrKind forbidding(const TrackedArgument &Arg,
                                              const MonitoredAccess &Access);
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
  /// The size of all footprints. Past the memory limit, accesses are no longer
  /// tracked.
  uint64_t Weight = 0;
  bool LostTrack = false;
  SmallVector<Provenance, 0> Lost;
};

} // namespace irwhy::exec

#endif
