// What a caller or a callee can observe of the source at one moment: the values
// that it is handed, and the memory that it can reach. Match.h checks the
// target against it.
//
//   %buf = alloca i32
//   store i32 7, ptr %buf
//   call void @use(ptr %buf, ptr @g, ptr %p)
//
// Addresses alone cannot be compared. The LangRef does not say where an
// `alloca` lies, and lets constants that are `unnamed_addr` be merged. So a
// pointer is recorded by what is sure to be the same in every version:
//
//   %p    into the caller's memory   by its address
//   @g    to a visible global        by the global's name, and an offset
//   %buf  to any other object        by the contents, here the 7
//
// The target may then pass any object that holds a 7.

#ifndef IRWHY_REFINE_HARNESS_SNAPSHOT_H
#define IRWHY_REFINE_HARNESS_SNAPSHOT_H

#include "refine/harness/Regions.h"

namespace irwhy::refine {

/// One scalar, and how to recognize it in the target if it is a pointer.
struct ObservedValue {
  enum class Points : uint8_t {
    /// A number, or an address that is the same in every version.
    Nowhere,
    /// To a global that is known by its name.
    ToSymbol,
    /// To something that is known only by its contents, such as an alloca.
    ToContents,
    /// To an object of the function's own that cannot be looked into.
    Opaquely,
  };

  exec::Scalar Value;
  /// Null in memory.
  Type *Ty = nullptr;
  Points How = Points::Nowhere;
  /// The object, and how far into it.
  const llvm::Value *Site = nullptr;
  int64_t Offset = 0;
  std::optional<unsigned> Contents = {};
  /// It is a NaN whose payload is nondeterministic, but not its sign.
  bool HasFixedSign = false;
};

/// The bytes of one object that are to be compared.
struct ObjectView {
  struct Byte {
    int64_t Offset;
    exec::Cell Held;
    Regions::Piece Stored;
    /// Not null if the byte is part of a NaN that arithmetic made.
    Type *NaN;
    bool HasFixedSign = false;
  };

  /// Zero for an object that is no region.
  Key Region = 0;
  const Value *Site = nullptr;
  bool IsFreed = false;
  /// Of a block from the heap, whose new owner may use all of it.
  uint64_t Size = 0;
  /// In order. Of a region, only those that were written.
  std::vector<Byte> Bytes = {};
  std::vector<std::pair<int64_t, ObservedValue>> Pointers = {};
  /// The pointers to regions, whose addresses are among the bytes.
  std::vector<std::pair<int64_t, exec::Scalar>> RegionPointers = {};
};

struct Snapshot {
  /// A pointer that a previous call may have captured.
  struct CapturedPointer {
    unsigned Event, Lane;
    ObservedValue Pointer;
  };

  /// The lanes of the arguments, or of the result.
  SmallVector<ObservedValue, 2> Values;
  std::vector<ObjectView> Views;
  SmallVector<CapturedPointer, 0> Captured;
  /// Globals that are not given, but are compared at the end.
  SmallVector<ObservedValue, 0> OwnGlobals;
  /// Every region is visible, except for private ones and those in Hidden.
  bool SeesShared = false;
  SmallVector<Key, 0> Hidden;
};

/// Builds a snapshot from the machine as it is now.
class SnapshotBuilder {
public:
  /// Past these, what differs is seldom worth the cost at every call.
  static constexpr uint64_t MaxOwnBytes = 4096, MaxConstantBytes = 256;

  SnapshotBuilder(exec::Machine &M, Regions &Memory, Snapshot &Result,
                  bool SeesShared);

  /// Leaves the object that \p Pointer points into out of the snapshot.
  void hide(const exec::Scalar &Pointer);
  /// Without \p ObservesPointee, the memory behind a pointer is recorded only
  /// if it is constant.
  ObservedValue observe(const exec::Scalar &Value, Type *Ty,
                        bool ObservesPointee = true);
  /// A `byval` argument is known by its contents, whatever it points to.
  ObservedValue observeCopy(const exec::Scalar &Pointer, uint64_t Size);
  /// Adds the shared regions, and all that the views so far lead to.
  void finish();

private:
  struct WorkItem {
    unsigned ViewIndex;
    exec::Provenance Object;
    /// Addresses. For a region, both are zero.
    uint64_t Begin, End;
  };

  unsigned addView(const exec::Object &Target, uint64_t Begin, uint64_t End);
  void fill(WorkItem Work);

  exec::Machine &M;
  Regions &Memory;
  Snapshot &Result;
  llvm::SmallDenseMap<exec::Provenance, unsigned> Viewed;
  SmallVector<exec::Provenance> HiddenObjects;
  SmallVector<WorkItem> Queue;
};

/// The object that \p Value points into, by its provenance or its address.
exec::Object *objectOf(exec::Machine &M, const exec::Scalar &Value);
/// Reads bytes with their marks, and without the checks of a load.
exec::Scalar readRaw(exec::Machine &M, Regions &Memory,
                     const exec::Object &From, uint64_t Address, unsigned Size);

} // namespace irwhy::refine

#endif
