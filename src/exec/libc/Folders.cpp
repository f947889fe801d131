// <dirent.h>, and the functions that make temporary files and folders.
//
// A DIR is a block that holds its descriptor, and after that the latest entry.
// So to use either after closedir is a use after free.

#include "exec/kernel/Descriptors.h"
#include "exec/kernel/FileSystem.h"
#include "exec/libc/State.h"
#include "llvm/Support/FormatVariadic.h"
#include <dirent.h>
#include <sys/stat.h>

using namespace llvm;

namespace irwhy::exec::libc {

constexpr uint64_t OffsetOfEntry = 8;

static int64_t descriptorOfFolder(const Call &C) {
  return C.integerAt(C[0], 32);
}

static Scalar makeFolderStream(const Call &C, const Scalar &Descriptor) {
  if (Descriptor.Bits.isNegative())
    return C.null();
  Scalar Folder =
      C.M.allocate({Object::Kind::Heap, &C.Site,
                    OffsetOfEntry + sizeof(dirent64), HeapAlignment});
  C.putInteger(Folder, 32, Descriptor.low());
  return Folder;
}

static Scalar openFolder(const Call &C) {
  return makeFolderStream(
      C, kernel::openPath(C, kernel::plainPath(C),
                          O_RDONLY | O_DIRECTORY | O_CLOEXEC, 0));
}

static Scalar adoptFolder(const Call &C) {
  auto File = kernel::findOpenFile(C, C.signedAt(0));
  if (File && !File->Node.is(kernel::Inode::Kind::Folder))
    return makeFolderStream(C, C.fail(ENOTDIR));
  return File ? makeFolderStream(C, C[0]) : C.null();
}

static Scalar nextInFolder(const Call &C) {
  auto Record = kernel::readFolderEntry(C, descriptorOfFolder(C));
  if (!Record || Record->empty())
    return C.null();
  writeBytes(C.M, offsetBy(C[0], OffsetOfEntry), *Record);
  return offsetBy(C[0], OffsetOfEntry);
}

static Scalar copyNextInFolder(const Call &C) {
  auto Record = kernel::readFolderEntry(C, descriptorOfFolder(C));
  if (!Record)
    return number(EBADF);
  writeBytes(C.M, C[1], *Record);
  C.putPointer(C[2], Record->empty() ? C.null() : C[1]);
  return number(0);
}

static Scalar closeFolder(const Call &C) {
  if (C.isNull(0))
    return C.fail(EINVAL);
  Scalar Result = kernel::closeDescriptor(C, descriptorOfFolder(C));
  freeBlock(C.M, C[0]);
  return Result;
}

static Scalar seekInFolder(const Call &C, int64_t Offset, int Whence) {
  return kernel::seekDescriptor(C, descriptorOfFolder(C), Offset, Whence);
}

static Scalar removeFileOrFolder(const Call &C) {
  kernel::Path Where = kernel::plainPath(C);
  const kernel::Inode *Node = kernel::findInode(C, Where.notFollowed());
  return Node ? kernel::removeEntry(C, Where,
                                    Node->is(kernel::Inode::Kind::Folder))
              : number(-1);
}

//--- Temporary files.

/// \p Template with a name that nothing has in place of its last `XXXXXX`.
static std::optional<std::string>
fillTemplate(const Call &C, std::string Template, uint64_t SuffixSize = 0) {
  constexpr StringLiteral Blank = "XXXXXX";
  if (SuffixSize > Template.size() ||
      !StringRef(Template).drop_back(SuffixSize).ends_with(Blank)) {
    C.fail(EINVAL);
    return std::nullopt;
  }
  C.interact();
  while (true) {
    Template.replace(Template.size() - SuffixSize - Blank.size(), Blank.size(),
                     formatv("{0:x-6}", C.M.Libc.Temporaries++ % (1 << 24)));
    auto At = kernel::findEntry(C, kernel::Path{Template}.notFollowed());
    if (!At || !At->Node)
      return At ? std::optional(Template) : std::nullopt;
  }
}

static Scalar makeTemporary(const Call &C, uint64_t SuffixSize, int Flags) {
  auto Name = fillTemplate(C, C.stringAt(C[0]), SuffixSize);
  if (!Name)
    return number(-1);
  C.putString(C[0], *Name);
  return kernel::openPath(C, {*Name},
                          (Flags & ~O_ACCMODE) | O_RDWR | O_CREAT | O_EXCL,
                          S_IRUSR | S_IWUSR);
}

static Scalar makeTemporaryFolder(const Call &C) {
  auto Name = fillTemplate(C, C.stringAt(C[0]));
  if (!Name || kernel::makeFolder(C, {*Name}, S_IRWXU).Bits.isNegative())
    return C.null();
  C.putString(C[0], *Name);
  return C[0];
}

static Scalar fillInPlace(const Call &C) {
  C.putString(C[0], fillTemplate(C, C.stringAt(C[0])).value_or(""));
  return C[0];
}

static Scalar nameTemporary(const Call &C) {
  auto Name = fillTemplate(C, "/tmp/fileXXXXXX");
  if (!Name || C.isNull(0))
    return Name ? C.staticString(*Name) : C.null();
  C.putString(C[0], *Name);
  return C[0];
}

ArrayRef<Model> folderModels() {
  using In = const Call &;
  static constexpr Model Table[] = {
      {"opendir", "p:p", openFolder},
      {"fdopendir", "p:i", adoptFolder},
      {"readdir", "p:p", nextInFolder},
      {"readdir_r", "i:ppp", copyNextInFolder},
      {"readdir64_r", "i:ppp", copyNextInFolder},
      {"closedir", "i:p", closeFolder},
      {"dirfd", "i:p", [](In C) { return number(descriptorOfFolder(C)); }},
      {"rewinddir", "v:p", [](In C) { return seekInFolder(C, 0, SEEK_SET); }},
      {"telldir", "l:p", [](In C) { return seekInFolder(C, 0, SEEK_CUR); }},
      {"seekdir", "v:pl",
       [](In C) { return seekInFolder(C, C.signedAt(1), SEEK_SET); }},
      {"remove", "i:p", removeFileOrFolder},
      {"mkstemp", "i:p", [](In C) { return makeTemporary(C, 0, 0); }},
      {"mkstemps", "i:pi", [](In C) { return makeTemporary(C, C.size(1), 0); }},
      {"mkostemp", "i:pi",
       [](In C) { return makeTemporary(C, 0, int(C.size(1))); }},
      {"mkostemps", "i:pii",
       [](In C) { return makeTemporary(C, C.size(1), int(C.size(2))); }},
      {"mkdtemp", "p:p", makeTemporaryFolder},
      {"mktemp", "p:p", fillInPlace},
      {"tmpnam", "p:p", nameTemporary},
  };
  return Table;
}

} // namespace irwhy::exec::libc
