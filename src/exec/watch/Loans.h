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

#ifndef IRWHY_EXEC_WATCH_LOANS_H
#define IRWHY_EXEC_WATCH_LOANS_H

#include "exec/watch/Contract.h"
#include "exec/watch/Touch.h"
#include <deque>

namespace irwhy::exec {

enum class Exit : uint8_t { Return, Unwind, LongJump };

class Loans {
public:
  explicit Loans(Machine &M) : M(M) {}

  void reset();
  /// The number of the newest loan.
  LoanId height() const { return Active.size(); }
  bool hasRoomFor(size_t Count) const { return height() + Count < Untraced; }

  void lend(Scalar &Pointer, const Contract &Call,
            const Contract::Parameter &Terms);
  /// Lets \p Pointer, and all that is based on it, reach only these offsets
  /// from where it points. That holds in later runs too, as constants are kept.
  void confine(Scalar &Pointer, const llvm::ConstantRange &Offsets);
  /// Ends the loans after \p Height. \p Result is the call's.
  void endTo(LoanId Height, Exit How, Lanes &Result);

  std::optional<Breach> admit(const Touch &Access);
  /// Must follow each write that may have stored a lent pointer.
  void noteCopies(Object &Within, uint64_t Offset, uint64_t Size,
                  const Value *By);

  /// Whether \p Pointer is based on a loan in (After, Last], if that is known.
  std::optional<bool> isBasedOn(Provenance Pointer, LoanId After,
                                LoanId Last) const;
  /// For a pointer that libc keeps, where the end of a loan cannot reach it.
  static Scalar untraced(Scalar Pointer);
  /// Notes that \p Target may have been accessed where no terms were checked.
  void loseTrackOf(const Object &Target);
  /// Whether an access of unknown origin touched memory that was on loan.
  bool lostTrack() const { return LostTrack || DroppedRange; }
  /// For a function that runs alone: the objects that it touched.
  ArrayRef<Provenance> lostObjects() const { return Lost; }

private:
  /// Numbers from here on are for pointers whose loans are not known.
  static constexpr LoanId Untraced = 3072;
  /// Those in between are for revocations, and those from here on for Ranges.
  static constexpr LoanId FirstRange = 3584;

  using CopyMap =
      llvm::SmallDenseMap<std::pair<Provenance, uint64_t>, const Value *, 4>;

  struct Loan {
    const Contract *Call;
    const Contract::Parameter *Terms;
    /// The argument as it was passed.
    Provenance Original;
    uint64_t Address;
    /// The next older loan of the same object.
    LoanId Older;
    /// A write of unknown origin may have been its own.
    bool IsBlurred = false;
    Footprint Own = {}, Foreign = {};
    /// Where copies were stored: an object's entry and an offset, and by what.
    CopyMap Copies = CopyMap();
  };

  struct Revocation {
    const Contract *Call;
    unsigned Parameter;
    bool MayRead;
    const Value *KeptBy;

    bool operator==(const Revocation &) const = default;
  };

  Loan &operator[](LoanId Id) { return Active[Id - 1]; }
  LoanId parentOf(LoanId Id) const { return loanOf(Active[Id - 1].Original); }
  std::optional<Breach> admitUntraced(const Touch &Access);
  std::optional<Breach> check(const Loan &Lent, const Touch &Access,
                              bool IsOwn) const;
  static llvm::Attribute::AttrKind forbidding(const Loan &Lent,
                                              const Touch &Access);
  LoanId successor(const Loan &Lent, llvm::CaptureComponents Kept,
                   const Value *KeptBy);
  void spoil(const Loan &Lent, Object &Target, Exit How);
  void endNewest(Exit How, Lanes &Result);

  Machine &M;
  std::deque<Loan> Active;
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
