// The caller's memory during one run.
//
// Each object that the input points to is a *region*. Its size is not known
// until the source has run, so it lives in a *window*, a large and sparse range
// of addresses that is reserved for it. The first pointer to it is its
// *anchor*, in the middle of the window, and offsets from there may be
// negative:
//
//   %a = load i32, ptr %p                    ; the region of %p is [0, 4)
//   %q = getelementptr i8, ptr %p, i64 -8
//   store i8 0, ptr %q                       ; now [-8, 4), and writable
//
// While the source runs, a region grows to cover each access, and a byte gets
// its value when it is first read. When the target runs, the bounds are fixed.
// By the LangRef, memory may be accessed only through a pointer that is based
// on its object, and within that object ("Pointer Aliasing Rules"). The caller
// need provide no more than the source uses, so a target that loads %p+4 has
// undefined behaviour, as does one that stores to a region which the source
// only reads.

#ifndef IRWHY_REFINE_HARNESS_REGIONS_H
#define IRWHY_REFINE_HARNESS_REGIONS_H

#include "exec/HarnessCallbacks.h"
#include "exec/Interpreter.h"
#include "refine/Pairing.h"
#include "refine/harness/ByteMap.h"
#include "refine/harness/Environment.h"

namespace irwhy::refine {

class ValueTrace;

class Regions {
public:
  /// The scalar that a store last put over a byte.
  struct Piece {
    int64_t Offset = 0;
    Type *Ty = nullptr;
    const Instruction *By = nullptr;
  };

  struct Byte {
    exec::Cell Initial = {};
    Piece Stored = {};
    /// The last call, counted from 1, whose writes this byte already reflects.
    unsigned Epoch = 0;
    /// Each heads a list in TagUses, of those with `!tbaa` and with scopes.
    unsigned Tags = 0, Scoped = 0;
    bool IsWritten = false, IsInvariant = false;
    /// Whether a load has read it, and whether something other than a load or a
    /// store has touched it, such as a memcpy.
    bool IsLoaded = false, IsCopied = false;
    /// Whether it was accessed under `noalias` or an alias scope.
    bool WasScoped = false;
  };

  /// An access of the target's that its metadata forbids.
  struct Violation {
    Finding Problem;
    const Instruction *At;
    Key Region;
    int64_t Offset;
    bool InvolvesLoad;
  };

  /// A region as this run has it. Its index is its index in the environment.
  struct Live {
    exec::Provenance Id;
    Key Region;
    uint64_t Anchor;
    ByteMap<Byte> Bytes = {};
    std::vector<int64_t> Written = {};
    /// As in a byte: the last call that may write it, and through what.
    unsigned Epoch = 0;
    std::optional<unsigned> Through = {};
    /// If a pointer to it was first drawn for a load: that, and its region.
    const Value *LoadedBy = nullptr;
    unsigned LoadedFrom = 0;
  };

  Regions(exec::Machine &M, const Pairing &Pair, bool IsSrc)
      : M(M), Pair(Pair), IsSrc(IsSrc) {}

  /// With \p Provider, \p In is empty and is filled in as the run goes.
  void begin(Environment &In, ValueProvider Provider, ValueTrace *Tracer);
  /// Must precede the end of the machine's objects.
  void release() { Lives.clear(); }
  bool isDiscovering() const { return bool(From); }

  /// Draws a value, and makes the region that it points to.
  EnvValue draw(Key Name, const ValueSpec &Spec, bool IsPrivate = false);
  /// Makes a region that no drawn pointer leads to.
  bool createPrivate(Key Id) { return create(Id, "", /*IsPrivate=*/true); }
  ValueSpec specFor(Type *Ty, const exec::ValueAttributes *Attrs) const;
  /// Has the region that \p Pointer is to be called after this argument.
  void nameAfter(const EnvValue &Pointer, unsigned Argument);
  /// Makes the new region that \p Pointer is to just \p Size bytes large.
  void fixSize(const EnvValue &Pointer, uint64_t Size);
  void makeWritable(const exec::Object &Given) {
    if (std::optional<unsigned> Index = indexOf(Given))
      Env->Regions[*Index].IsWritable = true;
  }
  exec::Scalar valueOf(const EnvValue &Given);
  /// Tells the trace, if there is one, that \p Given is now at \p Address.
  void notePlaced(uint64_t Address, const EnvValue &Given);

