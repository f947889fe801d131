// The table of descriptors, and the calls that make, copy and control them.

#include "exec/kernel/Descriptors.h"
#include "exec/kernel/ABI.h"
#include "exec/kernel/FileSystem.h"
#include "exec/libc/State.h"
#include "exec/threads/RaceDetector.h"
#include <sys/eventfd.h>
#include <sys/file.h>
#include <sys/ioctl.h>
#include <sys/mman.h>

using namespace llvm;

namespace irwhy::exec::kernel {

using enum Inode::Kind;

State &stateOf(Machine &M) {
  if (M.Libc.Kernel)
    return *M.Libc.Kernel;
  State &New = *(M.Libc.Kernel = std::make_shared<State>());
  for (Inode::Kind Each : {Input, Output, Errors})
    New.Descriptors.push_back({std::make_shared<OpenFile>(
        makeInode(M, Each), Each == Input ? O_RDONLY : O_WRONLY)});
  return New;
}

static Descriptor *findDescriptor(const Call &C, int64_t Number) {
  std::vector<Descriptor> &All = stateOf(C.M).Descriptors;
  if (uint64_t(Number) < All.size() && All[Number].File)
    return &All[Number];
  C.fail(EBADF);
  return nullptr;
}

std::shared_ptr<OpenFile> findOpenFile(const Call &C, int64_t Number) {
  Descriptor *Found = findDescriptor(C, Number);
  return Found ? Found->File : nullptr;
}

static Scalar setDescriptor(const Call &C, uint64_t Number, Descriptor New) {
  C.interact();
  std::vector<Descriptor> &All = stateOf(C.M).Descriptors;
  All.resize(std::max(All.size(), Number + 1));
  Inode *Old = All[Number].File ? &All[Number].File->Node : nullptr;
  All[Number] = std::move(New);
  if (Old) {
    C.M.Races.release(Old->Released);
    reclaim(C.M, *Old);
  }
  return number(int64_t(Number));
}

static Scalar addDescriptor(const Call &C, Descriptor New,
                            uint64_t Lowest = 0) {
  const State &Kernel = stateOf(C.M);
  while (Lowest < Kernel.Descriptors.size() && Kernel.Descriptors[Lowest].File)
    ++Lowest;
  if (Lowest >= limitOf(C.M, RLIMIT_NOFILE).rlim_cur)
    return C.fail(EMFILE);
  return setDescriptor(C, Lowest, std::move(New));
}

Scalar openInode(const Call &C, Inode &Node, int Flags) {
  constexpr int OnlyForOpening =
      O_CREAT | O_EXCL | O_NOCTTY | O_TRUNC | O_CLOEXEC;
  return addDescriptor(
      C, {std::make_shared<OpenFile>(Node, Flags & ~OnlyForOpening),
          (Flags & O_CLOEXEC) != 0});
}

Scalar closeDescriptor(const Call &C, int64_t Number) {
  if (!findDescriptor(C, Number))
    return failure();
  setDescriptor(C, Number, {});
  return number(0);
}

Scalar copyDescriptor(const Call &C, int64_t From, int64_t To) {
  std::shared_ptr<OpenFile> File = findOpenFile(C, From);
  if (!File || uint64_t(To) >= MaxDescriptors)
    return C.fail(EBADF);
  return From == To ? number(To) : setDescriptor(C, To, {File});
}

static Scalar copyWithFlags(const Call &C) {
  if (C.size(0) == C.size(1) || (C.size(2) & ~O_CLOEXEC))
    return C.fail(EINVAL);
  Scalar Copy = copyDescriptor(C, C.signedAt(0), C.signedAt(1));
  if (!Copy.Bits.isNegative())
    findDescriptor(C, C.signedAt(1))->ClosesOnExec = !C.isNull(2);
  return Copy;
}

static Scalar copyToLowest(const Call &C, uint64_t Lowest, bool ClosesOnExec) {
  std::shared_ptr<OpenFile> File = findOpenFile(C, C.signedAt(0));
  if (!File)
    return failure();
  return Lowest < MaxDescriptors
             ? addDescriptor(C, {File, ClosesOnExec}, Lowest)
             : C.fail(EINVAL);
}

static Scalar makePipe(const Call &C, int Flags) {
  if (!requireKnownFlags(C, Flags, O_CLOEXEC | O_NONBLOCK))
    return failure();
  Inode &Node = makeInode(C.M, Pipe);
  Scalar Reader = openInode(C, Node, Flags | O_RDONLY),
         Writer = openInode(C, Node, Flags | O_WRONLY);
  if (Writer.Bits.isNegative()) {
    closeDescriptor(C, Reader.Bits.getSExtValue());
    return C.fail(EMFILE);
  }
  C.putInteger(C[0], 32, Reader.low());
  C.putInteger(offsetBy(C[0], 4), 32, Writer.low());
  return number(0);
}

static Scalar makeCounter(const Call &C) {
  if (!requireKnownFlags(C, C.size(1),
                         EFD_CLOEXEC | EFD_NONBLOCK | EFD_SEMAPHORE))
    return failure();
  Inode &Node = makeInode(C.M, Counter);
  Node.Count = C.size(0);
  Node.IsSemaphore = C.size(1) & EFD_SEMAPHORE;
  return openInode(C, Node, O_RDWR | int(C.size(1) & ~EFD_SEMAPHORE));
}

static Scalar makeMemoryFile(const Call &C) {
  C.stringAt(C[0]);
  if (!requireKnownFlags(C, C.size(1), MFD_CLOEXEC | MFD_ALLOW_SEALING))
    return failure();
  return openInode(C, makeInode(C.M, Regular, 0777),
                   O_RDWR | (C.size(1) & MFD_CLOEXEC ? O_CLOEXEC : 0));
}

static Scalar setStatusFlags(const Call &C, OpenFile &File, int Which,
                             uint64_t Flags) {
  C.interact();
  File.Flags = (File.Flags & ~Which) | (int(Flags) & Which);
  return number(0);
}

static Scalar controlDescriptor(const Call &C) {
  C.interact(/*ChangesState=*/false);
  Descriptor *Own = findDescriptor(C, C.signedAt(0));
  if (!Own || !requireHostABI(C))
    return failure();
  switch (C.signedAt(1)) {
  case F_DUPFD:
  case F_DUPFD_CLOEXEC:
    return copyToLowest(C, uint32_t(optionalArgument(C).low()),
                        C.signedAt(1) == F_DUPFD_CLOEXEC);
  case F_GETFD:
    return C.fromState(Own->ClosesOnExec ? FD_CLOEXEC : 0);
  case F_SETFD:
    C.interact();
    Own->ClosesOnExec = optionalArgument(C).low() & FD_CLOEXEC;
    return number(0);
  case F_GETFL:
    return C.fromState(Own->File->Flags);
  case F_SETFL:
    requireKnownFlags(C, optionalArgument(C).low() & (O_ASYNC | O_DIRECT), 0);
    return setStatusFlags(C, *Own->File, O_APPEND | O_NONBLOCK,
                          optionalArgument(C).low());
  // Only another process could hold a lock that is in the way.
  case F_GETLK:
    C.putInteger(addressOfField(C, optionalArgument(C), &flock::l_type), 16,
                 F_UNLCK);
    return number(0);
  case F_SETLK:
  case F_SETLKW: {
    short Lock = fieldAt(C, optionalArgument(C), &flock::l_type);
    return (Lock == F_RDLCK && !Own->File->canRead()) ||
                   (Lock == F_WRLCK && !Own->File->canWrite())
               ? C.fail(EBADF)
               : number(0);
  }
  default:
    return unsupportedValue(C, "command", C.signedAt(1));
  }
}

static Scalar controlDevice(const Call &C) {
  C.interact(/*ChangesState=*/false);
  Descriptor *Own = findDescriptor(C, C.signedAt(0));
  if (!Own || !requireHostABI(C))
    return failure();
  OpenFile &File = *Own->File;
  switch (C.size(1)) {
  case FIOCLEX:
  case FIONCLEX:
    C.interact();
    Own->ClosesOnExec = C.size(1) == FIOCLEX;
    return number(0);
  case FIONBIO:
    return setStatusFlags(C, File, O_NONBLOCK,
                          C.integerAt(optionalArgument(C), 32) ? O_NONBLOCK
                                                               : 0);
  case FIONREAD:
    if (!File.Node.is(Regular) && !File.Node.is(Pipe))
      break;
    C.putInteger(optionalArgument(C), 32, File.Node.size() - File.Position);
    return number(0);
  case TCGETS:
  case TCSETS:
  case TCSETSW:
  case TCSETSF:
  case TIOCGPGRP:
  case TIOCGWINSZ:
    return C.fail(ENOTTY);
  }
  return unsupportedValue(C, "request", C.signedAt(1));
}

/// Only another open file could hold a lock that is in the way.
static Scalar lockFile(const Call &C) {
  std::shared_ptr<OpenFile> File = findOpenFile(C, C.signedAt(0));
  if (!File)
    return failure();
  int Wanted = int(C.size(1) & ~LOCK_NB);
  if (!is_contained({LOCK_SH, LOCK_EX, LOCK_UN}, Wanted))
    return C.fail(EINVAL);
  C.interact();
  C.M.Races.release(File->Node.Released);
  File->Lock = 0;
  auto IsFree = [&] {
    return none_of(stateOf(C.M).Descriptors, [&](const Descriptor &Other) {
      return Other.File && &Other.File->Node == &File->Node &&
             Other.File->Lock && ((Other.File->Lock | Wanted) & LOCK_EX);
    });
  };
  if (Wanted == LOCK_UN)
    return number(0);
  if (C.size(1) & LOCK_NB ? !IsFree() : !C.waitUntil(IsFree))
    return C.fail(EWOULDBLOCK);
  C.M.Races.acquire(File->Node.Released);
  File->Lock = Wanted;
  return number(0);
}

/// No file is a terminal.
template <int Result> static Scalar askTerminal(const Call &C) {
  if (findDescriptor(C, C.signedAt(0)))
    C.fail(ENOTTY);
  return Result ? number(Result) : C.null();
}

/// No file is on a disk.
static Scalar synchronize(const Call &C) {
  C.interact(/*ChangesState=*/false);
  std::shared_ptr<OpenFile> File = findOpenFile(C, C.signedAt(0));
  if (File && !File->Node.is(Regular) && !File->Node.is(Folder))
    return C.fail(EINVAL);
  return zeroIf(File != nullptr);
}

ArrayRef<Model> descriptorModels() {
  static constexpr Model Table[] = {
      {"close", "i:i", [](In C) { return closeDescriptor(C, C.signedAt(0)); }},
      {"dup", "i:i", [](In C) { return copyToLowest(C, 0, false); }},
      {"dup2", "i:ii",
       [](In C) { return copyDescriptor(C, C.signedAt(0), C.signedAt(1)); }},
      {"dup3", "i:iii", copyWithFlags},
      {"pipe", "i:p", [](In C) { return makePipe(C, 0); }},
      {"pipe2", "i:pi", [](In C) { return makePipe(C, int(C.size(1))); }},
      {"eventfd", "i:ii", makeCounter},
      {"memfd_create", "i:pi", makeMemoryFile},
      {"fcntl", "i:ii.", controlDescriptor},
      {"ioctl", "i:ii.", controlDevice},
      {"flock", "i:ii", lockFile},
      {"isatty", "i:i", askTerminal<0>},
      {"tcgetattr", "i:ip", askTerminal<-1>},
      {"tcsetattr", "i:iip", askTerminal<-1>},
      {"tcgetpgrp", "i:i", askTerminal<-1>},
      {"ttyname", "p:i", askTerminal<0>},
      {"sync", "v:", [](In) { return number(0); }},
      {"fsync", "i:i", synchronize},
      {"fdatasync", "i:i", synchronize},
      {"posix_fadvise", "i:illi",
       [](In C) { return number(findOpenFile(C, C.signedAt(0)) ? 0 : EBADF); }},
  };
  return Table;
}

} // namespace irwhy::exec::kernel
