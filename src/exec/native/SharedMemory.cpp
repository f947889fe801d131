#include "exec/native/SharedMemory.h"
#include "exec/Machine.h"
#include "exec/libc/Files.h"
#include "exec/memory/Access.h"
#include "exec/monitor/AttributeMonitor.h"
#include "exec/native/Protocol.h"
#include "ir/Print.h"
#include "llvm/Support/Endian.h"
#include <sys/uio.h>

using namespace llvm;

namespace irwhy::exec::native {

/// An uninitialized byte that is this near a change counts as written.
constexpr uint64_t NearChange = 7;
constexpr uint64_t AddressBytes = 6, PointerBytes = 8, PageBytes = 4096;

static iovec remoteBytes(uint64_t Address, size_t Size) {
  // NOLINTNEXTLINE(performance-no-int-to-ptr): it is never dereferenced here.
  return {reinterpret_cast<void *>(Address), Size};
}

SharedMemory::SharedMemory(Machine &M, int Process,
                           std::function<void(const Object &)> ShareCode)
    : M(M), Process(Process), ShareCode(std::move(ShareCode)) {
  Own.Bytes = {uint64_t(1) << (8 * AddressBytes), 0, Contents::Density::Sparse,
               PointerBytes};
  Own.What = Object::Kind::Variable;
  Own.State = Object::Life::Live;
  Own.Shared = Object::Sharing::InLibrary;
}

std::optional<std::string> SharedMemory::read(ByteRange Bytes) const {
  std::string Copy(Bytes.Size, 0);
  iovec Local{Copy.data(), Copy.size()},
      Remote = remoteBytes(Bytes.Address, Bytes.Size);
  if (process_vm_readv(Process, &Local, 1, &Remote, 1, 0) !=
      ssize_t(Bytes.Size))
    return std::nullopt;
  return Copy;
}

Object *SharedMemory::findOwnMemory(uint64_t Address) {
  uint64_t Page = alignDown(Address, PageBytes);
  if (Page == 0 || (Address - FirstSharedAddress) >> 40 == 0 ||
      (Page != MappedPage && !read({Address, 1})))
    return nullptr;
  MappedPage = Page;
  Own.Site = M.Current;
  return &Own;
}

/// What the libraries' process was given for that byte.
uint8_t SharedMemory::visibleByte(const Object &Target,
                                  uint64_t Address) const {
  Cell Byte = Target.Bytes.get(Address - Target.Base);
  uint8_t Open = Byte.Marks & mark::Poison ? 0xFF : Byte.UndefBits;
  return (Byte.Bits & ~Open) | (M.options().NativeFiller & Open);
}

void SharedMemory::initialize(Object &Target, uint64_t Offset) const {
  if (Target.Bytes.get(Offset).Marks & mark::IllDefined)
    Target.Bytes.set(Offset,
                     {.Bits = visibleByte(Target, Target.Base + Offset)});
}

//===----------------------------------------------------------------------===//
// From the program to the libraries
//===----------------------------------------------------------------------===//

void SharedMemory::share(Object &Target, bool MayBeKept) {
  if (Target.State != Object::Life::Live)
    return;
  if (MayBeKept)
    Kept.insert(Target.Id);
  if (Target.Shared != Object::Sharing::None)
    return;
  Target.Shared = Object::Sharing::InProgram;
  InProgram.push_back(Target.Id);
  if (Target.What == Object::Kind::External ||
      (Target.holdsData() && !Target.Bytes.isDense()))
    M.unsupported("giving a library " + objectName(*Target.Site));
  else if (is_contained(map_range(libc::allStreams(M),
                                  std::mem_fn(&libc::FileStream::Object)),
                        Target.Id))
    M.unsupported("giving a library a FILE of the program's");
}

void SharedMemory::share(const Scalar &Value, bool MayBeKept) {
  if (Value.width() != 8 * PointerBytes)
    return;
  // The upper bits may be a tag.
  Object *Target = Value.Object
                       ? &M.Objects.entry(Value.Object)
                       : M.Objects.at(Value.low() & maxUIntN(8 * AddressBytes));
  if (Target && (!Value.Object || Target->isNamedBy(Value.Object)))
    share(*Target, MayBeKept);
}

void SharedMemory::shareZeros(Object &Block) {
  Kept.insert(Block.Id);
  Block.Shared = Object::Sharing::InLibrary;
  Block.updateKeys();
}

void SharedMemory::expectWrite(const Scalar &Pointer) {
  Object &Target = M.Objects.entry(Pointer.Object);
  for (uint64_t Address : {Pointer.low(), Pointer.low() + 1})
    if (Pointer.Object && Target.holdsData() && Target.holds(Address, 1))
      initialize(Target, Address - Target.Base);
}

/// Like a conservative garbage collector, it takes anything for a pointer that
/// looks like one. The last byte of every address is the same.
void SharedMemory::sharePointersIn(const Object &Within, uint64_t Address,
                                   StringRef Bytes) {
  constexpr char LastByte = FirstSharedAddress >> (8 * (AddressBytes - 1));
  for (size_t Last = AddressBytes - 1;
       (Last = Bytes.find(LastByte, Last)) != StringRef::npos; ++Last) {
    size_t First = Last + 1 - AddressBytes;
    uint64_t Number = 0;
    memcpy(&Number, Bytes.data() + First, AddressBytes);
    if (M.Objects.wasHandedOut(Number))
      share({.Bits = APInt(64, Number),
             .Object = Within.Bytes.pointerAt(Address + First - Within.Base)});
  }
}

void SharedMemory::copyOut(Object &Target, ByteRange Bytes) {
  uint64_t Offset = Bytes.Address - Target.Base;
  bool IsDense = Target.Bytes.isDense();
  std::string Copy(Bytes.Size, 0);
  if (IsDense)
    memcpy(Copy.data(), Target.Bytes.bits() + Offset, Bytes.Size);
  for (uint64_t Index : seq(Bytes.Size)) {
    if (IsDense && !(Target.Bytes.marks()[Offset + Index] & mark::OfValues))
      continue;
    Copy[Index] = char(visibleByte(Target, Bytes.Address + Index));
    if (Cell Byte =
            M.tracksNondet() ? Target.Bytes.get(Offset + Index) : Cell();
        (Byte.Marks & mark::StoredAddress) == mark::Nondet)
      M.dependOn({.Bits = APInt(), .Origin = Byte.Origin, .Marks = Byte.Marks},
                 "memory that a library is given");
  }
  // A store of the same bytes, with another type, would not show.
  Target.Bytes.setType(Offset, Bytes.Size, 0);
  iovec Local{Copy.data(), Copy.size()},
      Remote = remoteBytes(Bytes.Address, Bytes.Size);
  if (process_vm_writev(Process, &Local, 1, &Remote, 1, 0) !=
      ssize_t(Bytes.Size))
    M.unsupported(formatv("a write at address {0:x}, which the libraries' "
                          "process does not allow",
                          Bytes.Address));
  sharePointersIn(Target, Bytes.Address, Copy);
  M.spend(Bytes.Size);
}

void SharedMemory::finishPartialWrite() {
  if (auto Write = std::exchange(PartialWrite, std::nullopt)) {
    auto [Id, Bytes] = *Write;
    Object &Target = Id ? M.Objects.entry(Id) : Own;
    if (Target.Id == Id && Target.Shared == Object::Sharing::InLibrary)
      copyOut(Target, Bytes);
  }
}

void SharedMemory::handOver() {
  finishPartialWrite();
  PartialAccesses.clear();
  MappedPage = 0;
  while (!InProgram.empty() && !M.stopped()) {
    Provenance Id = InProgram.pop_back_val();
    Object &Target = M.Objects.entry(Id);
    if (Target.Id != Id || Target.Shared != Object::Sharing::InProgram)
      continue;
    if (!Target.holdsData()) {
      ShareCode(Target);
      continue;
    }
    copyOut(Target, {Target.Base, Target.size()});
    // The program's copy of a constant stays the current one.
    if (Target.What != Object::Kind::Constant) {
      Target.Shared = Object::Sharing::InLibrary;
      Target.updateKeys();
    }
  }
}

//===----------------------------------------------------------------------===//
// From the libraries to the program
//===----------------------------------------------------------------------===//

Scalar SharedMemory::pointerAt(uint64_t Address) {
  Scalar Pointer = Scalar::integer(8 * PointerBytes, Address);
  // It may be based on any argument that points into the object.
  if (const Object *Target = M.Objects.at(Address))
    Pointer.Object =
        withBase(Target->Id, Target->NewestBase ? UnknownBase : BaseId(0));
  return Pointer;
}

void SharedMemory::applyWrite(Object &Target, uint64_t Address, StringRef Bytes,
                              const Scalar *Through) {
  if (Through)
    return writeBytes(M, offsetBy(*Through, Address - Through->low()), Bytes);
  Target.Bytes.write(Address - Target.Base, Bytes);
  M.Monitor.goPast(
      {Target, 0, {Address, Bytes.size()}, /*Writes=*/true, M.Current});
}

void SharedMemory::copyIn(Object &Target, ByteRange Bytes,
                          const Scalar *Through) {
  // A change just outside these bytes says something about them too.
  uint64_t Margin = isOwnMemory(Target) ? 0 : NearChange;
  uint64_t Begin =
               Bytes.Address - std::min(Margin, Bytes.Address - Target.Base),
           End = std::min(Bytes.Address + Bytes.Size + Margin,
                          Target.Base + Target.size());
  std::optional<std::string> Theirs = read({Begin, End - Begin});
  if (!Theirs)
    return M.unsupported(formatv("an access at address {0:x}, which is not all "
                                 "in a library's memory",
                                 Bytes.Address));
  Contents &Ours = Target.Bytes;
  auto IsChanged = [&](uint64_t Address) {
    uint64_t Offset = Address - Target.Base;
    return uint8_t((*Theirs)[Address - Begin]) !=
           (Ours.isDense() && !(Ours.marks()[Offset] & mark::IllDefined)
                ? Ours.bits()[Offset]
                : visibleByte(Target, Address));
  };
  SmallVector<ByteRange> Changes;
  for (uint64_t Address : seq(Begin, End)) {
    if (!IsChanged(Address))
      continue;
    if (Changes.empty() ||
        Changes.back().Address + Changes.back().Size != Address)
      Changes.push_back({Address, 0});
    ++Changes.back().Size;
  }

  for (auto [Address, Size] : Changes)
    applyWrite(Target, Address,
               StringRef(*Theirs).substr(Address - Begin, Size), Through);
  for (auto [Address, Size] : Changes) {
    uint64_t First = Address - Target.Base, Last = First + Size - 1;
    for (uint64_t Offset : concat<uint64_t>(
             seq(First - std::min(First, NearChange), First),
             seq(Last + 1, std::min(Last + 1 + NearChange, Target.size()))))
      initialize(Target, Offset);
    // What has changed of a word makes all of it a new value.
    for (uint64_t Word = alignDown(First, PointerBytes);
         Word <= Last && Word + PointerBytes <= Target.size();
         Word += PointerBytes)
      if (uint64_t At = Target.Base + Word;
          At >= Begin && At + PointerBytes <= End)
        if (uint64_t Number = support::endian::read64le(&(*Theirs)[At - Begin]);
            M.Objects.wasHandedOut(Number))
          Ours.setPointer(Word, pointerAt(Number).Object);
  }
  M.spend(End - Begin);
}

/// No object is in the gap after another, so the gap is zero until an overrun.
void SharedMemory::checkForOverrun(const Object &Target,
                                   const Scalar &Through) {
  uint64_t End = Target.Base + Target.size();
  if (!M.Objects.wasHandedOut(End))
    return;
  std::string After = read({End, Gap}).value_or("");
  if (size_t Last = StringRef(After).find_last_not_of('\0');
      Last != StringRef::npos)
    writeBytes(M, offsetBy(Through, End - Through.low()),
               StringRef(After).take_front(Last + 1));
}

void SharedMemory::takeChanges(Object &Target, const Scalar *Through) {
  finishPartialWrite();
  if (Target.Shared == Object::Sharing::InLibrary) {
    Target.Shared = Object::Sharing::InProgram;
    Target.updateKeys();
    InProgram.push_back(Target.Id);
  } else if (Target.What != Object::Kind::Constant || !Through) {
    return;
  }
  copyIn(Target, {Target.Base, Target.size()}, Through);
  // It may also have written bytes that stayed the same.
  M.Monitor.BasedOn.noteUnknownWrite(Target);
  if (Through)
    checkForOverrun(Target, *Through);
}

void SharedMemory::prepare(Object &Target, const Access &Attempt) {
  // One system call takes about as long as this many bytes do.
  constexpr uint64_t BytesPerSystemCall = 1024;
  if (!isOwnMemory(Target) &&
      Target.size() <= BytesPerSystemCall * ++PartialAccesses[Target.Id])
    return takeChanges(Target);
  finishPartialWrite();
  ByteRange Bytes{Attempt.Pointer.low(), Attempt.Size};
  copyIn(Target, Bytes, nullptr);
  if (Attempt.What == Access::Kind::Write)
    PartialWrite = {Target.Id, Bytes};
}

} // namespace irwhy::exec::native
