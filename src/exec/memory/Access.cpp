#include "exec/memory/Access.h"
#include "exec/Machine.h"
#include "exec/memory/Faults.h"
#include "exec/watch/Breach.h"
#include "ir/Print.h"
#include "llvm/ADT/BitVector.h"
#include "llvm/IR/Instructions.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace irwhy::exec {
namespace {

/// No system maps anything this close to null.
constexpr int64_t NullPageSize = 4096;

/// The object that a pointer is for, and how that object stands.
struct Target {
  Object *Entry;
  Object::Life State;
};

Target findTarget(Machine &M, const Scalar &Pointer) {
  bool GoesByAddress = !Pointer.Object || (!M.checks(Code::WrongProvenance) &&
                                           findStrayedInto(M, Pointer));
  Object *Entry = GoesByAddress ? M.Objects.reachByAddress(Pointer.low())
                                : &M.Objects.entry(Pointer.Object);
  bool IsCurrent = Entry && (GoesByAddress || Entry->isNamedBy(Pointer.Object));
  return {Entry, IsCurrent ? Entry->State : Object::Life::Ended};
}

bool isNullValid(const Machine &M) {
  const auto *I = dyn_cast<Instruction>(M.Current);
  return I && (I->getFunction()->nullPointerIsDefined() ||
               any_of(I->operand_values(), [](const Value *Operand) {
                 Type *Ty = Operand->getType();
                 return Ty->isPtrOrPtrVectorTy() &&
                        Ty->getPointerAddressSpace();
               }));
}

bool isTruncatedAddress(const Machine &M, uint64_t Address) {
  uint64_t HighBits = M.Objects.objects().back().Base & ~uint64_t(UINT32_MAX);
  return isUInt<32>(Address) && M.Objects.wasHandedOut(HighBits | Address);
}

void reportNoObject(Machine &M, const Access &Attempt) {
  uint64_t Address = Attempt.Pointer.low();
  int64_t Signed = Attempt.Pointer.Bits.getSExtValue();
  if (Signed > -NullPageSize && Signed < NullPageSize && !isNullValid(M))
    reportBadAccess(M, Code::NullDereference, Attempt, nullptr);
  else if (M.Objects.wasHandedOut(Address) || isTruncatedAddress(M, Address))
    reportBadAccess(M, Code::InvalidPointer, Attempt, nullptr);
  else
    // A JIT's host, or a device, may well have memory there.
    M.unsupported(formatv("an access at address {0:x}, which is in none of the "
                          "program's objects",
                          Address));
}

Code codeForEnded(const Target &Found) {
  if (Found.Entry->What != Object::Kind::Stack)
    return Code::UseAfterFree;
  return Found.State == Object::Life::Ended ? Code::UseAfterReturn
                                            : Code::UseOutsideLifetime;
}

/// An entry that was used again still tells of the same alloca, but not of the
/// same heap block.
const Object *describable(const Target &Found, const Scalar &Pointer) {
  bool IsOther = Pointer.Object && !Found.Entry->isNamedBy(Pointer.Object) &&
                 Found.Entry->What != Object::Kind::Stack;
  return IsOther ? nullptr : Found.Entry;
}

/// A pointer that an `inbounds` turned to poison is most often out of bounds or
/// null, which is the better thing to tell. So its poison is reported last.
bool isPoisonFromAddressing(const Machine &M, const Scalar &Pointer) {
  const Origin *Birth = M.originOf(Pointer);
  return M.Recording && Pointer.has(mark::Poison) && Birth &&
         Birth->Reason == "inbounds" &&
         (Pointer.Object || Pointer.Bits.abs().ult(NullPageSize));
}

void settleAddress(Machine &M, const Scalar &Pointer) {
  if (Pointer.Marks)
    M.settle(Pointer, "the address of " + describeOperation(*M.Current));
}

/// Checks all but whether a stack object that is only read is alive.
std::optional<Place> reach(Machine &M, const Access &Attempt) {
  const Scalar &Pointer = Attempt.Pointer;
  if (!isPoisonFromAddressing(M, Pointer))
    settleAddress(M, Pointer);
  Target Found = findTarget(M, Pointer);
  auto Refuse = [&](Code Kind) {
    reportBadAccess(M, Kind, Attempt, describable(Found, Pointer));
    return std::nullopt;
  };

  if (!Found.Entry) {
    reportNoObject(M, Attempt);
    return std::nullopt;
  }
  Object &Entry = *Found.Entry;
  bool Writes = Attempt.What == Access::Kind::Write;
  if (Entry.What == Object::Kind::External) {
    settleAddress(M, Pointer);
    M.unsupported("an access to " + objectName(*Entry.Site) +
                  ", which is defined outside this module");
    return std::nullopt;
  }
  if (Entry.What == Object::Kind::Code)
    return Refuse(Code::InvalidPointer);
  bool IsInside = Entry.holds(Pointer.low(), Attempt.Size);
  if (Found.State != Object::Life::Live && Entry.What == Object::Kind::Heap &&
      findStrayedInto(M, Pointer))
    return Refuse(Code::WrongProvenance);
  if (Found.State != Object::Life::Live &&
      (Writes || !IsInside || Entry.What != Object::Kind::Stack))
    return Refuse(codeForEnded(Found));
  if (!IsInside)
    return Refuse(Code::OutOfBounds);
  if (Writes && Entry.What == Object::Kind::Constant)
    return Refuse(Code::WriteToConstant);
  if (!isAligned(Attempt.Alignment, Pointer.low()))
    Refuse(Code::MisalignedAccess);
  settleAddress(M, Pointer);
  if (M.stopped())
    return std::nullopt;
  M.spend(Attempt.Size);
  return Place{&Entry, Pointer.low() - Entry.Base};
}

/// Reading a dead stack object is allowed, and gives poison with this origin.
std::optional<Origin> originIfDead(Machine &M, const Scalar &Pointer) {
  Target Found = findTarget(M, Pointer);
  if (Found.State == Object::Life::Live)
    return std::nullopt;
  return Origin{.Kind = codeForEnded(Found),
                .Subject = Found.Entry->Site,
                .EndedAt = Found.Entry->EndedAt};
}

Touch touchOf(Machine &M, const Access &Attempt, Place At) {
  return {*At.Within,
          At.Within->isNamedBy(Attempt.Pointer.Object) ? Attempt.Pointer.Object
                                                       : 0,
          {At.Within->Base + At.Offset, Attempt.Size},
          Attempt.What == Access::Kind::Write,
          M.Current};
}

/// Holds an access to a live object to the promises that are in force. Returns
/// the origin of the poison that a read yields in place of its bytes.
std::optional<Origin> admit(Machine &M, const Touch &Access) {
  std::optional<Breach> Found = M.Watching.admit(Access);
  if (Found && Found->GivesPoison)
    return originOf(*Found->Terms, Found->Attribute, Found->Parameter,
                    Found->Kind);
  if (Found)
    reportBreach(M, *Found, Access);
  return std::nullopt;
}

/// Why reading \p Size bytes at \p At yields poison, if it does.
std::optional<Origin> admitRead(Machine &M, const Scalar &Pointer, Place At,
                                uint64_t Size) {
  if (std::optional<Origin> Dead = originIfDead(M, Pointer))
    return Dead;
  return admit(M, touchOf(M, {Access::Kind::Read, Pointer, Size}, At));
}

/// Checks what the current load's own metadata promises.
void checkLoadMetadata(Machine &M, const Touch &Access) {
  if (auto Found = M.Tags.checkLoad(M.Tags.of(*M.Current), Access))
    reportBreach(M, *Found, Access);
  if (isInvariantLoad(*M.Current) && M.checks(Code::BrokenInvariant))
    M.Watching.Frozen.freeze(Access, M.options().WatchedAddress);
}

/// Calls \p Write, and reports it if that changes an invariant byte.
void writeWatched(Machine &M, const Touch &Access, function_ref<void()> Write) {
  Object &Target = Access.Target;
  SmallVector<std::pair<Breach, Cell>, 0> Invariant;
  uint64_t End = Access.Bytes.Address + Access.Bytes.Size;
  for (uint64_t Next = Access.Bytes.Address;
       auto Found = M.Watching.Frozen.find(Target, {Next, End - Next});
       Next = Found->Address + 1)
    Invariant.emplace_back(*Found,
                           Target.Bytes.get(Found->Address - Target.Base));

  admit(M, Access);
  if (M.stopped())
    return;
  Write();
  for (auto [Found, Old] : Invariant)
    if (!(Old.Marks & mark::IllDefined) &&
        Old.Bits != Target.Bytes.get(Found.Address - Target.Base).Bits)
      return reportBreach(M, Found, Access);
}

/// Calls \p Write if the access is allowed, and pays for new sparse pages.
void writeChecked(Machine &M, const Access &Attempt,
                  function_ref<void(Place)> Write) {
  std::optional<Place> To = reach(M, Attempt);
  if (!To)
    return;
  const Contents &Bytes = To->Within->Bytes;
  if (!Bytes.isDense()) {
    if (!M.Objects.charge(Attempt.Size))
      return M.reachLimit(Code::MemoryLimit);
    M.Objects.refund(Attempt.Size);
  }
  uint64_t Before = Bytes.footprint();
  writeWatched(M, touchOf(M, Attempt, *To), [&] { Write(*To); });
  if (!M.Objects.charge(Bytes.footprint() - Before))
    M.reachLimit(Code::MemoryLimit);
}

} // namespace

