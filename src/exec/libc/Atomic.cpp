// Locks, and the atomics that are too large for an instruction. There is only
// one thread, so nothing ever waits.

#include "exec/libc/Model.h"

using namespace llvm;

namespace irwhy::exec::libc {

static Scalar move(const Call &C, size_t To, size_t From) {
  C.interact(/*ChangesState=*/false);
  copyMemory(C.M, C[To], C[From], C.size(0), Overlap::Allowed);
  return number(0);
}

static Scalar compareAndExchange(const Call &C) {
  bool IsEqual = true;
  for (uint64_t I = 0; I != C.size(0) && IsEqual && !C.M.stopped(); ++I) {
    Scalar Old = loadByte(C.M, C[1], I), Expected = loadByte(C.M, C[2], I);
    for (const Scalar *Each : {&Old, &Expected})
      C.M.dependOn(*Each, "the comparison in " + C.Name);
    IsEqual = Old.Bits == Expected.Bits;
  }
  move(C, IsEqual ? 1 : 2, IsEqual ? 3 : 1);
  return number(IsEqual);
}

ArrayRef<Model> atomicModels() {
  using In = const Call &;
  constexpr auto Synchronize = [](In C) {
    C.interact(/*ChangesState=*/false);
    return number(0);
  };
  static constexpr Model Table[] = {
      {"__atomic_load", "v:zpp", [](In C) { return move(C, 2, 1); }},
      {"__atomic_store", "v:zpp", [](In C) { return move(C, 1, 2); }},
      {"__atomic_exchange", "v:zppp",
       [](In C) {
         move(C, 3, 1);
         return move(C, 1, 2);
       }},
      {"__atomic_compare_exchange", "i:zppp", compareAndExchange},
      {"pthread_mutex_init", "i:p", Synchronize},
      {"pthread_mutex_lock", "i:p", Synchronize},
      {"pthread_mutex_unlock", "i:p", Synchronize},
      {"pthread_mutex_destroy", "i:p", Synchronize},
  };
  return Table;
}

} // namespace irwhy::exec::libc
