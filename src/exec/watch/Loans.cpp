#include "exec/watch/Loans.h"
#include "exec/Machine.h"
#include "exec/watch/Breach.h"

using namespace llvm;

namespace irwhy::exec {

void Loans::reset() {
  Active.clear();
  Revoked.clear();
  Weight = 0;
  LostTrack = false;
  Lost.clear();
}

void Loans::loseTrackOf(const Object &Target) {
  LostTrack = true;
  if (M.World && !is_contained(Lost, Target.Id))
    Lost.push_back(Target.Id);
}

Scalar Loans::untraced(Scalar Pointer) {
  if (loanOf(Pointer.Object) && loanOf(Pointer.Object) < FirstRange)
    Pointer.Object = withLoan(Pointer.Object, Untraced);
  return Pointer;
}

void Loans::confine(Scalar &Pointer, const ConstantRange &Offsets) {
  const Object &Target = M.Objects.entry(Pointer.Object);
  if (!Pointer.Object || !Target.holdsData() || Target.IsGiven)
    return;
  auto Start = int64_t(Pointer.low() - Target.Base);
  std::pair Range(Start + Offsets.getLower().getSExtValue(),
                  Start + Offsets.getUpper().getSExtValue());
  // The vtable of a class with one base is all in range, and stays as fast.
  if (Range.first <= 0 && Range.second >= int64_t(Target.size()))
    return;
  size_t Index = find(Ranges, Range) - Ranges.begin();
  if (FirstRange + Index > MaxLoanId) {
    DroppedRange = true;
    return;
  }
  if (Index == Ranges.size())
    Ranges.push_back(Range);
  Pointer.Object = withLoan(Pointer.Object, FirstRange + Index);
}

void Loans::lend(Scalar &Pointer, const Contract &Call,
                 const Contract::Parameter &Terms) {
  // Null has no provenance to carry a loan, and yet may be accessed.
  if (M.World && !Pointer.Object && Pointer.low() < NullPageSize)
    loseTrackOf(M.Objects.window(Windows::Absolute));
  Object &Target = M.Objects.entry(Pointer.Object);
  if (!Pointer.Object || Pointer.has(mark::IllDefined) ||
      !Target.isNamedBy(Pointer.Object) || !Target.holdsData())
    return;
  if (loanOf(Pointer.Object) >= Untraced)
    return loseTrackOf(Target);
  Active.push_back(
      {&Call, &Terms, Pointer.Object, Pointer.low(), Target.NewestLoan});
  Target.NewestLoan = height();
  Target.updateKeys();
  Pointer.Object = withLoan(Pointer.Object, height());
}

std::optional<bool> Loans::isBasedOn(Provenance Pointer, LoanId After,
                                     LoanId Last) const {
  LoanId Id = loanOf(Pointer);
  if (!Pointer || Id >= Untraced)
    return std::nullopt;
  while (Id > Last)
    Id = parentOf(Id);
  return Id > After;
}

/// The part of \p Bytes that is at these offsets from \p Start.
static ByteRange clip(ByteRange Bytes, uint64_t Start,
                      const ConstantRange &Offsets) {
  auto First = int64_t(Bytes.Address - Start);
  int64_t Begin = std::max(First, Offsets.getLower().getSExtValue());
  int64_t End =
      std::min(First + int64_t(Bytes.Size), Offsets.getUpper().getSExtValue());
  return {Start + Begin, Begin < End ? uint64_t(End - Begin) : 0};
}

/// The attribute that does not allow \p Access through the argument, if any.
Attribute::AttrKind Loans::forbidding(const Loan &Lent, const Touch &Access) {
  const Contract::Parameter &Terms = *Lent.Terms;
  if (Terms.IsReadNone)
    return Attribute::ReadNone;
  if (Access.Writes)
    return Terms.IsReadOnly ? Attribute::ReadOnly : Attribute::None;
  if (Lent.IsBlurred)
    return Attribute::None;
  if (Terms.IsWriteOnly && !Lent.Own.written().containsAll(Access.Bytes) &&
      !Lent.Foreign.written().firstPresent(Access.Bytes))
    return Attribute::WriteOnly;
  for (const ConstantRange &Offsets : Terms.Initializes)
    if (!Lent.Own.written().containsAll(
            clip(Access.Bytes, Lent.Address, Offsets)))
      return Attribute::Initializes;
  return Attribute::None;
}

std::optional<Breach> Loans::check(const Loan &Lent, const Touch &Access,
                                   bool IsOwn) const {
  Attribute::AttrKind Broken =
      IsOwn ? forbidding(Lent, Access) : Attribute::None;
  if (Broken != Attribute::None)
    return Breach{
        .Kind = Broken == Attribute::Initializes ? Code::BrokenAttribute
                                                 : Code::BrokenEffects,
        .Terms = Lent.Call,
        .Attribute = Broken,
        .Parameter = Lent.Terms->Index,
        .GivesPoison = !Access.Writes && Broken != Attribute::ReadNone};
  if (!Lent.Terms->IsNoAlias)
    return std::nullopt;

  bool ReadsAreMeant = !M.Built.IsOptimized;
  std::optional<Breach> Clash =
      (IsOwn ? Lent.Foreign : Lent.Own)
          .findClash(Access, Code::BrokenNoAlias, ReadsAreMeant);
  // `writable` stands for a store on entry.
  if (!Clash && !IsOwn &&
      Access.Bytes.overlaps({Lent.Address, Lent.Terms->Writable}))
    Clash = {.Kind = Code::BrokenNoAlias,
             .Earlier = Lent.Call->Site,
             .EarlierWrote = true};
  if (Clash) {
    Clash->Terms = Lent.Call;
    Clash->Attribute = Attribute::NoAlias;
    Clash->Parameter = Lent.Terms->Index;
    Clash->GivesPoison = !Access.Writes && !ReadsAreMeant;
    Clash->IsOwn = IsOwn;
  }
  return Clash;
}

std::optional<Breach> Loans::admitUntraced(const Touch &Access) {
  if (LoanId Id = loanOf(Access.Through); Id >= FirstRange) {
    auto [Begin, End] = Ranges[Id - FirstRange];
    auto Offset = int64_t(Access.Bytes.Address - Access.Target.Base);
    if (Offset < Begin || Offset + int64_t(Access.Bytes.Size) > End)
      return Breach{Code::OutOfBounds};
  } else if (Id > Untraced) {
    const Revocation &Why = Revoked[Id - Untraced - 1];
    if (Access.Writes || !Why.MayRead)
      return Breach{.Kind = Code::BrokenCaptures,
                    .Terms = Why.Call,
                    .Attribute = Attribute::Captures,
                    .Parameter = Why.Parameter,
                    .Earlier = Why.KeptBy};
  }
  if (Access.Target.NewestLoan)
    loseTrackOf(Access.Target);
  if (Access.Writes)
    for (LoanId Id = Access.Target.NewestLoan; Id; Id = (*this)[Id].Older)
      (*this)[Id].IsBlurred = true;
  return std::nullopt;
}

std::optional<Breach> Loans::admit(const Touch &Access) {
  LoanId Basis = loanOf(Access.Through);
  if (!Access.Through || Basis >= Untraced ||
      Weight > M.options().Limit.MemoryBytes)
    return admitUntraced(Access);

  // Nothing is recorded until all is checked, so that asking again after a
  // breach gives the same answer.
  SmallVector<Footprint *, 8> Growing;
  for (LoanId Id = Access.Target.NewestLoan; Id; Id = (*this)[Id].Older) {
    Loan &Lent = (*this)[Id];
    bool IsOwn = Basis == Id;
    if (std::optional<Breach> Found = check(Lent, Access, IsOwn))
      return Found;
    if (IsOwn) {
      // Then every older loan has seen such an access too.
      if (!Access.Frees && Lent.Own.includes(Access))
        break;
      Basis = parentOf(Id);
    }
    if (IsOwn || Lent.Terms->IsNoAlias || Lent.Terms->IsWriteOnly)
      Growing.push_back(IsOwn ? &Lent.Own : &Lent.Foreign);
  }
  for (Footprint *Each : Growing) {
    Weight -= Each->weight();
    Each->add(Access, M.options().WatchedAddress);
    Weight += Each->weight();
    if (Weight > M.options().Limit.MemoryBytes)
      return admitUntraced(Access);
  }
  return std::nullopt;
}

void Loans::noteCopies(Object &Within, uint64_t Offset, uint64_t Size,
                       const Value *By) {
  if (Active.empty())
    return;
  uint64_t Step = M.Layout.getPointerSize();
  for (uint64_t At = alignTo(Offset, Step); At + Step <= Offset + Size;
       At += Step)
    if (LoanId Id = loanOf(Within.Bytes.pointerAt(At)); Id && Id <= height())
      (*this)[Id].Copies[{entryOf(Within.Id), At}] = By;
}

/// What a copy of the argument is after the call, if \p Kept may be kept of it.
LoanId Loans::successor(const Loan &Lent, CaptureComponents Kept,
                        const Value *KeptBy) {
  if (capturesFullProvenance(Kept))
    return loanOf(Lent.Original);
  Revocation Why{Lent.Call, Lent.Terms->Index, capturesAnyProvenance(Kept),
                 KeptBy};
  size_t Index = find(Revoked, Why) - Revoked.begin();
  if (Untraced + 1 + Index == FirstRange)
    return Untraced;
  if (Index == Revoked.size())
    Revoked.push_back(Why);
  return Untraced + 1 + Index;
}

/// Makes ill-defined the bytes that the caller was told not to rely on.
void Loans::spoil(const Loan &Lent, Object &Target, Exit How) {
  const Contract::Parameter &Terms = *Lent.Terms;
  auto Spoil = [&](uint64_t Address, MarkSet Marks, Attribute::AttrKind Why) {
    if (Target.IsGiven)
      M.World->touch(Target, {Access::Kind::Write,
                              Scalar::integer(M.pointerWidth(), Address), 1});
    M.Symbols.noteWrite(Target);
    Cell Byte = Target.Bytes.get(Address - Target.Base);
    OriginId Id = 0;
    if (M.Recording) {
      Origin Birth =
          originOf(*Lent.Call, Why, Terms.Index, Code::BrokenAttribute);
      Birth.IsOfMemory = true;
      Id = M.record(Birth);
    }
    Target.Bytes.set(Address - Target.Base, {Byte.Bits, Marks, 0xFF, Id});
  };

  if (How == Exit::Return && !Lent.IsBlurred) {
    for (const ConstantRange &Offsets : Terms.Initializes) {
      ByteRange Due = clip({Target.Base, Target.size()}, Lent.Address, Offsets);
      if (Due.Size > M.options().Limit.MemoryBytes ||
          Lent.Own.written().containsAll(Due))
        continue;
      M.spend(Due.Size);
      for (uint64_t Address : seq(Due.Address, Due.Address + Due.Size))
        if (!Lent.Own.written().containsAll({Address, 1}))
          Spoil(Address, mark::Undef, Attribute::Initializes);
    }
  }
  bool OnUnwind = How == Exit::Unwind && Terms.IsDeadOnUnwind;
  if (!OnUnwind && (How == Exit::LongJump || !Terms.IsDeadOnReturn))
    return;
  auto Kill = [&](uint64_t Address) {
    Spoil(Address, mark::Poison,
          OnUnwind ? Attribute::DeadOnUnwind : Attribute::DeadOnReturn);
  };
  Lent.Own.written().forEach(Kill);
  // The store on entry that `writable` stands for counts too.
  if (Terms.Writable > M.options().Limit.MemoryBytes ||
      !Target.holds(Lent.Address, Terms.Writable))
    return;
  M.spend(Terms.Writable);
  for (uint64_t Offset = 0; Offset != Terms.Writable && !M.stopped(); ++Offset)
    Kill(Lent.Address + Offset);
}

void Loans::endNewest(Exit How, Lanes &Result) {
  Loan &Lent = Active.back();
  CaptureInfo Kept = Lent.Terms->Captures;
  for (Scalar &Lane : Result)
    if (loanOf(Lane.Object) == height())
      Lane.Object = withLoan(
          Lane.Object, successor(Lent, Kept.getRetComponents(), M.Current));

  for (auto [Where, By] : Lent.Copies) {
    auto [Entry, Offset] = Where;
    Object &Holder = M.Objects.entry(Entry);
    Provenance Copy =
        Offset < Holder.size() ? Holder.Bytes.pointerAt(Offset) : 0;
    if (loanOf(Copy) != height())
      continue;
    LoanId Next = successor(Lent, Kept.getOtherComponents(), By);
    Holder.Bytes.setPointer(Offset, withLoan(Copy, Next));
    if (Next && Next < Untraced)
      (*this)[Next].Copies[Where] = By;
  }

  if (Object &Target = M.Objects.entry(Lent.Original);
      Target.isNamedBy(Lent.Original)) {
    if (Target.State == Object::Life::Live &&
        Target.What != Object::Kind::Constant)
      spoil(Lent, Target, How);
    Target.NewestLoan = Lent.Older;
    Target.updateKeys();
  }
  Weight -= Lent.Own.weight() + Lent.Foreign.weight();
  Active.pop_back();
}

void Loans::endTo(LoanId Height, Exit How, Lanes &Result) {
  while (height() > Height)
    endNewest(How, Result);
}

} // namespace irwhy::exec
