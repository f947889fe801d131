#include "exec/monitor/BasedOnTracker.h"
#include "exec/HarnessCallbacks.h"
#include "exec/Machine.h"
#include "exec/libc/State.h"
#include "exec/lower/Code.h"
#include "exec/monitor/Violation.h"

using namespace llvm;

namespace irwhy::exec {

void BasedOnTracker::reset() {
  Active.clear();
  Revoked.clear();
  Weight = 0;
  LostTrack = false;
  Lost.clear();
}

void BasedOnTracker::loseTrackOf(const Object &Target) {
  LostTrack = true;
  if (M.Harness && !is_contained(Lost, Target.Id))
    Lost.push_back(Target.Id);
}

void BasedOnTracker::confine(Scalar &Pointer, const ConstantRange &Offsets) {
  const Object &Target = M.Objects.entry(Pointer.Object);
  if (!Pointer.Object || !Target.holdsData() || Target.IsFromHarness)
    return;
  auto Start = int64_t(Pointer.low() - Target.Base);
  std::pair Range(Start + Offsets.getLower().getSExtValue(),
                  Start + Offsets.getUpper().getSExtValue());
  // The vtable of a class with one base is all in range, and stays as fast.
  if (Range.first <= 0 && Range.second >= int64_t(Target.size()))
    return;
  size_t Index = find(Ranges, Range) - Ranges.begin();
  if (FirstRangeBase + Index == FirstBlockBase) {
    DroppedRange = true;
    return;
  }
  if (Index == Ranges.size())
    Ranges.push_back(Range);
  Pointer.Object = withBase(Pointer.Object, FirstRangeBase + Index);
}

void BasedOnTracker::track(Scalar &Pointer, const Contract &Call,
                           const Contract::Parameter &Attrs) {
  // Null has no provenance to carry an id, and yet may be accessed.
  if (M.Harness && !Pointer.Object && Pointer.low() < NullPageSize)
    loseTrackOf(M.Objects.window(Windows::Absolute));
  Object &Target = M.Objects.entry(Pointer.Object);
  if (!Pointer.Object || Pointer.has(mark::IllDefined) ||
      !Target.isNamedBy(Pointer.Object) || !Target.holdsData())
    return;
  if (basisOf(Pointer.Object) >= UnknownBase)
    return loseTrackOf(Target);
  Active.push_back(
      {&Call, &Attrs, Pointer.Object, Pointer.low(), Target.NewestBase});
  Target.NewestBase = height();
  Target.updateKeys();
  Pointer.Object = withBase(Pointer.Object, height());
}

std::optional<bool> BasedOnTracker::isBasedOn(Provenance Pointer, BaseId After,
                                              BaseId Last) const {
  BaseId Id = basisOf(Pointer);
  if (!Pointer || Id > height())
    return std::nullopt;
  while (Id > Last)
    Id = parentOf(Id);
  return Id > After;
}

BaseId BasedOnTracker::rootOf(Provenance Pointer) const {
  BaseId Id = baseOf(Pointer);
  while (Id && Id <= height())
    Id = baseOf(Active[Id - 1].Original);
  return Id;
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
Attribute::AttrKind BasedOnTracker::forbidding(const TrackedArgument &Arg,
                                               const MonitoredAccess &Access) {
  const Contract::Parameter &Attrs = *Arg.Attrs;
  if (Attrs.IsReadNone)
    return Attribute::ReadNone;
  if (Access.Writes)
    return Attrs.IsReadOnly ? Attribute::ReadOnly : Attribute::None;
  if (Arg.HasUnknownWrite)
    return Attribute::None;
  if (Attrs.IsWriteOnly && !Arg.Own.written().containsAll(Access.Bytes) &&
      !Arg.Foreign.written().firstPresent(Access.Bytes))
    return Attribute::WriteOnly;
  for (const ConstantRange &Offsets : Attrs.Initializes)
    if (!Arg.Own.written().containsAll(
            clip(Access.Bytes, Arg.Address, Offsets)))
      return Attribute::Initializes;
  return Attribute::None;
}

std::optional<Violation> BasedOnTracker::check(const TrackedArgument &Arg,
                                               const MonitoredAccess &Access,
                                               bool IsOwn) const {
  Attribute::AttrKind Broken =
      IsOwn ? forbidding(Arg, Access) : Attribute::None;
  if (Broken != Attribute::None)
    return Violation{
        .Kind = Broken == Attribute::Initializes ? Code::BrokenAttribute
                                                 : Code::BrokenEffects,
        .Attrs = Arg.Call,
        .Attribute = Broken,
        .Parameter = Arg.Attrs->Index,
        .GivesPoison = !Access.Writes && Broken != Attribute::ReadNone};
  if (!Arg.Attrs->IsNoAlias)
    return std::nullopt;

  bool ReadsAreMeant =
      !M.mayBeOptimized(*Access.By) && !M.mayBeOptimized(Arg.Call->Callee);
  std::optional<Violation> Clash =
      (IsOwn ? Arg.Foreign : Arg.Own)
          .findClash(Access, Code::BrokenNoAlias, ReadsAreMeant);
  // `writable` stands for a store on entry.
  if (!Clash && !IsOwn &&
      Access.Bytes.overlaps({Arg.Address, Arg.Attrs->Writable}))
    Clash = {.Kind = Code::BrokenNoAlias,
             .FirstAccess = Arg.Call->Site,
             .FirstWrote = true};
  if (Clash) {
    Clash->Attrs = Arg.Call;
    Clash->Attribute = Attribute::NoAlias;
    Clash->Parameter = Arg.Attrs->Index;
    Clash->GivesPoison = !Access.Writes && !ReadsAreMeant;
    Clash->IsOwn = IsOwn;
  }
  return Clash;
}

std::optional<Violation>
BasedOnTracker::admitUntraced(const MonitoredAccess &Access) {
  if (BaseId Id = basisOf(Access.Through); Id >= FirstRangeBase) {
    auto [Begin, End] = Ranges[Id - FirstRangeBase];
    auto Offset = int64_t(Access.Bytes.Address - Access.Target.Base);
    if (Offset < Begin || Offset + int64_t(Access.Bytes.Size) > End)
      return Violation{Code::OutOfBounds};
  } else if (Id > UnknownBase) {
    const Revocation &Why = Revoked[Id - UnknownBase - 1];
    if (Access.Writes || !Why.MayRead)
      return Violation{.Kind = Code::BrokenCaptures,
                       .Attrs = Why.Call,
                       .Attribute = Attribute::Captures,
                       .Parameter = Why.Parameter,
                       .FirstAccess = Why.CapturedBy};
  }
  if (Access.Target.NewestBase)
    loseTrackOf(Access.Target);
  if (Access.Writes)
    noteUnknownWrite(Access.Target);
  return std::nullopt;
}

void BasedOnTracker::noteUnknownWrite(const Object &Target) {
  for (BaseId Id = Target.NewestBase; Id; Id = (*this)[Id].Older)
    (*this)[Id].HasUnknownWrite = true;
}

std::optional<Violation> BasedOnTracker::admit(const MonitoredAccess &Access) {
  BaseId Basis = basisOf(Access.Through);
  if (!Access.Through || Basis > height() ||
      Weight > M.options().Limit.MemoryBytes)
    return admitUntraced(Access);

  // Nothing is recorded until all is checked, so that asking again after a
  // violation gives the same answer.
  SmallVector<Footprint *, 8> Growing;
  // The loop goes from the newest argument of this object to the oldest, and
  // Basis follows the pointer's own chain of ids down alongside.
  for (BaseId Id = Access.Target.NewestBase; Id; Id = (*this)[Id].Older) {
    TrackedArgument &Arg = (*this)[Id];
    bool IsOwn = Basis == Id;
    if (std::optional<Violation> Found = check(Arg, Access, IsOwn))
      return Found;
    if (IsOwn) {
      // Then every older argument has seen such an access too.
      if (!Access.Frees && Arg.Own.includes(Access))
        break;
      Basis = parentOf(Id);
    }
    if (IsOwn || Arg.Attrs->IsNoAlias || Arg.Attrs->IsWriteOnly)
      Growing.push_back(IsOwn ? &Arg.Own : &Arg.Foreign);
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

void BasedOnTracker::noteCopies(Object &Within, uint64_t Offset, uint64_t Size,
                                const Value *By) {
  if (Active.empty() && !M.IsConcurrent)
    return;
  uint64_t Step = M.Layout.getPointerSize();
  for (uint64_t At = alignTo(Offset, Step); At + Step <= Offset + Size;
       At += Step) {
    Provenance Copy = Within.Bytes.pointerAt(At);
    if (BaseId Id = baseOf(Copy); isDropped(Id))
      Within.Bytes.setPointer(At, withBase(Copy, UnknownBase));
    else if (Id && Id <= height())
      (*this)[Id].Copies[{entryOf(Within.Id), At}] = By;
  }
}

/// The id that a copy of the argument has after the call, if \p Captured is
/// what the callee may capture of it.
BaseId BasedOnTracker::successor(const TrackedArgument &Arg,
                                 CaptureComponents Captured,
                                 const Value *CapturedBy) {
  if (capturesFullProvenance(Captured))
    return baseOf(Arg.Original);
  Revocation Why{Arg.Call, Arg.Attrs->Index, capturesAnyProvenance(Captured),
                 CapturedBy};
  size_t Index = find(Revoked, Why) - Revoked.begin();
  if (UnknownBase + 1 + Index == FirstRangeBase)
    return UnknownBase;
  if (Index == Revoked.size())
    Revoked.push_back(Why);
  return UnknownBase + 1 + Index;
}

/// Makes undef the bytes that `initializes` covers and the callee did not
/// write, and poison those that `dead_on_return` or `dead_on_unwind` covers.
void BasedOnTracker::invalidateBytes(const TrackedArgument &Arg, Object &Target,
                                     Exit How) {
  const Contract::Parameter &Attrs = *Arg.Attrs;
  auto Invalidate = [&](uint64_t Address, MarkSet Marks,
                        Attribute::AttrKind Why) {
    if (Target.IsFromHarness)
      M.Harness->touch(Target, {Access::Kind::Write,
                                Scalar::integer(M.pointerWidth(), Address), 1});
    M.Symbols.noteWrite(Target);
    Cell Byte = Target.Bytes.get(Address - Target.Base);
    OriginId Id = 0;
    if (M.Recording) {
      Origin MadeBy =
          originOf(*Arg.Call, Why, Attrs.Index, Code::BrokenAttribute);
      MadeBy.IsOfMemory = true;
      Id = M.record(MadeBy);
    }
    Target.Bytes.set(Address - Target.Base, {Byte.Bits, Marks, 0xFF, Id});
  };

  if (How == Exit::Return && !Arg.HasUnknownWrite) {
    for (const ConstantRange &Offsets : Attrs.Initializes) {
      ByteRange Range =
          clip({Target.Base, Target.size()}, Arg.Address, Offsets);
      if (Range.Size > M.options().Limit.MemoryBytes ||
          Arg.Own.written().containsAll(Range))
        continue;
      M.spend(Range.Size);
      for (uint64_t Address : seq(Range.Address, Range.Address + Range.Size))
        if (!Arg.Own.written().containsAll({Address, 1}))
          Invalidate(Address, mark::Undef, Attribute::Initializes);
    }
  }
  bool OnUnwind = How == Exit::Unwind && Attrs.IsDeadOnUnwind;
  if (!OnUnwind && (How == Exit::LongJump || !Attrs.IsDeadOnReturn))
    return;
  auto Kill = [&](uint64_t Address) {
    Invalidate(Address, mark::Poison,
               OnUnwind ? Attribute::DeadOnUnwind : Attribute::DeadOnReturn);
  };
  Arg.Own.written().forEach(Kill);
  // The store on entry that `writable` stands for counts too.
  if (Attrs.Writable > M.options().Limit.MemoryBytes ||
      !Target.holds(Arg.Address, Attrs.Writable))
    return;
  M.spend(Attrs.Writable);
  for (uint64_t Offset = 0; Offset != Attrs.Writable && !M.stopped(); ++Offset)
    Kill(Arg.Address + Offset);
}

void BasedOnTracker::endNewest(Exit How, Lanes &Result) {
  TrackedArgument &Arg = Active.back();
  CaptureInfo Captured = Arg.Attrs->Captures;
  for (Scalar &Lane : Result)
    if (baseOf(Lane.Object) == height())
      Lane.Object = withBase(
          Lane.Object, successor(Arg, Captured.getRetComponents(), M.Current));

  for (auto [Where, By] : Arg.Copies) {
    auto [Entry, Offset] = Where;
    Object &Holder = M.Objects.entry(Entry);
    Provenance Copy =
        Offset < Holder.size() ? Holder.Bytes.pointerAt(Offset) : 0;
    if (baseOf(Copy) != height())
      continue;
    BaseId Next = successor(Arg, Captured.getOtherComponents(), By);
    Holder.Bytes.setPointer(Offset, withBase(Copy, Next));
    if (Next && Next < UnknownBase)
      (*this)[Next].Copies[Where] = By;
  }

  if (Object &Target = M.Objects.entry(Arg.Original);
      Target.isNamedBy(Arg.Original)) {
    if (Target.State == Object::Life::Live &&
        Target.What != Object::Kind::Constant)
      invalidateBytes(Arg, Target, How);
    Target.NewestBase = Arg.Older;
    Target.updateKeys();
  }
  Weight -= Arg.Own.weight() + Arg.Foreign.weight();
  Active.pop_back();
}

void BasedOnTracker::endTo(BaseId Height, Exit How, Lanes &Result) {
  while (height() > Height)
    endNewest(How, Result);
}

void BasedOnTracker::dropAll() {
  if (Active.empty())
    return;
  auto Restore = [&](MutableArrayRef<Slot> Slots) {
    for (Slot &Each : Slots)
      Each.Tag = withBase(Each.Tag, rootOf(Each.Tag));
  };
  for (Frame *F = M.Top; F; F = F->Caller)
    Restore({&(*F)[FirstRegister], F->Code->InitialSlots.size()});
  for (libc::JumpPoint &Each : make_second_range(M.Libc.JumpPoints))
    Restore(Each.Registers);

  for (const TrackedArgument &Arg : Active) {
    for (auto [Entry, Offset] : Arg.Copies.keys())
      if (Contents &Bytes = M.Objects.entry(Entry).Bytes; Offset < Bytes.size())
        if (Provenance Copy = Bytes.pointerAt(Offset))
          Bytes.setPointer(Offset, withBase(Copy, rootOf(Copy)));
    Object &Target = M.Objects.entry(Arg.Original);
    Target.NewestBase = 0;
    Target.updateKeys();
  }
  Active.clear();
  Weight = 0;
  LostTrack = true;
}

} // namespace irwhy::exec
