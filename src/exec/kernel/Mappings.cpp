// mmap and its kin.
//
// Each call to mmap makes one object, of whole pages, so a pointer cannot stray
// from one mapping into the next. Unmapping or protecting some of its pages
// leaves it one object, and Memory::protect() says what each page allows.

#include "exec/kernel/ABI.h"
#include "exec/kernel/Descriptors.h"
#include "exec/kernel/FileMappings.h"
#include <sys/mman.h>

using namespace llvm;

namespace irwhy::exec::kernel {

using enum Inode::Kind;

/// No system has this much. A smaller request never fails.
constexpr uint64_t ImpossibleSize = uint64_t(1) << 47;

static Scalar mapFailed(const Call &C, int Errno) {
  C.fail(Errno);
  return {APInt::getAllOnes(C.M.pointerWidth())};
}

/// A page that can be written or run can be read too.
static Protection protectionFor(uint64_t Flags) {
  return Flags & PROT_WRITE ? Protection::Write
         : Flags            ? Protection::Read
                            : Protection::None;
}

/// The live object that has all these pages, if one does.
static Object *findPages(const Call &C, const Scalar &Start, uint64_t Size) {
  Object *Found = C.M.Objects.at(Start.low());
  return Found && Found->State == Object::Life::Live && Found->holdsData() &&
                 Found->holds(Start.low(), Size)
             ? Found
             : nullptr;
}

/// Stops the run unless they are all in one mapping.
static Object *requireMapping(const Call &C, const Scalar &Start,
                              uint64_t Size) {
  Object *Found = findPages(C, Start, Size);
  if (Found && Found->What == Object::Kind::Mapping)
    return Found;
  C.M.unsupported(C.Name + " on pages that are not all from one call to mmap");
  return nullptr;
}

static void clearPages(Machine &M, Object &Pages, uint64_t Address,
                       uint64_t Size) {
  detachFiles(M, Address, Address + Size);
  uint64_t Before = Pages.Bytes.footprint();
  Pages.Bytes.reset(Address - Pages.Base, Size);
  M.spend(std::min(Size, Before));
  M.Objects.refund(Before - Pages.Bytes.footprint());
}

static void unmapPages(const Call &C, Object &Pages, uint64_t Address,
                       uint64_t Size) {
  detachFiles(C.M, Address, Address + Size);
  C.M.Objects.protect(Pages, Address, Size, Protection::Unmapped);
  Pages.EndedAt = &C.Site;
  if (C.M.Objects.isAllUnmapped(Pages))
    C.M.Objects.free(Pages, &C.Site);
}

static Scalar allocatePages(const Call &C, uint64_t Size, Protection Allowed) {
  Scalar Start =
      C.M.allocate({Object::Kind::Mapping, &C.Site, Size, Align(PageBytes)});
  if (!C.M.stopped())
    C.M.Objects.protect(C.M.Objects.entry(Start.Object), Start.low(), Size,
                        Allowed);
  return Start;
}

/// The error for a file that cannot be mapped in this way, or zero.
static int checkMappable(const OpenFile *File, bool WritesThrough) {
  if (!File)
    return EBADF;
  if (!File->canRead() || (WritesThrough && !File->canWrite()))
    return EACCES;
  return File->Node.is(Regular) || File->Node.is(Zero) ? 0 : ENODEV;
}

static Scalar mapPages(const Call &C) {
  constexpr uint64_t Hints = MAP_NORESERVE | MAP_STACK | MAP_POPULATE |
                             MAP_NONBLOCK | MAP_LOCKED | MAP_DENYWRITE;
  uint64_t Size = alignTo(C.size(1), PageBytes), Flags = C.size(3);
  C.interact();
  if (!requireHostABI(C) ||
      !requireKnownFlags(C, C.size(2), PROT_READ | PROT_WRITE | PROT_EXEC) ||
      !requireKnownFlags(C, Flags,
                         Hints | MAP_SHARED | MAP_PRIVATE | MAP_ANONYMOUS |
                             MAP_FIXED))
    return C.null();
  bool IsShared = Flags & MAP_SHARED;
  if (C.isNull(1) || !(Flags & (MAP_SHARED | MAP_PRIVATE)) ||
      C.size(5) % PageBytes || ((Flags & MAP_FIXED) && C.size(0) % PageBytes))
    return mapFailed(C, EINVAL);
  if (C.size(1) >= ImpossibleSize || C.size(5) >= ImpossibleSize)
    return mapFailed(C, ENOMEM);
  std::shared_ptr<OpenFile> File;
  if (!(Flags & MAP_ANONYMOUS)) {
    File = findOpenFile(C, C.signedAt(4));
    if (int Errno =
            checkMappable(File.get(), IsShared && (C.size(2) & PROT_WRITE)))
      return mapFailed(C, Errno);
  }

  Scalar Start = C[0];
  if (!(Flags & MAP_FIXED)) {
    Start = allocatePages(C, Size, protectionFor(C.size(2)));
  } else if (Object *Pages = requireMapping(C, Start, Size)) {
    clearPages(C.M, *Pages, Start.low(), Size);
    C.M.Objects.protect(*Pages, Start.low(), Size, protectionFor(C.size(2)));
    Start.Object = Pages->Id;
  }
  if (File && File->Node.is(Regular) && !C.M.stopped())
    attachFile(C, {Start.Object, Start.low(), Size, File, C.size(5), IsShared,
                   protectionFor(C.size(2))});
  return Start;
}

/// The first two arguments, as a size in whole pages.
static std::optional<uint64_t> sizeOfRange(const Call &C) {
  C.interact();
  if (C.size(0) % PageBytes == 0 && C.size(1) < ImpossibleSize)
    return alignTo(C.size(1), PageBytes);
  C.fail(EINVAL);
  return std::nullopt;
}

static Scalar unmap(const Call &C) {
  std::optional<uint64_t> Size = sizeOfRange(C);
  if (!Size || *Size == 0)
    return C.fail(EINVAL);
  // Where nothing is mapped, it does nothing.
  if (Object *Pages =
          findPages(C, C[0], 1) ? requireMapping(C, C[0], *Size) : nullptr)
    unmapPages(C, *Pages, C.size(0), *Size);
  return number(0);
}

/// The object that has the pages of the first two arguments, all mapped.
static Object *findMapped(const Call &C, uint64_t Size) {
  Object *Pages = findPages(C, C[0], Size);
  if (Pages &&
      C.M.Objects.protectionOf(*Pages, C.size(0), Size) != Protection::Unmapped)
    return Pages;
  if (!Pages && findPages(C, C[0], 1))
    C.M.unsupported(C.Name + " on pages that are not all in one object");
  C.fail(ENOMEM);
  return nullptr;
}

static Scalar protectPages(const Call &C) {
  std::optional<uint64_t> Size = sizeOfRange(C);
  if (!Size || *Size == 0)
    return zeroIf(Size.has_value());
  Object *Pages = findMapped(C, *Size);
  if (!Pages)
    return failure();
  bool IsMapping = Pages->What == Object::Kind::Mapping;
  if (Pages->What == Object::Kind::Stack ||
      Pages->What == Object::Kind::Constant)
    C.M.unsupported("mprotect on the stack or on a constant");
  requireKnownFlags(C, C.size(2),
                    PROT_READ | PROT_WRITE | (IsMapping ? PROT_EXEC : 0));
  if (const FileMapping *Shown =
          findFileMapping(C.M, C.size(0), C.size(0) + *Size);
      Shown && Shown->IsShared && (C.size(2) & PROT_WRITE) &&
      !Shown->File->canWrite())
    return C.fail(EACCES);
  C.M.Objects.protect(*Pages, C.size(0), *Size, protectionFor(C.size(2)));
  protectFileMappings(C.M, C.size(0), C.size(0) + *Size,
                      protectionFor(C.size(2)));
  return number(0);
}

static Scalar remap(const Call &C) {
  std::optional<uint64_t> Old = sizeOfRange(C);
  if (!Old || C.isNull(1) || C.isNull(2) ||
      !requireKnownFlags(C, C.size(3), MREMAP_MAYMOVE))
    return mapFailed(C, EINVAL);
  Object *Pages = requireMapping(C, C[0], *Old);
  if (!Pages || !findMapped(C, *Old))
    return mapFailed(C, EFAULT);
  uint64_t From = C.size(0), Size = alignTo(C.size(2), PageBytes);
  if (C.size(2) <= *Old) {
    unmapPages(C, *Pages, From + Size, *Old - Size);
    return C[0];
  }
  if (C.isNull(3) || C.size(2) >= ImpossibleSize)
    return mapFailed(C, ENOMEM);

  Provenance OldId = Pages->Id;
  Protection Allowed = C.M.Objects.protectionOf(*Pages, From, *Old);
  std::optional<FileMapping> Shown;
  if (const FileMapping *Found = findFileMapping(C.M, From, From + *Old))
    Shown = *Found;
  Scalar Start = allocatePages(C, Size, Allowed);
  if (C.M.stopped() || !C.M.charge(*Old))
    return C.null();
  C.M.Objects.refund(*Old);
  C.M.spend(*Old);
  detachFiles(C.M, From, From + *Old);
  if (Shown)
    attachFile(C, {Start.Object, Start.low(), Size, Shown->File,
                   Shown->Offset + (From - Shown->Address), Shown->IsShared,
                   Shown->Allowed});
  Pages = &C.M.Objects.entry(OldId);
  C.M.Objects.entry(Start.Object)
      .Bytes.copy(0, Pages->Bytes, From - Pages->Base, *Old, 0);
  unmapPages(C, *Pages, From, *Old);
  return Start;
}

static Scalar advise(const Call &C) {
  std::optional<uint64_t> Size = sizeOfRange(C);
  if (!Size || *Size == 0)
    return zeroIf(Size.has_value());
  if (is_contained({MADV_NORMAL, MADV_RANDOM, MADV_SEQUENTIAL, MADV_WILLNEED,
                    MADV_FREE, MADV_DONTFORK, MADV_DOFORK, MADV_MERGEABLE,
                    MADV_HUGEPAGE, MADV_NOHUGEPAGE, MADV_DONTDUMP, MADV_DODUMP},
                   C.signedAt(2)))
    return number(0);
  if (C.signedAt(2) != MADV_DONTNEED)
    return unsupportedValue(C, "advice", C.signedAt(2));
  Object *Pages = findMapped(C, *Size);
  if (!Pages || !requireMapping(C, C[0], *Size))
    return failure();
  const FileMapping *Shown = findFileMapping(C.M, C.size(0), C.size(0) + *Size);
  if (!Shown)
    clearPages(C.M, *Pages, C.size(0), *Size);
  else if (!Shown->IsShared && Shown->Allowed == Protection::Write)
    C.M.unsupported("MADV_DONTNEED on a private copy of a file");
  return number(0);
}

static Scalar synchronizePages(const Call &C) {
  std::optional<uint64_t> Size = sizeOfRange(C);
  return zeroIf(Size && (*Size == 0 || findMapped(C, *Size)));
}

//--- The break.

/// Returns the old break. The segment is one object, and the pages above the
/// break are unmapped.
static Scalar moveBreak(const Call &C, int64_t Distance) {
  State &Kernel = stateOf(C.M);
  uint64_t Reserved = alignTo(C.M.options().Limit.MemoryBytes / 8, PageBytes);
  C.interact();
  if (Kernel.DataSegment.Bits.isZero())
    Kernel.DataSegment = allocatePages(C, Reserved, Protection::Unmapped);
  uint64_t New = Kernel.Break + Distance;
  if (New >= ImpossibleSize)
    return mapFailed(C, ENOMEM);
  if (New > Reserved)
    C.M.reachLimit(Code::MemoryLimit);
  Object *Pages = requireMapping(C, Kernel.DataSegment, Reserved);
  if (C.M.stopped())
    return C.null();
  uint64_t From = alignTo(std::min(Kernel.Break, New), PageBytes),
           Size = alignTo(std::max(Kernel.Break, New), PageBytes) - From;
  clearPages(C.M, *Pages, Pages->Base + From, Size);
  C.M.Objects.protect(*Pages, Pages->Base + From, Size,
                      Distance > 0 ? Protection::Write : Protection::Unmapped);
  return offsetBy(Kernel.DataSegment, std::exchange(Kernel.Break, New));
}

/// The system call gives the break, whether it has moved or not.
static Scalar setBreak(const Call &C) {
  Scalar Old = moveBreak(C, 0);
  bool IsValid =
      C.size(0) >= stateOf(C.M).DataSegment.low() && C.size(0) < ImpossibleSize;
  if (IsValid)
    moveBreak(C, int64_t(C.size(0) - Old.low()));
  if (C.isSystemCall())
    return moveBreak(C, 0);
  return IsValid ? number(0) : C.fail(ENOMEM);
}

ArrayRef<Model> mappingModels() {
  constexpr auto Succeed = [](In) { return number(0); };
  static constexpr Model Table[] = {
      {"mmap", "p:pziiil", mapPages},
      {"munmap", "i:pz", unmap},
      {"mprotect", "i:pzi", protectPages},
      {"mremap", "p:pzzi.", remap},
      {"madvise", "i:pzi", advise},
      {"msync", "i:pzi", synchronizePages},
      // No page is ever swapped out.
      {"posix_madvise", "i:pzi", Succeed},
      {"mlock", "i:pz", Succeed},
      {"munlock", "i:pz", Succeed},
      {"sbrk", "p:l", [](In C) { return moveBreak(C, C.signedAt(0)); }},
      {"brk", "i:p", setBreak},
  };
  return Table;
}

} // namespace irwhy::exec::kernel
