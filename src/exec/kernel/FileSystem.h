// The tree of files. A function that fails sets errno, or stops the run if the
// answer depends on something of the host's that the program was not given.
//
// The program is an ordinary user who owns every file.

#ifndef IRWHY_EXEC_KERNEL_FILESYSTEM_H
#define IRWHY_EXEC_KERNEL_FILESYSTEM_H

#include "exec/kernel/State.h"

namespace irwhy::exec::kernel {

struct Path {
  std::string Text;
  /// The descriptor at which a relative path starts.
  int64_t Start = AT_FDCWD;
  /// AT_SYMLINK_NOFOLLOW and AT_EMPTY_PATH.
  uint64_t Flags = 0;

  Path notFollowed() const {
    return {Text, Start, Flags | AT_SYMLINK_NOFOLLOW};
  }
};

// The three ways in which arguments, from \p Index on, name a file.

/// As for `chmod`.
inline Path plainPath(const Call &C, size_t Index = 0) {
  return {C.stringAt(C[Index])};
}
/// As for `fchmodat`.
inline Path relativePath(const Call &C, size_t Index = 0, uint64_t Flags = 0) {
  return {C.stringAt(C[Index + 1]), C.signedAt(Index), Flags};
}
/// As for `fchmod`.
inline Path descriptorPath(const Call &C) {
  return {"", std::max<int64_t>(C.signedAt(0), -1), AT_EMPTY_PATH};
}

/// Where a path leads.
struct Entry {
  /// Null if the path ends in no name of its own, as `/` and `a/..` do.
  Inode *Folder = nullptr;
  std::string Name = {};
  /// Null if nothing is there. It may be withheld.
  Inode *Node = nullptr;
  bool EndsInSlash = false;
};

std::optional<Entry> findEntry(const Call &C, const Path &Where);
/// Null if nothing is there. Only a folder can be a withheld one.
Inode *findInode(const Call &C, const Path &Where);
/// Null if \p Folder has no such entry.
Inode *lookUp(const Call &C, Inode &Folder, StringRef Name);
/// Stops the run if \p Node is withheld. Returns whether the run goes on.
bool requireGiven(const Call &C, const Inode &Node);
/// Copies the bytes or the entries of \p Node from the host, if they are still
/// there. Returns whether the run goes on.
bool copyFromHost(const Call &C, Inode &Node);
/// \p Access is of R_OK, W_OK and X_OK.
bool checkPermission(const Call &C, const Inode &Node, int Access);
/// The absolute path of \p Folder.
std::string pathOf(const Inode &Folder);

/// No entry names it yet.
Inode &makeInode(Machine &M, Inode::Kind What, uint32_t Permissions = 0600);
/// Makes \p At name \p Node, or nothing if that is null.
bool setEntry(const Call &C, const Entry &At, Inode *Node);
void noteModified(const Machine &M, Inode &Node);
timespec currentTime(const Machine &M);
/// Drops the bytes of \p Node if nothing can reach them.
void reclaim(Machine &M, Inode &Node);

// The calls that libc builds on (Names.cpp).

Scalar openPath(const Call &C, const Path &Where, int Flags, uint32_t Mode);
Scalar makeFolder(const Call &C, const Path &Where, uint32_t Mode);
Scalar removeEntry(const Call &C, const Path &Where, bool IsFolder);

} // namespace irwhy::exec::kernel

#endif
