#include "exec/kernel/FileMappings.h"
#include "exec/kernel/FileSystem.h"
#include "exec/libc/State.h"

using namespace llvm;

namespace irwhy::exec::kernel {

/// Calls \p Copy for each shared mapping of \p File, with the part of it that
/// is between two offsets of the file.
static void forSharedPart(
    Machine &M, Inode &File, uint64_t From, uint64_t To,
    function_ref<void(Contents &, uint64_t At, uint64_t Offset)> Copy) {
  for (const FileMapping &Each : stateOf(M).FileMappings) {
    if (!Each.IsShared || &Each.File->Node != &File)
      continue;
    Object &Pages = M.Objects.entry(Each.Object);
    for (uint64_t Offset = std::max(From, Each.Offset),
                  End = std::min(To, Each.Offset + Each.Size);
         Offset < End; ++Offset)
      Copy(Pages.Bytes, Each.Address - Pages.Base + Offset - Each.Offset,
           Offset);
  }
}

void saveSharedMappings(Machine &M, Inode &File, uint64_t From, uint64_t To) {
  forSharedPart(M, File, From, std::min(To, File.Bytes.size()),
                [&](Contents &Bytes, uint64_t At, uint64_t Offset) {
                  Cell Byte = Bytes.get(At);
                  M.dependOn({.Bits = APInt(8, Byte.Bits),
                              .Origin = Byte.Origin,
                              .Marks = Byte.Marks},
                             "the bytes of a mapped file");
                  if (File.Bytes[Offset] == char(Byte.Bits))
                    return;
                  File.Bytes[Offset] = char(Byte.Bits);
                  noteModified(M, File);
                });
}

void saveSharedMappings(Machine &M) {
  if (M.Libc.Kernel)
    for (const FileMapping &Each : M.Libc.Kernel->FileMappings)
      saveSharedMappings(M, Each.File->Node);
}

void refreshSharedMappings(Machine &M, Inode &File, uint64_t From,
                           uint64_t To) {
  forSharedPart(M, File, From, To,
                [&](Contents &Bytes, uint64_t At, uint64_t Offset) {
                  bool IsInFile = Offset < File.Bytes.size();
                  Bytes.set(At, {uint8_t(IsInFile ? File.Bytes[Offset] : 0)});
                });
}

/// Makes each mapping lie inside these addresses or outside them.
static void splitMappings(Machine &M, uint64_t From, uint64_t To) {
  std::vector<FileMapping> &All = stateOf(M).FileMappings;
  for (uint64_t Edge : {From, To}) {
    auto Across = find_if(All, [&](const FileMapping &Each) {
      return Each.Address < Edge && Edge < Each.Address + Each.Size;
    });
    if (Across == All.end())
      continue;
    FileMapping Upper = *Across;
    Across->Size = Edge - Across->Address;
    Upper.Address = Edge;
    Upper.Size -= Across->Size;
    Upper.Offset += Across->Size;
    All.push_back(Upper);
  }
}

void detachFiles(Machine &M, uint64_t From, uint64_t To) {
  splitMappings(M, From, To);
  auto IsInside = [&](const FileMapping &Each) {
    return From <= Each.Address && Each.Address < To;
  };
  for (const FileMapping &Each :
       make_filter_range(stateOf(M).FileMappings, IsInside))
    saveSharedMappings(M, Each.File->Node, Each.Offset,
                       Each.Offset + Each.Size);
  std::erase_if(stateOf(M).FileMappings, IsInside);
}

static void limitToFile(Machine &M, const FileMapping &Shown) {
  uint64_t End = alignTo(Shown.File->Node.size(), PageBytes);
  uint64_t Backed = std::min(Shown.Size, End - std::min(End, Shown.Offset));
  Object &Pages = M.Objects.entry(Shown.Object);
  M.Objects.protect(Pages, Shown.Address, Backed, Shown.Allowed);
  M.Objects.protect(Pages, Shown.Address + Backed, Shown.Size - Backed,
                    Protection::PastEndOfFile);
}

void protectFileMappings(Machine &M, uint64_t From, uint64_t To,
                         Protection Allowed) {
  splitMappings(M, From, To);
  for (FileMapping &Each : stateOf(M).FileMappings) {
    if (From <= Each.Address && Each.Address < To) {
      Each.Allowed = Allowed;
      limitToFile(M, Each);
    }
  }
}

void resizeMappings(Machine &M, Inode &File, uint64_t OldSize) {
  refreshSharedMappings(M, File, std::min(OldSize, File.size()),
                        std::max(OldSize, File.size()));
  for (const FileMapping &Each : stateOf(M).FileMappings) {
    if (&Each.File->Node == &File)
      limitToFile(M, Each);
  }
}

const FileMapping *findFileMapping(Machine &M, uint64_t From, uint64_t To) {
  for (const FileMapping &Each : stateOf(M).FileMappings)
    if (Each.Address < To && From < Each.Address + Each.Size)
      return &Each;
  return nullptr;
}

void attachFile(const Call &C, const FileMapping &New) {
  Inode &File = New.File->Node;
  for (const FileMapping &Each : stateOf(C.M).FileMappings)
    if (New.IsShared && Each.IsShared && &Each.File->Node == &File &&
        (New.File->canWrite() || Each.File->canWrite()) &&
        Each.Offset < New.Offset + New.Size &&
        New.Offset < Each.Offset + Each.Size)
      return C.M.unsupported("two shared mappings of one page of a file");
  saveSharedMappings(C.M, File);
  Object &Pages = C.M.Objects.entry(New.Object);
  StringRef Shown = StringRef(File.Bytes).substr(New.Offset, New.Size);
  C.M.spend(Shown.size());
  if (!Pages.Bytes.isDense() && !C.M.charge(Shown.size()))
    return;
  for (auto [Index, Byte] : enumerate(Shown.bytes()))
    Pages.Bytes.set(New.Address - Pages.Base + Index, {Byte});
  stateOf(C.M).FileMappings.push_back(New);
  limitToFile(C.M, New);
}

} // namespace irwhy::exec::kernel
