// Finds data races.
//
// Two accesses race if they are to the same byte, at least one of them writes,
// at least one is not atomic, and neither happens before the other. That does
// not depend on how close together they ran:
//
//   thread 1                                 thread 2
//   store i32 1, ptr @data                   %f = load atomic i1, ptr @flag
//   ORDER store atomic i1 1, ptr @flag release     load i32, ptr @data   ; if
//   %f
//
// If ORDER is `acquire`, thread 2 takes on the clock that the release left at
// @flag, and so follows the store to @data. If it is `monotonic`, the two race.
//
// In C, C++ and Rust a race is undefined behaviour. By the LangRef ("Memory
// Model for Concurrent Operations") a load that races only yields undef, so
// passes may speculate one. In optimized IR such a load therefore yields
// poison, and a later write is not held against it.
//
// The detector reports no race that is not there. It misses those that a lock
// happened to order in this schedule, as ThreadSanitizer does.

#ifndef IRWHY_EXEC_THREADS_RACEDETECTOR_H
#define IRWHY_EXEC_THREADS_RACEDETECTOR_H

#include "exec/monitor/MonitoredAccess.h"
#include "exec/threads/Thread.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/Support/AtomicOrdering.h"
#include <map>

namespace irwhy::exec {

class RaceDetector {
public:
  explicit RaceDetector(Machine &M) : M(M) {}

  void reset();
  /// For when all accesses so far happen before all that are to come.
  void forgetAccesses();

  //--- Synchronization by the running thread.

  void acquire(const VectorClock &From);
  void release(VectorClock &To);
  /// The same, with the clock of the lock or atomic variable at \p Address.
  void acquire(uint64_t Address);
  void release(uint64_t Address);

  void loadAtomic(ByteRange Bytes, llvm::AtomicOrdering Order);
  /// An update is a read-modify-write, which continues a release sequence.
  void storeAtomic(ByteRange Bytes, llvm::AtomicOrdering Order, bool IsUpdate);
  void fence(llvm::AtomicOrdering Order);

  //--- Accesses by the running thread.

  /// While this is set, they are atomic.
  bool IsAtomic = false;

  /// Records \p Access, unless it races. It may be called again for the same.
  std::optional<Violation> admit(const MonitoredAccess &Access);
  /// Reports the race that admit() found, and records the access after all.
  void report(const MonitoredAccess &Access);

  uint64_t countWrites() const { return Writes; }
  bool foundAny() const { return FoundAny; }
  /// Whether accesses went unrecorded for lack of memory.
  bool isFull() const { return IsFull; }

private:
  static constexpr uint64_t WordSize = 8, WordsPerPage = 64;

  /// An access to some bytes of one word.
  struct Record {
    const Value *By;
    uint32_t Count;
    ClockIndex Index;
    /// One bit for each byte.
    uint8_t Bytes;
    bool Writes : 1, IsAtomic : 1;

    Epoch when() const { return {Count, Index}; }
  };
  /// Its accesses that no later one has made redundant.
  using Word = SmallVector<Record, 2>;

  struct Shadow {
    Provenance Id = 0;
    /// Made when they are first touched.
    llvm::SmallDenseMap<uint64_t, std::vector<Word>, 1> Pages;
  };

  /// The clock that stores to these bytes have left. A load may have another
  /// size, as when shared_ptr reads both of its counts at once.
  struct Release {
    ByteRange Bytes;
    VectorClock Clock = {};
  };
  /// No atomic access crosses a multiple of this.
  static constexpr uint64_t MaxAtomicSize = 16;

  struct Race {
    Record Earlier;
    uint64_t Address;
  };

  bool isChecked(const MonitoredAccess &Access) const;
  Shadow &shadowOf(const Object &Target);
  void clear(Shadow &Old);
  void forEachWord(const MonitoredAccess &Access,
                   function_ref<bool(Word &, uint64_t Start, uint8_t)> Visit);
  std::optional<Race> findRace(const MonitoredAccess &Access);
  void record(const MonitoredAccess &Access);
  VectorClock &clockAt(ByteRange Bytes);
  const Thread &threadAt(Epoch When) const;
  void describe(Finding &Problem, const MonitoredAccess &Access,
                const Record &Earlier) const;

  Machine &M;
  /// By the index of the object's entry.
  std::vector<Shadow> Shadows;
  uint64_t Words = 0, Writes = 0;
  /// By their address, divided by MaxAtomicSize.
  llvm::DenseMap<uint64_t, SmallVector<Release, 1>> Released;
  size_t ReleasedAtLastSweep = 0;
  /// In a replay: how each thread last came to read or write the watched byte.
  std::map<std::pair<const Value *, ClockIndex>, CallTrace> Watched;
  /// The later and the earlier instruction of each race that was reported.
  llvm::DenseSet<std::pair<const Value *, const Value *>> Reported;
  bool FoundAny = false, IsFull = false;
};

} // namespace irwhy::exec

#endif
