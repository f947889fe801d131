// glob and nftw, which walk the tree of files.

#include "exec/kernel/ABI.h"
#include "exec/kernel/FileSystem.h"
#include "exec/semantics/Semantics.h"
#include "llvm/ADT/SmallPtrSet.h"
#include <fnmatch.h>
#include <ftw.h>
#include <glob.h>

using namespace llvm;

namespace irwhy::exec::libc {

using kernel::Inode;

static bool isFolder(const Inode *Node) {
  return Node && Node->is(Inode::Kind::Folder);
}

static std::vector<std::string> namesIn(const Call &C, Inode &Folder) {
  std::vector<std::string> Names;
  if (kernel::copyFromHost(C, Folder))
    for (const auto &[Name, Node] : Folder.Entries)
      if (Node)
        Names.push_back(Name);
  return Names;
}

//--- glob.

/// The paths that match \p Part in the folder \p Start, which is empty or ends
/// in a slash.
static void matchIn(const Call &C, const std::string &Start, StringRef Part,
                    std::vector<std::string> &Matches) {
  if (Part.find_first_of("*?[\\") == StringRef::npos)
    return Matches.push_back(Start + Part.str());
  Inode *Folder = kernel::findInode(C, {Start + "."});
  if (!Folder)
    return;
  std::vector<std::string> Names = namesIn(C, *Folder);
  Names.insert(Names.end(), {".", ".."});
  int Flags = FNM_PERIOD | (C.size(1) & GLOB_NOESCAPE ? FNM_NOESCAPE : 0);
  for (const std::string &Name : Names)
    if (C.M.spendStep(); fnmatch(Part.str().c_str(), Name.c_str(), Flags) == 0)
      Matches.push_back(Start + Name);
}

static std::vector<std::string> expandPattern(const Call &C,
                                              StringRef Pattern) {
  std::vector<std::string> Paths = {""};
  SmallVector<StringRef> Parts;
  Pattern.split(Parts, '/');
  for (auto [Index, Part] : enumerate(Parts)) {
    for (const std::string &Start : std::exchange(Paths, {}))
      if (!C.M.stopped())
        matchIn(C, Index ? Start + "/" : Start, Part, Paths);
  }
  erase_if(Paths, [&](const std::string &Path) {
    return !kernel::findInode(C, kernel::Path{Path}.notFollowed());
  });
  if (C.size(1) & GLOB_MARK)
    for (std::string &Path : Paths)
      if (!Path.ends_with('/') && isFolder(kernel::findInode(C, {Path})))
        Path += '/';
  sort(Paths);
  return Paths;
}

static Scalar findMatches(const Call &C) {
  using namespace kernel;
  std::string Pattern = C.stringAt(C[0]);
  // These two change nothing without their characters.
  uint64_t Idle = (Pattern.starts_with('~') ? 0 : GLOB_TILDE) |
                  (StringRef(Pattern).contains('{') ? 0 : GLOB_BRACE);
  if (!requireKnownFlags(C, C.size(1),
                         Idle | GLOB_APPEND | GLOB_MARK | GLOB_NOCHECK |
                             GLOB_NOESCAPE | GLOB_NOSORT))
    return number(GLOB_ABORTED);
  std::vector<std::string> Paths = expandPattern(C, Pattern);
  if (Paths.empty() && (C.size(1) & GLOB_NOCHECK))
    Paths = {Pattern};

  Scalar ListAt = addressOfField(C, C[3], &glob_t::gl_pathv);
  if (!(C.size(1) & GLOB_APPEND))
    putStruct(C, C[3], glob_t{});
  if (Paths.empty())
    return number(GLOB_NOMATCH);
  uint64_t Count = fieldAt(C, C[3], &glob_t::gl_pathc), Stride = sizeof(char *);
  Scalar Old = C.pointerAt(ListAt),
         List = C.allocateBlock((Count + Paths.size() + 1) * Stride, 0);
  copyMemory(C.M, List, Old, Count * Stride, Overlap::Allowed);
  if (!Old.Bits.isZero())
    freeBlock(C.M, Old);
  for (const std::string &Path : Paths) {
    Scalar Copy = C.allocateBlock(Path.size() + 1);
    C.putString(Copy, Path);
    C.putPointer(offsetBy(List, Count++ * Stride), Copy);
  }
  C.putPointer(ListAt, List);
  return putStruct(C, addressOfField(C, C[3], &glob_t::gl_pathc), Count);
}

static Scalar freeMatches(const Call &C) {
  Scalar ListAt = kernel::addressOfField(C, C[0], &glob_t::gl_pathv),
         List = C.pointerAt(ListAt);
  if (List.Bits.isZero())
    return number(0);
  for (uint64_t Left = kernel::fieldAt(C, C[0], &glob_t::gl_pathc);
       Left-- != 0 && !C.M.stopped();)
    freeBlock(C.M, C.pointerAt(offsetBy(List, Left * sizeof(char *))));
  freeBlock(C.M, List);
  C.putPointer(ListAt, C.null());
  return number(0);
}

//--- ftw and nftw.

namespace {

class TreeWalk {
public:
  TreeWalk(const Call &C, const Function &Callback)
      : C(C), Callback(Callback), Flags(C.Fixed.size() > 3 ? C.size(3) : 0) {}

