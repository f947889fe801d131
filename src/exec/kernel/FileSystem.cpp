#include "exec/kernel/FileSystem.h"
#include "exec/kernel/Descriptors.h"
#include "exec/kernel/HostFiles.h"
#include "exec/libc/State.h"
#include "exec/threads/RaceDetector.h"
#include "support/Files.h"
#include "support/Text.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/xxhash.h"
#include <climits>
#include <sys/stat.h>
#include <unistd.h>

using namespace llvm;

namespace irwhy::exec::kernel {

using enum Inode::Kind;

uint32_t Inode::mode() const {
  switch (What) {
  case Regular:
    return S_IFREG | Permissions;
  case Folder:
    return S_IFDIR | Permissions;
  case Link:
    return S_IFLNK | Permissions;
  case Pipe:
  case Input:
  case Output:
  case Errors:
    return S_IFIFO | Permissions;
  case Counter:
  case Timer:
  case Watcher:
    return Permissions;
  default:
    return S_IFCHR | Permissions;
  }
}

timespec currentTime(const Machine &M) {
  constexpr uint64_t Million = 1'000'000;
  return {libc::StartSeconds + time_t(M.Libc.Microseconds / Million),
          long(M.Libc.Microseconds % Million * 1000)};
}

Inode &makeInode(Machine &M, Inode::Kind What, uint32_t Permissions) {
  std::deque<Inode> &All = stateOf(M).Inodes;
  M.charge(sizeof(Inode));
  return All.emplace_back(Inode{.What = What,
                                .Permissions = Permissions & ALLPERMS,
                                .Number = All.size() + 1,
                                .Accessed = currentTime(M),
                                .Modified = currentTime(M)});
}

void noteModified(const Machine &M, Inode &Node) {
  Node.Modified = currentTime(M);
  Node.IsChanged = true;
  Node.HasChosenTimes = false;
}

void reclaim(Machine &M, Inode &Node) {
  if (!Node.Links && !Node.Readers && !Node.Writers)
    M.Objects.refund(std::exchange(Node.Bytes, {}).size());
}

static std::string joinPath(StringRef Parent, StringRef Name) {
  return (Parent.rtrim('/') + "/" + Name).str();
}

std::string pathOf(const Inode &Node) {
  SmallVector<StringRef> Names;
  for (const Inode *Each = &Node; Each->Parent != Each; Each = Each->Parent)
    Names.push_back(Each->Name);
  return "/" + join(reverse(Names), "/");
}

static Inode &attach(Inode &Parent, StringRef Name, Inode &Node) {
  Parent.Entries[Name.str()] = &Node;
  ++Node.Links;
  Node.Parent = &Parent;
  Node.Name = Name;
  return Node;
}

bool setEntry(const Call &C, const Entry &At, Inode *Node) {
  if (!At.Folder->Links) {
    C.fail(ENOENT);
    return false;
  }
  // A changed file is listed by its whole path when the run ends.
  size_t Length = pathOf(*At.Folder).size() + At.Name.size();
  if (Length > 2 * PATH_MAX)
    C.M.unsupported("folders that are nested so deeply");
  if (!checkPermission(C, *At.Folder, W_OK) || !C.M.charge(Length))
    return false;
  if (Node)
    attach(*At.Folder, At.Name, *Node);
  else if (At.Folder->HostPath.empty())
    At.Folder->Entries.erase(At.Name);
  else
    At.Folder->Entries[At.Name] = nullptr;
  At.Folder->Modified = currentTime(C.M);
  if (At.Node) {
    --At.Node->Links;
    reclaim(C.M, *At.Node);
  }
  return true;
}

//--- What comes from the host.

static HostFiles &hostOf(Machine &M) { return *stateOf(M).Host; }

/// Null if the host has nothing there.
static Inode *makeHostInode(Machine &M, const std::string &HostPath) {
  bool IsGiven = hostOf(M).isGiven(HostPath);
  // These would describe irwhy's process and machine, and not the program's.
  if (!IsGiven &&
      (HostPath.starts_with("/proc/") || HostPath.starts_with("/sys/")) &&
      !hostOf(M).leadsToGiven(HostPath))
    return nullptr;
  auto [Mode, Size, Modified] = hostOf(M).status(HostPath);
  if (!Mode)
    return nullptr;
  Inode &Node = makeInode(M,
                          S_ISREG(Mode)   ? Regular
                          : S_ISDIR(Mode) ? Folder
                          : S_ISLNK(Mode) ? Link
                                          : Foreign,
                          Mode);
  Node.Number = xxh3_64bits(HostPath) >> 16;
  Node.Accessed = Node.Modified = Modified;
  Node.HostPath = HostPath;
  Node.SizeOnHost = Size;
  Node.IsWithheld = !IsGiven;
  return &Node;
}

bool requireGiven(const Call &C, const Inode &Node) {
  std::string Shown =
      Node.IsWithheld || Node.is(Foreign) ? nearbyPath(Node.HostPath) : "";
  if (Node.is(Foreign))
    C.M.unsupported(quote(Shown) + ", which is a device, a pipe or a socket");
  else if (Node.IsWithheld)
    C.M.giveUp(Code::Unsupported,
               "the program calls " + C.Name + " on " + quote(Shown) +
                   ", which it was not given",
               "let it read that with `" + shellCommand({"--file=" + Shown}) +
                   "`");
  return !C.M.stopped();
}

bool copyFromHost(const Call &C, Inode &Node) {
  if (!Node.SizeOnHost)
    return !C.M.stopped();
  if (!requireGiven(C, Node) || !C.M.charge(*Node.SizeOnHost))
    return false;
  C.M.Objects.refund(*std::exchange(Node.SizeOnHost, std::nullopt));
  std::optional<StringRef> Read = hostOf(C.M).contents(Node.HostPath);
  if (!Read)
    C.M.giveUp(Code::Unsupported, "the program reads " +
                                      quote(nearbyPath(Node.HostPath)) +
                                      ", which irwhy cannot read");
  else if (!Node.is(Folder) && C.M.charge(Read->size()))
    Node.Bytes = *Read;
  for (StringRef Name, Rest = Read.value_or("");
       Node.is(Folder) && !Rest.empty() && !C.M.stopped();) {
    std::tie(Name, Rest) = Rest.split('\0');
    lookUp(C, Node, Name);
  }
  return !C.M.stopped();
}

//--- Paths.

Inode *lookUp(const Call &C, Inode &Parent, StringRef Name) {
  if (Name == "." || Name == "..")
    return Name == "." ? &Parent : Parent.Parent;
  if (&Parent == stateOf(C.M).DescriptorFolder) {
    int64_t Number = -1;
    to_integer(Name, Number, 10);
    if (std::shared_ptr<OpenFile> File = findOpenFile(C, Number))
      return &File->Node;
    C.M.unsupported("/dev/fd/" + Name + ", which the program has not opened");
  }
  if (auto Known = Parent.Entries.find(Name); Known != Parent.Entries.end())
    return Known->second;
  Inode *Node = Parent.HostPath.empty() || !Parent.Links
                    ? nullptr
                    : makeHostInode(C.M, joinPath(Parent.HostPath, Name));
  return Node ? &attach(Parent, Name, *Node) : nullptr;
}

static void mountRoot(const Call &C) {
  State &Kernel = stateOf(C.M);
  Kernel.Host =
      C.M.options().Files ? C.M.options().Files : std::make_shared<HostFiles>();
  Inode &Root = *(Kernel.Root = makeHostInode(C.M, "/"));
  Root.Parent = &Root;
  Root.Links = 1;
  Inode &Devices = attach(Root, "dev", makeInode(C.M, Folder, 0755));
  for (auto [Name, What] : {std::pair{"null", Null},
                            {"zero", Zero},
                            {"full", Full},
                            {"random", Random},
                            {"urandom", Random}})
    attach(Devices, Name, makeInode(C.M, What, 0666));
  for (auto [Number, Name] : enumerate(std::array{"stdin", "stdout", "stderr"}))
    attach(Devices, Name, makeInode(C.M, Link, 0777)).Bytes =
        "fd/" + utostr(Number);
  Kernel.DescriptorFolder =
      &attach(Devices, "fd", makeInode(C.M, Folder, 0500));
  Devices.HostPath = "/dev";
  Devices.SizeOnHost = 0;
  Devices.IsWithheld = !hostOf(C.M).isGiven("/dev");

  const std::string &Start = C.M.options().Folder;
  if (SmallString<128> Here;
      !sys::fs::real_path(Start.empty() ? "." : Start, Here))
    Kernel.CurrentFolder = findInode(C, {Here.str().str()});
}

bool checkPermission(const Call &C, const Inode &Node, int Access) {
  constexpr unsigned OwnersBits = 6;
  bool IsAllowed = (int(Node.Permissions >> OwnersBits) & Access) == Access;
  if (!IsAllowed)
    C.fail(EACCES);
  return IsAllowed;
}

static Inode *startOf(const Call &C, const Path &Where) {
  State &Kernel = stateOf(C.M);
  if (Where.Start != AT_FDCWD && !Where.Text.starts_with('/')) {
    std::shared_ptr<OpenFile> File = findOpenFile(C, Where.Start);
    return File ? &File->Node : nullptr;
  }
  if (!Kernel.Root)
    mountRoot(C);
  Inode *Start =
      Where.Text.starts_with('/') ? Kernel.Root : Kernel.CurrentFolder;
  if (!Start)
    C.fail(ENOENT);
  return Start;
}

std::optional<Entry> findEntry(const Call &C, const Path &Where) {
  constexpr unsigned MaxLinks = 40;
  auto Fail = [&](int Errno) {
    C.fail(Errno);
    return std::nullopt;
  };
  C.interact(/*ChangesState=*/false);
  if (!Where.Text.empty()) {
    C.M.Races.acquire(stateOf(C.M).ReleasedByPaths);
    C.M.Races.release(stateOf(C.M).ReleasedByPaths);
  }
  if (Where.Text.empty() && !(Where.Flags & AT_EMPTY_PATH))
    return Fail(ENOENT);
  if (Where.Text.size() >= PATH_MAX)
    return Fail(ENAMETOOLONG);
  Entry At{.Node = C.M.stopped() ? nullptr : startOf(C, Where)};
  if (!At.Node)
    return std::nullopt;

  std::string Rest = Where.Text;
  for (unsigned Links = 0; !StringRef(Rest).ltrim('/').empty();) {
    C.M.spendStep();
    if (!At.Node || !At.Node->is(Folder))
      return Fail(At.Node ? ENOTDIR : ENOENT);
    Inode &Parent = *At.Node;
    Rest.erase(0, Rest.find_first_not_of('/'));
    std::string Name = Rest.substr(0, Rest.find('/'));
    Rest.erase(0, Name.size());
    if (Name.size() > NAME_MAX)
      return Fail(ENAMETOOLONG);
    if (!checkPermission(C, Parent, X_OK))
      return std::nullopt;
    bool IsOwnName =
        Name != "." && Name != ".." && &Parent != stateOf(C.M).DescriptorFolder;
    At = {IsOwnName ? &Parent : nullptr, Name, lookUp(C, Parent, Name)};
    if (!At.Node || !At.Node->is(Link) ||
        (Rest.empty() && (Where.Flags & AT_SYMLINK_NOFOLLOW)))
      continue;
    if (++Links > MaxLinks)
      return Fail(ELOOP);
    if (!copyFromHost(C, *At.Node))
      return std::nullopt;
    Rest.insert(0, At.Node->Bytes);
    At = {.Node = Rest.starts_with('/') ? stateOf(C.M).Root : &Parent};
  }
  At.EndsInSlash = !Rest.empty();
  if (At.EndsInSlash && At.Node && !At.Node->is(Folder))
    return Fail(ENOTDIR);
  return C.M.stopped() ? std::nullopt : std::optional(At);
}

Inode *findInode(const Call &C, const Path &Where) {
  std::optional<Entry> At = findEntry(C, Where);
  if (At && !At->Node)
    C.fail(ENOENT);
  return At && At->Node && (At->Node->is(Folder) || requireGiven(C, *At->Node))
             ? At->Node
             : nullptr;
}

ChangedFiles takeChangedFiles(Machine &M) {
  ChangedFiles Changes;
  if (!M.Libc.Kernel || !M.Libc.Kernel->Root)
    return Changes;
  SmallVector<std::pair<std::string, const Inode *>> Folders = {
      {"/", M.Libc.Kernel->Root}};
  while (!Folders.empty()) {
    auto [Start, Parent] = Folders.pop_back_val();
    for (const auto &[Name, Node] : Parent->Entries) {
      std::string Whole = joinPath(Start, Name);
      if (!Node && hostOf(M).status(joinPath(Parent->HostPath, Name)).Mode)
        Changes[Whole] = {};
      if (Node && Node->is(Folder))
        Folders.emplace_back(Whole, Node);
      if (Node && Node->IsChanged)
        Changes[Whole] = {Node->mode(), Node->Bytes,
                          Node->SizeOnHost ? Node->HostPath : "",
                          Node->HasChosenTimes ? Node->Modified.tv_sec : 0};
    }
  }
  return Changes;
}

} // namespace irwhy::exec::kernel
