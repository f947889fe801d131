#include "exec/memory/Reach.h"
#include "exec/HarnessCallbacks.h"
#include "exec/Machine.h"
#include "exec/Missing.h"
#include "exec/native/NativeCalls.h"
#include "ir/Print.h"
#include "llvm/IR/Instructions.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace irwhy::exec {
namespace {

/// The object that a pointer is for, and whether that object is alive.
struct Target {
  Object *Entry;
  Object::Life State;
};

Target findTarget(Machine &M, const Scalar &Pointer) {
  bool GoesByAddress = !Pointer.Object || findAdoptedObject(M, Pointer);
  Object *Entry = GoesByAddress ? M.Objects.reachByAddress(Pointer.low())
                                : &M.Objects.entry(Pointer.Object);
  if (!Entry && Pointer.low() < NullPageSize && hasNullPage(M))
    Entry = &M.Objects.window(Windows::Absolute);
  if (!Entry && M.Native)
    Entry = M.Native->memory().findOwnMemory(Pointer.low());
  bool IsCurrent = Entry && (GoesByAddress || Entry->isNamedBy(Pointer.Object));
  return {Entry, IsCurrent ? Entry->State : Object::Life::Ended};
}

bool isTruncatedAddress(const Machine &M, uint64_t Address) {
  uint64_t HighBits = M.Objects.objects().back().Base & ~uint64_t(UINT32_MAX);
  return isUInt<32>(Address) && M.Objects.wasHandedOut(HighBits | Address);
}

/// The LangRef lets a volatile access use an address that is not memory, null
/// among them.
bool isVolatile(const Machine &M) {
  const auto *I = dyn_cast<Instruction>(M.Current);
  return I && I->isVolatile();
}

void reportNoObject(Machine &M, const Access &Attempt) {
  uint64_t Address = Attempt.Pointer.low();
  int64_t Signed = Attempt.Pointer.Bits.getSExtValue();
  if (Signed > -NullPageSize && Signed < NullPageSize && !isNullValid(M))
    reportBadAccess(M, Code::NullDereference, Attempt, nullptr);
  else if (!M.Harness &&
           (M.Objects.wasHandedOut(Address) || isTruncatedAddress(M, Address)))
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
Object *describable(const Target &Found, const Scalar &Pointer) {
  bool IsOther = Pointer.Object && !Found.Entry->isNamedBy(Pointer.Object) &&
                 Found.Entry->What != Object::Kind::Stack;
  return IsOther ? nullptr : Found.Entry;
}

/// A pointer that an `inbounds` turned to poison is most often out of bounds or
/// null, which is the better thing to tell. So its poison is reported last.
bool isPoisonFromAddressing(const Machine &M, const Scalar &Pointer) {
  const Origin *MadeBy = M.originOf(Pointer);
  return M.Recording && Pointer.has(mark::Poison) && MadeBy &&
         MadeBy->Reason == "inbounds" &&
         (Pointer.Object || Pointer.Bits.abs().ult(NullPageSize));
}

void settleAddress(Machine &M, const Scalar &Pointer) {
  if (Pointer.Marks)
    M.settle(Pointer, "the address of " + describeOperation(*M.Current));
}

bool usesOtherAddressSpace(const Instruction &I) {
  return any_of(I.operand_values(), [](const Value *Operand) {
    Type *Ty = Operand->getType();
    return Ty->isPtrOrPtrVectorTy() && Ty->getPointerAddressSpace();
  });
}

/// The addresses of \p Attempt that are in \p Own, from and to.
std::pair<uint64_t, uint64_t> overlapOf(const Access &Attempt,
                                        const Object &Own) {
  uint64_t From = std::max(Attempt.Pointer.low(), Own.Base);
  return {From, std::max(From, std::min(Attempt.Pointer.low() + Attempt.Size,
                                        Own.Base + Own.size()))};
}

/// The bytes that a machine finds for an access that was reported. \p Own is
/// the pointer's object, if its entry still tells of it.
std::optional<Place> reachRegardless(Machine &M, const Access &Attempt,
                                     Object *Own) {
  uint64_t Address = Attempt.Pointer.low();
  if (M.stopped())
    return std::nullopt;
  M.spend(Attempt.Size);
  if (Own && Own->Shared == Object::Sharing::InLibrary && Own->Id)
    M.Native->memory().takeChanges(*Own);
  if (Own && Own->holds(Address, Attempt.Size))
    return Place{Own, Address - Own->Base};
  Object &Outside = M.Objects.outsideObjects();
  Outside.Site = Own ? Own->Site : M.Current;
  if (Own)
    if (auto [From, To] = overlapOf(Attempt, *Own); From != To)
      Outside.Bytes.copy(From, Own->Bytes, From - Own->Base, To - From, 0);
  return Place{&Outside, Address};
}

} // namespace

bool isNullValid(const Machine &M) {
  const auto *I = dyn_cast<Instruction>(M.Current);
  return I && (I->getFunction()->nullPointerIsDefined() ||
               usesOtherAddressSpace(*I));
}

bool hasNullPage(const Machine &M) {
  // Two address spaces may or may not share their null page.
  return M.Harness && isNullValid(M) &&
         !usesOtherAddressSpace(*cast<Instruction>(M.Current));
}

std::optional<Place> reach(Machine &M, const Access &Attempt) {
  const Scalar &Pointer = Attempt.Pointer;
  if (!isPoisonFromAddressing(M, Pointer))
    settleAddress(M, Pointer);
  Target Found = findTarget(M, Pointer);
  auto Refuse = [&](Code Kind) {
    Object *Own = describable(Found, Pointer);
    reportBadAccess(M, Kind, Attempt, Own);
    return reachRegardless(
        M, Attempt,
        Kind == Code::WrongProvenance ? findStrayedInto(M, Pointer) : Own);
  };

  if ((!Found.Entry || Found.Entry->What == Object::Kind::Code) &&
      isVolatile(M)) {
    settleAddress(M, Pointer);
    M.unsupported(formatv("a volatile access at address {0:x}, which is in "
                          "none of the program's data",
                          Pointer.low()));
    return std::nullopt;
  }
  if (!Found.Entry) {
    reportNoObject(M, Attempt);
    return std::nullopt;
  }
  Object &Entry = *Found.Entry;
  bool Writes = Attempt.What == Access::Kind::Write;
  if (Entry.What == Object::Kind::External) {
    settleAddress(M, Pointer);
    reportMissing(M, *Entry.Site);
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
  if (Entry.IsFromHarness) {
    M.Harness->expectAlignment(Entry, Pointer.low(), Attempt.Alignment);
    if (!M.Harness->encloses(Entry, Pointer.low(), Attempt.Size)) {
      M.Harness->refuse(Entry, Attempt);
      return std::nullopt;
    }
  }
  if (!IsInside)
    return Refuse(Code::OutOfBounds);
  if (Writes && Entry.What == Object::Kind::Constant)
    return Refuse(Code::WriteToConstant);
  if (!M.Objects.permits(Entry, Pointer.low(), Attempt.Size, Writes)) {
    Protection Allowed =
        M.Objects.protectionOf(Entry, Pointer.low(), Attempt.Size);
    return Refuse(Allowed == Protection::Unmapped        ? Code::UseAfterFree
                  : Allowed == Protection::PastEndOfFile ? Code::OutOfBounds
                  : Allowed == Protection::None ? Code::InvalidPointer
                                                : Code::WriteToConstant);
  }
  if (!isAligned(Attempt.Alignment, Pointer.low()))
    reportBadAccess(M, Code::MisalignedAccess, Attempt, &Entry);
  settleAddress(M, Pointer);
  if (Entry.IsFromHarness && !M.stopped())
    M.Harness->touch(Entry, Attempt);
  if (Entry.Shared == Object::Sharing::InLibrary)
    M.Native->memory().prepare(Entry, Attempt);
  if (M.stopped())
    return std::nullopt;
  M.spend(Attempt.Size);
  return Place{&Entry, Pointer.low() - Entry.Base};
}

void finishOverrun(Machine &M, const Access &Attempt) {
  Object *Own = describable(findTarget(M, Attempt.Pointer), Attempt.Pointer);
  if (!Own)
    return;
  if (auto [From, To] = overlapOf(Attempt, *Own); From != To)
    Own->Bytes.copy(From - Own->Base, M.Objects.outsideObjects().Bytes, From,
                    To - From, 0);
}

std::optional<Origin> originIfDead(Machine &M, const Scalar &Pointer) {
  Target Found = findTarget(M, Pointer);
  if (Found.State == Object::Life::Live ||
      Found.Entry->What != Object::Kind::Stack)
    return std::nullopt;
  return Origin{.Kind = codeForEnded(Found),
                .Subject = Found.Entry->Site,
                .EndedAt = Found.Entry->EndedAt};
}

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

Object *findAdoptedObject(Machine &M, const Scalar &Pointer) {
  bool IsChecked = M.checks(Code::WrongProvenance);
  if (IsChecked && !M.options().Log)
    return nullptr;
  const Object &Own = M.Objects.entry(Pointer.Object);
  // A run that goes on must not take an overrun for a pointer to a neighbour.
  bool IsLive =
      Own.isNamedBy(Pointer.Object) && Own.State == Object::Life::Live;
  if (M.options().RunPastUndefined &&
      (IsLive || Own.What != Object::Kind::Heap))
    return nullptr;
  Object *Other = findStrayedInto(M, Pointer);
  return Other && (!IsChecked ||
                   M.countIfKnown(causeOfBadAccess(
                       Code::WrongProvenance,
                       Own.isNamedBy(Pointer.Object) ? &Own : nullptr)))
             ? Other
             : nullptr;
}

Object *findBlockToFree(Machine &M, const Scalar &Pointer) {
  Access Attempt{Access::Kind::Free, Pointer, 0};
  Target Found = findTarget(M, Pointer);
  if (Found.Entry && M.Native && M.Native->memory().isOwnMemory(*Found.Entry)) {
    M.unsupported("freeing memory of a library's own");
    return nullptr;
  }
  if (Found.Entry && Found.Entry->IsFromHarness &&
      Found.State == Object::Life::Live &&
      M.Harness->mayFree(*Found.Entry, Pointer.low()))
    return Found.Entry;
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