  ArrayRef<Live> all() const { return Lives; }
  /// Only while the environment of the last run exists.
  const Region &regionAt(unsigned Index) const { return Env->Regions[Index]; }
  std::optional<unsigned> find(Key Id) const;
  /// Nothing for a window that is not in use. A global gets a region now.
  std::optional<unsigned> indexOf(const exec::Object &Given);
  /// Makes the byte if need be, and does not count as an access.
  exec::Cell peek(unsigned Index, int64_t Offset);

  /// Those of the last run, if it was the target's.
  ArrayRef<Violation> violations() const { return Violations; }
  /// Whether the last run, the source's, shows \p Found to be the target's
  /// fault.
  bool confirms(const Violation &Found) const;

  /// Notes that the latest call may have written this region. What it wrote is
  /// drawn later, when those bytes are read.
  void exposeToLastCall(unsigned Index, std::optional<unsigned> Through);
  void exposeSharedToLastCall();

  // As in exec::HarnessCallbacks.
  bool encloses(const exec::Object &Given, uint64_t Address, uint64_t Size);
  void expectAlignment(const exec::Object &Given, uint64_t Address,
                       llvm::Align Alignment);
  void touch(exec::Object &Given, const exec::Access &Attempt);
  bool mayFree(const exec::Object &Given, uint64_t Address);
  void noteAnnotation(const exec::Object &Given, uint64_t Address,
                      const exec::ValueAttributes &Attrs);
  void refuse(const exec::Object &Given, const exec::Access &Attempt);

private:
  struct TagUse {
    const llvm::MDNode *Tag;
    bool Writes;
    unsigned Next;
    const Instruction *By = nullptr;
  };

  // Regions.cpp
  bool create(Key Id, StringRef Symbol, bool IsPrivate);
  void activate(Region &Reg);
  const exec::Object *findGlobal(const Region &Reg);
  void pointAtStream(unsigned Variable);

  // RegionBytes.cpp
  Byte &make(unsigned Index, int64_t Offset);
  void put(unsigned Index, int64_t Offset, const EnvValue &Given);
  bool isFollowingLinks(unsigned Index) const;
  EnvValue drawLoaded(unsigned Index, Key Name, const ValueSpec &Spec);
  void drawCell(unsigned Index, int64_t Offset, ValueSpec Spec);
  void drawCells(unsigned Index, int64_t Offset, const exec::Access &Attempt);

  // Metadata.cpp
  const TagUse *findClash(Byte &Touched, const llvm::MDNode *Tag, bool Writes);
  const TagUse *findScopeClash(Byte &Touched, const Instruction &I);
  void checkSource(unsigned Index, int64_t Offset, const exec::Access &Attempt);
  void checkTarget(unsigned Index, int64_t Offset, const exec::Access &Attempt);

  exec::Machine &M;
  const Pairing &Pair;
  bool IsSrc;
  Environment *Env = nullptr;
  ValueProvider From;
  ValueTrace *Trace = nullptr;
  SmallVector<Live, 0> Lives;
  llvm::DenseMap<Key, unsigned> ByKey;
  llvm::DenseMap<exec::Provenance, unsigned> ByObject;
  std::vector<TagUse> TagUses;
  std::vector<Violation> Violations;
  /// Windows are handed out from the first. Those that stand in for dropped
  /// globals come from the last, so that the others lie alike in both versions.
  unsigned WindowsUsed = 0, StandIns = 0;
  /// The last call that may write any global.
  unsigned SharedEpoch = 0;
};

} // namespace irwhy::refine

#endif
