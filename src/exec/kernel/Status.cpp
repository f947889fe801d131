// The calls that read and set a file's size, mode, owner and times.

#include "exec/kernel/ABI.h"
#include "exec/kernel/Descriptors.h"
#include "exec/kernel/FileSystem.h"
#include <climits>
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <sys/time.h>
#include <unistd.h>
#include <utime.h>

using namespace llvm;

namespace irwhy::exec::kernel {

using enum Inode::Kind;

static struct stat statusOf(const Inode &Node) {
  constexpr uint64_t BlockBytes = 512;
  uint64_t Size = Node.is(Folder) ? PageBytes : Node.is(Pipe) ? 0 : Node.size();
  struct stat Status = {};
  Status.st_dev = 1;
  Status.st_ino = Node.Number;
  // One says of a folder that its subfolders are not counted, as on btrfs.
  Status.st_nlink = S_ISFIFO(Node.mode()) ? 1 : Node.Links;
  Status.st_mode = Node.mode();
  Status.st_uid = Status.st_gid = UserId;
  Status.st_size = off_t(Size);
  Status.st_blksize = PageBytes;
  Status.st_blocks = blkcnt_t(alignTo(Size, PageBytes) / BlockBytes);
  Status.st_atim = Node.Accessed;
  Status.st_mtim = Status.st_ctim = Node.Modified;
  return Status;
}

static Scalar putStatus(const Call &C, const Path &Where, const Scalar &To) {
  const Inode *Node = findInode(C, Where);
  return Node ? putStruct(C, To, statusOf(*Node)) : failure();
}

static Scalar putExtendedStatus(const Call &C) {
  // This is how Rust asks whether the call exists.
  if (C.isNull(1))
    return C.fail(EFAULT);
  const Inode *Node = findInode(C, relativePath(C, 0, C.size(2)));
  if (!Node)
    return failure();
  auto Stamp = [](timespec Time) {
    return statx_timestamp{Time.tv_sec, uint32_t(Time.tv_nsec), 0};
  };
  struct stat Basic = statusOf(*Node);
  struct statx Status = {};
  Status.stx_mask = STATX_BASIC_STATS;
  Status.stx_dev_minor = Basic.st_dev;
  Status.stx_ino = Basic.st_ino;
  Status.stx_nlink = Basic.st_nlink;
  Status.stx_mode = Basic.st_mode;
  Status.stx_uid = Status.stx_gid = UserId;
  Status.stx_size = Basic.st_size;
  Status.stx_blksize = Basic.st_blksize;
  Status.stx_blocks = Basic.st_blocks;
  Status.stx_atime = Stamp(Basic.st_atim);
  Status.stx_mtime = Status.stx_ctime = Stamp(Basic.st_mtim);
  return putStruct(C, C[4], Status);
}

/// All the files are on one empty disk.
static Scalar putDiskStatus(const Call &C, const Path &Where) {
  struct statvfs Disk = {};
  Disk.f_bsize = Disk.f_frsize = PageBytes;
  Disk.f_blocks = Disk.f_bfree = Disk.f_bavail = 1 << 24;
  Disk.f_files = Disk.f_ffree = Disk.f_favail = 1 << 24;
  Disk.f_namemax = NAME_MAX;
  return findInode(C, Where) ? putStruct(C, C[1], Disk) : failure();
}

static Scalar checkAccess(const Call &C, const Path &Where, uint64_t Access) {
  if (Access & ~(R_OK | W_OK | X_OK))
    return C.fail(EINVAL);
  const Inode *Node = findInode(C, Where);
  return zeroIf(Node && checkPermission(C, *Node, int(Access)));
}

/// For a call that is about to change it.
static Inode *findToChange(const Call &C, const Path &Where) {
  Inode *Node = findInode(C, Where);
  if (Node) {
    C.interact();
    Node->IsChanged = true;
  }
  return Node;
}

static Scalar changeMode(const Call &C, const Path &Where, uint64_t Mode) {
  Inode *Node = findToChange(C, Where);
  if (Node && Node->is(Link))
    return C.fail(EOPNOTSUPP);
  if (Node)
    Node->Permissions = Mode & ALLPERMS;
  return zeroIf(Node);
}

/// The user and the group are the arguments from \p Index on.
static Scalar changeOwner(const Call &C, const Path &Where, size_t Index) {
  if (!findInode(C, Where))
    return failure();
  for (int64_t Id : {C.signedAt(Index), C.signedAt(Index + 1)})
    if (Id != -1 && Id != UserId)
      return C.fail(EPERM);
  return number(0);
}

/// \p TimeAt reads the first or the second of \p Times, unless that is null.
static Scalar changeTimes(const Call &C, const Path &Where, const Scalar &Times,
                          function_ref<timespec(unsigned)> TimeAt) {
  constexpr long Billion = 1'000'000'000;
  std::array<timespec, 2> New = {{{0, UTIME_NOW}, {0, UTIME_NOW}}};
  if (!Times.Bits.isZero())
    New = {TimeAt(0), TimeAt(1)};
  for (timespec Each : New)
    if ((Each.tv_nsec < 0 || Each.tv_nsec >= Billion) &&
        Each.tv_nsec != UTIME_NOW && Each.tv_nsec != UTIME_OMIT)
      return C.fail(EINVAL);
  Inode *Node = findToChange(C, Where);
  if (!Node)
    return failure();
  for (auto [Own, Each] :
       zip_equal(std::array{&Node->Accessed, &Node->Modified}, New))
    if (Each.tv_nsec != UTIME_OMIT)
      *Own = Each.tv_nsec == UTIME_NOW ? currentTime(C.M) : Each;
  if (New[1].tv_nsec != UTIME_OMIT)
    Node->HasChosenTimes = New[1].tv_nsec != UTIME_NOW;
  return number(0);
}

static Scalar setNanoseconds(const Call &C, const Path &Where,
                             const Scalar &Times) {
  return changeTimes(C, Where, Times, [&](unsigned Index) {
    timespec Time = {0, fieldAt(C, Times, &timespec::tv_nsec, Index)};
    if (Time.tv_nsec != UTIME_NOW && Time.tv_nsec != UTIME_OMIT)
      Time.tv_sec = fieldAt(C, Times, &timespec::tv_sec, Index);
    return Time;
  });
}

static Scalar setMicroseconds(const Call &C, const Path &Where) {
  return changeTimes(C, Where, C[1], [&](unsigned Index) {
    return timespec{
        fieldAt(C, C[1], &timeval::tv_sec, Index),
        long(uint64_t(fieldAt(C, C[1], &timeval::tv_usec, Index)) * 1000)};
  });
}

static Scalar setSeconds(const Call &C) {
  return changeTimes(C, plainPath(C), C[1], [&](unsigned Index) {
    return timespec{
        fieldAt(C, C[1], Index ? &utimbuf::modtime : &utimbuf::actime), 0};
  });
}

static Scalar truncatePath(const Call &C) {
  Inode *Node = findInode(C, plainPath(C));
  if (Node && (!Node->is(Regular) || C.signedAt(1) < 0))
    return C.fail(Node->is(Folder) ? EISDIR : EINVAL);
  return zeroIf(Node && checkPermission(C, *Node, W_OK) &&
                resizeFile(C, *Node, C.size(1)));
}

static Scalar truncateOpenFile(const Call &C) {
  std::shared_ptr<OpenFile> File = findOpenFile(C, C.signedAt(0));
  if (File &&
      (!File->Node.is(Regular) || !File->canWrite() || C.signedAt(1) < 0))
    return C.fail(EINVAL);
  return zeroIf(File && resizeFile(C, File->Node, C.size(1)));
}

/// Its result is the error.
static Scalar reserveSpace(const Call &C) {
  std::shared_ptr<OpenFile> File = findOpenFile(C, C.signedAt(0));
  if (!File || !File->canWrite())
    return number(EBADF);
  if (C.signedAt(1) < 0 || C.signedAt(2) <= 0)
    return number(EINVAL);
  if (!File->Node.is(Regular))
    return number(S_ISFIFO(File->Node.mode()) ? ESPIPE : ENODEV);
  resizeFile(C, File->Node, std::max(File->Node.size(), C.size(1) + C.size(2)));
  return number(0);
}

static Scalar setCreationMask(const Call &C) {
  C.interact();
  return number(
      std::exchange(stateOf(C.M).CreationMask, C.size(0) & ACCESSPERMS));
}

ArrayRef<Model> statusModels() {
  constexpr auto Stat = [](In C) { return putStatus(C, plainPath(C), C[1]); };
  constexpr auto StatLink = [](In C) {
    return putStatus(C, plainPath(C).notFollowed(), C[1]);
  };
  constexpr auto StatOpen = [](In C) {
    return putStatus(C, descriptorPath(C), C[1]);
  };
  constexpr auto Access = [](In C) {
    return checkAccess(C, plainPath(C), C.size(1));
  };
  static constexpr Model Table[] = {
      {"stat", "i:pp", Stat},
      {"lstat", "i:pp", StatLink},
      {"fstat", "i:ip", StatOpen},
      // glibc's headers called these before 2.33.
      {"__xstat", "i:_pp", Stat},
      {"__lxstat", "i:_pp", StatLink},
      {"__fxstat", "i:_ip", StatOpen},
      {"fstatat", "i:ippi",
       [](In C) { return putStatus(C, relativePath(C, 0, C.size(3)), C[2]); }},
      {"statx", "i:ipiip", putExtendedStatus},
      {"statvfs", "i:pp", [](In C) { return putDiskStatus(C, plainPath(C)); }},
      {"fstatvfs", "i:ip",
       [](In C) { return putDiskStatus(C, descriptorPath(C)); }},
      {"access", "i:pi", Access},
      {"eaccess", "i:pi", Access},
      {"euidaccess", "i:pi", Access},
      {"faccessat", "i:ipii",
       [](In C) {
         return checkAccess(C, relativePath(C, 0, C.size(3)), C.size(2));
       }},
      {"chmod", "i:pi",
       [](In C) { return changeMode(C, plainPath(C), C.size(1)); }},
      {"fchmod", "i:ii",
       [](In C) { return changeMode(C, descriptorPath(C), C.size(1)); }},
      {"fchmodat", "i:ipii",
       [](In C) {
         return changeMode(C, relativePath(C, 0, C.size(3)), C.size(2));
       }},
      {"chown", "i:pii", [](In C) { return changeOwner(C, plainPath(C), 1); }},
      {"lchown", "i:pii",
       [](In C) { return changeOwner(C, plainPath(C).notFollowed(), 1); }},
      {"fchown", "i:iii",
       [](In C) { return changeOwner(C, descriptorPath(C), 1); }},
      {"fchownat", "i:ipiii",
       [](In C) { return changeOwner(C, relativePath(C, 0, C.size(4)), 2); }},
      {"utimensat", "i:ippi",
       [](In C) {
         return setNanoseconds(
             C, C.isNull(1) ? descriptorPath(C) : relativePath(C, 0, C.size(3)),
             C[2]);
       }},
      {"futimens", "i:ip",
       [](In C) { return setNanoseconds(C, descriptorPath(C), C[1]); }},
      {"utimes", "i:pp", [](In C) { return setMicroseconds(C, plainPath(C)); }},
      {"futimes", "i:ip",
       [](In C) { return setMicroseconds(C, descriptorPath(C)); }},
      {"utime", "i:pp", setSeconds},
      {"truncate", "i:pl", truncatePath},
      {"ftruncate", "i:il", truncateOpenFile},
      {"posix_fallocate", "i:ill", reserveSpace},
      {"umask", "i:i", setCreationMask},
  };
  return Table;
}

} // namespace irwhy::exec::kernel
