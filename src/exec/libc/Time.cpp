// A clock that starts at a fixed time, and moves on a little whenever it is
// read. It cannot go by steps, since a pass changes those.

#include "exec/libc/Model.h"
#include "exec/libc/State.h"
#include "llvm/IR/InstrTypes.h"

using namespace llvm;

namespace irwhy::exec::libc {

constexpr uint64_t Million = 1'000'000, TickMicroseconds = 1000;

static uint64_t tick(const Call &C, uint64_t Microseconds = TickMicroseconds) {
  C.interact();
  return C.M.Libc.Microseconds += Microseconds;
}

static Scalar now(const Call &C) {
  Scalar Seconds = number(StartSeconds + int64_t(tick(C) / Million));
  if (!C.isNull(0))
    C.putInteger(C[0], C.M.pointerWidth(), Seconds.low());
  return Seconds;
}

/// Writes seconds, and then their fraction.
static Scalar putTime(const Call &C, const Scalar &To,
                      uint64_t PerMicrosecond) {
  uint64_t Elapsed = tick(C);
  unsigned Width = C.M.pointerWidth();
  if (!To.Bits.isZero()) {
    C.putInteger(To, Width, StartSeconds + (Elapsed / Million));
    C.putInteger(offsetBy(To, Width / 8), Width,
                 Elapsed % Million * PerMicrosecond);
  }
  return number(0);
}

/// The second argument, which old declarations lack, is for the zone.
static Scalar putTimeOfDay(const Call &C) {
  if (!C.Rest.empty() && C.Site.getArgOperand(1)->getType()->isPointerTy() &&
      !C.Rest[0][0].Bits.isZero())
    C.putInteger(C.Rest[0][0], 64, 0);
  return putTime(C, C[0], 1);
}

template <uint64_t Microseconds> static Scalar wait(const Call &C) {
  tick(C, C.size(0) * Microseconds);
  return number(0);
}

ArrayRef<Model> timeModels() {
  using In = const Call &;
  static constexpr Model Table[] = {
      {"time", "l:p", now},
      {"clock", "l:", [](In C) { return number(int64_t(tick(C))); }},
      {"gettimeofday", "i:p", putTimeOfDay},
      {"clock_gettime", "i:ip", [](In C) { return putTime(C, C[1], 1000); }},
      {"sleep", "i:i", wait<Million>},
      {"usleep", "i:i", wait<1>},
      {"difftime", "d:ll",
       [](In C) {
         return Scalar{APInt::doubleToBits(double(C.signedAt(0)) -
                                           double(C.signedAt(1)))};
       }},
  };
  return Table;
}

} // namespace irwhy::exec::libc
