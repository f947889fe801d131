// The rest of what the C++ ABI asks of a library: new and delete, guards for
// static locals, and dynamic_cast.

#include "exec/libc/Model.h"
#include "exec/libc/Rtti.h"
#include "llvm/IR/InstrTypes.h"

using namespace llvm;

namespace irwhy::exec::libc {

/// It never fails: a request that is too large reaches the memory limit.
static Scalar allocate(const Call &C) {
  uint64_t Wanted = C.Fixed.size() > 1 ? C.size(1) : 1;
  if (!isPowerOf2_64(Wanted) || Wanted > Value::MaximumAlignment)
    C.M.unsupported("this alignment for operator new");
  return C.M.allocate(
      {Object::Kind::Heap, &C.Site, C.size(0),
       C.M.stopped() ? HeapAlignment : std::max(Align(Wanted), HeapAlignment),
       mark::Uninitialized});
}

static Scalar acquireGuard(const Call &C) {
  return number(C.byteAt(C[0], 0) == 0);
}

static Scalar releaseGuard(const Call &C) {
  C.putInteger(C[0], 8, 1);
  return number(0);
}

ArrayRef<Model> cxxModels() {
  using In = const Call &;
  static constexpr Model Table[] = {
      // The array forms, and those for a 32-bit size, are found through these.
      {"_Znwm", "p:z", allocate},
      {"_ZnwmRKSt9nothrow_t", "p:z", allocate},
      {"_ZnwmSt11align_val_t", "p:zz", allocate},
      {"_ZnwmSt11align_val_tRKSt9nothrow_t", "p:zz", allocate},
      {"_ZdlPv", "v:p", releaseBlock},
      {"__cxa_guard_acquire", "i:p", acquireGuard},
      {"__cxa_guard_release", "v:p", releaseGuard},
      {"__cxa_guard_abort", "v:p", [](In) { return number(0); }},
      {"__dynamic_cast", "p:ppp",
       [](In C) { return dynamicCast(C.M, C[0], C[1], C[2]); }},
      {"__cxa_pure_virtual", "v:", abortNow},
      {"__cxa_deleted_virtual", "v:", abortNow},
      {"__cxa_call_unexpected", "v:", abortNow},
      {"_ZSt9terminatev", "v:", abortNow},
  };
  return Table;
}

} // namespace irwhy::exec::libc
