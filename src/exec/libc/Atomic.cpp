// The atomics that are too large for an instruction. Each takes a size, the
// atomic variable, buffers for the values, and last its orderings.

#include "exec/libc/Threads.h"
#include "exec/threads/RaceDetector.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace llvm;

namespace irwhy::exec::libc {

static AtomicOrdering orderingAt(const Call &C, size_t Index) {
  using enum AtomicOrdering;
  // As `memory_order` numbers them. `consume` is taken for `acquire`.
  static constexpr std::array All = {Monotonic,      Acquire,
                                     Acquire,        Release,
                                     AcquireRelease, SequentiallyConsistent};
  return All[std::min<uint64_t>(C.size(Index), All.size() - 1)];
}

static void loadInto(const Call &C, size_t Buffer, size_t Ordering) {
  SaveAndRestore Atomically(C.M.Races.IsAtomic, true);
  C.M.Races.loadAtomic({C[1].low(), 1}, orderingAt(C, Ordering));
  copyMemory(C.M, C[Buffer], C[1], C.size(0), Overlap::Allowed);
}

static void storeFrom(const Call &C, size_t Buffer, size_t Ordering) {
  SaveAndRestore Atomically(C.M.Races.IsAtomic, true);
  copyMemory(C.M, C[1], C[Buffer], C.size(0), Overlap::Allowed);
  C.M.Races.storeAtomic({C[1].low(), 1}, orderingAt(C, Ordering),
                        /*IsUpdate=*/C.Name != "__atomic_store");
}

static bool holdsExpected(const Call &C) {
  SaveAndRestore Atomically(C.M.Races.IsAtomic, true);
  C.M.Races.loadAtomic({C[1].low(), 1}, orderingAt(C, 5));
  for (uint64_t I = 0; I != C.size(0) && !C.M.stopped(); ++I) {
    Scalar Old = loadByte(C.M, C[1], I), Expected = loadByte(C.M, C[2], I);
    for (const Scalar *Each : {&Old, &Expected})
      C.M.dependOn(*Each, "the comparison in " + C.Name);
    if (Old.Bits != Expected.Bits)
      return false;
  }
  return true;
}

static Scalar compareAndExchange(const Call &C) {
  synchronize(C);
  if (!holdsExpected(C)) {
    loadInto(C, 2, 5);
    return number(0);
  }
  C.M.Races.loadAtomic({C[1].low(), 1}, orderingAt(C, 4));
  storeFrom(C, 3, 4);
  return number(1);
}

ArrayRef<Model> atomicModels() {
  using In = const Call &;
  static constexpr Model Table[] = {
      {"__atomic_load", "v:zppi",
       [](In C) {
         synchronize(C);
         loadInto(C, 2, 3);
         return number(0);
       }},
      {"__atomic_store", "v:zppi",
       [](In C) {
         synchronize(C);
         storeFrom(C, 2, 3);
         return number(0);
       }},
      {"__atomic_exchange", "v:zpppi",
       [](In C) {
         synchronize(C);
         loadInto(C, 3, 4);
         storeFrom(C, 2, 4);
         return number(0);
       }},
      {"__atomic_compare_exchange", "i:zpppii", compareAndExchange},
  };
  return Table;
}

} // namespace irwhy::exec::libc