  /// Returns the first result of the callback's that is not zero.
  int64_t visit(const std::string &Path, int Level);

private:
  int64_t report(StringRef Path, const Inode &Node, int Type, int Level);

  const Call &C;
  const Function &Callback;
  uint64_t Flags;
  SmallPtrSet<const Inode *, 8> Entered;
};

} // namespace

int64_t TreeWalk::report(StringRef Path, const Inode &Node, int Type,
                         int Level) {
  auto Lend = [&](const std::string &Bytes) {
    Scalar Block = C.allocateBlock(Bytes.size());
    writeBytes(C.M, Block, Bytes);
    return Lanes{Block};
  };
  SmallVector<Lanes> Arguments = {
      Lend(Path.str() + '\0'),
      Lend(kernel::bytesOf(kernel::statusOf(Node))),
      {Scalar::integer(32, Type)},
      Lend(kernel::bytesOf(FTW{int(Path.rfind('/') + 1), Level}))};
  Lanes Result = C.M.callFromHost(
      Callback, ArrayRef(Arguments).take_front(Callback.arg_size()));
  if (C.M.stopped())
    return -1;
  for (size_t Index : {0, 1, 3})
    freeBlock(C.M, Arguments[Index].front());
  C.M.settle(Result.front(), "the result of the callback of " + C.Name);
  return Result.front().Bits.getSExtValue();
}

int64_t TreeWalk::visit(const std::string &Path, int Level) {
  Inode *Own = kernel::findInode(C, kernel::Path{Path}.notFollowed());
  if (!Own)
    return Level && !C.M.stopped() ? 0 : -1;
  Inode *Node = Flags & FTW_PHYS ? Own : kernel::findInode(C, {Path});
  if (!Node)
    return report(Path, *Own, C.Name == "ftw" ? FTW_NS : FTW_SLN, Level);
  if (!isFolder(Node))
    return report(Path, *Node, Node->is(Inode::Kind::Link) ? FTW_SL : FTW_F,
                  Level);
  if (!Entered.insert(Node).second)
    return 0;
  int64_t Result = Flags & FTW_DEPTH ? 0 : report(Path, *Node, FTW_D, Level);
  for (const std::string &Name : namesIn(C, *Node))
    if (Result == 0)
      Result = visit((Path == "/" ? "" : Path) + "/" + Name, Level + 1);
  return Result || !(Flags & FTW_DEPTH) ? Result
                                        : report(Path, *Node, FTW_DP, Level);
}

static Scalar walkTree(const Call &C) {
  std::string Path = C.stringAt(C[0]);
  while (Path.size() > 1 && Path.ends_with('/'))
    Path.pop_back();
  if (C.Fixed.size() > 3)
    kernel::requireKnownFlags(C, C.size(3), FTW_DEPTH | FTW_MOUNT | FTW_PHYS);
  const Function *Callback = resolveCallee(C.M, C[1]);
  if (!Callback || !kernel::requireHostABI(C))
    return number(-1);
  if (Callback->arg_size() != C.Fixed.size() ||
      !Callback->getReturnType()->isIntegerTy(32) ||
      any_of(Callback->args(), [](const Argument &Each) {
        return Each.getArgNo() == 2 ? !Each.getType()->isIntegerTy(32)
                                    : !Each.getType()->isPointerTy();
      }))
    C.M.unsupported("a callback of " + C.Name + " that has another type");
  return number(TreeWalk(C, *Callback).visit(Path, 0));
}

ArrayRef<Model> walkModels() {
  static constexpr Model Table[] = {
      {"glob", "i:pipp", findMatches},
      {"globfree", "v:p", freeMatches},
      {"ftw", "i:ppi", walkTree},
      {"nftw", "i:ppii", walkTree},
  };
  return Table;
}

} // namespace irwhy::exec::libc
