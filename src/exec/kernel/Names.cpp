// The calls that open, make, move and remove names in the tree of files.

#include "exec/kernel/ABI.h"
#include "exec/kernel/Descriptors.h"
#include "exec/kernel/FileSystem.h"
#include <climits>
#include <cstdio>
#include <sys/stat.h>
#include <unistd.h>

using namespace llvm;

namespace irwhy::exec::kernel {

using enum Inode::Kind;

/// Null if it cannot be put there.
static Inode *createAt(const Call &C, const Entry &At, Inode::Kind What,
                       uint32_t Mode) {
  C.interact();
  Inode &Node = makeInode(
      C.M, What, What == Link ? Mode : Mode & ~stateOf(C.M).CreationMask);
  Node.IsChanged = true;
  return setEntry(C, At, &Node) ? &Node : nullptr;
}

/// An entry that names nothing yet.
static std::optional<Entry> findUnused(const Call &C, const Path &Where,
                                       bool IsForFolder = false) {
  std::optional<Entry> At = findEntry(C, Where.notFollowed());
  if (!At || (!At->Node && (IsForFolder || !At->EndsInSlash)))
    return At;
  if (At->Node && !At->Node->is(Folder))
    requireGiven(C, *At->Node);
  C.fail(At->Node ? EEXIST : ENOENT);
  return std::nullopt;
}

static Scalar openExisting(const Call &C, Inode &Node, int Flags) {
  bool Reads = (Flags & O_ACCMODE) != O_WRONLY,
       Writes = (Flags & O_ACCMODE) != O_RDONLY || (Flags & O_TRUNC);
  if (!Node.is(Folder) && !requireGiven(C, Node))
    return failure();
  if ((Flags & O_DIRECTORY) && !Node.is(Folder))
    return C.fail(ENOTDIR);
  if (Flags & O_PATH)
    return openInode(C, Node, Flags);
  if (Node.is(Link))
    return C.fail(ELOOP);
  if (Node.is(Folder) && (Writes || (Flags & O_CREAT)))
    return C.fail(EISDIR);
  if (!checkPermission(C, Node, (Reads ? R_OK : 0) | (Writes ? W_OK : 0)))
    return failure();
  if (Node.is(Regular) &&
      !(Flags & O_TRUNC ? resizeFile(C, Node, 0) : copyFromHost(C, Node)))
    return failure();
  return openInode(C, Node, Flags);
}

Scalar openPath(const Call &C, const Path &Where, int Flags, uint32_t Mode) {
  bool MustBeNew = (Flags & O_CREAT) && (Flags & O_EXCL);
  std::optional<Entry> At = findEntry(
      C, MustBeNew || (Flags & O_NOFOLLOW) ? Where.notFollowed() : Where);
  if (!At)
    return failure();
  if (At->Node && (Flags & O_TMPFILE) == O_TMPFILE)
    return At->Node->is(Folder)
               ? openInode(C, makeInode(C.M, Regular, Mode), Flags)
               : C.fail(ENOTDIR);
  if (At->Node && MustBeNew)
    return At->Node->is(Folder) || requireGiven(C, *At->Node) ? C.fail(EEXIST)
                                                              : failure();
  // Only then does it not matter what the host has in such a file.
  bool IsReplaced = At->Node && At->Node->IsWithheld && At->Node->is(Regular) &&
                    (Flags & O_CREAT) && (Flags & O_TRUNC);
  if (At->Node && !IsReplaced)
    return openExisting(C, *At->Node, Flags);
  if (!(Flags & O_CREAT))
    return C.fail(ENOENT);
  if (At->EndsInSlash)
    return C.fail(EISDIR);
  Inode *Node = createAt(C, *At, Regular, Mode);
  return Node ? openInode(C, *Node, Flags) : failure();
}

static Scalar openWithFlags(const Call &C, const Path &Where, int Flags) {
  // These have the same values on the common processors.
  constexpr int Usual =
      O_ACCMODE | O_CREAT | O_EXCL | O_TRUNC | O_APPEND | O_CLOEXEC;
  if (Flags &
      ~(C.M.Program.module().getTargetTriple().isOSLinux() ? Usual : O_ACCMODE))
    requireHostABI(C);
  requireKnownFlags(C, Flags & O_ASYNC, 0);
  bool HasMode = (Flags & O_CREAT) || (Flags & O_TMPFILE) == O_TMPFILE;
  return openPath(C, Where, Flags,
                  HasMode && !C.Rest.empty() ? optionalArgument(C).low()
                                             : DEFFILEMODE);
}

Scalar makeFolder(const Call &C, const Path &Where, uint32_t Mode) {
  std::optional<Entry> At = findUnused(C, Where, /*IsForFolder=*/true);
  return zeroIf(At && createAt(C, *At, Folder, Mode));
}

static Scalar makeSymbolicLink(const Call &C, const Path &Where) {
  std::string Target = C.stringAt(C[0]);
  if (Target.empty() || Target.size() >= PATH_MAX)
    return C.fail(Target.empty() ? ENOENT : ENAMETOOLONG);
  std::optional<Entry> At = findUnused(C, Where);
  Inode *Node = At ? createAt(C, *At, Link, ACCESSPERMS) : nullptr;
  if (Node && C.M.charge(Target.size()))
    Node->Bytes = Target;
  return zeroIf(Node);
}

static Scalar makeHardLink(const Call &C, const Path &From, const Path &To) {
  Inode *Node = findInode(C, From);
  std::optional<Entry> At = Node ? findUnused(C, To) : std::nullopt;
  if (!At)
    return failure();
  if (Node->is(Folder))
    return C.fail(EPERM);
  C.interact();
  Node->IsChanged = true;
  return zeroIf(setEntry(C, *At, Node));
}

static Scalar makeHardLinkAt(const Call &C) {
  Path From = relativePath(C, 0, C.size(4) & AT_EMPTY_PATH);
  return makeHardLink(C,
                      C.size(4) & AT_SYMLINK_FOLLOW ? From : From.notFollowed(),
                      relativePath(C, 2));
}

/// Whether \p Node can go, to be replaced by a folder or by something else.
static bool checkRemovable(const Call &C, Inode &Node, bool IsFolder) {
  int Errno = 0;
  if (Node.is(Folder) != IsFolder)
    Errno = IsFolder ? ENOTDIR : EISDIR;
  else if (IsFolder && copyFromHost(C, Node) &&
           any_of(make_second_range(Node.Entries), identity()))
    Errno = ENOTEMPTY;
  if (Errno)
    C.fail(Errno);
  return !Errno && !C.M.stopped();
}

Scalar removeEntry(const Call &C, const Path &Where, bool IsFolder) {
  std::optional<Entry> At = findEntry(C, Where.notFollowed());
  if (!At || !At->Node)
    return At ? C.fail(ENOENT) : failure();
  if (!At->Folder)
    return C.fail(!IsFolder ? EISDIR : At->Name == "." ? EINVAL : ENOTEMPTY);
  C.interact();
  return zeroIf((At->Node->is(Folder) || requireGiven(C, *At->Node)) &&
                checkRemovable(C, *At->Node, IsFolder) &&
                setEntry(C, *At, nullptr));
}

static Scalar moveEntry(const Call &C, const Path &OldPath, const Path &NewPath,
                        uint64_t Flags = 0) {
  std::optional<Entry> Old = findEntry(C, OldPath.notFollowed()),
                       New = Old ? findEntry(C, NewPath.notFollowed())
                                 : std::nullopt;
  if (!New || !requireKnownFlags(C, Flags, RENAME_NOREPLACE))
    return failure();
  if (!Old->Folder || !New->Folder)
    return C.fail(EBUSY);
  if (!Old->Node)
    return C.fail(ENOENT);
  Inode &Node = *Old->Node;
  if (New->Node && Flags)
    return C.fail(EEXIST);
  if (New->EndsInSlash && !Node.is(Folder))
    return C.fail(ENOTDIR);
  if (New->Node == &Node)
    return number(0);
  for (Inode *Each = New->Folder; Each != Each->Parent; Each = Each->Parent)
    if (Each == &Node)
      return C.fail(EINVAL);
  if (!requireGiven(C, Node) || !checkPermission(C, *Old->Folder, W_OK) ||
      (New->Node && !checkRemovable(C, *New->Node, Node.is(Folder))))
    return failure();
  C.interact();
  Node.IsChanged = true;
  return zeroIf(setEntry(C, *New, &Node) && setEntry(C, *Old, nullptr));
}

/// The buffer and its size are the last two arguments.
static Scalar readLink(const Call &C, const Path &Where) {
  Inode *Node = findInode(C, Where.notFollowed());
  if (!Node)
    return failure();
  if (!Node->is(Link) || C.Fixed.back().Bits.isZero())
    return C.fail(EINVAL);
  copyFromHost(C, *Node);
  StringRef Target = StringRef(Node->Bytes).take_front(C.Fixed.back().low());
  writeBytes(C.M, C[C.Fixed.size() - 2], Target);
  return number(std::ssize(Target));
}

static Scalar changeFolder(const Call &C, const Path &Where) {
  Inode *Node = findInode(C, Where);
  if (Node && !Node->is(Folder))
    return C.fail(ENOTDIR);
  if (!Node || !checkPermission(C, *Node, X_OK))
    return failure();
  C.interact();
  stateOf(C.M).CurrentFolder = Node;
  return number(0);
}

/// Puts \p Text in \p Buffer, or in a new block if that is null.
static Scalar returnPath(const Call &C, StringRef Text, const Scalar &Buffer,
                         uint64_t MinSize = 0) {
  Scalar To = Buffer.Bits.isZero()
                  ? C.allocateBlock(std::max(MinSize, Text.size() + 1))
                  : Buffer;
  C.putString(To, Text);
  return To;
}

static Scalar nameCurrentFolder(const Call &C, const Scalar &Buffer,
                                uint64_t Size) {
  const Inode *Here = findInode(C, {"."});
  std::string Text = Here ? pathOf(*Here) : "";
  int Errno = !Here || !Here->Links            ? ENOENT
              : !Size && !Buffer.Bits.isZero() ? EINVAL
              : Size && Size <= Text.size()    ? ERANGE
                                               : 0;
  if (Errno)
    C.fail(Errno);
  Scalar Result = Errno ? C.null() : returnPath(C, Text, Buffer, Size);
  if (!C.isSystemCall())
    return Result;
  return Errno ? failure() : number(std::ssize(Text) + 1);
}

static Scalar resolvePath(const Call &C, const Scalar &Buffer) {
  if (C.isNull(0)) {
    C.fail(EINVAL);
    return C.null();
  }
  Path Where = plainPath(C);
  const Inode *Node = findInode(C, Where);
  if (!Node)
    return C.null();
  if (Node->is(Folder))
    return returnPath(C, pathOf(*Node), Buffer);
  Entry At = findEntry(C, Where).value_or(Entry());
  if (!At.Folder) {
    C.fail(ENOENT);
    return C.null();
  }
  return returnPath(
      C, (StringRef(pathOf(*At.Folder)).rtrim('/') + "/" + At.Name).str(),
      Buffer);
}

ArrayRef<Model> nameModels() {
  constexpr auto Open = [](In C) {
    return openWithFlags(C, plainPath(C), int(C.size(1)));
  };
  constexpr auto OpenAt = [](In C) {
    return openWithFlags(C, relativePath(C), int(C.size(2)));
  };
  constexpr auto ReadLink = [](In C) { return readLink(C, plainPath(C)); };
  constexpr auto NameHere = [](In C) {
    return nameCurrentFolder(C, C[0], C.size(1));
  };
  constexpr auto Resolve = [](In C) { return resolvePath(C, C[1]); };
  static constexpr Model Table[] = {
      {"open", "i:pi.", Open},
      {"__open_2", "i:pi", Open},
      {"__open64_2", "i:pi", Open},
      {"openat", "i:ipi.", OpenAt},
      {"__openat_2", "i:ipi", OpenAt},
      {"__openat64_2", "i:ipi", OpenAt},
      {"creat", "i:pi",
       [](In C) {
         return openPath(C, plainPath(C), O_WRONLY | O_CREAT | O_TRUNC,
                         C.size(1));
       }},
      {"mkdir", "i:pi",
       [](In C) { return makeFolder(C, plainPath(C), C.size(1)); }},
      {"mkdirat", "i:ipi",
       [](In C) { return makeFolder(C, relativePath(C), C.size(2)); }},
      {"symlink", "i:pp",
       [](In C) { return makeSymbolicLink(C, plainPath(C, 1)); }},
      {"symlinkat", "i:pip",
       [](In C) { return makeSymbolicLink(C, relativePath(C, 1)); }},
      {"link", "i:pp",
       [](In C) {
         Path From = plainPath(C).notFollowed();
         return makeHardLink(C, From, plainPath(C, 1));
       }},
      {"linkat", "i:ipipi", makeHardLinkAt},
      {"unlink", "i:p",
       [](In C) { return removeEntry(C, plainPath(C), false); }},
      {"rmdir", "i:p", [](In C) { return removeEntry(C, plainPath(C), true); }},
      {"unlinkat", "i:ipi",
       [](In C) {
         return removeEntry(C, relativePath(C), C.size(2) & AT_REMOVEDIR);
       }},
      {"rename", "i:pp",
       [](In C) { return moveEntry(C, plainPath(C), plainPath(C, 1)); }},
      {"renameat", "i:ipip",
       [](In C) { return moveEntry(C, relativePath(C), relativePath(C, 2)); }},
      {"renameat2", "i:ipipi",
       [](In C) {
         return moveEntry(C, relativePath(C), relativePath(C, 2), C.size(4));
       }},
      {"readlink", "l:ppz", ReadLink},
      {"__readlink_chk", "l:ppz", ReadLink},
      {"readlinkat", "l:ippz",
       [](In C) { return readLink(C, relativePath(C)); }},
      {"chdir", "i:p", [](In C) { return changeFolder(C, plainPath(C)); }},
      {"fchdir", "i:i",
       [](In C) { return changeFolder(C, descriptorPath(C)); }},
      {"getcwd", "p:pz", NameHere},
      {"__getcwd_chk", "p:pz", NameHere},
      {"get_current_dir_name",
       "p:", [](In C) { return nameCurrentFolder(C, C.null(), 0); }},
      {"realpath", "p:pp", Resolve},
      {"__realpath_chk", "p:pp", Resolve},
      {"canonicalize_file_name", "p:p",
       [](In C) { return resolvePath(C, C.null()); }},
  };
  return Table;
}

} // namespace irwhy::exec::kernel
