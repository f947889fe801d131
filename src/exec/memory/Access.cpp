#include "exec/memory/Access.h"
#include "exec/Machine.h"
#include "exec/monitor/AttributeMonitor.h"
#include "exec/monitor/TypeTags.h"
#include "exec/monitor/Violation.h"
#include "llvm/ADT/BitVector.h"
#include "llvm/IR/Instructions.h"

using namespace llvm;

namespace irwhy::exec {
namespace {

MonitoredAccess touchOf(Machine &M, const Access &Attempt, Place At) {
  return {*At.Within,
          At.Within->isNamedBy(Attempt.Pointer.Object) ? Attempt.Pointer.Object
                                                       : 0,
          {At.Within->Base + At.Offset, Attempt.Size},
          Attempt.What == Access::Kind::Write,
          M.Current};
}

/// Checks an access to a live object against the attributes that are in force.
/// Returns the origin of the poison that a read yields in place of its bytes.
std::optional<Origin> admit(Machine &M, const MonitoredAccess &Access) {
  std::optional<Violation> Found = M.Monitor.admit(Access);
  if (Found && Found->GivesPoison && Found->Kind == Code::DataRace)
    return Origin{.Kind = Code::DataRace, .Subject = Found->FirstAccess};
  if (Found && Found->GivesPoison)
    return originOf(*Found->Attrs, Found->Attribute, Found->Parameter,
                    Found->Kind);
  if (Found)
    reportViolation(M, *Found, Access);
  return std::nullopt;
}

/// Why reading \p Size bytes at \p At yields poison, if it does.
std::optional<Origin> admitRead(Machine &M, const Scalar &Pointer, Place At,
                                uint64_t Size) {
  if (std::optional<Origin> Dead = originIfDead(M, Pointer))
    return Dead;
  return admit(M, touchOf(M, {Access::Kind::Read, Pointer, Size}, At));
}

/// Checks the current load's `!tbaa`, and starts its invariant if it has one.
void checkLoadMetadata(Machine &M, const MonitoredAccess &Access) {
  bool MayBeWidened =
      M.Current->getType()->isVectorTy() && M.mayBeOptimized(*M.Current);
  if (auto Found =
          M.Tags.checkLoad(MayBeWidened ? 0 : M.Tags.of(*M.Current), Access))
    reportViolation(M, *Found, Access);
  if (isInvariantLoad(*M.Current) && M.checks(Code::BrokenInvariant))
    M.Monitor.InvariantMemory.start(Access, M.options().WatchedAddress);
}

/// Calls \p Write, and reports it if that changes an invariant byte.
void writeMonitored(Machine &M, const MonitoredAccess &Access,
                    function_ref<void()> Write) {
  Object &Target = Access.Target;
  SmallVector<std::pair<Violation, Cell>, 0> Invariant;
  uint64_t End = Access.Bytes.Address + Access.Bytes.Size;
  uint64_t Next = Access.Bytes.Address;
  while (auto Found =
             M.Monitor.InvariantMemory.find(Target, {Next, End - Next})) {
    Invariant.emplace_back(*Found,
                           Target.Bytes.get(Found->Address - Target.Base));
    Next = Found->Address + 1;
  }

  admit(M, Access);
  if (M.stopped())
    return;
  Write();
  for (auto [Found, Old] : Invariant)
    if (!(Old.Marks & mark::IllDefined) &&
        Old.Bits != Target.Bytes.get(Found.Address - Target.Base).Bits)
      return reportViolation(M, Found, Access);
}

/// Calls \p Write if the access is allowed, and pays for new sparse pages.
void writeChecked(Machine &M, const Access &Attempt,
                  function_ref<void(Place)> Write) {
  std::optional<Place> To = reach(M, Attempt);
  if (!To)
    return;
  M.Symbols.noteWrite(*To->Within);
  const Contents &Bytes = To->Within->Bytes;
  if (!Bytes.isDense()) {
    if (!M.Objects.charge(Attempt.Size))
      return M.reachLimit(Code::MemoryLimit);
    M.Objects.refund(Attempt.Size);
  }
  uint64_t Before = Bytes.footprint();
  writeMonitored(M, touchOf(M, Attempt, *To), [&] { Write(*To); });
  M.charge(Bytes.footprint() - Before);
  if (To->Within == &M.Objects.outsideObjects())
    finishOverrun(M, Attempt);
}

} // namespace

Lanes load(Machine &M, const Scalar &Pointer, Type *Ty, Align Alignment) {
  uint64_t Size = M.Layout.getTypeStoreSize(Ty);
  std::optional<Place> From;
  if (Size != 0)
    From = reach(M, {Access::Kind::Read, Pointer, Size, Alignment, Ty});
  if (!From)
    return *M.Symbols.evaluate(*Constant::getNullValue(Ty), *M.Current);
  Lanes Value = decode(M, *From, Ty);
  if (std::optional<Origin> MadeBy = admitRead(M, Pointer, *From, Size)) {
    ArrayRef Pieces = M.Types.of(Ty).Pieces;
    for (auto [Index, Lane] : enumerate(Value)) {
      if (Pieces.size() == Value.size() &&
          !admitRead(M, Pointer,
                     {From->Within, From->Offset + Pieces[Index].Offset},
                     divideCeil(Lane.width(), 8)))
        continue;
      Lane.Marks = 0;
      M.makePoison(Lane, *MadeBy);
    }
    return Value;
  }
  checkLoadMetadata(M, touchOf(M, {Access::Kind::Read, Pointer, Size}, *From));
  return Value;
}

void store(Machine &M, const Scalar &Pointer, Type *Ty, const Lanes &Value,
           Align Alignment) {
  if (uint64_t Size = M.Layout.getTypeStoreSize(Ty))
    writeChecked(
        M, {Access::Kind::Write, Pointer, Size, Alignment, Ty}, [&](Place To) {
          encode(M, To, Ty, Value);
          To.Within->Bytes.setType(To.Offset, Size, M.Tags.of(*M.Current));
          M.Monitor.BasedOn.noteCopies(*To.Within, To.Offset, Size, M.Current);
        });
}

Scalar loadByte(Machine &M, const Scalar &Pointer, uint64_t Offset) {
  M.spendStep();
  Object &Entry = M.Objects.entry(Pointer.Object);
  uint64_t Tag = Pointer.Object | Pointer.Marks,
           Address = Pointer.low() + Offset;
  bool IsUnlocked = Entry.ReadKey == (Tag | M.MonitorAllMask);
  if ((IsUnlocked || Entry.isAliveFor(Tag)) && Entry.holds(Address, 1) &&
      M.Objects.permits(Entry, Address, 1, /*Writes=*/false) &&
      !Entry.Bytes.marks()[Address - Entry.Base] &&
      (IsUnlocked ||
       !M.Monitor.admit({Entry, Tag, {Address, 1}, false, M.Current})))
    return Scalar::integer(8, Entry.Bytes.bits()[Address - Entry.Base]);
  Type *Byte = Type::getInt8Ty(M.Program.module().getContext());
  return load(M, offsetBy(Pointer, Offset), Byte).front();
}

void copyMemory(Machine &M, const Scalar &To, const Scalar &From, uint64_t Size,
                Overlap Rule) {
  if (Size == 0)
    return;
  std::optional<Place> Source = reach(M, {Access::Kind::Read, From, Size});
  if (!Source)
    return;
  std::optional<Origin> MadeBy = admitRead(M, From, *Source, Size);
  BitVector Poisoned;
  if (MadeBy && Size <= UINT32_MAX) {
    Poisoned.resize(Size);
    for (uint64_t Index : seq(Size))
      Poisoned[Index] =
          admitRead(M, From, {Source->Within, Source->Offset + Index}, 1)
              .has_value();
  }

  Access Attempt{Access::Kind::Write, To, Size};
  writeChecked(M, Attempt, [&](Place Destination) {
    uint64_t Distance = AbsoluteDifference(To.low(), From.low());
    if (Distance < Size && Rule != Overlap::Allowed &&
        (Distance != 0 || Rule == Overlap::Forbidden))
      reportBadAccess(M, Code::OverlappingCopy, Attempt, Destination.Within);
    Contents &Bytes = Destination.Within->Bytes;
    Bytes.copy(Destination.Offset, Source->Within->Bytes, Source->Offset, Size,
               M.record({.Kind = Code::UninitializedLoad,
                         .Subject = Source->Within->Site}));
    M.Monitor.BasedOn.noteCopies(*Destination.Within, Destination.Offset, Size,
                                 M.Current);
    for (unsigned Index : Poisoned.set_bits())
      Bytes.set(Destination.Offset + Index,
                {.Bits = Bytes.get(Destination.Offset + Index).Bits,
                 .Marks = mark::Poison,
                 .Origin = M.record(*MadeBy)});
  });
}

void fillMemory(Machine &M, const Scalar &To, const Scalar &Byte,
                uint64_t Size) {
  if (Size != 0)
    writeChecked(M, {Access::Kind::Write, To, Size}, [&](Place Start) {
      Start.Within->Bytes.fill(Start.Offset, Size, byteOf(Byte, 0));
    });
}

void writeBytes(Machine &M, const Scalar &To, StringRef Bytes) {
  if (!Bytes.empty())
    writeChecked(M, {Access::Kind::Write, To, Bytes.size()}, [&](Place Start) {
      Start.Within->Bytes.write(Start.Offset, Bytes);
    });
}

void freeBlock(Machine &M, const Scalar &Pointer) {
  Object *Block = findBlockToFree(M, Pointer);
  if (!Block)
    return;
  MonitoredAccess Release =
      touchOf(M, {Access::Kind::Write, Pointer, 1}, {Block, 0});
  Release.Frees = true;
  admit(M, Release);
  M.Objects.free(*Block, M.Current);
}

void startInvariant(Machine &M, const Scalar &Pointer, uint64_t Size) {
  Object &Target = M.Objects.entry(Pointer.Object);
  if (!M.checks(Code::BrokenInvariant) ||
      !Target.isAliveFor(Pointer.Object | Pointer.Marks) ||
      !Target.holds(Pointer.low(), 0))
    return;
  Size = std::min(Size, Target.Base + Target.size() - Pointer.low());
  M.spend(Size);
  M.Monitor.InvariantMemory.start(
      {Target, Pointer.Object, {Pointer.low(), Size}, false, M.Current},
      M.options().WatchedAddress);
}

} // namespace irwhy::exec