Object *findStrayedInto(Machine &M, const Scalar &Pointer) {
  const Object &Own = M.Objects.entry(Pointer.Object);
  if (!Pointer.Object ||
      (Own.isNamedBy(Pointer.Object) && Own.holds(Pointer.low(), 0)))
    return nullptr;
  Object *Other = M.Objects.at(Pointer.low());
  bool IsOther = Other && (Other != &Own || Own.What == Object::Kind::Heap);
  return IsOther && Other->holdsData() && Other->State == Object::Life::Live
             ? Other
             : nullptr;
}

Lanes load(Machine &M, const Scalar &Pointer, Type *Ty, Align Alignment) {
  uint64_t Size = M.Layout.getTypeStoreSize(Ty);
  std::optional<Place> From;
  if (Size != 0)
    From = reach(M, {Access::Kind::Read, Pointer, Size, Alignment});
  if (!From)
    return *M.Symbols.evaluate(*Constant::getNullValue(Ty), *M.Current);
  Lanes Value = decode(M, *From, Ty);
  if (std::optional<Origin> Birth = admitRead(M, Pointer, *From, Size)) {
    ArrayRef Pieces = M.Types.of(Ty).Pieces;
    for (auto [Index, Lane] : enumerate(Value)) {
      if (Pieces.size() == Value.size() &&
          !admitRead(M, Pointer,
                     {From->Within, From->Offset + Pieces[Index].Offset},
                     divideCeil(Lane.width(), 8)))
        continue;
      Lane.Marks = 0;
      M.makePoison(Lane, *Birth);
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
        M, {Access::Kind::Write, Pointer, Size, Alignment}, [&](Place To) {
          encode(M, To, Ty, Value);
          To.Within->Bytes.setType(To.Offset, Size, M.Tags.of(*M.Current));
          M.Watching.Lent.noteCopies(*To.Within, To.Offset, Size);
        });
}

Scalar loadByte(Machine &M, const Scalar &Pointer, uint64_t Offset) {
  M.spendStep();
  Object &Entry = M.Objects.entry(Pointer.Object);
  uint64_t Tag = Pointer.Object | Pointer.Marks,
           Address = Pointer.low() + Offset;
  bool IsOpen = Entry.ReadKey == (Tag | M.Watching.Alert);
  if ((IsOpen || Entry.isAliveFor(Tag)) && Entry.holds(Address, 1) &&
      !Entry.Bytes.marks()[Address - Entry.Base] &&
      (IsOpen ||
       !M.Watching.admit({Entry, Tag, {Address, 1}, false, M.Current})))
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
  std::optional<Origin> Birth = admitRead(M, From, *Source, Size);
  BitVector Poisoned;
  if (Birth && !M.options().RunPastUndefined && Size <= UINT32_MAX) {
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
    M.Watching.Lent.noteCopies(*Destination.Within, Destination.Offset, Size);
    for (unsigned Index : Poisoned.set_bits())
      Bytes.set(Destination.Offset + Index,
                {.Marks = mark::Poison, .Origin = M.record(*Birth)});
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
      for (auto [Index, Byte] : enumerate(Bytes.bytes()))
        Start.Within->Bytes.set(Start.Offset + Index, {.Bits = Byte});
    });
}

