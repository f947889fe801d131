// Opening, closing and seeking in streams.

#include "exec/kernel/Descriptors.h"
#include "exec/kernel/FileSystem.h"
#include "exec/libc/Files.h"
#include "exec/libc/Threads.h"
#include "exec/threads/RaceDetector.h"
#include <cstdio>
#include <sys/stat.h>

using namespace llvm;

namespace irwhy::exec::libc {

static Scalar streamFor(const Call &C, const Scalar &Descriptor, int Flags) {
  if (Descriptor.Bits.isNegative())
    return C.null();
  return makeStream(
      C, streamWithFlags(targetForDescriptor(Descriptor.low()), Flags));
}

/// The first argument is the path.
static Scalar openForStream(const Call &C, int Flags) {
  Scalar New = kernel::openPath(C, kernel::plainPath(C), Flags, DEFFILEMODE);
  if (!New.Bits.isNegative() && (Flags & O_APPEND) &&
      (Flags & O_ACCMODE) == O_WRONLY)
    if (auto File = kernel::findOpenFile(C, New.low()); File->Node.canSeek())
      File->Position = File->Node.size();
  return New;
}

static Scalar openStream(const Call &C) {
  std::optional<int> Flags = flagsOfMode(C, C[1]);
  return Flags ? streamFor(C, openForStream(C, *Flags), *Flags) : C.null();
}

static Scalar adoptDescriptor(const Call &C) {
  std::optional<int> Flags = flagsOfMode(C, C[1]);
  auto File = Flags ? kernel::findOpenFile(C, C.signedAt(0)) : nullptr;
  if (!File)
    return C.null();
  if (!is_contained({*Flags & O_ACCMODE, O_RDWR}, File->Flags & O_ACCMODE))
    return streamFor(C, C.fail(EINVAL), 0);
  File->Flags |= *Flags & O_APPEND;
  return streamFor(C, C[0], *Flags);
}

static Scalar clearFlags(const Call &C, FileStream &File) {
  C.interact(/*ChangesState=*/false);
  setFlag(C.M, File, StreamFlag::AtEnd, false);
  setFlag(C.M, File, StreamFlag::HasError, false);
  return number(0);
}

/// The stream keeps its descriptor.
static Scalar reopenStream(const Call &C) {
  FileStream &File = streamAt(C, C[2]);
  // With no path it only changes the mode, such as to binary.
  if (C.isNull(0))
    return C[2];
  std::optional<int> Flags = flagsOfMode(C, C[1]);
  int64_t New = Flags ? openForStream(C, *Flags).Bits.getSExtValue() : -1;
  if (New < 0 || C.M.stopped())
    return C.null();
  int64_t Kept = File.Target->descriptor().value_or(New);
  if (Kept != New) {
    kernel::copyDescriptor(C, New, Kept);
    kernel::closeDescriptor(C, New);
  }
  Provenance Object = File.Object;
  File = streamWithFlags(targetForDescriptor(Kept), *Flags);
  File.Object = Object;
  clearFlags(C, File);
  return C[2];
}

static Scalar openTemporary(const Call &C) {
  kernel::Inode &Node = kernel::makeInode(C.M, kernel::Inode::Kind::Regular);
  return streamFor(C, kernel::openInode(C, Node, O_RDWR), O_RDWR);
}

static Scalar closeStream(const Call &C) {
  FileStream &File = streamAt(C, C[0]);
  C.interact();
  dropUnread(C, File);
  return std::exchange(File.Target, nullptr)->close(C);
}

/// Null stands for all the streams.
static Scalar flushStream(const Call &C) {
  C.interact(/*ChangesState=*/false);
  if (!C.isNull(0)) {
    FileStream &File = streamAt(C, C[0]);
    dropUnread(C, File);
    File.Target->flush(C);
    return number(0);
  }
  for (FileStream &Each : allStreams(C.M))
    if (C.M.spendStep(); Each.Target)
      Each.Target->flush(C);
  return number(0);
}

static Scalar seekStream(const Call &C, int64_t Offset, int Whence) {
  FileStream &File = streamAt(C, C[0]);
  if (Whence == SEEK_CUR)
    Offset = int64_t(Offset - File.Unread.size());
  if (File.Target->seek(C, Offset, Whence).Bits.isNegative())
    return number(-1);
  skipFile(C, File, File.Unread.size());
  setFlag(C.M, File, StreamFlag::AtEnd, false);
  return number(0);
}

static Scalar tell(const Call &C) {
  FileStream &File = streamAt(C, C[0]);
  Scalar Position = File.Target->seek(C, 0, SEEK_CUR);
  if (!Position.Bits.isNegative())
    Position.Bits -= File.Unread.size();
  return Position;
}

static Scalar getPosition(const Call &C) {
  Scalar Position = tell(C);
  C.putInteger(C[1], C.M.pointerWidth(), Position.low());
  return number(-int(Position.Bits.isNegative()));
}

template <StreamFlag Which> static Scalar testFlag(const Call &C) {
  return C.fromState(hasFlag(C.M, streamAt(C, C[0]), Which));
}

static Scalar descriptorOfStream(const Call &C) {
  std::optional<int64_t> Number = streamAt(C, C[0]).Target->descriptor();
  return Number ? number(*Number) : C.fail(EBADF);
}

/// Whether it can go only that way, or went that way last.
template <bool Writes> static Scalar testDirection(const Call &C) {
  const FileStream &File = streamAt(C, C[0]);
  return C.fromState(Writes == (File.CanRead && File.CanWrite ? File.LastWrote
                                                              : File.CanWrite));
}

static Scalar lockStream(const Call &C) {
  synchronize(C);
  FileStream &File = streamAt(C, C[0]);
  unsigned Own = C.M.Threads.current().Number;
  if (File.Locks && File.Holder != Own)
    return number(EBUSY);
  ++File.Locks;
  File.Holder = Own;
  C.M.Races.acquire(File.Released);
  return number(0);
}

static Scalar unlockStream(const Call &C) {
  synchronize(C);
  FileStream &File = streamAt(C, C[0]);
  File.Locks -= File.Locks != 0;
  C.M.Races.release(File.Released);
  return number(0);
}

ArrayRef<Model> fileModels() {
  using In = const Call &;
  constexpr auto Seek = [](In C) {
    return seekStream(C, C.signedAt(1), int(C.signedAt(2)));
  };
  // There is no buffer to set up or to ask about.
  constexpr auto OnlyCheck = [](In C) {
    streamAt(C, C[0]);
    return number(0);
  };
  static constexpr Model Table[] = {
      {"fopen", "p:pp", openStream},
      {"freopen", "p:ppp", reopenStream},
      {"fdopen", "p:ip", adoptDescriptor},
      {"tmpfile", "p:", openTemporary},
      {"fileno", "i:p", descriptorOfStream},
      {"fclose", "i:p", closeStream},
      {"fseek", "i:pli", Seek},
      {"fseeko", "i:pli", Seek},
      {"ftell", "l:p", tell},
      {"ftello", "l:p", tell},
      {"fgetpos", "i:pp", getPosition},
      {"fsetpos", "i:pp",
       [](In C) {
         return seekStream(C, C.integerAt(C[1], C.M.pointerWidth()), SEEK_SET);
       }},
      {"rewind", "v:p",
       [](In C) {
         seekStream(C, 0, SEEK_SET);
         return clearFlags(C, streamAt(C, C[0]));
       }},
      {"feof", "i:p", testFlag<StreamFlag::AtEnd>},
      {"ferror", "i:p", testFlag<StreamFlag::HasError>},
      {"clearerr", "v:p",
       [](In C) { return clearFlags(C, streamAt(C, C[0])); }},
      {"__freading", "i:p", testDirection<false>},
      {"__fwriting", "i:p", testDirection<true>},
      {"fflush", "i:p", flushStream},
      {"setvbuf", "i:ppiz", OnlyCheck},
      {"setbuf", "v:pp", OnlyCheck},
      {"setbuffer", "v:ppz", OnlyCheck},
      {"setlinebuf", "v:p", OnlyCheck},
      {"__fpending", "z:p", OnlyCheck},
      {"__fsetlocking", "i:pi", [](In) { return number(1); }},
      {"flockfile", "v:p", lockStream},
      {"ftrylockfile", "i:p", lockStream},
      {"funlockfile", "v:p", unlockStream},
  };
  return Table;
}

} // namespace irwhy::exec::libc