void freezeMemory(Machine &M, const Scalar &Pointer, uint64_t Size) {
  Object &Target = M.Objects.entry(Pointer.Object);
  if (!M.checks(Code::BrokenInvariant) ||
      !Target.isAliveFor(Pointer.Object | Pointer.Marks) ||
      !Target.holds(Pointer.low(), 0))
    return;
  Size = std::min(Size, Target.Base + Target.size() - Pointer.low());
  M.spend(Size);
  M.Watching.Frozen.freeze(
      {Target, Pointer.Object, {Pointer.low(), Size}, false, M.Current},
      M.options().WatchedAddress);
}

Object *findBlockToFree(Machine &M, const Scalar &Pointer) {
  Access Attempt{Access::Kind::Free, Pointer, 0};
  Target Found = findTarget(M, Pointer);
  bool IsHeap = Found.Entry && Found.Entry->What == Object::Kind::Heap;
  if (IsHeap && Found.State != Object::Life::Live)
    reportBadAccess(M, Code::DoubleFree, Attempt, describable(Found, Pointer));
  else if (!IsHeap || Found.Entry->Base != Pointer.low())
    reportBadAccess(M, Code::InvalidFree, Attempt, Found.Entry);
  else
    return Found.Entry;
  return nullptr;
}

} // namespace irwhy::exec
